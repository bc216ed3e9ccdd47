import multiprocessing
import os
import signal
import sys
import threading
import time
from multiprocessing.process import BaseProcess

import click

from editor.site.commands.startup import find_installation, open_to_serve, using_the_database


@click.command()
def worker() -> None:
    """Run jobs from the queue, beside the worker that each `galley serve` has."""
    find_installation()
    open_to_serve()
    click.echo("Galley is running jobs.")
    _work(None)


def keep_a_worker() -> None:
    """Run jobs in a process of their own, so that they slow no render. It is started again if it dies."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")

    def start() -> BaseProcess:
        (process := context.Process(target=_work, args=[os.getpid()], daemon=True)).start()  # type: ignore[attr-defined]
        return process  # type: ignore[no-any-return]

    def watch(process: BaseProcess) -> None:
        while True:
            time.sleep(1)
            if not process.is_alive():
                process = start()

    threading.Thread(target=watch, args=[start()], daemon=True).start()


def _work(parent: int | None) -> None:
    # A job that is cut off is taken up again, so there is nothing to finish.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    with using_the_database():
        from editor.site.jobs.worker import work

    work(lambda: parent in (None, os.getppid()))
