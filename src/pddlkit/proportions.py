"""How sure a measured proportion is."""

from math import sqrt

_Z_95 = 1.959964


def wilson_interval(rate: float, count: int) -> tuple[float, float]:
    """The 95% interval. `count` is of independent trials, so in a benchmark of tasks."""
    spread = _Z_95**2 / count
    centre = (rate + spread / 2) / (1 + spread)
    half = sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)
