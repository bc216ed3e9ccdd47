import pytest

from editor.accounts.actions.tokens import create_token
from editor.models import Level, Team
from tests.calls import Api


@pytest.fixture
def reviewed(team):
    Team.objects.update(reviewed_labels=["production"])


@pytest.fixture
def publisher(join):
    return join(Level.PUBLISHER)


@pytest.fixture
def as_editor(editor, reviewed):
    return Api(create_token(editor, "Sample", Level.EDITOR))


@pytest.fixture
def as_publisher(publisher, reviewed):
    return Api(create_token(publisher, "Sample", Level.PUBLISHER))


@pytest.fixture
def approve(as_publisher):
    def approve(review, **body):
        shown = as_publisher.ok("GET", f"reviews/{review['id']}")
        return as_publisher("POST", f"reviews/{review['id']}/approve", {"fingerprint": shown["fingerprint"], **body})

    return approve
