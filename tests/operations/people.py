"""People at work on a real server."""

import sqlite3
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPException
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener

import psycopg

VERSIONS = "templates/developer-cron/versions"


def succeeds(server, *arguments):
    ran = server.run(*arguments)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def save(server, source="Sample"):
    return server.call("POST", VERSIONS, {"source": source})


@contextmanager
def saving(*servers, at_least=10):
    """Four writers to a server, who go on during the block. Gives the saves that were acknowledged, by number."""
    acknowledged, enough, done = [], threading.Event(), threading.Event()

    def write(server):
        with suppress(OSError, HTTPException):
            while not done.is_set():
                source = uuid.uuid4().hex * 50
                status, reply = save(server, source)
                assert status == 201, reply
                acknowledged.append((reply["version"], source))
                if len(acknowledged) >= at_least:
                    enough.set()

    assert all(server.token for server in servers)
    with ThreadPoolExecutor(4 * len(servers)) as pool:
        writers = [pool.submit(write, server) for server in servers * 4]
        try:
            assert enough.wait(60)
            yield acknowledged
        finally:
            done.set()
            for writer in writers:
                writer.result()


def sqlite_file(server):
    return Path(server.env["GALLEY_DATA_DIR"], "galley.sqlite3")


def sql(server, statement):
    url = server.env.get("GALLEY_DATABASE_URL")
    with closing(psycopg.connect(url) if url else sqlite3.connect(sqlite_file(server))) as connection, connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def stored_versions(server):
    """All of them, once it is seen that no save is there by half."""
    template = "(SELECT id FROM editor_template WHERE name = 'developer-cron')"
    rows = sql(server, f"SELECT number, source, id FROM editor_version WHERE template_id = {template} ORDER BY number")
    assert [number for number, *_ in rows] == list(range(1, len(rows) + 1))
    assert sql(server, f"SELECT latest_id FROM editor_template WHERE id = {template}") == [(rows[-1][2],)]
    return {(number, source) for number, source, _ in rows}


class Browser:
    def __init__(self, server, link=None):
        self.cookies = CookieJar()
        self.url, self.opener = server.url, build_opener(HTTPCookieProcessor(self.cookies))
        self.opener.open(link or server.link).close()

    def cookie(self, name):
        return next(cookie.value for cookie in self.cookies if cookie.name == name)

    @property
    def csrf(self):
        return self.cookie("galley_csrf")

    def send(self, path, fields=None, **headers):
        data = None if fields is None else urlencode(fields | {"csrfmiddlewaretoken": self.csrf}).encode()
        try:
            response = self.opener.open(Request(self.url + path, data, headers))
        except HTTPError as error:
            response = error
        with response:
            return response.status, response.read().decode()
