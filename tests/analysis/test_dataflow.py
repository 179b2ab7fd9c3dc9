"""The solver's contract, and the interval domain under it."""

import math
import operator

from transpile.analysis.dataflow import solve, solve_forward
from transpile.analysis.intervals import Interval, hull, image

ONE = Interval.exactly(1)


def counter(thresholds):
    """i = 1, then i = i + 1 for ever, but never above 1000."""

    def transfer(point, before):
        return image(operator.add, before, ONE).clipped(high=1000)

    def widen(new, old):
        return new.hull(old).widened(old, thresholds)

    return solve_forward({0: ONE}, lambda _: [0], transfer, Interval.hull, widen)[0]


def test_widening_stops_at_a_threshold_that_holds():
    assert counter([255, 65535]) == Interval(1, 65535, True)
    assert counter([]) == Interval(1, math.inf, True)


def test_paths_are_joined_and_unreached_points_left_out():
    graph = {1: [2, 3], 2: [4], 3: [4], 4: [], 5: [4]}
    assert solve_forward({1: 0}, graph.get, operator.add, min) == {
        1: 0,
        2: 1,
        3: 1,
        4: 3,
    }


def test_overlapping_loops_take_few_sweeps():
    size, visits = 200, []

    def dependents(point):
        return [point + 1, 0]

    def transfer(point, known):
        visits.append(point)
        sources = list(known) if point == 0 else [point - 1]
        return frozenset({point}).union(*(known[source] for source in sources))

    assert len(solve(range(size), dependents, transfer)[0]) == size
    assert len(visits) <= 3 * size


def test_interval_arithmetic_is_exact():
    big = Interval(-3, 10**12 + 1, True)
    assert image(operator.mul, big, big).ends == (-3 * big.high, big.high**2)
    assert big.negated().absolute() == Interval(0, big.high, True)
    assert big.clipped(0.5, 2.5) == Interval(1, 2, True)
    assert big.clipped(0.25, 0.75) is None
    assert hull([None, ONE, Interval.exactly(2.5)]) == Interval(1, 2.5)
    assert big.holds(2)
    assert not big.holds(2.5)
