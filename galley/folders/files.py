"""The files of a folder or a zip, within limits."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from operator import attrgetter
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from galley.errors import BadInput

MAX_BYTES = 64 * 1024 * 1024
MAX_FILES = 20_000
# By their path inside the folder, with / between its parts.
Files = dict[str, bytes]
# An export's list of the files that it wrote, each with its checksum.
CHECKSUMS = ".galley-files.json"


def checksum(data: bytes) -> str:
    # Ignore line ends, which Git on Windows changes.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def text_of(name: str, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{name}:{line}: This is not UTF-8 text. Save it as UTF-8.") from None


def read_path(path: Path) -> Files:
    """Read a folder's files, a zip's, or one file."""
    try:
        if not path.is_dir():
            with path.open("rb") as file:
                return read_file(path.name, file)
        found = dict(_walk(path))
        _check_size(str(path), [file.stat().st_size for file in found.values()])
        return {name: Path(file).read_bytes() for name, file in found.items()}
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}.") from None


def read_file(name: str, file: IO[bytes]) -> Files:
    if name.lower().endswith(".zip"):
        return _unzip(name, file)
    data = file.read(MAX_BYTES + 1)
    _check_size(name, [len(data)])
    return {name: data}


def read_texts(texts: Mapping[str, str]) -> Files:
    """Return the files for texts that are given by their paths."""
    files = {path: text.encode() for name, text in texts.items() if (path := _path_inside("files", name))}
    _check_size("files", [len(data) for data in files.values()])
    return files


def _path_inside(holder: str, written: str) -> str:
    """Return a path with / between its parts, or "" if it is to be ignored."""
    path = PureWindowsPath(written)
    if path.anchor or ".." in path.parts:
        raise BadInput(f"{holder}: {written} climbs out of its folder.")
    return path.as_posix() if path.parts and not any(map(_is_hidden, path.parts)) else ""


def _is_hidden(part: str) -> bool:
    return (part.startswith(".") and part != CHECKSUMS) or part == "__MACOSX"


def _walk(folder: Path, inside: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    for entry in sorted(os.scandir(folder), key=attrgetter("name")):
        if _is_hidden(entry.name):
            continue
        if entry.is_symlink():
            raise BadInput(f"{Path(entry)}: This is a symbolic link, which could lead out of the folder.")
        if entry.is_dir():
            yield from _walk(Path(entry), f"{inside}{entry.name}/")
        elif entry.is_file():
            yield inside + entry.name, entry


def _check_size(name: str, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise BadInput(f"{name}: This is over the limit of {MAX_BYTES >> 20} MB unpacked, in {MAX_FILES:,} files.")


def _unzip(name: str, file: IO[bytes]) -> Files:
    try:
        with zipfile.ZipFile(file) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
            _check_size(name, [entry.file_size for entry in entries])
            files = {}
            for entry in entries:
                path = _path_inside(name, entry.filename)
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise BadInput(f"{name}: {entry.filename} is packed in an unusual way. Zip it with Deflate.")
                if path:
                    # Limit the read, so that an entry which understates its size is never unpacked whole.
                    files[path] = archive.open(entry).read(entry.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, OverflowError) as error:
        raise BadInput(f"{name}: This zip cannot be read: {error}") from None
    # A zip of a folder has that folder around everything.
    tops = {PurePosixPath(path).parts[0] for path in files}
    if len(tops) == 1 and all("/" in path for path in files):
        return {path.partition("/")[2]: data for path, data in files.items()}
    return files
