"""One running server: its start, its calls, its memory and its end. It reads /proc."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.peers import Failed

# Any port is free in a new network namespace.
HOST, PORT = "127.0.0.1", 8700
URL = f"http://{HOST}:{PORT}"
PATIENCE = 180
_opener = build_opener(ProxyHandler({}))


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    body: dict[str, Any] | None = None
    status: int = 200

    @property
    def payload(self) -> str:
        return "" if self.body is None else json.dumps(self.body)

    def send(self, headers: dict[str, str], url: str = URL) -> str:
        request = Request(url + self.path, self.payload.encode() or None, headers, method=self.method)
        try:
            response = _opener.open(request, timeout=PATIENCE)
        except HTTPError as error:
            response = error
        with response:
            reply: str = response.read().decode()
        if response.status != self.status:
            raise Failed(f"{self.method} {self.path} answered {response.status}, not {self.status}: {reply[:500]}")
        return reply


class Server:
    def __init__(self, command: list[str], settings: dict[str, str], data: Path) -> None:
        self.data = data
        self.log = data.with_suffix(".log")
        # Nothing is inherited, so that no proxy, key or setting of the person's reaches a server.
        self.env = {"PATH": f"{Path(command[0]).parent}:{os.defpath}", "HOME": str(data), "LANG": "C.UTF-8", **settings}
        data.mkdir(exist_ok=True)
        self._began = time.perf_counter()
        with self.log.open("w") as log:
            self._process = subprocess.Popen(
                command, env=self.env, cwd=data, stdout=log, stderr=log, start_new_session=True
            )

    def wait_for_page(self) -> None:
        while self._process.poll() is None and time.perf_counter() - self._began < PATIENCE:
            with suppress(OSError):
                Call("GET", "/").send({})
                self.start_time = time.perf_counter() - self._began
                return
            time.sleep(0.01)
        raise Failed("The server did not start.")

    def wait_until_idle(self) -> None:
        """Workers may go on loading after the first page, or answering after a load. Idle is a tenth of a core."""
        pause, deadline = 0.5, time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            before = self._cpu_time()
            time.sleep(pause)
            if abs(self._cpu_time() - before) <= pause / 10:
                return
        raise Failed("The server never became idle.")

    def memory(self) -> int:
        """The proportional set size, in bytes, which counts a page that workers share only once."""
        total = 0
        for pid in self._tree():
            with suppress(OSError, IndexError):
                total += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0]) * 1024
        return total

    def stop(self) -> None:
        tree = set(self._tree())
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(10)
        # A worker left behind would take the processor from the next server.
        while left := tree & set(_processes()):
            for pid in left:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.05)
        self._process.wait()

    def _cpu_time(self) -> float:
        return sum(each.cpu_time for each in self._tree().values())

    def _tree(self) -> dict[int, "_Process"]:
        """The server's session, and the descendants that have left it."""
        others = _processes()
        tree = {pid: each for pid, each in others.items() if each.session == self._process.pid}
        while more := {pid: each for pid, each in others.items() if each.parent in tree and pid not in tree}:
            tree |= more
        return tree


@contextmanager
def serving(command: list[str], settings: dict[str, str], data: Path) -> Iterator[Server]:
    server = Server(command, settings, data)
    try:
        server.wait_for_page()
        yield server
    except (Failed, OSError) as failure:
        raise Failed(f"{failure}\n\nThe log of {' '.join(command)} ends:\n{server.log.read_text()[-2000:]}") from None
    finally:
        server.stop()


@dataclass(frozen=True)
class _Process:
    parent: int
    session: int
    cpu_time: float


def _processes() -> dict[int, _Process]:
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, parent, _, session, *rest = (folder / "stat").read_bytes().rpartition(b")")[2].split()
            if state != b"Z":
                ticks = int(rest[7]) + int(rest[8])
                found[int(folder.name)] = _Process(int(parent), int(session), ticks / os.sysconf("SC_CLK_TCK"))
    return found
