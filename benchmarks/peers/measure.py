"""Take one product's figures, with one server running at a time."""

import math
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from benchmarks import traffic
from benchmarks.peers import Failed, corpus
from benchmarks.peers.browser import visit
from benchmarks.peers.galley import Galley
from benchmarks.peers.load import Load
from benchmarks.peers.product import Product
from benchmarks.peers.server import Server, serving
from benchmarks.peers.workloads import workloads

# In seconds, bytes and replies per second.
Figures = dict[str, float]
MIXED = "mixed"

# A short start is noisy, so it is repeated. Repeating a long one would double the run.
MAX_STARTS, SECONDS_OF_STARTS = 5, 4
# The requests in flight at the end are not counted, which would wrong a slow server, so its load runs longer.
ENOUGH_REPLIES, MAX_STRETCH = 300, 3


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def measure(product: Product, seconds: int, only: str | None = None) -> dict[str, Figures]:
    """The figures of each configuration. With the key of one load, the other loads and the page are left out."""
    results: dict[str, Figures] = {configuration: {} for configuration in product.configurations}
    with tempfile.TemporaryDirectory(prefix="galley-peers-") as temporary:
        if only != MIXED:
            results = _on_the_corpus(product, Path(temporary), seconds, only)
        if isinstance(product, Galley) and only in (None, MIXED):
            results[product.configurations[0]] |= _under_mixed_traffic(product, Path(temporary), seconds)
    return results


def _on_the_corpus(product: Product, folder: Path, seconds: int, only: str | None) -> dict[str, Figures]:
    results = {}
    size = product.environment.size()
    seeded = folder / product.configurations[0]
    for configuration in product.configurations:
        say(f"{product.name}, {configuration}: first start")
        with _serving(product, configuration, folder / configuration) as server:
            figures: Figures = {"size": size, "first start": server.start_time}
            if server.data == seeded:
                say("  seeding")
                product.seed(server)
        data = shutil.copytree(seeded, folder / f"{configuration}-copy")
        results[configuration] = figures | _on_existing_data(product, configuration, data, seconds, only)
    return results


def _under_mixed_traffic(galley: Galley, folder: Path, seconds: int) -> Figures:
    """Take the rate on an installation of its own, so that Big weighs on no other figure."""
    say(f"{galley.name}: importing Big")
    with _serving(galley, galley.configurations[0], folder / MIXED) as server:
        load = galley.seed_big(server)
        # Each worker's first render of a template parses it.
        load.run(galley.headers, traffic.CONNECTIONS, seconds)
        return _under_load(galley, server, MIXED, load, traffic.CONNECTIONS, seconds, traffic.updating_tasks)


def _serving(product: Product, configuration: str, data: Path) -> AbstractContextManager[Server]:
    return serving(*product.launch(configuration, data), data)


def _on_existing_data(product: Product, configuration: str, data: Path, seconds: int, only: str | None) -> Figures:
    starts = []
    while True:
        with _serving(product, configuration, data) as server:
            starts.append(server.start_time)
            if only or len(starts) == MAX_STARTS or sum(starts) > SECONDS_OF_STARTS:
                return {"start": statistics.median(starts)} | _while_serving(product, server, seconds, only)


def _while_serving(product: Product, server: Server, seconds: int, only: str | None) -> Figures:
    server.wait_until_idle()
    figures: Figures = {"idle memory": server.memory()}
    if not only:
        name = corpus.NAMES[0]
        figures["page"], figures["script sent"], figures["script"] = visit(
            product.page(name), corpus.heading(name, corpus.VERSIONS), product.sign_in_link(server)
        )
        say(f"  page: {figures['page']:.2f} s")
    for key, load, connections in workloads(product):
        if only in (None, key):
            figures |= _under_load(product, server, key, load, connections, seconds)
    server.wait_until_idle()
    return figures | {"used memory": server.memory()}


def _under_load(
    product: Product,
    server: Server,
    key: str,
    load: Load,
    connections: int,
    seconds: int,
    meanwhile: Callable[[dict[str, str]], AbstractContextManager[object]] = nullcontext,
) -> Figures:
    load.check(product.headers)
    # A first second warms every worker, and is not counted.
    rate, _ = load.run(product.headers, connections, 1)
    duration = min(max(seconds, math.ceil(ENOUGH_REPLIES / (rate or 1))), seconds * MAX_STRETCH)
    server.wait_until_idle()
    with meanwhile(product.headers):
        rate, p99 = load.run(product.headers, connections, duration)
    if not rate:
        raise Failed(f"There was no reply to {key} in {duration} s. Try more --seconds.")
    say(f"  {key}: {rate:,.0f} per second")
    return {key: rate, f"{key} p99": p99}
