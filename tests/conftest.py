"""One cast for all tests: the demo team, a member of each level, and an outsider with a team of their own."""

import pytest
from django.apps import apps
from django.db import transaction
from django.test import Client

from editor.accounts.actions.people import ensure_owner
from editor.accounts.actions.teams import create_team
from editor.accounts.actions.tokens import create_token
from editor.accounts.token_uses import TokenUses
from editor.editing.actions.versions import save_version
from editor.models import Endpoint, Level, Member, Template, User
from editor.models.base import MODELS
from editor.records.actions.changes import save_fields, save_record
from editor.serving.telemetry import Telemetry
from editor.site.demo import create_demo
from tests.calls import Api
from tests.upstream import Upstream

pytest_plugins = ["tests.installations"]


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Each worker has a data folder of its own, so its database needs no suffix."""


@pytest.fixture(scope="session")
def demo_rows():
    return {}


@pytest.fixture
def admin(db, demo_rows):
    """The demo is made once, through its actions. Later tests get a copy of its rows, which is far quicker."""
    if demo_rows:
        with transaction.atomic():
            for model, rows in demo_rows.items():
                model.objects.bulk_create(model(**row) for row in rows)
    else:
        create_demo(ensure_owner()[0])
        tables = apps.get_app_config("editor").get_models(include_auto_created=True)
        demo_rows.update({model: list(model.objects.values()) for model in tables})
    member = Member.objects.get()
    member.team.renew_revision()  # A revision that no server has cached under.
    return member


@pytest.fixture
def team(admin):
    return admin.team


@pytest.fixture
def join(team):
    def join(level, username=None):
        user = User.objects.create(username=username or f"sample-{level.label.lower()}")
        return Member.objects.create(team=team, user=user, level=level)

    return join


@pytest.fixture
def editor(join):
    return join(Level.EDITOR)


@pytest.fixture
def outsider(admin):
    """The admin, and only member, of another team."""
    member = create_team(admin.user, "Other team", "other")
    member.user = User.objects.create(username="sample-outsider")
    member.save()
    return member


@pytest.fixture
def client_of():
    def client_of(member):
        client = Client()
        client.force_login(member.user)
        return client

    return client_of


@pytest.fixture
def client(admin, client_of):
    return client_of(admin)


@pytest.fixture
def write(admin):
    """Save a version of a template, creating the template if need be."""

    def write(name, source, kind="task_task", by=admin, **options):
        template = Template.of(by.team).filter(name=name).first() or save_record(by, Template(name=name, kind=kind))
        save_version(by, template, source, **options)
        return template

    return write


@pytest.fixture
def api_as(admin):
    """A caller with a token of this level, made by the admin."""
    return lambda level=Level.ADMIN, **powers: Api(create_token(admin, "Sample", level, **powers))


@pytest.fixture
def api(api_as):
    return api_as(resolves_credentials=True)


@pytest.fixture
def outside_api(outsider):
    return Api(create_token(outsider, "Sample", Level.ADMIN))


@pytest.fixture
def upstream(settings):
    with Upstream() as upstream:
        settings.GALLEY_OUTBOUND_ALLOW = [upstream.address]
        yield upstream


@pytest.fixture
def endpoint(admin, upstream):
    endpoint = Endpoint(name="Stand-in", url=f"{upstream.url}/v1", model_names=["small", "large"])
    endpoint.new_credential = "sample-key"
    return save_record(admin, endpoint)


@pytest.fixture
def every_type(admin, endpoint):
    """A record of each type that the demo lacks, with only what its declaration requires."""
    for model in (model for model in MODELS.values() if not model.objects.exists()):
        declaration = model.declaration
        required = {
            name: "Sample" for name, field in declaration.fields.items() if field.required and not field.default
        }
        links = {name: MODELS[link.section].objects.first().key for name, link in declaration.links.items()}
        save_fields(admin, model(team=admin.team), required | {name: links[name] for name in links if name in required})


@pytest.fixture(autouse=True)
def telemetry(monkeypatch):
    """In this process a test calls `write` itself: the timer's own connection could not see its transaction."""
    fresh = Telemetry()
    fresh.write_soon = lambda seconds: None
    monkeypatch.setattr("editor.serving.rendering.telemetry", fresh)
    return fresh


@pytest.fixture(autouse=True)
def token_uses(monkeypatch):
    """As with `telemetry`, a test calls `write` itself."""
    fresh = TokenUses()
    fresh.write_soon = lambda: None
    monkeypatch.setattr("editor.accounts.queries.token_uses", fresh)
    return fresh
