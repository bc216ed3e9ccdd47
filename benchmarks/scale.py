"""Time each page, call and command on the demo, a usual team and ten times that: `python -m benchmarks.scale`."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.caller import Caller
from benchmarks.teams import prompt, write_team
from tests.pages import form_fields
from tests.server import Server

SIZES = (0, 1, 10)
TURNS = 9
TEAM, API, CHAT = "/t/demo/", "/api/v1/", "/t/demo/templates/developer-task/"
PAGES = """
members/ activity/ activity/1/ labels/ releases/ releases/1/ tokens/ settings/ captures/ transfer/
templates/ blocks/
tasks/ projects/ roles/ agents/ scenarios/ skills/ team-variables/ projects/storefront/ roles/developer/ agents/builder/
tasks/look-into-slow-search/ team-variables/shop_name/ new/tasks/ new/templates/ new/agents/ new/scenarios/
new/expectations/ roles/developer/edit/ agents/builder/edit/ projects/storefront/edit/ skills/commit-messages/edit/
tasks/look-into-slow-search/edit/ team-variables/shop_name/edit/ projects/storefront/remove/ pick/tasks/
templates/developer-task/ templates/house_style/ templates/developer-task/history/ templates/reviewer-system/publish/
templates/reviewer-system/compare/?from=1&to=2 templates/reviewer-system/versions/2/ activity/?q=first
tasks/?q=refund tasks/?project=n0&status=open&priority=high tasks/?tags=refund tasks/?sort=name tasks/?sort=-priority
templates/?state=unpublished templates/?label=production&sort=-saved templates/?state=problems
"""
READING_ALL = """
problems/ search/?q=nowhere used-by/task.title/ projects/storefront/reach/ reference/
transfer/export.zip transfer/tasks.csv
"""
CALLS = """
templates templates/developer-task templates/developer-task/versions tasks tasks/look-into-slow-search
agents?per_page=20 reviews activity
"""
# For each turn: the method, the path and the fields.
Step = Callable[[int], tuple[str, str, dict[str, Any] | None]]


def steps(choice: dict[str, Any]) -> Iterator[tuple[str, bool, Step]]:
    """Each thing to time, and whether it reads everything."""

    def get(path: str) -> Step:
        return lambda turn: ("GET", path, None)

    def send(method: str, path: str, fields: Callable[[int], dict[str, Any]]) -> tuple[str, bool, Step]:
        return f"{method} {path}", path.endswith("coverage/"), lambda turn: (method, path, fields(turn))

    yield from ((TEAM + path, False, get(TEAM + path)) for path in ["", *PAGES.split()])
    yield from ((TEAM + path, True, get(TEAM + path)) for path in READING_ALL.split())
    yield from ((API + path, False, get(API + path)) for path in CALLS.split())
    yield from ((API + path, True, get(API + path)) for path in ("templates?q=nowhere", "bundle", "releases"))
    for action in ("preview/", "completions/", "variables/", "choose/", "use/", "presence/", "coverage/"):
        yield send("POST", CHAT + action, lambda turn: choice | {"source": f"{prompt(2)}{turn} {{{{ ", "caret": 9999})
    yield send("POST", CHAT + "draft/", lambda turn: {"key": "k", "source": turn, "base_version": 1, "typed_at": turn})
    yield send("POST", CHAT + "save/", lambda turn: {"source": f"{prompt(2)}{turn}", "base_version": turn + 1})
    yield send("PUT", API + "templates/developer-task/labels/production", lambda turn: {"version": turn + 2})
    yield send("POST", API + "templates/developer-chat/versions", lambda turn: {"source": f"{prompt(2)}{turn}"})
    yield send(
        "POST", API + "render", lambda turn: {"agent": "builder", "kind": "task_task", "task": "look-into-slow-search"}
    )
    yield send("POST", API + "check", lambda turn: {"template": "developer-task", "source": prompt(2)})
    yield send("PATCH", API + "tasks/look-into-slow-search", lambda turn: {"description": str(turn)})
    yield send("PATCH", API + "roles/developer", lambda turn: {"description": str(turn)})
    yield send("PATCH", API + "team-variables/shop_name", lambda turn: {"sample": str(turn)})


def timed(server: Server, *arguments: object) -> float:
    start = time.perf_counter()
    result = server.run(*map(str, arguments))
    assert result.returncode == 0, result.stderr or result.stdout
    return (time.perf_counter() - start) * 1000


def fill(server: Server, folder: Path, times: int) -> dict[str, float]:
    """Grow the demo team, timing the commands on the way."""
    server.run("export", str(folder / "demo"), "--team", "demo", "--label", "production")
    write_team(folder / "demo", folder / "team", times)
    return {
        "galley import": timed(server, "import", folder / "team", "--team", "demo", "--publish"),
        "galley export": timed(server, "export", folder / "out", "--team", "demo", "--label", "production"),
        "galley check": timed(server, "check", folder / "out"),
        "galley render": timed(server, "render", folder / "out", "--scenario", "discount-bug"),
        "galley backup": timed(server, "backup", folder / "backup"),
    }


def report(name: str, reads_all: bool, times: list[float]) -> None:
    growth, limit = times[2] / times[1], 10 if reads_all else 2
    figures = " | ".join(f"{each:,.1f}" for each in times)
    print(
        f"| `{name}` | {figures} | {growth:.1f}{' (reads all)' * reads_all}{' **over**' * (growth > limit)} |",
        flush=True,
    )


def main(only: str = "") -> None:
    print("| ms | Demo | Usual | Ten times | Growth |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folders = [Path(name, str(size)) for size in SIZES]
        servers = [stack.enter_context(Server(folder / "data")) for folder in folders]
        commands = list(map(fill, servers, folders, SIZES))
        for command in commands[0]:
            report(command, True, [each[command] for each in commands])
        callers = list(map(Caller, servers))
        callers[0].milliseconds("GET", CHAT)
        choice = {field: values[0] for field, values in form_fields(callers[0], "#choice").items()}
        for title, reads_all, step in steps(choice):
            if only in title:
                for caller in callers:
                    caller.reconnect()
                # Turn about, so that all three meet the same machine.
                turns = [
                    [caller.milliseconds(*step(turn)) for caller in callers]
                    for turn in range(3 if reads_all else TURNS)
                ]
                report(title, reads_all, list(map(statistics.median, zip(*turns, strict=True))))


if __name__ == "__main__":
    main(*sys.argv[1:])
