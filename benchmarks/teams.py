"""Made-up teams of any size, on top of the demo's records."""

import random
from pathlib import Path

from editor.transfer.writing import write_to_folder
from galley.folders.files import read_path
from galley.folders.folder import read_folder, write_folder
from galley.records.projects import PRIORITIES, STATUSES
from galley.records.templates import SLOTS
from renderer import RUN_KINDS, VARIABLES

WORDS = "the agent must check each change before it is merged and say why refund basket order search price".split()  # noqa: SIM905


def prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(WORDS, k=words))


def prompt(kilobytes: int, kind: str = "task_task", seed: int = 0) -> str:
    """Prose with ten variables to the kilobyte, drawn from all that this kind of template can use."""
    chance = random.Random(kilobytes + seed)
    runs = {kind} if kind in RUN_KINDS else set(RUN_KINDS)
    names = [each.name for each in VARIABLES if runs <= each.runs and not each.name.startswith(("available", "global"))]
    lines = (f"{{{{ {chance.choice(names)} }}}} {prose(chance, 30)}" for _ in range(kilobytes * 10))
    return "".join(f"{line[:101]}\n" for line in lines)


def write_team(demo: Path, folder: Path, times: int) -> None:
    """A usual team, `times` over: 200 templates of 2 KB, 1,000 tasks, and the records that go with them."""
    chance, package = random.Random(times), read_folder(read_path(demo))
    for number in range(20 * times):
        name = f"n{number}"
        named = {"slug": name, "name": f"Sample {number}"}
        package.add("templates", {"name": f"b{number}", "kind": "text_block", "source": prompt(2, "system", number)})
        for index, kind in enumerate([*SLOTS, "system", "task_task", "chat_task"]):
            source = f"{prompt(2, kind, number + index)}{{{{ context.b{number} }}}}\n"
            package.add("templates", {"name": f"t{number}-{index}", "kind": kind, "source": source})
        if number % 4 == 0:
            project = name
            package.add("projects", named | {"description": prose(chance, 20)})
            package.add("team-variables", {"name": name, "sample": "A sample"})
        package.add("skills", named | {"instructions": prose(chance, 50)})
        package.add("roles", named | {kind: f"t{number}-{index}" for index, kind in enumerate(SLOTS)})
        package.add("agents", named | {"role": name, "skills": [name]})
        for index in range(50):
            task = {"slug": f"k{number}-{index}", "project": project, "title": prose(chance, 6)}
            task |= {"status": list(STATUSES)[index % 4], "priority": list(PRIORITIES)[index // 4 % 4]}
            tags = ["sample", WORDS[index % len(WORDS)]]
            package.add("tasks", task | {"description": prose(chance, chance.randrange(80)), "tags": tags})
        package.add("scenarios", named | {"run": "task_task", "project": project, "task": task["slug"], "agent": name})
    write_to_folder(write_folder(package), folder)
