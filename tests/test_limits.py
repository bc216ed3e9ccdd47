"""Input far past the limits, sent to processes that have too little memory to take it in."""

import sys
import zipfile
from contextlib import suppress
from http.client import HTTPConnection
from itertools import repeat

import pytest

from tests.server import Server

MEGABYTE = b" " * (1 << 20)
CAPPED = ("sh", "-c", 'ulimit -d 700000; MALLOC_ARENA_MAX=2 exec "$0" -m editor "$@"', sys.executable)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps memory in this way.")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), "--workers", "1", command=CAPPED) as server:
        yield server


@pytest.mark.parametrize("length", [{"Content-Length": str(2 << 30)}, {}], ids=["declared", "chunked"])
def test_a_request_of_two_gigabytes_is_refused(server, length):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    # The server answers and hangs up long before the end.
    with suppress(ConnectionError):
        connection.request(
            "POST", "/api/v1/render", repeat(MEGABYTE, 2048), {"Authorization": f"Bearer {server.token}", **length}
        )
    assert connection.getresponse().status == 413
    assert server.call("GET", "templates/developer-chat")[0] == 200


def test_files_that_would_unpack_to_more_than_memory_are_refused(server, tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("[Content_Types].xml", "w") as entry,
    ):
        for _ in range(800):
            entry.write(MEGABYTE)
    (tmp_path / "big.xlsx").write_bytes((tmp_path / "big.zip").read_bytes())
    (tmp_path / "big.yaml").write_text(
        "- &a0 [x, x]\n" + "".join(f"- &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    )
    for name in ("big.zip", "big.xlsx", "big.yaml"):
        refused = server.run("import", str(tmp_path / name), "--team", "demo")
        assert refused.stderr.splitlines()[1].startswith(f"Error: {name}"), refused.stderr
