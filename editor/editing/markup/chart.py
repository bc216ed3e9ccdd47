"""The bars of the histogram of prompt sizes. Widths are in per cent, and heights in pixels."""

from collections.abc import Sequence
from typing import Any

from galley.proving.coverage import Bar

BASELINE = 64
TALLEST = 50
# One case among thousands must still be seen.
SHORTEST = 3


def histogram(bars: Sequence[Bar], budget: int | None) -> dict[str, Any]:
    most, end = max(bar.cases for bar in bars), bars[-1].end
    heights = {bar: max(round(TALLEST * bar.cases / most), SHORTEST) for bar in bars if bar.cases}
    return {
        "end": end,
        "baseline": BASELINE,
        "width": 100 / len(bars) - 0.5,
        "budget_x": 100 * (budget or 0) / end,
        "bars": [
            {"of": bar, "x": 100 * bar.start / end, "y": BASELINE - tall, "height": tall}
            for bar, tall in heights.items()
        ],
    }
