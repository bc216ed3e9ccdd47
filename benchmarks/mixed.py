"""Render under mixed traffic, and during an import, on ten times a usual team: `python -m benchmarks.mixed`.

It needs Linux and wrk. Run it under `.ci/with-postgres` to measure PostgreSQL too.
"""

import itertools
import os
import sqlite3
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg

from benchmarks.peers.load import Load
from benchmarks.peers.server import Call
from benchmarks.scale import timed
from benchmarks.traffic import CONNECTIONS, RENDER, ROLES, TEMPLATES_A_ROLE, renders, updating_tasks, write_big
from tests.installations import new_database
from tests.operations.people import sql, sqlite_file
from tests.server import Server

SECONDS, ROUNDS = 5, 3


def counted_renders(server: Server) -> int:
    time.sleep(3)  # Counts wait in memory for a second.
    return int(sql(server, "SELECT coalesce(sum(count), 0) FROM editor_shapecount")[0][0])


def conversations(server: Server) -> int:
    count = "SELECT count(*) FROM editor_conversation"
    if "GALLEY_DATABASE_URL" in server.env:
        return int(sql(server, count)[0][0])
    with closing(sqlite3.connect(sqlite_file(server).with_name("conversations.sqlite3"))) as own:
        return int(own.execute(count).fetchone()[0])


def largest_worker_megabytes(server: Server) -> int:
    children = (
        pid
        for task in Path(f"/proc/{server.process.pid}/task").iterdir()
        for pid in (task / "children").read_text().split()
    )
    return (
        max(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in children) * os.sysconf("SC_PAGESIZE")
        >> 20
    )


def measure(folder: Path, settings: dict[str, str]) -> None:
    with Server(folder / "data", **settings) as server:
        big = write_big(server.run, folder)
        print(f"Importing Big: {timed(server, 'import', big, '--team', 'demo', '--publish') / 1000:.1f} s")
        headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}

        def run(load: Load, seconds: int = SECONDS) -> tuple[float, float]:
            return load.run(headers, CONNECTIONS, seconds, server.url)

        for role, index in itertools.product(range(ROLES), range(TEMPLATES_A_ROLE)):
            Call("POST", RENDER, {"template": f"t{role}-{index}"}).send(headers, server.url)
        quiet, mixed = renders(big, is_mixed=False), renders(big, is_mixed=True)
        run(quiet), run(mixed)
        calm, busy = [], []
        for _ in range(ROUNDS):  # Turn about, so that both meet the same machine.
            calm.append(run(quiet))
            with updating_tasks(headers, server.url):
                busy.append(run(mixed))
        counts_before, conversations_before = counted_renders(server), conversations(server)
        with ThreadPoolExecutor(1) as pool:
            importing, during = pool.submit(timed, server, "import", big, "--team", "other", "--publish"), []
            while not importing.done():
                during.append(run(mixed, 2))
            importing.result()
        counts, stored = counted_renders(server) - counts_before, conversations(server) - conversations_before

        rate, p99 = map(statistics.median, zip(*calm, strict=True))
        print("| Traffic | Renders a second | Of quiet | p99, ms | Times quiet |\n|---|--:|--:|--:|--:|")
        rates, p99s = zip(*during, strict=True)
        for name, (own_rate, own_p99) in {
            "quiet": (rate, p99),
            "mixed": tuple(map(statistics.median, zip(*busy, strict=True))),
            "during an import": (statistics.mean(rates), max(p99s)),
        }.items():
            print(f"| {name} | {own_rate:,.0f} | {own_rate / rate:.0%} | {own_p99 * 1000:.0f} | {own_p99 / p99:.1f} |")
        print(f"During the import, {stored:,} conversations were stored and {counts:,} renders counted.")
        print(f"The largest worker has {largest_worker_megabytes(server)} MB.\n", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print("SQLite")
        measure(Path(folder, "sqlite"), {})
        if url := os.environ.get("TEST_POSTGRES_URL"):
            print("PostgreSQL")
            with psycopg.connect(url, autocommit=True) as postgres, new_database(postgres) as settings:
                measure(Path(folder, "postgres"), settings)


if __name__ == "__main__":
    main()
