"""The folder that holds one installation's database, secret key and address."""

import contextlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

import platformdirs

DEFAULT_PORT = 8000
DATABASE = "galley.sqlite3"
_SPARE_BYTES = 256 * 1024


def location() -> Path:
    return Path(os.environ.get("GALLEY_DATA_DIR") or platformdirs.user_data_dir("galley")).expanduser().absolute()


def data_folder() -> Path:
    folder = location()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Make an empty folder private. One that already holds files may be shared, so its mode stays.
    if folder.stat().st_mode & 0o077 and not any(folder.iterdir()):
        with contextlib.suppress(PermissionError):
            folder.chmod(0o700)
    return folder


def private_file(name: str) -> Path:
    """Return the path of a private file in the data folder, creating it if need be. SQLite's journals copy its mode."""
    path = data_folder() / name
    with contextlib.suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    return path


@contextlib.contextmanager
def whole_file(path: Path, put_in_place: Callable[[str, Path], None] = os.replace) -> Iterator[IO[bytes]]:
    """Write a private file atomically: it gets its name only once all of it is on the disk."""
    descriptor, unfinished = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        put_in_place(unfinished, path)
    finally:
        Path(unfinished).unlink(missing_ok=True)


def has_database() -> bool:
    path = location() / DATABASE
    return path.is_file() and path.stat().st_size > 0


def stored_secret_key() -> str:
    """Return the key, which a new installation is given here. It is blank if an existing one has lost it."""
    path = data_folder() / "secret-key"
    if not path.exists() and not has_database():
        # os.link never replaces a file, so two servers that start at once agree on one key.
        with contextlib.suppress(FileExistsError), whole_file(path, os.link) as file:
            file.write(secrets.token_urlsafe(50).encode())
    return _read_secret_key()


def _read_secret_key() -> str:
    with contextlib.suppress(FileNotFoundError, UnicodeDecodeError):
        return (location() / "secret-key").read_text().strip()
    return ""


def new_secret_key() -> str:
    """Replace a lost key, unless another process has just done so."""
    if not _read_secret_key():
        replace_secret_key(secrets.token_urlsafe(50))
    return _read_secret_key()


def replace_secret_key(key: str) -> None:
    with whole_file(data_folder() / "secret-key") as file:
        file.write(key.encode())


def remember_address(address: str) -> None:
    with whole_file(data_folder() / "address") as file:
        file.write(address.encode())


def keep_room_to_start() -> None:
    """Set some room aside, or give it up if the disk is full. Even to read, SQLite must write its journal's index."""
    with contextlib.suppress(OSError):
        spare, free = data_folder() / "spare-room", shutil.disk_usage(location()).free
        if free < _SPARE_BYTES:
            spare.unlink()
        elif free > 8 * _SPARE_BYTES and not spare.exists():
            with whole_file(spare) as file:
                file.write(os.urandom(_SPARE_BYTES))  # A file system might compress zeros.


def served_address() -> str:
    """Return where `galley serve` last listened, so that other commands print links that work."""
    with contextlib.suppress(OSError):
        if address := (location() / "address").read_text():
            return address
    return f"http://127.0.0.1:{DEFAULT_PORT}"
