"""The Markdown table: each figure, Galley's ratio to the better peer, and the target."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from benchmarks.peers import corpus
from benchmarks.peers.galley import Galley
from benchmarks.peers.measure import MIXED, Figures
from benchmarks.peers.product import Product

Results = dict[Product, dict[str, Figures]]
RATE = "per second"
UNITS = {RATE: 1, "s": 1, "ms": 1e-3, "KB": 1e3, "MB": 1e6, "MiB": 2**20}
NOTHING = "–"


@dataclass(frozen=True)
class Row:
    title: str
    key: str
    unit: str
    # Galley's figure over the better peer's: the least for a rate, and the most for anything else.
    target: float | None = None
    # The peers' figure, where it is another than Galley's.
    against: str | None = None

    def key_for(self, product: Product) -> str:
        return self.key if isinstance(product, Galley) else self.against or self.key

    def best(self, values: list[float]) -> float:
        return max(values) if self.unit == RATE else min(values)

    def is_met(self, ratio: float, target: float) -> bool:
        return ratio >= target if self.unit == RATE else ratio <= target


ROWS = [
    Row("Fetch by label, 1 connection", "fetch 1", RATE, 2),
    Row("Fetch by label, 1 connection, p99", "fetch 1 p99", "ms", 1),
    Row("Fetch by label, 16 connections", "fetch 16", RATE, 4),
    Row("Fetch by label, 16 connections, p99", "fetch 16 p99", "ms", 1),
    Row("Render a full prompt (the peers: fetch), 16 connections", "render", RATE, 1, against="fetch 16"),
    Row("Render under mixed traffic (the peers: fetch), 16 connections", MIXED, RATE, 2, against="fetch 16"),
    Row("List 100, 16 connections", "list", RATE, 2),
    Row("Search, 16 connections", "search", RATE, 2),
    Row("Save a version, 16 connections", "save", RATE, 2),
    Row("Start to first page", "start", "s", 1 / 5),
    Row("The same, with no data yet", "first start", "s"),
    Row("Memory when idle, PSS", "idle memory", "MiB", 1 / 2),
    Row("The same, after the loads", "used memory", "MiB"),
    Row("Installed size", "size", "MB", 1 / 5),
    Row("Template's page ready, cold", "page", "ms", 1 / 5),
    Row("Script on that page, as sent", "script sent", "KB", 1 / 30),
    Row("The same, uncompressed", "script", "KB", 1 / 30),
]


def report(results: Results, seconds: int, rows: list[Row]) -> str:
    head = ["Measure", *(product.name for product in results), "Galley ÷ better peer", "Target", "Met"]
    table = [head, ["---", *["--:"] * (len(head) - 2), "---"], *(_cells(row, results) for row in rows)]
    return "\n".join(
        [
            *(f"| {' | '.join(cells)} |" for cells in table),
            "",
            f"{', '.join(f'{product.name} {product.version()}' for product in results)}.",
            f"{len(corpus.NAMES)} templates of {corpus.VERSIONS} versions of {corpus.LENGTH:,} bytes, on SQLite; "
            "under mixed traffic, Galley holds 2,000 templates and 10,000 tasks. "
            f"Each load ran for {seconds} s, or longer on a slow server, from wrk on the same cores.",
            _machine(),
        ]
    )


def _cells(row: Row, results: Results) -> list[str]:
    cells, ours, theirs = [f"{row.title} ({row.unit})"], None, []
    for product, configurations in results.items():
        names = {figures[row.key_for(product)]: name for name, figures in configurations.items()}
        value = row.best(list(names))
        cells.append(_number(value / UNITS[row.unit]) + (f" ({names[value]})" if len(names) > 1 else ""))
        if isinstance(product, Galley):
            ours = value
        else:
            theirs.append(value)
    ratio = ours / row.best(theirs) if ours is not None and theirs else None
    cells.append(NOTHING if ratio is None else _number(ratio))
    if row.target is None:
        return [*cells, NOTHING, NOTHING]
    target = f"{'≥' if row.unit == RATE else '≤'} {row.target:.3g}"
    return [*cells, target, NOTHING if ratio is None else "yes" if row.is_met(ratio, row.target) else "**no**"]


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def _machine() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, {memory:.0f} GiB, "
        f"Linux {platform.release()}, Python {platform.python_version()}."
    )
