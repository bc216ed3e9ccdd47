"""Makes the data in release-0.1. It runs against a checkout of the released commit, 30e75d2:

    .ci/with-postgres .venv/bin/python -m tests.upgrade.make_release_data CHECKOUT NEW_FOLDER

Only the checkout's code writes the data. Never make it again to get a test to pass: people have data like it.
Every password, token and key in it is a sample.
"""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg

from tests.installations import new_database
from tests.operations.people import sql, sqlite_file, succeeds
from tests.pages import soup
from tests.server import Server
from tests.upgrade import asking
from tests.upgrade.asking import GALLEY_PORT, SHOP_PORT, TEAM, Person, get
from tests.upstream import Upstream

PASSWORDS = {name: f"sample-password-of-{name}" for name in ("owner", "sample-editor", "sample-publisher")}
FIXED = {"global": {"timestamp": "2030-01-02T03:04:05Z", "run_id": "00000000-0000-4000-8000-000000000001"}}
CUSTOMER = {"name": "Sample Customer", "plan": "plus", "orders": [{"id": "A-1", "status": "delivered"}]}
RUNS = {
    "task_task": {"task": {"title": "Fix <the> total & 返品", "description": "It ignores shipping."}},
    "chat_task": {"chat": {"message": "Where is my refund?"}},
    "gate_eval": {"task": {"title": "Fix the total"}},
    "cron_task": {},
}
EXPIRING = {
    "django_session": "expire_date",
    "editor_conversation": "expires_at",
    "editor_fetchedvalue": "expires_at",
    "editor_capture": "seen_at",
    "editor_hole": "seen_at",
}


def write(server, method, path, body=None):
    status, reply = server.call(method, path, body)
    assert status < 300, (path, reply)
    return reply


def add_line(server, name, line, **fields):
    source = get(server, f"templates/{name}?label=latest")["source"] + line + "\n"
    return write(server, "POST", f"templates/{name}/versions", {"source": source, **fields})["version"]


def add_people(server, owner):
    password = PASSWORDS["owner"]
    owner.page("/account/password/", {"new_password1": password, "new_password2": password})
    for name, level in (("sample-editor", 2), ("sample-publisher", 3)):
        path = re.search(r"/join/[\w-]+/", owner.page(f"{TEAM}members/invite/", {"level": level}).content)[0]
        fields = {"username": name, "password1": PASSWORDS[name], "password2": PASSWORDS[name]}
        Person(server, server.url + path).page(path, fields)
    create = ("token", "create", "--team", "demo", "--level")
    return {
        "viewer": succeeds(server, *create, "viewer", "--name", "Sample viewer").strip(),
        "admin": succeeds(server, *create, "admin", "--name", "Sample admin", "--credentials").strip(),
    }


def change_the_demo(server, shop):
    write(server, "DELETE", "templates/common-mistakes")  # Its errors would fail `galley check`.
    fetcher = {"url": shop.url + "/customers/{{ headers.x-customer-id }}", "request_headers": {}}
    fetcher |= {"only_with": ["headers.x-customer-id"], "credential": "sample-credential"}
    write(server, "PATCH", "context-variables/customer", fetcher)
    endpoint = {"name": "Stand-in", "url": f"{shop.url}/v1", "model_names": ["small"], "credential": "sample-key"}
    write(server, "POST", "endpoints", endpoint)
    number = add_line(server, "support-chat", "Conversation: {{ $conversation.id }}", config={"temperature": 0.2})
    write(server, "PUT", "templates/support-chat/labels/production", {"version": number})
    write(server, "PUT", "templates/reviewer-system/labels/staging", {"version": 2})


def ask_for_review(server, owner):
    owner.submit(f"{TEAM}settings/", reviewed_labels="production")
    editor = asking.signed_in(server, "sample-editor", PASSWORDS["sample-editor"])
    path = f"{TEAM}templates/reviewer-system/publish/"
    seen = soup(editor.page(path)).select_one("[name=seen]")["value"]
    editor.page(path, {"version": 2, "label": "production", "review": "", "note": "Stricter", "seen": seen})
    ((pk,),) = sql(server, "SELECT id FROM editor_release WHERE state = 'waiting'")
    editor.page(f"{TEAM}releases/{pk}/comment/", {"text": "It has been on staging for a week."})
    return {"id": pk, "template": "reviewer-system", "version": 2, "comment": "It has been on staging for a week."}


def converse(server, owner):
    owner.page(f"{TEAM}captures/set/", {"minutes": 15})
    chat = {"agent": "helpdesk", "kind": "chat_task", "values": FIXED | RUNS["chat_task"]}
    headers = {"x-locale": "de-DE", "x-customer-id": "c-7"}
    write(server, "POST", "render", chat | {"conversation_id": "sample-root", "headers": headers})
    while not (captures := sql(server, "SELECT id FROM editor_capture")):
        time.sleep(0.2)
    owner.page(f"{TEAM}captures/set/", {"minutes": 0})
    child = chat | {"conversation_id": "sample-child"}
    write(server, "POST", "render", child | {"parent_conversation_id": "sample-root"})
    ((pk,),) = captures
    return {
        "conversation": {"request": child, "reply": write(server, "POST", "render", child)},
        "capture": {"id": pk, "text": owner.read(f"{TEAM}captures/{pk}/", ".code")},
    }


def exchange_folders(server, owner, out, scratch):
    """An export, an import of an edited copy, and then newer work."""
    succeeds(server, "export", out / "export", "--team", "demo")
    edited = shutil.copytree(out / "export", scratch / "edited")
    with (edited / "templates/developer-cron.md").open("a") as file:
        file.write("This line came from a folder.\n")
    skills = edited / "skills.yaml"
    skills.write_text(skills.read_text().replace("Read the tests first.", "Read the tests twice."))
    # As an upload, whose base belongs to a person. That of a folder belongs to its path, which no test could have.
    owner.upload(Path(shutil.make_archive(out / "edited", "zip", edited)))
    assert "twice" in get(server, "skills/reading-a-diff")["instructions"]
    write(server, "PATCH", "skills/reading-a-diff", {"instructions": "This is newer than every folder."})

    # A person's own note, which only looks like that of an import.
    source = get(server, "templates/developer-chat")["source"] + "A person wrote this line.\n"
    editor = asking.signed_in(server, "sample-editor", PASSWORDS["sample-editor"])
    editor.page(f"{TEAM}templates/developer-chat/save/", {"source": source, "base_version": 1, "note": "Imported"})
    drafts = {"imported": "developer-cron", "noted_as_imported": "developer-chat"}
    for name in drafts.values():
        newest = get(server, f"templates/{name}/versions")["items"][0]
        assert (newest["version"], newest["note"]) == (2, "Imported"), newest
    succeeds(server, "export", out / "export-production", "--team", "demo", "--label", "production")
    return {key: {"template": name, "version": 2} for key, name in drafts.items()}


def renders(server):
    """Those that a client can make too, and those that need stored tasks or scenarios."""
    values = FIXED | {"contextVariable": {"customer": CUSTOMER}}
    common = {"project": "storefront", "step": "review", "headers": {"x-locale": "ja-JP"}}
    agents = [each["slug"] for each in get(server, "agents")["items"]]
    published = [each["name"] for each in get(server, "templates")["items"] if "production" in each["labels"]]
    portable = [
        common | {"agent": agent, "kind": kind, "values": values | RUNS[kind]} for agent in agents for kind in RUNS
    ]
    portable += [common | {"template": name, "values": values} for name in published]
    stored = [
        {"agent": each["agent"], "kind": each["run"], "scenario": each["slug"], "values": FIXED}
        for each in get(server, "scenarios")["items"]
    ]
    task = {"task": "a-double-click-on-pay-charges-twice", "values": FIXED}
    stored.append(task | {"agent": "builder", "kind": "task_task"})
    labelled = [task | {"agent": "checker", "kind": "gate_eval", "label": label} for label in ("staging", "latest")]
    return {
        name: [{"request": body, "reply": asking.render(server, body)} for body in bodies]
        for name, bodies in {"portable": portable, "stored": stored, "labelled": labelled}.items()
    }


def dump_from_postgres(checkout, backup, key, scratch):
    """Plain SQL, without what only psql or a recent server understands."""
    with psycopg.connect(os.environ["TEST_POSTGRES_URL"], autocommit=True) as postgres, new_database(postgres) as node:
        succeeds(Server(scratch / "node", cwd=checkout, **node | {"GALLEY_SECRET_KEY": key}), "restore", backup)
        command = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", node["GALLEY_DATABASE_URL"]]
        dump = subprocess.check_output(command)
    return re.sub(rb"(?m)^(\\(un)?restrict |SET transaction_timeout |-- Dumped ).*\n", b"", dump)


def make(checkout, out, scratch):
    def python(code, *arguments):
        return subprocess.check_output([sys.executable, "-c", code, *arguments], cwd=checkout, text=True)

    assert Path(python("import editor; print(editor.__file__)")).is_relative_to(checkout)
    (out / "data").mkdir(parents=True)
    server = Server(scratch / "data", "--workers", "1", cwd=checkout, GALLEY_OUTBOUND_ALLOW=f"127.0.0.1:{SHOP_PORT}")
    server.port, server.url = GALLEY_PORT, f"http://127.0.0.1:{GALLEY_PORT}"
    with Upstream(SHOP_PORT) as shop, server:
        shop.answer = lambda request: (200, {"customer": CUSTOMER})
        owner = Person(server)
        tokens = add_people(server, owner)
        server.token = tokens["admin"]
        change_the_demo(server, shop)
        expected = {"passwords": PASSWORDS, "tokens": tokens, "session": owner.cookie("galley_session")}
        expected["review"] = ask_for_review(server, owner)
        expected |= converse(server, owner)
        expected["drafts"] = exchange_folders(server, owner, out, scratch)
        expected["renders"] = renders(server)
        expected |= {ask.__name__: ask(server) for ask in (asking.records, asking.templates, asking.history)}
        cache = "import sys, editor.client as c; c.LocalClient(*sys.argv[1:3], cache_dir=sys.argv[3]).refresh()"
        python(cache, server.url, tokens["viewer"], out / "client-cache")
    (out / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

    for table, column in EXPIRING.items():
        sql(server, f"UPDATE {table} SET {column} = '2200-01-01 00:00:00'")
    sql(server, "VACUUM")
    succeeds(server, "backup", out / "backup.zip")
    key = Path(shutil.copy(scratch / "data/secret-key", out / "data")).read_text()
    (out / "data/galley.sqlite3.gz").write_bytes(gzip.compress(sqlite_file(server).read_bytes(), mtime=0))
    dump = dump_from_postgres(checkout, out / "backup.zip", key, scratch)
    (out / "postgres.sql.gz").write_bytes(gzip.compress(dump, mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(*(Path(each).resolve() for each in (*sys.argv[1:], scratch)))
