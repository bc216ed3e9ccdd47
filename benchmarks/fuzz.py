"""Fuzz one reader for a bounded time: `python -m benchmarks.fuzz TARGET SECONDS`. Needs `pip install atheris`.

A finding is written to the current folder as crash-…; keep it as a test.
"""

import contextlib
import io
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import atheris
import django
from openpyxl import Workbook

with atheris.instrument_imports(include=["renderer", "editor"], enable_loader_override=False):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from editor.transfer.readers import read_package
    from editor.transfer.writing import as_zip
    from galley.errors import BadInput
    from galley.folders.checking import check_package
    from galley.folders.files import read_file
    from galley.folders.validation import find_faults, without_faults
    from renderer import BUILTIN_BLOCKS, Catalog, RenderContext, RenderError, Template
    from renderer.lexer import highlight_tokens
    from tests.renderer.jinja_oracle import compare, random_case, written

CONTEXT = RenderContext(
    {"task": {"title": "a", "tags": ["b", 1]}, "contextVariable": {"user": {"orders": [{"id": 1}]}}}
)


def language(syntax: str, data: bytes) -> None:
    source = data.decode(errors="replace")
    template = Template(source, "task_task", syntax)
    assert "".join(text for *_, text in highlight_tokens(template, template.analyse())) == source
    template.complete(len(source) // 2, Catalog(), CONTEXT)
    with contextlib.suppress(RenderError):
        trace = template.trace(CONTEXT)
        assert "".join(piece.text for piece in trace.pieces) == template.render(CONTEXT)
        assert all(problem.code == "empty-value" for problem in trace.problems)


class _Steered(Random):
    """Takes its choices from the fuzzer's bytes, so that a small change to them is a small change to a template."""

    def __init__(self, data: bytes) -> None:
        super().__init__(0)
        self._bytes = iter(data)

    def random(self) -> float:
        return next(self._bytes, 0) / 256

    def choice(self, choices: Sequence[Any]) -> Any:
        return choices[next(self._bytes, 0) % len(choices)]


def against_jinja2(data: bytes) -> None:
    compare(*random_case(_Steered(data)))


def file(name: str, data: bytes) -> None:
    with contextlib.suppress(BadInput):
        read_package(read_file(name, io.BytesIO(data)), "system")


def folder(data: bytes) -> None:
    with contextlib.suppress(BadInput):
        names = ("context-variables.yaml", "templates/a.md")
        package = read_package({"galley.yaml": b"format: 1", names[data.startswith(b"---")]: data})
        faults = find_faults(package)
        check_package(without_faults(package, faults), with_expectations=not faults)


def _workbook() -> bytes:
    book, buffer = Workbook(), io.BytesIO()
    for row in (["Title", "Points"], ["Fix it", 3]):
        book.active.append(row)
    book.save(buffer)
    return buffer.getvalue()


FETCH = {"url": "https://a.example/{{headers.h}}", "headers": {"Authorization": "k"}, "timeout": 5}
INKEEP = {
    "subAgents": {"s": {"id": "s", "name": "S", "prompt": "{{project.x}}", "canDelegateTo": ["s"]}},
    "contextConfig": {
        "headersSchema": {"properties": {"h": {}}},
        "contextVariables": {"project": {"fetchConfig": FETCH}},
    },
}
TARGETS = {
    "language": (
        partial(language, "galley"),
        [
            *(block.source for block in BUILTIN_BLOCKS.values()),
            "{{ user.orders[?id==`1`].id | join('-') }}{# c #}\\{{ {% raw %}{% endraw %}",
        ],
    ),
    "jinja": (partial(language, "jinja"), [written("body", Random(seed), 3) for seed in range(200)]),
    "jinja2": (against_jinja2, [Random(seed).randbytes(200) for seed in range(20)]),
    "csv": (partial(file, "a.csv"), ['Key;Title;Status;Tags;Points\r\nA-1;"Fix\nit";In Progress;a, b;3\r\n']),
    "json": (
        partial(file, "a.json"),
        [
            '[{"title": "a", "labels": [{"name": "b"}], "priority": "high"}]',
            '{"system_prompt": "a", "templates": {"task": "{{ self.name }}"}}',
            json.dumps(INKEEP),
        ],
    ),
    "yaml": (
        partial(file, "a.yaml"),
        ["schema: nenjo.agent.v1\nslug: a\nmanifest:\n  name: &n A\n  prompt_config: {system_prompt: b}\n"],
    ),
    "folder": (
        folder,
        [
            "- name: a\n  url: https://a.example/{{ b.c }}\n  schema: {type: object, $ref: '#'}\n  sample: {}\n",
            "---\nkind: system\n---\n{{ a }}",
        ],
    ),
    "zip": (partial(file, "a.zip"), [as_zip({"a.md": b"Hello"})]),
    "xlsx": (partial(file, "a.xlsx"), [_workbook()]),
}


def main(target: str, seconds: str) -> None:
    test, seeds = TARGETS[target]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
        atheris.Setup(
            [
                sys.argv[0],
                corpus,
                f"-max_total_time={int(seconds)}",
                "-timeout=10",
                "-verbosity=0",
                "-print_final_stats=1",
            ],
            test,
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
