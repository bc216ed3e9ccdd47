import argparse
import shutil
import signal
import sys
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.peers import Failed
from benchmarks.peers.galley import Galley
from benchmarks.peers.measure import measure, say
from benchmarks.peers.mlflow import MLflow
from benchmarks.peers.namespace import leave_the_network
from benchmarks.peers.phoenix import Phoenix
from benchmarks.peers.report import RATE, ROWS, report

PRODUCTS = {product.name.lower(): product for product in (Galley, MLflow, Phoenix)}
RATES = {row.key: row for row in ROWS if row.unit == RATE}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.peers", description="Measure Galley beside its peers.")
    parser.add_argument("--only", nargs="+", choices=PRODUCTS, default=PRODUCTS, help="the servers to measure")
    parser.add_argument("--row", choices=RATES, help="the one rate to measure")
    parser.add_argument(
        "--seconds", type=int, choices=range(1, 61), default=4, metavar="1-60", help="of each load (%(default)s)"
    )
    parser.add_argument(
        "--cache", type=Path, default=user_cache_path("galley-benchmarks"), help="for the environments (%(default)s)"
    )
    options = parser.parse_args()
    if not shutil.which("wrk"):
        raise Failed("The load comes from wrk, which is not on PATH. On Debian: apt-get install wrk")

    products = [product(options.cache.resolve()) for name, product in PRODUCTS.items() if name in options.only]
    for product in products:
        say(f"{product.name}: preparing {product.environment.folder}")
        product.install()
    leave_the_network()
    row = RATES.get(options.row)
    results = {
        product: measure(product, options.seconds, row.key_for(product) if row else None) for product in products
    }
    print(report(results, options.seconds, [row] if row else ROWS))


if __name__ == "__main__":
    # The servers are in process groups of their own, so they end only if this process unwinds.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    try:
        main()
    except Failed as failure:
        sys.exit(str(failure))
