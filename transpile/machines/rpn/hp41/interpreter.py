"""The reference interpreter: it walks the listing line by line, as the machine does."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

from transpile.listing import Listing
from transpile.machines.protocol import Trace
from transpile.machines.rpn.hp41.listing import focal
from transpile.runtime.frames import Frame
from transpile.runtime.rpn.hp41.calculator import Calculator
from transpile.runtime.rpn.hp41.execute import execute, ignore_error
from transpile.runtime.rpn.hp41.faults import Fault, Refusal, error_message
from transpile.runtime.rpn.hp41.instructions import Instruction
from transpile.runtime.rpn.hp41.keyboard import Keyboard
from transpile.runtime.rpn.hp41.layout import RETURN_LEVELS, label_in
from transpile.runtime.rpn.hp41.sessions import Game, Session


def interpret(
    listing: Listing, inputs: Iterable[str], *, trace: Trace | None = None, **setup: Any
) -> list[Frame]:
    return Interpreter(listing, trace).replay(inputs, **setup)


def play(listing: Listing, arguments: Sequence[str]) -> int:
    return Interpreter(listing).play(arguments)


class Interpreter(Game):
    """It serves one game."""

    def __init__(self, listing: Listing, trace: Trace | None = None) -> None:
        self.listing, self.trace = focal(listing), trace
        self.layout, self.notes = self.listing.layout, listing.notes
        self.line = 1
        self.returns: deque[int] = deque(maxlen=RETURN_LEVELS)

    def switch_on(self, session: Session, size: int) -> Calculator:
        return Calculator(session, size, self.layout.largest_size, synthetic=True)

    def run(self, m: Calculator, session: Session) -> None:
        keyboard = Keyboard(m, self.layout, session)
        while True:
            self.line, keeps_returns = keyboard.wait(self.line)
            if not keeps_returns:
                self.returns.clear()
            try:
                while self._step(m):
                    pass
            except (Fault, Refusal, IndexError) as error:
                keyboard.fail(error_message(error), f"Stopped at {self._where()}.")
            except KeyboardInterrupt:
                keyboard.fail("BREAK", f"Stopped at {self._where()}.")

    def _where(self) -> str:
        return f"step {self.listing.places[self.line - 1].label}"

    def _step(self, m: Calculator) -> bool:
        """Carries out one line. False if the program stops."""
        instruction = self.listing.at(self.line)
        if self.trace:
            self.trace(self.listing.places[self.line - 1], instruction.name)
        try:
            return self._carry_out(m, instruction)
        except (Fault, IndexError):
            if not ignore_error(m):
                raise
        self.line += 1
        return True

    def _carry_out(self, m: Calculator, instruction: Instruction) -> bool:
        name = instruction.name
        if name in ("GTO", "XEQ"):
            return self._jump(m, instruction)
        if name in ("RTN", "END"):
            m.lift, going_on = True, bool(self.returns)
            self.line = self.returns.pop() if going_on else self.layout.after(self.line)
            return going_on
        skips = execute(m, instruction) is False
        self.line += 1
        if skips and self.listing.at(self.line).name != "END":
            self.line += 1
        if name in ("VIEW", "AVIEW"):
            return not m.flags[21]
        return name not in ("STOP", "PROMPT", "OFF")

    def _jump(self, m: Calculator, instruction: Instruction) -> bool:
        name, label, indirect = instruction
        if indirect:
            label = label_in(m.rcl(label))
        if name == "XEQ" and self.layout.is_function(label):
            if self.trace:
                self.trace(self.listing.places[self.line - 1], str(label))
            return self._carry_out(m, Instruction(str(label)))
        target = self.layout.find(label, self.line)
        if name == "XEQ":
            self.returns.append(self.line + 1)
        self.line, m.lift = target, True
        return True
