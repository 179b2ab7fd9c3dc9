"""A NEXT that can meet many FORs goes back through a junction that others share."""

import random

import pytest

import transpile
from transpile.compiler import load
from transpile.listing import Options


def crossed_loops(seed, count=40):
    """Every FOR leads to any NEXT, and the run ends once t has grown enough."""
    draw = random.Random(seed)
    lines = ["1 LET t=0"]
    for line in range(10, 10 * count, 10):
        loop = f"FOR i={draw.randrange(3)} TO {draw.randrange(2, 5)}: LET t=t+i+1"
        lines.append(f"{line} {loop}: IF RND>.5 THEN GO TO {draw.choice([900, 910])}")
    lines += ["900 NEXT i", "910 NEXT i", "920 IF t<300 THEN GO TO 10", "930 PRINT t,i"]
    return transpile.parse("\n".join(lines), "spectrum")


@pytest.mark.parametrize("seed", range(3))
def test_crossed_loops_run_as_on_the_interpreter(seed):
    listing = crossed_loops(seed)
    assert transpile.to_python(listing).count('match zx.resume("i")') == 1
    assert load(listing, Options()).replay([]) == transpile.interpret(listing, [])
