"""Exported folders, and the commands that read them."""

from click.testing import CliRunner

from editor.site.commands import main
from editor.transfer.export import export_team
from galley.folders.folder import write_folder


def export(team, folder, label="production"):
    team.refresh_from_db()
    for name, data in write_folder(export_team(team, label)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def galley(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
