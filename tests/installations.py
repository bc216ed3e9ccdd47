"""Real installations, on SQLite or in a new database of the PostgreSQL server at TEST_POSTGRES_URL."""

import os
import uuid
from contextlib import contextmanager
from itertools import count
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.server import Server


@pytest.fixture(scope="module")
def postgres():
    if not (url := os.environ.get("TEST_POSTGRES_URL")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("This needs PostgreSQL: run `make test-postgres`.")
    with psycopg.connect(url, autocommit=True) as connection:
        yield connection


@contextmanager
def new_database(postgres):
    """Gives the settings of a node."""
    name = f"galley_{uuid.uuid4().hex}"
    postgres.execute(f"CREATE DATABASE {name}")
    url = urlsplit(os.environ["TEST_POSTGRES_URL"])._replace(path=f"/{name}").geturl()
    try:
        yield {"GALLEY_DATABASE_URL": url, "GALLEY_SECRET_KEY": "sample-secret-key"}
    finally:
        postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def on_postgres(postgres):
    with new_database(postgres) as settings:
        yield settings


@pytest.fixture(params=["sqlite", "postgres"])
def on_either(request):
    return request.getfixturevalue("on_postgres") if request.param == "postgres" else {}


@pytest.fixture
def new_server(tmp_path):
    """A server with a data folder of its own, not yet started."""
    numbers, servers = count(), []

    def new_server(folder=None, **settings):
        servers.append(Server(folder or tmp_path / f"data-{next(numbers)}", "--workers", "1", **settings))
        return servers[-1]

    yield new_server
    for server in servers:
        if hasattr(server, "process"):
            server.stop()
