"""How long a listing's port on plain floats takes."""

import functools
import inspect
import time
from unittest import mock

import transpile
from transpile.fuzz.case import Case
from transpile.fuzz.limits import traced
from transpile.fuzz.ports import run_of
from transpile.machines.rpn.port import turns
from transpile.port.draft import Numbers
from transpile.port.porting import FILE, make_port

MOST_STEPS = 10_000_000


# The check of a calculator's port gives up on a run much sooner.
@mock.patch.object(turns, "MOST_STEPS", MOST_STEPS)
def timing(listing, inputs, repeat):
    """The best time, and whether the port shows what the machine does."""
    port = make_port(listing, transpile.Options(), Numbers.FLOATS)
    case = Case(listing, tuple(inputs))
    run = run_of(case, *traced(case, MOST_STEPS))
    times = []
    for _ in range(repeat):
        module = port.load()
        # The check of a calculator's port also runs the machine, so only calls count.
        calls = None if hasattr(listing, "dialect") else _time_calls(module)
        start = time.process_time()
        shown = port.draft.replay(module, run)
        times.append(time.process_time() - start if calls is None else sum(calls))
    return min(times), shown.by_port == shown.by_machine


def _time_calls(module):
    """Gives a list that gains the time of each call from outside the module."""
    names, times = vars(module), []
    own = {
        name: value
        for name, value in names.items()
        if inspect.isfunction(value) and value.__code__.co_filename == FILE
    }

    def timed(function):
        @functools.wraps(function)
        def call(*arguments, **keywords):
            names.update(own)
            start = time.process_time()
            try:
                return function(*arguments, **keywords)
            finally:
                times.append(time.process_time() - start)
                names.update(wrapped)

        return call

    wrapped = {name: timed(function) for name, function in own.items()}
    names.update(wrapped)
    return times
