"""Holding a port against the interpreter, in what both show."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from transpile.fuzz.case import Case
from transpile.fuzz.difference import PORT, Difference, compare, crash
from transpile.fuzz.limits import Endless, can_time, metered, timed, traced
from transpile.fuzz.modules import (
    LINES_A_STEP,
    SECONDS_A_STEP,
    SPARE_LINES,
    SPARE_SECONDS,
)
from transpile.fuzz.playing import Plan, Session, Stage
from transpile.fuzz.tangles import Event
from transpile.listing import Listing, Options
from transpile.port.draft import Run, Shown
from transpile.port.porting import FILE, Port
from transpile.runtime.frames import Frame

# A check is counted in the interpreter's steps, so that every computer says the same.
STEPS_A_SESSION, STEPS_IN_ALL = 20_000, 100_000


def run_of(case: Case, frames: list[Frame], events: Sequence[Event]) -> Run:
    last = next(filter(None, reversed(events)), None)
    return Run(case.inputs, case.setup, frames, last[0] if last else None)


class LoadedPort:
    def __init__(self, port: Port) -> None:
        self._draft, self._module = port.draft, port.load()
        self.has_compared = False
        """In the latest session."""
        self.called_places: set[int] = set()

    def unchecked(self) -> list[str]:
        return self._draft.unchecked(self._module)

    def hold(
        self, case: Case, frames: list[Frame], events: Sequence[Event]
    ) -> Difference | None:
        run = run_of(case, frames, events)
        self.has_compared = True
        try:
            shown = self._replay(run, len(events))
        except Endless:
            return Difference(PORT, "endless", "the port does not end")
        except Exception as error:  # noqa: BLE001
            return crash(PORT, error)
        self.has_compared = shown is not None
        self.called_places.update(shown.places if shown else ())
        return shown and compare(PORT, shown.by_port, shown.by_machine)

    def _replay(self, run: Run, steps: int) -> Shown | None:
        if can_time():  # Counting lines is slow.
            with suppress(Endless), timed(SECONDS_A_STEP * steps + SPARE_SECONDS):
                return self._draft.replay(self._module, run)
        lines = LINES_A_STEP * steps + SPARE_LINES
        with metered(lambda code: code.co_filename == FILE, lines):
            return self._draft.replay(self._module, run)


@dataclass
class Check:
    agreeing: int = 0
    compared: int = 0
    places: frozenset[int] = frozenset()
    """The indexes of those that the sessions reached."""
    shortest: tuple[Case, Difference] | None = None
    """Of the sessions that differ."""
    unchecked: Sequence[str] = ()
    """The public functions that the check cannot call."""


def check_port(
    port: Port, listing: Listing, options: Options, sessions: int, seed: int
) -> Check:
    """Plays so many random sessions, or fewer if they are long."""
    loaded, stage = LoadedPort(port), Stage(listing, options, STEPS_A_SESSION)
    check, steps = Check(unchecked=loaded.unchecked()), 0
    for number in range(sessions):
        session = Session(stage, Plan(), Random(f"{seed} {number}"))
        case, steps = session.case, steps + len(session.events)
        with suppress(Endless):
            frames, events = traced(case, STEPS_A_SESSION)
            difference = loaded.hold(case, frames, events)
            check.compared += loaded.has_compared
            check.agreeing += loaded.has_compared and not difference
            check.places |= {event[0].index for event in events if event}
            if difference:
                found = filter(None, [check.shortest, _cut(case, difference, loaded)])
                check.shortest = min(found, key=lambda each: len(each[0].inputs))
        if steps >= STEPS_IN_ALL:
            break
    check.places |= loaded.called_places
    return check


def _cut(
    case: Case, difference: Difference, port: LoadedPort
) -> tuple[Case, Difference]:
    """The session up to the input after which it first differs."""
    agrees = -1
    while agrees + 1 < len(case.inputs):
        count = (agrees + len(case.inputs)) // 2
        shorter = replace(case, inputs=case.inputs[:count])
        if earlier := port.hold(shorter, *traced(shorter, STEPS_A_SESSION)):
            case, difference = shorter, earlier
        else:
            agrees = count
    return case, difference
