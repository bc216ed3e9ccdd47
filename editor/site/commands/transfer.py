import gc
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from editor.site.commands import installation
from editor.site.commands.startup import acting_as_owner, find_installation, using_the_database
from galley.errors import BadInput
from galley.text.tidying import tidy_name

if TYPE_CHECKING:
    from editor.transfer.importing.plan import Plan
    from editor.transfer.task_mapping import TaskMapping

LINES_SHOWN = 50
LONG_IMPORT = 500


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--team", required=True, type=tidy_name, metavar="SLUG")
@click.option(
    "--label",
    default="latest",
    type=tidy_name,
    metavar="LABEL",
    show_default=True,
    help="Which version of each template.",
)
@click.option("--force", is_flag=True, help="Overwrite files that were edited since the last export.")
def export(folder: Path, team: str, label: str, force: bool) -> None:
    """Write a team's templates and records into a folder, for git."""
    with acting_as_owner(team) as member:
        from editor.transfer.actions import exporting
        from editor.transfer.merge_bases import imported_whole
        from editor.transfer.writing import write_to_folder

        with exporting(member, label, _checkout(folder)) as files:
            write_to_folder(files, folder, imported_whole(member.team, _checkout(folder)), force=force)
    click.echo(f"Wrote {len(files)} files to {folder}.")


@click.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--team", required=True, type=tidy_name, metavar="SLUG", help="Created, if there is no such team.")
@click.option("--dry-run", is_flag=True, help="Show the plan, and change nothing.")
@click.option("--kind", help="The kind of template that files of plain text become, such as system.")
@click.option("--syntax", help="How to read .md and .txt files: galley, jinja, mustache or python.")
@click.option(
    "--jinja-option",
    "jinja_options",
    metavar="NAME",
    multiple=True,
    help="A setting that your Jinja Environment turns on, such as trim_blocks. May be repeated.",
)
@click.option(
    "--project", default="", type=tidy_name, metavar="SLUG", help="The project of tasks whose file names none of yours."
)
@click.option("--declare", is_flag=True, help="Declare the unknown variables that the templates use.")
@click.option(
    "--publish",
    metavar="[LABEL]",
    type=tidy_name,
    is_flag=False,
    flag_value="production",
    default="",
    help="Publish the templates too.",
)
@click.option("--reason", default="", help="Why to publish although expectations fail, or callers would break.")
@click.option("--overwrite", is_flag=True, help="Let the files undo what has been changed here since.")
@click.option(
    "--map",
    "maps",
    metavar="KIND:WORD=MEANING",
    multiple=True,
    help="What a column or a word of tasks means, such as column:Titre=title or 'status:In QA=in_progress'. "
    "The team remembers it. May be repeated.",
)
def import_(
    path: Path,
    team: str,
    kind: str | None,
    syntax: str | None,
    jinja_options: tuple[str, ...],
    maps: tuple[str, ...],
    **options: Any,
) -> None:
    """Bring in an exported folder or zip, prompts in Jinja or other formats, tasks, or Nenjo's or Inkeep's files.

    Exits with 3 if an edit was skipped because the same thing has changed here.
    """
    gc.disable()  # An import makes many objects that stay alive, so collecting would only slow it.
    click.get_current_context().call_on_close(gc.enable)
    click.get_current_context().call_on_close(gc.freeze)  # Or Python would go through them all as it exits.
    find_installation(may_be_new=True)
    with using_the_database():  # Read the files before the transaction, which makes other writers wait.
        from editor.transfer.apart import give_way
        from editor.transfer.readers import read_package
        from editor.transfer.uploads import is_small
        from galley.folders.files import read_path

        if not is_small(files := read_path(path)):
            give_way()
        mapping = options["mapping"] = _mapping(team, maps)
        try:
            package = read_package(
                files, kind, syntax=syntax, jinja_options=jinja_options, project=options["project"], mapping=mapping
            )
        except BadInput as error:
            raise BadInput(f"{error}{_how_to_map(mapping)}") from None
        package.checkout = _checkout(path)
        if path.suffix.lower() != ".zip":
            package.folder = (path if path.is_dir() else path.parent).resolve().name
    with acting_as_owner(team, create=True, dry_run=options["dry_run"]) as member:
        from editor.transfer.actions import import_package
        from editor.transfer.importing.plan import Options

        total = sum(map(len, package.sections.values()))
        with click.progressbar(
            length=total, label="Importing", file=sys.stderr, hidden=total < LONG_IMPORT, update_min_steps=100
        ) as bar:
            plan = import_package(member, package, Options(**options), lambda: bar.update(1))
    _show(plan)
    if plan.has_clash:
        raise SystemExit(3)


def _mapping(team: str, maps: tuple[str, ...]) -> "TaskMapping":
    from django.db import connection

    from editor.models import ImportChoice
    from editor.transfer.importing.task_choices import remembered_choices
    from editor.transfer.task_mapping import TaskMapping, read_answers

    given: dict[str, dict[str, str]] = {}
    for text in maps:
        kind, _, rest = text.partition(":")
        word, _, meaning = rest.rpartition("=")
        if not word:
            raise click.BadParameter(f"Write {text!r} as KIND:WORD=MEANING.", param_hint="--map")
        given.setdefault(kind.strip().lower(), {})[word] = meaning
    # The database is made, or brought up to date, only once the files have been read.
    has_choices = installation.exists() and ImportChoice._meta.db_table in connection.introspection.table_names()
    return TaskMapping(read_answers(given), remembered_choices(team) if has_choices else {})


def _how_to_map(mapping: "TaskMapping") -> str:
    columns = [term for term in mapping.terms if term.kind == "column"]
    if columns and not any(term.meaning == "title" for term in columns):
        names = ", ".join(term.word for term in columns[:LINES_SHOWN])
        return f"\nThe columns are {names}. Name the right one with --map column:NAME=title."
    if unknown := next((term for term in mapping.terms if term.meaning is None), None):
        return f"\nMap a word with --map {shlex.quote(f'{unknown.kind}:{unknown.word}=MEANING')}."
    return ""


def _checkout(path: Path) -> str:
    from galley.folders.files import checksum

    return checksum(bytes(path.resolve()))


def _show(plan: "Plan") -> None:
    for outcome, lines in plan.lines.items():
        shown = lines if outcome == "skipped" else [] if outcome == "unchanged" else lines[:LINES_SHOWN]
        for line in shown:
            click.echo(f"{outcome:8} {line}")
        if shown and len(lines) > len(shown):
            click.echo(f"{outcome:8} and {len(lines) - len(shown):,} more")
    for note in plan.notes:
        click.echo(f"note     {note}")
    if plan.declarable:
        click.echo(f"To declare {', '.join(plan.declarable)}, import with --declare.")
    click.echo(f"{plan.summary}." + (" This was a dry run: nothing was changed." if plan.options.dry_run else ""))
