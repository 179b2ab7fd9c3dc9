"""The calls that only generated programs make."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from transpile.machines.basic.interpreter.statements import CurrentPlace
from transpile.runtime.basic.api import Game, dim_whole
from transpile.runtime.basic.console import Script
from transpile.runtime.basic.spectrum.api import (
    Spectrum,
    dim,
    floor,
    num,
)
from transpile.runtime.basic.spectrum.board import SpectrumBoard
from transpile.runtime.basic.spectrum.font import FONT
from transpile.runtime.basic.spectrum.frames import built_in_shapes


@pytest.fixture
def zx():
    return Spectrum(Script(SpectrumBoard(), []), CurrentPlace())


def last_frame(run, *inputs, **program):
    return Game(Spectrum, run, CurrentPlace(), **program).replay(inputs)[-1]


@pytest.mark.parametrize("step", [1, 3, -1, -2])
@pytest.mark.parametrize("end", [-4, -1, 0, 1, 2, 4, 7])
@pytest.mark.parametrize("error", [0, 1e-9, -1e-9, 2e-10, -2e-10, 0.5])
def test_range_turns_as_count_does(zx, step, end, error):
    limit = num(end) + error
    turns = list(zx.range("i", 1, limit, step))
    assert turns == [x.value for x in zx.count("j", 1, limit, step)]
    assert zx.variables.i == zx.variables.j.value


def test_count_sees_what_the_body_assigns(zx):
    v, seen = zx.variables, []
    for v.i in zx.count("i", 1, 10):
        seen.append(int(v.i))
        v.i *= 2
    assert (seen, v.i) == ([1, 3, 7], 15)


@pytest.mark.parametrize("limit", [1, 6, 255, 65535])
def test_rnd_below_is_int_of_rnd(zx, limit):
    for seed in range(1, 65536, 257):
        zx.randomize(seed)
        expected = floor(zx.rnd() * limit)
        zx.randomize(seed)
        assert zx.rnd_below(limit) == expected.value


def test_frames_and_input_find_variables_under_their_attributes():
    def run(zx, v):
        v.b, v.b_a, v.g, v.pass_, v.b_s = 2, dim(1), dim_whole(1), num(3), "four"
        v.b_a[1], v.g[1] = 5, 6
        v.sum = zx.input_number()
        zx.end()

    frame = last_frame(run, "b+b(1)+g(1)+pass+LEN b$")
    assert frame["strings"] == {"b$": "four"}
    assert frame["numbers"] == {
        "b": "2.0",
        "b()": ["5.0"],
        "g()": ["6.0"],
        "pass": "3.0",
        "sum": "20.0",
    }


def test_a_missing_variable_is_a_report_but_a_missing_method_is_not():
    assert last_frame(lambda zx, v: v.x)["report"].startswith("2 Variable not found")
    with pytest.raises(AttributeError):
        last_frame(lambda zx, v: zx.x)


def test_go_sub_goes_as_deep_as_memory_and_leaves_python_as_it_was():
    def run(zx, v):
        zx.push()
        v.depth = zx.go_subs
        run(zx, v)

    limit = sys.getrecursionlimit()
    frame = last_frame(run)
    assert frame["report"].startswith("4 Out of memory")
    assert frame["numbers"] == {"depth": "13827.0"}
    assert sys.getrecursionlimit() == limit


def test_every_letter_differs_from_the_others_and_from_the_blocks():
    assert len(built_in_shapes()) == 2 * 95 + 16
    assert FONT[8 * (ord("_") - 32) :][:8] == bytes(7) + b"\xff"


def test_games_that_overlap_leave_python_as_it_was():
    limit = sys.getrecursionlimit()
    started, may_end = threading.Event(), threading.Event()

    def outlast(zx, v):
        started.set()
        may_end.wait(10)
        v.limit = sys.getrecursionlimit() - limit
        zx.end()

    def start_another(zx, v):
        later.append(pool.submit(last_frame, outlast))
        started.wait(10)
        zx.end()

    later = []
    with ThreadPoolExecutor() as pool:
        last_frame(start_another)
        may_end.set()
    assert float(later[0].result()["numbers"]["limit"]) > 0
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize("bug", [IndexError, KeyError, RecursionError, AttributeError])
def test_a_bug_in_the_runtime_is_no_report(bug):
    def run(zx, v):
        raise bug

    with pytest.raises(bug):
        last_frame(run)
