"""The folder that holds one installation's database, secret key and address."""

import contextlib
import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

import platformdirs

DEFAULT_PORT = 8000


def _location() -> Path:
    return Path(os.environ.get("GALLEY_DATA_DIR") or platformdirs.user_data_dir("galley")).expanduser().absolute()


def data_folder() -> Path:
    folder = _location()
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


def stored_secret_key() -> str:
    path = data_folder() / "secret-key"
    if not path.exists():
        # os.link never replaces a file, so two servers that start at once agree on one key.
        with contextlib.suppress(FileExistsError), whole_file(path, os.link) as file:
            file.write(secrets.token_urlsafe(50).encode())
    return path.read_text().strip()


def replace_secret_key(key: str) -> None:
    with whole_file(data_folder() / "secret-key") as file:
        file.write(key.encode())


def remember_address(address: str) -> None:
    private_file("address").write_text(address)


def served_address() -> str:
    """Return where `galley serve` last listened, so that other commands print links that work."""
    with contextlib.suppress(OSError):
        if address := (_location() / "address").read_text():
            return address
    return f"http://127.0.0.1:{DEFAULT_PORT}"
