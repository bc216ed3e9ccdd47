"""A setting that is not understood stops the start, in one line that holds no secret."""

import os
import runpy
from importlib.util import find_spec

import pytest
from django.core.exceptions import ImproperlyConfigured

KEY = {"GALLEY_SECRET_KEY": "sample"}


@pytest.fixture
def settings_from(monkeypatch, tmp_path):
    def settings_from(**variables):
        others = {name: value for name, value in os.environ.items() if not name.startswith("GALLEY_")}
        monkeypatch.setattr(os, "environ", others | {"GALLEY_DATA_DIR": str(tmp_path)} | KEY | variables)
        return runpy.run_path(find_spec("editor.site.settings").origin)

    return settings_from


WRONG = {
    "GALLEY_SMTP_URL": [
        "smtp+tls://user:hush@mail.example.com",
        "mail.example.com:587",
        "smtps://user:hush/hush@mail.example.com",
        "smtps://user:123/hush@mail.example.com",
        "smtps://user:123#hush@mail.example.com",
        "smtp://user:hush@mail.example.com?starttls=1",
        "smtp://user:hush@mail.example.com:99999",
        "smtp://user:hush@",
        "smtp://user:[hush@mail.example.com",
    ],
    "GALLEY_DATABASE_URL": [
        "postgres://user:hush/hush@db.example.com/galley",
        "postgres://user:123/hush@db.example.com/galley",
        "postgres://user:123?hush@db.example.com/galley",
        "postgres://user:hush@one.example.com:5432,two.example.com:port/galley",
        "sqlite:///galley.sqlite3",
    ],
    "GALLEY_URL": [
        "https://example.com/galley",
        "https://example.com:port",
        "https://user:hush@example.com",
        "http://[",
    ],
    "GALLEY_ALLOWED_HOSTS": ["https://example.com", "example.com:8000", "one.example.com;two.example.com"],
    "GALLEY_TRUSTED_PROXIES": ["nginx", "10.0.0.1/8", "127.0.0.1:80"],
    "GALLEY_OUTBOUND_ALLOW": ["shop.example.com", "http://shop.example.com:80", "10.0.0.0/8", "shop.example.com:99999"],
    "GALLEY_MAIL_FROM": ["Galley", "galley@example.com\nBcc: other@example.com"],
    "GALLEY_SECRET_KEY": [" "],
    "GALLEY_DATABSE_URL": ["postgres://user:hush@db.example.com/galley"],
    "GALLEY_TRUSTED_PROXY": ["127.0.0.1"],
    "GALLEY_DB_URL": ["postgres://user:hush@db.example.com/galley"],
    "GALLEY_POSTGRES_DSN": ["postgres://user:hush@db.example.com/galley"],
    "GALLEY_SMTP": ["smtps://user:hush@mail.example.com"],
    "GALLEY_BASE_URL": ["https://galley.example.com"],
    "GALLEY_FROM_EMAIL": ["galley@example.com"],
}


@pytest.mark.parametrize(("name", "value"), [(name, value) for name, values in WRONG.items() for value in values])
def test_what_is_not_understood_is_refused(settings_from, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} [^\n]*$") as refusal:
        settings_from(**{name: value})
    assert "hush" not in str(refusal.value)


def test_what_is_understood(settings_from):
    found = settings_from(
        GALLEY_SMTP_URL="smtp+starttls://me%40example.com:a%2Fb@mail.example.com",
        GALLEY_MAIL_FROM="Galley <galley@example.com>",
        GALLEY_URL="https://[2001:db8::1]:8443/",
        GALLEY_ALLOWED_HOSTS=".example.com, galley_web",
        GALLEY_OUTBOUND_ALLOW="shop:80,[::1]:8080 ::1:8081",
        GALLEY_DATABASE_URL="postgresql://me:a%2Fb@one.example.com:5433,[2001:db8::2]/galley?sslmode=require",
        GALLEY_PORT="tcp://192.0.2.1:8000",
        GALLEY_DATABASE_PORT="tcp://192.0.2.1:5432",
        GALLEY_TOKEN="sample",
    )
    mail = [found[f"EMAIL_{name}"] for name in ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL")]
    assert mail == ["mail.example.com", 587, "me@example.com", "a/b", True, False]
    assert found["GALLEY_URL"] == "https://[2001:db8::1]:8443"
    assert found["ALLOWED_HOSTS"][-3:] == ["[2001:db8::1]", ".example.com", "galley_web"]
    database = found["DATABASES"]["default"]
    assert [database[name] for name in ("HOST", "PORT", "PASSWORD")] == ["one.example.com,2001:db8::2", "5433,", "a/b"]
    assert database["OPTIONS"]["sslmode"] == "require"


def test_the_names_that_platforms_and_scripts_set_pass(settings_from):
    names = ["DB_PORT", "DB_SERVICE_HOST", "DB_PASSWORD", "SMTP_PORT", "HOST", "DIR", "VERSION", "IMAGE_URL"]
    assert "conversations" in settings_from(**{f"GALLEY_{name}": "sample" for name in names})["DATABASES"]


def test_the_start_stops_with_one_line(new_server):
    server = new_server(GALLEY_SMTP_URL="smtps://user:hush/hush@mail.example.com")
    ran = server.run("serve", "--no-browser", "--port", str(server.port))
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1)
    assert ran.stderr.startswith("Error: GALLEY_SMTP_URL must be")
    assert "hush" not in ran.stderr
