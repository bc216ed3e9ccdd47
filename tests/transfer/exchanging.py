from dataclasses import replace

from editor.transfer.actions import exporting, import_package
from editor.transfer.importing.plan import Options
from galley.folders.folder import read_folder, with_checksums


def exported(member, label="latest", checkout="elsewhere"):
    member.team.refresh_from_db()
    with exporting(member, label, checkout) as files:
        return with_checksums(files)


def bring(member, files, checkout="first", **options):
    return import_package(member, replace(read_folder(files), checkout=checkout), Options(**options))


def edited(files, name, old, new):
    assert old.encode() in files[name]
    return files | {name: files[name].replace(old.encode(), new.encode(), 1)}
