"""Plain .md and .txt files, each a template."""

from pathlib import PurePosixPath

from editor.transfer.readers.entries import Unusable, given, slug_of
from galley.errors import BadInput
from galley.folders.package import Package
from galley.records.templates import PROMPT_KINDS
from galley.text.tidying import with_lf
from renderer import BUILTIN_BLOCKS, KINDS, MAX_SOURCE_LENGTH, block_name_error

PLAIN_ENDINGS = (".md", ".txt")


def describes_the_folder(name: str) -> bool:
    return PurePosixPath(name).stem.lower() in ("readme", "changelog", "license")


def require_kind(name: str, kind: str | None) -> str:
    if kind is None or kind not in PROMPT_KINDS:
        raise BadInput(f"{name}: Choose the kind of template that this is: one of {', '.join(PROMPT_KINDS)}.")
    return kind


def check_source(name: str, source: str) -> None:
    if "\0" in source:
        line = source.count("\n", 0, source.index("\0")) + 1
        raise BadInput(f"{name}:{line}: Text cannot hold a NUL character. Save the file as UTF-8.")
    if len(source) > MAX_SOURCE_LENGTH:
        raise BadInput(f"{name}: A template holds at most {MAX_SOURCE_LENGTH:,} characters.")


def read_prompt(package: Package, name: str, text: str, kind: str | None, syntax: str | None) -> None:
    """Read a text in Galley's own syntax. Unless that `syntax` was chosen, a template here keeps the one it has."""
    kind = require_kind(name, kind)
    if not text.strip():
        raise Unusable("it is empty")
    check_source(name, source := with_lf(text))
    stem = PurePosixPath(name).stem
    if KINDS[kind].is_block:
        add_block(package, stem, kind, source, name)
    else:
        package.add("templates", {"name": slug_of(stem, name), "kind": kind, "source": source}, name)
    package.sections["templates"][-1].fields |= given(syntax=syntax)


def add_block(package: Package, name: str, kind: str, source: str, origin: str, description: str = "") -> None:
    """Add a block, keeping its name if that is valid, since templates use the block by it."""
    if block_name_error(name):
        name = slug_of(name, origin).replace("-", "_")
        package.notes.append(f"{origin}: Templates use this block as context.{name}.")
    if name in BUILTIN_BLOCKS:
        kind = BUILTIN_BLOCKS[name].kind
        package.notes.append(f"{origin}: This is a new version of the built-in XML block {name}.")
    package.add("templates", {"name": name, "kind": kind, "source": source, **given(description=description)}, origin)
