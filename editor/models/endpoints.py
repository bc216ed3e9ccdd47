from editor.models.base import Named, stores
from editor.models.credentials import CalledWithCredential
from galley.records.endpoints import ENDPOINT


@stores(ENDPOINT)
class Endpoint(Named, CalledWithCredential):
    model_names: list[str]
    has_developer_role: bool
