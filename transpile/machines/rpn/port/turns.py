"""A session on the interpreter, cut into the turns that a port can be held against.

A port has no stack and no pointer, so what a session does to those beyond keying in
values is undone, or left out. The record ends at an error that a port need not meet.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from transpile.machines.rpn.port.lowering import PortLowering
from transpile.machines.rpn.port.variables import Slot
from transpile.port.draft import Run
from transpile.runtime.rpn.driver import Driver
from transpile.runtime.rpn.errors import MachineError, Unsupported
from transpile.runtime.rpn.instructions import Control, Instruction
from transpile.runtime.rpn.panel import Panel

# A port leaves out a value that nothing uses, and so its overflow.
FORGONE = "overflow", "underflow", "OF", "OUT OF RANGE", "ALPHA DATA", "NO ROOM"
STEPPING = "SST", "BST", "SIZE", "ASN", "USER", "KEY", "OFF", "ΣREG"
# On floats these are Python's own clock and generator.
BY_CHANCE = "TIME", "DATE", "RNDM"
MOST_STEPS = 40_000
# Python has a limit of its own.
MOST_CALLS = 100


class Plan(NamedTuple):
    reference: Driver[Any]
    lowering: PortLowering
    settings: Callable[[Any], dict[Slot, Any]]
    on_floats: bool


@dataclass
class Turn:
    start: int | None
    """The line of the function that it calls, or None if it answers a stop."""
    stack: list[Any]
    """T to X."""
    keyed: int
    changes: dict[Slot, Any]
    """What the keyboard has set since the last turn."""
    views: list[str | None] = field(default_factory=list)
    """None is a pause that leaves a message up."""
    error: str = ""
    waits: bool = False
    display: str | None = None
    """At the stop where it waits, if that shows something."""
    results: list[Any] = field(default_factory=list)
    """X to T."""
    has_message: bool = False


class Beyond(Exception):
    """The machine is doing what no port does."""


class Refused(Exception):
    """The machine goes on, and the port must stop with an error."""


class Recorder(Panel):
    def __init__(self, plan: Plan, run: Run) -> None:
        self.plan, self.lowering, self.inputs = plan, plan.lowering, run.inputs
        self.m: Any = plan.reference.switch_on(**run.setup)
        self.m.panel, self.m.on_step = self, self._note_step
        self.views: list[str | None] = []
        if not plan.on_floats:
            self.m.on_paper = lambda line: self.views.append(line)
        self.line = self.steps = self.errors = 0
        self.calls: list[tuple[int, bool]] = []
        """All that are pending, each with whether it has been entered anew since."""
        self.held = {} if plan.on_floats else self._memory()
        self.left = self._stack()
        self.waiting: tuple[int, tuple[int, ...]] | None = None

    def view(self, text: str, display: str) -> None:
        self.views.append(text)

    def pause(self, text: str | None, display: str) -> None:
        self.views.append(None if text is None else self._unsigned(display))

    def turns(self) -> Iterator[Turn]:
        try:
            for line in self.inputs:
                for key in [*self.m.wake(), *self.plan.reference.read_keys(line)]:
                    if key.name in STEPPING or self.m.is_off:
                        return
                    if self.m.press(key) and (turn := self._begin(key)):
                        yield self._run(turn)
                        if turn.error:
                            return
        except (Beyond, MachineError):
            return

    def _memory(self) -> dict[Slot, Any]:
        m = self.m
        registers = {Slot("register", n): m.rcl(n) for n in range(m.register_count())}
        lettered = (s for s in self.lowering.memory.cells if isinstance(s.key, str))
        registers |= {slot: m.rcl(slot.key) for slot in lettered}
        return {**registers, **self.plan.settings(m), Slot("lastx"): m.lastx}

    def _stack(self) -> list[Any]:
        return [self.m.t, self.m.z, self.m.y, self.m.x]

    def _begin(self, key: Instruction) -> Turn | None:
        m, lowering = self.m, self.lowering
        self._close_entry()
        m.lift, start = True, None
        if key.name == "XEQ" or self.waiting != (m.pointer, m.returns):
            start = lowering.start_at(lowering.head(m.pointer or 1))
            if not start:
                return None
            m.pointer, m.returns, self.calls = start, (), []
        else:
            self._undo_what_is_lost()
        stack = self._stack()
        keyed = next(n for n in range(5) if stack[: 4 - n] == self.left[n:])
        now = self._memory()
        changes = {s: v for s, v in now.items() if self.held.get(s) != v}
        if start:
            changes[Slot("lastx")] = m.lastx
        return Turn(start, stack, keyed, changes)

    def _undo_what_is_lost(self) -> None:
        """While a function waits, its locals and parameters are out of reach."""
        m, memory = self.m, self.lowering.memory
        for slot, cell in memory.cells.items():
            if slot not in self.held:
                continue
            if cell not in memory.shared and slot.kind.startswith("register"):
                m.sto(slot.key, self.held[slot])
            elif cell not in memory.shared and slot.kind == "flag":
                m.flags[slot.number] = self.held[slot]
        m.lastx = self.held[Slot("lastx")]
        stop = self.lowering.stops.get(self.line)
        if not stop or stop.takes_nothing:
            m.t, m.z, m.y, m.x = self.left
            m.lift = not stop or stop.lifts

    def _run(self, turn: Turn) -> Turn:
        m, lowering, self.views, self.line = self.m, self.lowering, turn.views, 0
        try:
            m.run_program()
        except MachineError as error:
            if error.message in FORGONE or isinstance(error, Unsupported):
                raise
            turn.error = error.message
            return turn
        except Refused:
            turn.error = "not in a port"
            return turn
        self._close_entry()
        name = lowering.flow.at(self.line).name
        is_view = lowering.flow.control(self.line) is Control.VIEW
        turn.waits = is_view or lowering.waits(self.line)
        text = m.alpha if name == "PROMPT" and self.plan.on_floats else m.display_text()
        if name == "PROMPT" and not turn.waits:
            if m.flags[21] or m.flags[55]:
                raise Beyond
            turn.views.append(m.alpha)
        elif name == "PROMPT" or (name in ("STOP", "R/S") and m.message is None):
            turn.display = text
        turn.has_message = m.message is not None
        turn.results = self._stack()[::-1]
        self.held, self.left = self._memory(), self._stack()
        self.waiting = (m.pointer, m.returns) if turn.waits else None
        return turn

    def _note_step(self, line: int, name: str) -> None:
        m, lowering, self.steps = self.m, self.lowering, self.steps + 1
        has_failed = m.errors_met > self.errors
        if (
            self.steps > MOST_STEPS
            or len(self.calls) > MOST_CALLS
            or (has_failed and self.line not in lowering.guarded)
            or (self.plan.on_floats and name in BY_CHANCE)
        ):
            raise Beyond
        if self.line and not has_failed:
            self._note_way_to(line, name)
        if lowering.flow.is_return(line) and self.calls:
            site, is_entered_anew = self.calls.pop()
            if not m.returns and (lowering.counted or lowering.watched):
                raise Refused if lowering.counted else Beyond
            if is_entered_anew and site in lowering.watched:
                raise Refused
        self.line, self.errors = line, m.errors_met

    def _note_way_to(self, line: int, name: str) -> None:
        lowering = self.lowering
        is_call = lowering.flow.control(self.line) is Control.CALL
        is_function = is_call and line == self.line and name != "XEQ"
        if is_function or line in lowering.unported.get(self.line, ()):
            raise Refused
        if is_call:
            marked = ((site, anew or site == self.line) for site, anew in self.calls)
            self.calls = [*marked, (self.line, False)]

    def _close_entry(self) -> None:
        if hasattr(self.m, "end_entry"):
            self.m.end_entry()

    def _unsigned(self, display: str) -> str:
        """The HP-25 can show a zero as negative."""
        is_minus_zero = getattr(self.m, "minus_zero", False)
        return display.removeprefix("-") if is_minus_zero else display
