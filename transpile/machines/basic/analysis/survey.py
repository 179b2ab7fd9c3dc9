"""The statements that RUN never reaches, and the jumps to lines that are not there."""

from __future__ import annotations

from collections.abc import Iterator

from transpile.analysis.graphs import reachable
from transpile.listing import Options
from transpile.machines.basic.analysis.flow import JUMPS, LOST_LINE
from transpile.machines.basic.analysis.jumps import settle_jumps
from transpile.machines.basic.analysis.steps import INERT, End, Step, units_of
from transpile.machines.basic.machine_code import routines_of
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.survey import Survey


def survey(listing: s.BasicListing, options: Options) -> Survey:
    units = units_of(listing, options.entries)
    steps = [step for unit in units for step in unit.steps]
    reached = reachable(settle_jumps(units).loops.flow.steps, _repeated_test)
    places = {step.place for step in reached if isinstance(step.action, s.Statement)}
    return Survey(
        noun="line",
        unreachable=set(listing.places) - places,
        why_unreachable="no path leads here from the start",
        inert={step.place for step in steps if isinstance(step.action, INERT)},
        missing={step.place: cause for step in steps if (cause := _missing(step))},
        machine_code=routines_of(listing),
    )


def _repeated_test(step: Step) -> Iterator[Step]:
    """The flow graph passes over an IF that is sure to fail; the machine does not."""
    if isinstance(step.action, s.If):
        following = step.unit.next_line(step)
        if not isinstance(following.action, End):
            yield following


def _missing(step: Step) -> str | None:
    match step.action:
        case s.Command(keyword, (argument,)) if keyword in JUMPS:
            number = step.constant_whole(argument)
        case _:
            return None
    if number is None:
        return None
    if number >= LOST_LINE:
        return f"there can be no line {number}; the program stops with a report"
    target = step.unit.line_at(number)
    if target is None:
        return f"there is no line {number}, nor any after it; the program ends"
    if target.line != number:
        return f"there is no line {number}; the program goes on at line {target.line}"
    return None
