"""Finding a length after which every looping animation is back at its start."""

from collections.abc import Collection
from heapq import heapify, heapreplace
from math import inf, lcm


def common_period(periods: Collection[int], longest: int) -> int | None:
    """The least common multiple, unless it is above `longest`."""
    common = 1
    for period in periods:
        common = lcm(common, period)
        if common > longest:
            return None
    return common


def cycles(period: int, length: int) -> int:
    """The whole number of periods that fills `length` with the least change of speed."""
    return max((2 * length + period) // (2 * period), 1)


def nearest_period(periods: Collection[int], longest: int) -> int:
    """The length up to `longest` at which the greatest change of speed is least.

    One multiple of each period makes a window, and the best length for a window is its middle.
    Only raising its lowest multiple can narrow a window, so a sweep meets all that matter.
    """
    ends = [(period, period) for period in periods]
    heapify(ends)
    high = max(periods)
    best = (inf, longest)
    while True:
        low, period = ends[0]
        for middle in ((low + high) // 2, (low + high + 1) // 2):
            length = min(middle, longest)
            best = min(best, (max(high - length, length - low) / length, length))
        if low >= longest:
            return best[1]
        raised = max(low + period, high - high % period)
        heapreplace(ends, (raised, period))
        high = max(high, raised)
