"""Commands that work on an exported folder, with no database."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import click

from galley.errors import BadInput, Refused

_folder = click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))


class Unreadable(click.ClickException):
    exit_code = 2


@contextmanager
def _reading_a_folder() -> Iterator[None]:
    # Reading a folder makes many objects that stay alive, so collecting garbage meanwhile would only slow it.
    gc.disable()
    try:
        yield
    except BadInput as error:
        raise Unreadable(str(error)) from None
    except OSError as error:
        raise Unreadable(f"{error.filename}: {error.strerror}.") from None
    except Refused as error:
        raise click.ClickException(str(error)) from None
    finally:
        gc.enable()


def _print(text: str) -> None:
    """Print text as bytes, so that neither the locale nor the platform's line ends change it."""
    click.echo(text.encode(), nl=False)


@click.command()
@_folder
@click.option("--fix", is_flag=True, help="Give old variable names their new ones. No rendered text changes.")
@click.option("--hints", is_flag=True, help="Also list variables that are empty in some runs.")
@click.option("--format", "style", type=click.Choice(["text", "json", "github"]), default="text", show_default=True)
def check(folder: Path, fix: bool, hints: bool, style: str) -> None:
    """Check the templates in an exported folder.

    Exits with 1 if one has an error, and with 2 if the folder cannot be read or imported.
    """
    from galley.commands.reports import FORMATS
    from galley.folders.checkout import Checkout

    with _reading_a_folder():
        checkout = Checkout(folder)
        findings = checkout.findings()
        if fix and (fixed := checkout.fixed_files(findings)):
            for name, data in fixed.items():
                (folder / name).write_bytes(data)
                click.echo(f"Fixed {folder / name}.", err=True)
            checkout = Checkout(folder)
            findings = checkout.findings()
    for name, why in checkout.package.skipped:
        click.echo(f"Skipped {folder / name}: {why}.", err=True)
    report = [(checkout.place_of(each), each.problem) for each in findings if hints or each.problem.severity != "hint"]
    refusals = checkout.refusals()
    if report or not refusals:
        click.echo(FORMATS[style](sorted(report, key=lambda entry: entry[0])), nl=False)
    if refusals:
        raise Unreadable("\n".join(refusals))
    if any(problem.severity == "error" for _, problem in report):
        raise SystemExit(1)


@click.command()
@_folder
@click.argument("template", required=False)
@click.option("--agent", metavar="SLUG", help="Without TEMPLATE, render this agent's full prompt.")
@click.option("--kind", metavar="KIND", help="The kind of run: task_task, chat_task, gate_eval or cron_task.")
@click.option("--scenario", metavar="SLUG", help="Take its records and samples.")
@click.option("--project", metavar="SLUG")
@click.option("--task", metavar="SLUG")
@click.option("--routine", metavar="SLUG")
@click.option("--step", metavar="SLUG")
@click.option("--ability", metavar="SLUG")
@click.option("--values", type=click.File("rb"), metavar="FILE", help="JSON to lay over the records; - is stdin.")
@click.option("--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="A request header. May be repeated.")
@click.option("--conversation-id", metavar="ID")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
def render(folder: Path, values: IO[bytes] | None, headers: tuple[str, ...], style: str, **picks: Any) -> None:
    """Render a template, or an agent's full prompt, from an exported folder."""
    from galley.folders.checkout import Checkout
    from galley.folders.package import PackageStore
    from galley.serving.rendering import Request, serve
    from galley.text.headers import read_header_lines
    from renderer import Message

    try:
        sent = read_header_lines("\n".join(headers))
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--header") from None
    with _reading_a_folder():
        package = Checkout(folder).renderable()
        request = Request(label=package.label, values=_read_values(values) if values else {}, headers=sent, **picks)
        reply = serve(PackageStore(package), request)
    if style == "json":
        _print(json.dumps(reply, ensure_ascii=False, indent=2) + "\n")
        return
    messages = enumerate(map(Message, reply.get("messages", ())))
    _print(reply.get("text", "".join(each.heading(is_first=not place) + each.text for place, each in messages)))
    for warning in reply["warnings"]:
        click.echo(": ".join(filter(None, (warning["template"], f"{warning['code']} {warning['message']}"))), err=True)


def _read_values(file: IO[bytes]) -> dict[str, Any]:
    from galley.folders.files import text_of
    from galley.text import json_text

    name = getattr(file, "name", "<stdin>")
    try:
        values = json_text.parse(text_of(name, file.read()))
    except ValueError as error:
        raise BadInput(f"{name}: {error}") from None
    if not isinstance(values, dict):
        raise BadInput(f'{name}:1: The values must be a JSON object, such as {{"chat": {{"message": "Hi"}}}}.')
    return values


COMMANDS: list[click.Command] = [check, render]
