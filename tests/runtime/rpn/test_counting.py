"""The counts of a loop, against the HP-41's own ISG and DSE."""

import pytest

from transpile.runtime.rpn import floats
from transpile.runtime.rpn.counting import counting, dse_range, isg_range
from transpile.runtime.rpn.hp41.number import dse, isg, num

COUNTERS = 0, 7, -3, 2.099, 20.005, -4.00302, -0.5, 9.00103, 0.009999999999, 1.0049999


@pytest.mark.parametrize("counter", COUNTERS)
@pytest.mark.parametrize(
    ("counts", "step", "on_floats"),
    [(isg_range, isg, floats.isg), (dse_range, dse, floats.dse)],
)
def test_a_range_has_the_whole_parts_of_the_counter(counter, counts, step, on_floats):
    values = [float(value) for value in counting(step, num(counter))]
    assert [*counts(num(counter))] == [*counts(counter)] == [*map(int, values)]
    if counter != 0.009999999999:  # A float keeps the digits that ten lose.
        assert [*counting(on_floats, counter)] == pytest.approx(values)
