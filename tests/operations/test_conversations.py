"""Conversations and counts on a real server, where SQLite keeps conversations in a file of their own."""

import sqlite3
import time
from contextlib import closing

import psycopg
import pytest

from tests.operations.people import sql, sqlite_file, succeeds

SOURCE = "{{ $conversation.id }}|{{ headers.x-locale }}|{{ chat.message }}"


def eventually(check):
    for _ in range(600):
        if found := check():
            return found
        time.sleep(0.1)
    return pytest.fail("It did not happen within a minute.")


def publish(server):
    assert server.call("POST", "templates", {"name": "who", "kind": "chat_task", "source": SOURCE})[0] == 201
    assert server.call("PUT", "templates/who/labels/production", {"version": 1})[0] == 200


def say(server, key, parent=None, **headers):
    body = {"template": "who", "conversation_id": key, "parent_conversation_id": parent, "headers": headers}
    status, reply = server.call("POST", "render", body)
    assert status == 200, reply
    assert "conversation-lost" not in str(reply["warnings"])
    return reply["text"]


def test_renders_keep_their_conversations_and_counts_while_a_writer_holds_the_lock(new_server, on_either):
    server = new_server(**on_either).start()
    publish(server)
    url = on_either.get("GALLEY_DATABASE_URL")
    with closing(psycopg.connect(url) if url else sqlite3.connect(sqlite_file(server))) as writer:
        writer.execute("UPDATE editor_team SET revision = revision")
        assert say(server, "a", **{"x-locale": "de"}) == "a|de|"
        assert [say(server, "b", "a"), say(server, "c", "b")] == ["a|de|"] * 2
    assert eventually(lambda: sql(server, "SELECT count FROM editor_hole") == [(3,)])


def test_conversations_go_into_a_backup_and_give_way_to_a_restore(new_server, tmp_path):
    server = new_server().start()
    publish(server)
    say(server, "kept", "root", **{"x-locale": "de"})
    succeeds(server, "backup", tmp_path / "backup.zip")
    say(server, "later", "root")
    server.stop()
    succeeds(server, "restore", tmp_path / "backup.zip", "--force")
    with server:
        assert [say(server, "kept"), say(server, "later")] == ["root|de|", "later||"]
        assert sql(server, "SELECT * FROM editor_conversation") == []


def test_a_damaged_file_of_conversations_stops_no_render_backup_or_restore(new_server, tmp_path):
    with new_server() as server:
        publish(server)
    sqlite_file(server).with_name("conversations.sqlite3").write_bytes(b"Not a database. " * 1000)
    with server:
        status, reply = server.call("POST", "render", {"template": "who", "conversation_id": "a"})
        assert (status, reply["warnings"][-1]["code"]) == (200, "conversation-lost")
    assert "delete" in server.run("backup", tmp_path / "backup.zip").stderr
    succeeds(server, "restore", tmp_path / "backup.zip", "--force")
    with server:
        assert say(server, "a") == "a||"


def test_a_header_that_is_made_secret_leaves_the_conversations_own_file(new_server):
    server = new_server().start()
    publish(server)
    server.call("PUT", "headers/x-user", {})
    say(server, "a", **{"x-user": "hush"})
    with closing(sqlite3.connect(sqlite_file(server).with_name("conversations.sqlite3"))) as own:
        before = own.execute("SELECT headers FROM editor_conversation").fetchone()
        assert server.call("PATCH", "headers/x-user", {"secret": True})[0] == 200
        assert len(own.execute("SELECT headers FROM editor_conversation").fetchone()[0]) < len(before[0])


def test_the_server_cleans_up_and_takes_up_a_killed_workers_job(new_server, on_either):
    server = new_server(**on_either).start()
    jobs = "django_tasks_database_dbtaskresult"
    eventually(lambda: sql(server, f"SELECT status FROM {jobs}") == [("SUCCESSFUL",)])
    sql(server, "INSERT INTO django_session VALUES ('old', '', '2001-01-01 00:00:00')")
    sql(server, f"UPDATE {jobs} SET status = 'RUNNING', finished_at = NULL, started_at = '2001-01-01 00:00:00'")
    eventually(lambda: sql(server, f"SELECT status FROM {jobs}") == [("SUCCESSFUL",)])
    assert sql(server, "SELECT * FROM django_session WHERE session_key = 'old'") == []
