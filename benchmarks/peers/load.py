"""Put a load on the server with wrk, and accept no figure unless every reply was a success."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.peers import Failed
from benchmarks.peers.server import PATIENCE, URL, Call

SCRIPT = Path(__file__).with_name("load.lua")
# In a body, this is replaced by something new in each request.
SERIAL = "@serial@"
SAMPLES = 10


@dataclass(frozen=True)
class Load:
    # Sent in turn, round and round.
    calls: list[Call]
    # Text that every reply must hold, since GraphQL's errors come with a 200.
    proof: str
    # A closer look, too slow for wrk: whether this is the right reply to the call with this index.
    is_right: Callable[[int, str], bool]

    def check(self, headers: dict[str, str]) -> None:
        for index in range(0, len(self.calls), len(self.calls) // SAMPLES or 1):
            call = self.calls[index]
            if not self.is_right(index, reply := call.send(headers)):
                raise Failed(f"{call.method} {call.path} gave the wrong reply: {reply[:500]}")

    def run(self, headers: dict[str, str], connections: int, seconds: int, url: str = URL) -> tuple[float, float]:
        """The replies per second, and the 99th percentile of their times in seconds."""
        first = self.calls[0]
        with tempfile.NamedTemporaryFile("w") as calls:
            calls.writelines(f"{call.method}\t{call.path}\t{call.payload}\n" for call in self.calls)
            calls.flush()
            # wrk leaves replies slower than its timeout out of the percentiles, so let there be none.
            command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", f"--timeout={seconds + 1}s", f"-s{SCRIPT}"]
            command += [f"-H{name}: {value}" for name, value in headers.items()]
            command += [url, "--", calls.name, str(first.status), self.proof, SERIAL, str(time.time_ns())]
            ran = subprocess.run(command, capture_output=True, text=True, timeout=seconds + PATIENCE)
        if ran.returncode or ran.stderr:
            raise Failed(f"Under load, {first.method} {first.path} failed: {ran.stderr or ran.stdout}")
        result = json.loads(ran.stdout.splitlines()[-1])
        return result["replies"] / result["seconds"], result["p99"]
