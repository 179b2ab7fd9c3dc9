"""The calculator as translated programs see it: stops, calls and returns.

Where a method takes `x=`, `y=`, `z=`, `t=` or `lastx=`, those levels are put back
first, and the others are as they were. Afterwards the stack is in `m.x` and the rest.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from typing import NoReturn

from transpile.runtime.console import notes_in
from transpile.runtime.positions import Locator
from transpile.runtime.rpn.hp41.calculator import Calculator
from transpile.runtime.rpn.hp41.catalog import INDIRECT_TESTS
from transpile.runtime.rpn.hp41.execute import execute, ignore_error
from transpile.runtime.rpn.hp41.faults import (
    NONEXISTENT,
    Fault,
    Refusal,
    error_message,
    unsupported,
)
from transpile.runtime.rpn.hp41.instructions import Instruction
from transpile.runtime.rpn.hp41.keyboard import Keyboard
from transpile.runtime.rpn.hp41.layout import RETURN_LEVELS, Label, Layout, label_in
from transpile.runtime.rpn.hp41.number import ZERO, Number
from transpile.runtime.rpn.hp41.sessions import Game, Session

Registers = list[Number]
Routine = Callable[["Machine", Registers], "Next"]
Next = Routine | None
"""Where the program goes on. None is back to the `xeq` that is waiting."""

REBUILD = "rebuild the module with --guards"
REWOUND = "The stack is cleared, and the pointer is back at the top of the program."


class Diverted(Exception):
    """A keyed GTO: it leaves the routine that stopped, and keeps those that wait."""


class Restarted(Exception):
    """A start with no return pending: it leaves every routine."""


class Driver(Game):
    def __init__(
        self,
        entries: Mapping[int, Routine],
        layout: Layout,
        locator: Locator,
        docstring: str | None,
        *,
        assumed_size: int = 0,
        uncounted_levels: int = 0,
        synthetic: bool = False,
    ) -> None:
        self.entries, self.layout, self.locator = entries, layout, locator
        self.notes = notes_in(docstring)
        # A register that the program has used is taken to exist from then on.
        self.assumed_size = assumed_size
        # Plain Python calls take levels that the return stack does not see.
        self.uncounted_levels = uncounted_levels
        self.synthetic = synthetic

    def switch_on(self, session: Session, size: int) -> Machine:
        return Machine(self, session, size)

    def run(self, m: Machine, session: Session) -> None:
        m.serve()


class Machine(Calculator):
    def __init__(self, driver: Driver, session: Session, size: int) -> None:
        self.driver, self.layout = driver, driver.layout
        room = self.layout.largest_size
        super().__init__(session, size, room, synthetic=driver.synthetic)
        self.keyboard = Keyboard(self, self.layout, session)
        self.returns: deque[Next] = deque(maxlen=RETURN_LEVELS)
        self.target: Next = None

    def stop(self, **levels: Number) -> None:
        self._put_back(levels)
        self._wait(self._line() + 1, resumable=True)

    def prompt(self, text: str | None = None, **levels: Number) -> None:
        self.write(self.alpha if text is None else text)
        self.show_prompt()
        self.stop(**levels)

    def aview(self, text: str | None = None, **levels: Number) -> None:
        """With flag 21 set it stops, as `view` does."""
        self.write(self.alpha if text is None else text)
        self.show_alpha()
        self._viewed(levels)

    def view(self, value: Number, **levels: Number) -> None:
        self.show_value(value)
        self._viewed(levels)

    def off(self, *, lift: bool, **levels: Number) -> None:
        self.is_off, self.lift = True, lift
        self.stop(**levels)

    def xeq(self, routine: Routine, **levels: Number) -> None:
        """Calls a routine that finds the stack in the machine, and leaves it there."""
        self._put_back(levels)
        self.returns.append(None)
        self._follow(routine)

    def xeq_then(self, routine: Routine, then: Routine, **levels: Number) -> Next:
        """Calls a routine that may never return, so that nothing waits for it."""
        self.returns.append(then)
        return self.gto(routine, **levels)

    def xeq_indirect(self, address: Number, **levels: Number) -> None:
        self._put_back(levels)
        label = label_in(address)
        if self.layout.is_function(label):
            self.lift = True
            self._run_function(label)
        else:
            self.xeq(self.labelled(label))

    def gto(self, routine: Routine, **levels: Number) -> Next:
        """Goes on at a label that is a function of its own."""
        self._put_back(levels)
        return routine

    def gto_global(self, label: Label, **levels: Number) -> Next:
        """What is left of GTO IND when it means no numeric label."""
        return self.gto(self.labelled(label), **levels)

    def labelled(self, label: Label) -> Routine:
        line = self.layout.find(label, self._line())
        return self.driver.entries[self.layout.head(line)]

    def rtn(self, **levels: Number) -> Next:
        """Returns, or stops if no return is pending."""
        self._put_back(levels)
        return self.returns.pop() if self.returns else self._finish(self._line())

    def try_to(self, action: Callable[..., None], *arguments: object) -> None:
        """An action that leaves the stack alone, and whose error flag 25 may ignore."""
        try:
            action(*arguments)
        except (Fault, IndexError):
            if not ignore_error(self):
                raise

    def attempt(
        self,
        name: str,
        operand: int | str = "",
        *,
        indirect: bool = False,
        lift: bool = True,
        **levels: Number,
    ) -> bool:
        """Any other instruction whose error flag 25 may ignore.

        False if a test skips. A jump is only looked up, and False if it is not to be.
        """
        self._put_back(levels)
        self.lift = lift
        is_jump = name in ("GTO", "XEQ")
        try:
            if is_jump:
                return self._leads_on(name, operand, indirect)
            answer = execute(self, Instruction(name, operand, indirect))
        except (Fault, IndexError):
            if not ignore_error(self):
                raise
            return not is_jump
        if name == "VIEW":
            self._viewed({})
        return answer is not False

    def _leads_on(self, name: str, operand: int | str, indirect: bool) -> bool:
        label = label_in(self.rcl(operand)) if indirect else operand
        if name == "XEQ" and self.layout.is_function(label):
            self._run_function(label)
            return False
        return bool(self.layout.find(label, self._line()))

    def _run_function(self, name: Label) -> None:
        size = len(self.registers)
        if name in INDIRECT_TESTS:
            raise unsupported(f"XEQ IND of the test {name}")
        execute(self, Instruction(str(name)))
        if problem := self._shrunk_from(size):
            raise Refusal(problem)

    def _put_back(self, levels: Mapping[str, Number]) -> None:
        for level, value in levels.items():
            setattr(self, level, value)

    def _viewed(self, levels: Mapping[str, Number]) -> None:
        self._put_back(levels)
        if self.flags[21]:
            self.stop()

    def _line(self) -> int:
        return (self.driver.locator.current() or (1,))[0]

    def _finish(self, line: int) -> Next:
        self._wait(self.layout.after(line), resumable=False)
        return None

    def _follow(self, routine: Next) -> None:
        while routine:
            try:
                routine = routine(self, self.registers)
            except Diverted:
                routine = self.target

    def _wait(self, pointer: int, *, resumable: bool) -> None:
        """Returns only if the program goes on from where it stopped."""
        size = len(self.registers)
        while True:
            start = self.keyboard.wait(pointer)
            if not start.keeps_returns:
                self.returns.clear()
                # A fresh start lets go of the Python calls that were waiting.
                resumable &= self.layout.head(start.line) not in self.driver.entries
            resumes = resumable and start.line == pointer
            problem = None if resumes else self._divert(start.line)
            if resumes or self.returns:
                problem = problem or self._shrunk_from(size)
            if not problem:
                break
            self.keyboard.fail(problem)
        if not resumes:
            self._doubt_oldest_returns()
            raise Diverted if self.returns else Restarted

    def _divert(self, line: int) -> str | None:
        """Sets the target, or says why the program cannot go on from that line."""
        self.target = self.driver.entries.get(self.layout.head(line))
        if line in self.layout.ends:
            self.target = lambda m, r: m.returns.pop() if m.returns else m._finish(line)
        if self.target:
            return None
        if (label := self.layout.label_at.get(line)) is not None:
            return f"that label is no entry: rebuild the module with --entry {label}"
        return f"R/S cannot go on from here: {REBUILD}"

    def _doubt_oldest_returns(self) -> None:
        """Marks those that plain calls might push off the machine's stack unseen."""
        excess = len(self.returns) + self.driver.uncounted_levels - RETURN_LEVELS
        for level in range(min(excess, len(self.returns))):
            self.returns[level] = doubtful_return

    def _shrunk_from(self, size: int) -> str | None:
        if len(self.registers) < min(size, self.driver.assumed_size):
            return f"SIZE has shrunk under the running program: {REBUILD}"
        return None

    def serve(self) -> NoReturn:
        """Takes actions and runs the program, until an EOFError."""
        top: int | None = 1
        while True:
            try:
                if top:
                    self._wait(top, resumable=False)
                self._follow(self.target)
            except Restarted:
                top = None
            except (Fault, Refusal, IndexError, RecursionError, KeyboardInterrupt) as e:
                top = self._recover(e)

    def _recover(self, error: BaseException) -> int:
        """Formulas hold no stack to show, so it is cleared. Gives the new pointer."""
        if isinstance(error, KeyboardInterrupt):
            message = "BREAK"
        elif isinstance(error, RecursionError):
            message = f"too many calls have not returned: {REBUILD}"
        elif self.flags[25] and not isinstance(error, Refusal):
            message = f"flag 25 is set where the listing cannot set it: {REBUILD}"
        else:
            message = error_message(error)
        self.x = self.y = self.z = self.t = self.lastx = ZERO
        self.returns.clear()
        self.keyboard.fail(message, REWOUND)
        (line,) = self.driver.locator.of_error(error) or (1,)
        return self.layout.program(line).start


def doubtful_return(m: Machine, r: Registers) -> NoReturn:
    raise Refusal(f"too many returns were pending: {REBUILD}")


def nonexistent(what: str) -> NoReturn:
    """A missing label, or a function of a module that is not there."""
    raise Fault(NONEXISTENT)


def not_supported(name: str) -> NoReturn:
    raise unsupported(name)
