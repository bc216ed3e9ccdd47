import copy
import errno
import gc
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from importlib import import_module
from typing import Any

import click

from editor.common.data_folder import DEFAULT_PORT, remember_address
from editor.site.commands import installation
from editor.site.commands.accounts import sign_in_url
from editor.site.commands.installation import warn_of_another_key
from editor.site.commands.startup import open_to_serve, using_the_database
from editor.site.commands.worker import keep_a_worker

# After SIGTERM, how long the requests in flight may take.
STOP_SECONDS = 60
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, show_default=True)
@click.option("--workers", type=click.IntRange(1), default=2, show_default=True, help="Server processes.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--no-demo", is_flag=True, help="On the first start, do not create the demo team.")
def serve(host: str, port: int, workers: int, no_browser: bool, no_demo: bool) -> None:
    """Set up whatever is missing, and serve Galley."""
    _exit_on_signals()
    listen_on = _free_address(host, port)
    local = _LOOPBACK_OF.get(host, host)
    if host in _LOOPBACK_OF and not os.environ.get("GALLEY_URL"):
        # People will come by whatever name this machine has.
        os.environ.setdefault("GALLEY_ALLOWED_HOSTS", "*")
    address = f"http://{f'[{local}]' if ':' in local else local}:{port}"
    try:
        remember_address(address)
    except OSError:
        # The disk may be full, and a node on PostgreSQL needs no folder that it can write to.
        os.environ.setdefault("GALLEY_URL", address)
    # Loading makes many objects and no garbage, so collecting would only slow it.
    gc.disable()
    open_to_serve()
    with using_the_database():
        url, greeting = _prepare(demo=not no_demo)

    def announce() -> None:
        _wait_until_listening(_LOOPBACK_OF.get(listen_on, listen_on), port)
        click.echo(greeting)
        if not no_browser:
            webbrowser.open(url)

    threading.Thread(target=announce, daemon=True).start()
    _run(listen_on, port, workers)


def _exit_on_signals() -> None:
    """Stop at once until Granian takes over. Without a handler, a container's first process would ignore SIGTERM."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *signalled: os._exit(0))


def _free_address(host: str, port: int) -> str:
    """Return the IP address of `host`, after checking that the port is free: Granian would silently share it."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(f"Port {port} is in use. Choose another with --port.") from None
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {error.strerror}") from None
    return str(address[0])


def _prepare(*, demo: bool) -> tuple[str, str]:
    """Make the owner and the demo on the first start. Return the address to open, and what to print."""
    from django.conf import settings
    from django.db import OperationalError, connections

    from editor.accounts.actions.people import ensure_owner
    from editor.common.write_lock import queued_transaction
    from editor.models import User
    from editor.site.database.schema import setup_lock

    # Look first, since a transaction would wait for an import.
    if not (owner := User.objects.filter(is_owner=True).first()):
        with setup_lock(), queued_transaction():
            owner, first_start = ensure_owner()
            if first_start and demo:
                from editor.site.demo import create_demo

                create_demo(owner)
    warn_of_another_key()
    url = settings.GALLEY_URL
    greeting = f"Galley is serving at {url}, with its data in {installation.place()}"
    if not owner.has_usable_password():
        try:
            url = sign_in_url(owner)
            greeting += f"\nSign in with this one-time link: {url}"
        except (OperationalError, OSError) as error:
            greeting += f"\nNo sign-in link could be stored ({error}). Get one later with: galley login-link"
    # Forked workers must not share this process's connection.
    connections.close_all()
    return url, greeting


def _wait_until_listening(address: str, port: int) -> None:
    while True:
        with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as probe:
            if probe.connect_ex((address, port)) == 0:
                return
        time.sleep(0.02)


def _fork_loaded_workers() -> None:
    """Make Granian fork its workers from this loaded process, which halves their start-up time and memory."""
    from granian.server.mp import WorkerProcess

    import_module("editor.site.server.worker")
    import_module("editor.site.urls")
    WorkerProcess._spawn_method = "fork"
    # Freeze the loaded objects, so that no worker's garbage collector writes to the shared memory pages.
    gc.freeze()


def _allow_many_connections() -> None:
    """Raise the limit on open files. At the usual 1,024, that many stalled clients would shut out the others."""
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _run(address: str, port: int, workers: int) -> None:
    from django.conf import settings
    from granian import Granian
    from granian.constants import Interfaces, PyRuntimes
    from granian.log import LogLevels

    if sys.platform == "linux":  # Elsewhere, forking is missing or unsafe.
        _fork_loaded_workers()
    gc.enable()
    keep_a_worker()
    _allow_many_connections()
    server = Granian(
        "editor.site.server.worker:worker",
        address=address,
        port=port,
        interface=Interfaces.RSGI,
        py_runtime=PyRuntimes.threading,
        workers=workers,
        blocking_threads=1,  # It only hands requests on to the worker's own threads.
        workers_kill_timeout=STOP_SECONDS,
        websockets=False,
        respawn_failed_workers=True,
        log_level=LogLevels.error,
        log_dictconfig=copy.deepcopy(settings.LOGGING),
    )
    threading.Thread(target=_repeat_stop, args=[server], daemon=True).start()
    server.serve()


def _repeat_stop(server: Any) -> None:
    """Once Granian is stopping, tell its workers again and again. One that is just starting misses a signal."""
    while True:
        time.sleep(0.5)
        for worker in list(server.wrks) if server.interrupt_signal else ():
            worker.terminate()
