from typing import Any

from ninja import NinjaAPI, Swagger

from editor.accounts.api import TokenAuth
from editor.common.api import StrictJson
from editor.editing import api as editing
from editor.overview import api as overview
from editor.publishing import api as publishing
from editor.records import api as records
from editor.reviewing import api as reviewing
from editor.serving import api as serving
from editor.site import api_samples
from editor.site.api_errors import handle_errors
from editor.transfer import api as transfer


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        records.spell_out(schema)
        api_samples.add_samples(schema, schema.path_prefix)
        return schema


api = Api(
    title="Galley",
    version="1",
    description=f"Prompts for running agents. A token belongs to one team. {api_samples.ABOUT}",
    urls_namespace="api",
    auth=TokenAuth(),
    parser=StrictJson(),
    # Swagger's badge would send the schema's address to a validator on the internet.
    docs=Swagger(settings={"validatorUrl": None, "docExpansion": "none"}),
)
handle_errors(api)
for room in (serving, transfer, editing, publishing, reviewing, overview, records):
    api.add_router("", room.router)
