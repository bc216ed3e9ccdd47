"""The team "Big", and the quiet and the mixed traffic that `benchmarks.mixed` and `benchmarks.peers` put on it."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from benchmarks.peers.load import SERIAL, Load
from benchmarks.peers.server import URL, Call
from benchmarks.teams import write_team
from galley.serving.values import nested
from renderer import VARIABLES

TIMES, ROLES, TEMPLATES_A_ROLE = 10, 200, 9
CONNECTIONS = 16
UPDATES_A_SECOND = 5
RENDER = "/api/v1/render"
# The variables that Big's records leave empty.
SENT = [
    each.name
    for each in VARIABLES
    if "task_task" in each.runs and (each.only or each.name.partition(".")[0] in ("project", "task", "agent"))
    if each.name not in ("$conversation.id", "task.title", "task.id", "task.slug", "project.name", "agent.name")
]


def write_big(galley: Callable[..., object], folder: Path) -> Path:
    """Write Big on top of the demo, and return its folder. `galley` runs a command on an installation with the demo."""
    galley("export", str(folder / "demo"), "--team", "demo", "--label", "production")
    write_team(folder / "demo", folder / "big", TIMES)
    return folder / "big"


def renders(big: Path, *, is_mixed: bool) -> Load:
    """Each role's task template in turn, for a stored task. A mixed one has a hole, and a new conversation."""
    calls = []
    for role in range(ROLES):
        source = (big / f"templates/t{role}-2.md").read_text()
        empty = next(name for name in SENT if f"{{{{ {name} }}}}" in source) if is_mixed else None
        values = nested({name: "" if name == empty else "sample" for name in SENT}, keep_blanks=True)
        values |= {"memories": ["sample"], "role_local": {"description": "sample"}}
        body = {"template": f"t{role}-2", "agent": f"n{role}", "task": f"k{role}-0", "values": values}
        calls.append(Call("POST", RENDER, body | {"conversation_id": SERIAL if is_mixed else "steady"}))
    return Load(calls, "empty-value" if is_mixed else '"warnings": []', lambda role, reply: f'"t{role}-2": 1' in reply)


@contextmanager
def updating_tasks(headers: dict[str, str], url: str = URL) -> Iterator[None]:
    """Change the tasks that are rendered, in turn, for as long as the `with` block runs."""
    done = threading.Event()

    def update() -> None:
        started = time.monotonic()
        for turn in itertools.count(1):
            Call("PUT", f"/api/v1/tasks/k{turn % ROLES}-0", {"description": f"{time.time()}"}).send(headers, url)
            if done.wait(started + turn / UPDATES_A_SECOND - time.monotonic()):
                return

    with ThreadPoolExecutor(1) as pool:
        updates = pool.submit(update)
        try:
            yield
        finally:
            done.set()
            updates.result()
