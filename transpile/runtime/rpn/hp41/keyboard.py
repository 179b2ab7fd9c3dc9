"""The machine at rest: it takes the person's actions until one runs a program."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from transpile.runtime.rpn.hp41.calculator import Calculator
from transpile.runtime.rpn.hp41.clock import WEEKDAYS, date_message, time_text
from transpile.runtime.rpn.hp41.execute import execute, ignore_error
from transpile.runtime.rpn.hp41.extended import psize
from transpile.runtime.rpn.hp41.faults import Fault, Refusal, error_message
from transpile.runtime.rpn.hp41.instructions import PLAIN_NAMES, Instruction
from transpile.runtime.rpn.hp41.layout import Layout, label_in
from transpile.runtime.rpn.hp41.sessions import Session


class Start(NamedTuple):
    """How the person has set the program going."""

    line: int
    keeps_returns: bool


class Keyboard:
    def __init__(self, m: Calculator, layout: Layout, session: Session) -> None:
        self.m, self.layout, self.session = m, layout, session
        self.actions: deque[Instruction] = deque()
        self.pointer = 1
        self.keeps_returns = True

    def wait(self, pointer: int) -> Start:
        """Raises EOFError when the person has gone."""
        self.pointer, self.keeps_returns = pointer, True
        # Of all the ways to stop, only OFF leaves stack lift as it was.
        self.m.lift |= not self.m.is_off
        while True:
            while not self.actions:
                self.actions.extend(self.session.next_line(self.m))
                if self.m.is_off:
                    self._switch_on()
            try:
                if self._press(self.actions.popleft()):
                    self.m.lift = True
                    return Start(self.pointer, self.keeps_returns)
            except (Fault, IndexError) as error:
                if not ignore_error(self.m):
                    self.fail(error_message(error))
            except Refusal as refusal:
                self.fail(str(refusal))

    def fail(self, message: str, note: str = "") -> None:
        """Shows an error, and drops the rest of the line."""
        self.actions.clear()
        self.session.fail(message, note)

    def _switch_on(self) -> None:
        flags = self.m.flags
        if flags[11]:
            self.actions.appendleft(Instruction("STOP"))
        flags[11:27] = [False] * 15 + [True]
        self.m.is_off = flags[48] = False

    def _press(self, action: Instruction) -> bool:
        """Whether the program is to run."""
        m, name = self.m, action.name
        m.message = None
        if name == "STOP":
            return True
        if name == "TEXT":
            m.write(str(action.operand))
            m.flags[23] = m.lift = True
            return False
        m.flags[48] = False
        if name in ("GTO", "XEQ"):
            return self._jump(action)
        if name == "RTN":
            self.pointer = self.layout.program(self.pointer).start
            self.keeps_returns, m.lift = False, True
        elif name == "SIZE":
            self.keeps_returns = False
            if int(action.operand) > m.largest_size:
                raise Fault("TRY AGAIN")
            psize(m, int(action.operand))
            m.lift = True
        elif name == "PSE":
            m.lift = True
        else:
            self._show_answer(name, execute(m, action))
        return False

    def _jump(self, action: Instruction) -> bool:
        name, label, indirect = action
        if indirect:
            label = label_in(self.m.rcl(label))
        built_in = not indirect and label in PLAIN_NAMES - self.layout.labels.keys()
        if name == "XEQ" and (built_in or self.layout.is_function(label)):
            return self._press(Instruction(str(label)))
        self.pointer = self.layout.find(label, self.pointer)
        self.keeps_returns &= name == "GTO"
        self.m.lift = True
        return name == "XEQ"

    def _show_answer(self, name: str, answer: bool | None) -> None:
        m = self.m
        if name == "NUMBER":
            m.flags[22] = True
        elif name == "DOW":
            m.message = WEEKDAYS[int(m.x)]
        elif name == "TIME":
            m.message = time_text(m.x, 4, not m.clock.shows_24_hours)
        elif name == "DATE":
            m.message = date_message(m.x, m.flags[31])
        elif answer is not None and name not in ("ISG", "DSE"):
            m.message = "YES" if answer else "NO"
