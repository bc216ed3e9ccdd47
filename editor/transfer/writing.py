"""An export on disk, or as a zip."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from galley.errors import BadInput
from galley.folders.files import CHECKSUMS, Files, checksum, text_of
from galley.folders.folder import read_checksums, read_template, with_checksums
from galley.text.tidying import with_lf


def write_to_folder(files: Files, folder: Path, imported: Mapping[str, str] = {}, *, force: bool = False) -> None:
    """Bring a folder up to date, or change nothing. Edits are lost only if they are `imported`, or with `force`."""
    index = folder / CHECKSUMS
    written = read_checksums(str(index), index.read_bytes()) if index.exists() else {}
    stale, in_the_way = [], []
    for name in sorted({*files, *written, CHECKSUMS}):
        path = folder / name
        if path.is_symlink() or path.resolve().parent not in (folder.resolve(), folder.resolve() / "templates"):
            raise BadInput(f"{path}: This leads out of the folder. Nothing was written.")
        if name == CHECKSUMS or not path.exists():
            continue
        known = (written.get(name), imported.get(name), name in files and checksum(files[name]))
        if checksum(path.read_bytes()) not in known:
            in_the_way.append(
                f"{path}: {'edited since the last export' if name in written else 'not written by Galley'}"
            )
        if name not in files:
            stale.append(path)
    if in_the_way and not force:
        raise BadInput("\n".join([*in_the_way, "Nothing was written. Import or move these first, or use --force."]))
    if misplaced := list(_misplaced(files, folder, stale)):
        raise BadInput("\n".join([*misplaced, "Nothing was written. Move these there first."]))
    for path in stale:
        path.unlink()
    for name, data in with_checksums(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _misplaced(files: Files, folder: Path, stale: list[Path]) -> Iterator[str]:
    """Yield a message for each other file that holds one of these templates, which would then be there twice."""
    for path in sorted({*folder.glob("templates/**/*.md")} - {*stale, *(folder / name for name in files)}):
        with suppress(BadInput, OSError):
            name = read_template(path.name, with_lf(text_of(path.name, path.read_bytes()))).fields["name"]
            if f"templates/{name}.md" in files:
                yield f"{path}: Galley keeps this template in templates/{name}.md"


def as_zip(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(with_checksums(files).items()):
            # With ZipInfo's own fixed date, so that the same data gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
