"""The docs hold every setting and command. The language's own page has its test in tests/renderer."""

import re
from pathlib import Path

import click

from editor.site.commands import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_settings_in_the_docs_are_those_that_the_code_reads():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "editor").rglob("*.py"))
    documented = re.findall(r"^\| `(GALLEY_\w+)`", (ROOT / "docs/running.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(re.findall(r'"(GALLEY_[A-Z_]+)"', source)) == set(documented)


def commands(command=main, name="galley"):
    if isinstance(command, click.Group):
        for word, inner in command.commands.items():
            yield from commands(inner, f"{name} {word}")
    else:
        yield name, [param.opts[0] for param in command.params if isinstance(param, click.Option)]


def test_every_command_is_documented_with_its_options():
    texts = [page.read_text(encoding="utf-8") for page in PAGES]
    missing = [
        (name, word)
        for name, options in commands()
        for word in (name, *options)
        if not any(name in text and word in text for text in texts)
    ]
    assert missing == []


def test_every_page_is_in_the_readme_and_every_link_leads_somewhere():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text(encoding="utf-8")] == []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w/.-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (
                    page.name,
                    anchor,
                )
