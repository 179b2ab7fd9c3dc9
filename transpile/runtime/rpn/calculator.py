"""A calculator runs its translation where that applies, and the stepper elsewhere.

A translation holds the stack inside its formulas, and assumes the ordinary case. So the
calculator keeps a copy of its state from the last stop. On an error, or where an
assumption fails, it goes back to that copy and runs the steps again, without repeating
what it has shown, and with the same answers from the keys and the clock.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn, TypeVar

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.instructions import LEVEL_NAMES, Instruction, Operation
from transpile.runtime.rpn.numbers import PythonNumber, Value
from transpile.runtime.rpn.panel import Panel
from transpile.runtime.rpn.stepper import N, Stepper
from transpile.runtime.state import stored_as

Answer = TypeVar("Answer")
Routine = Callable[..., None]
"""A function of the translation that finds the stack in the calculator."""

KEPT_BY_ALL = (*LEVEL_NAMES, "lift", "pointer", "returns", "message")


class Stopped(Exception):
    """The translation has come to a stop that no Python call waits at."""


class Restarted(Exception):
    """While the translation waited, the person has sent the program elsewhere."""


class Deoptimised(Exception):
    """An assumption of the translation has failed."""


class Calculator(Stepper[N]):
    top = 1
    """The pointer of a program that has been rewound."""
    is_off = False
    small: Sequence[N]
    """The commonest whole numbers, by value."""

    def __init__(
        self,
        operations: Mapping[str, Operation],
        steps: Sequence[Instruction],
        entries: Mapping[int, Routine],
    ) -> None:
        super().__init__(operations, steps)
        self.entries = entries
        self.panel = Panel()
        self.pointer = self.top
        self.checkpoint: Any = None
        self.journal: list[Any] = []
        """What the outside has answered since the checkpoint."""
        self.replies: deque[Any] = deque()
        """What is left of the journal, while a run is repeated."""
        self.stepper_runs = 0

    # What each machine adds

    def press(self, key: Instruction) -> bool:
        """Whether the key sets the program going."""
        raise NotImplementedError

    def wake(self) -> list[Instruction]:
        """Gives the keys that the machine presses by itself, before a line of input."""
        return []

    def display_text(self) -> str:
        raise NotImplementedError

    def register_count(self) -> int:
        raise NotImplementedError

    def as_number(self, value: Value) -> N:
        raise NotImplementedError

    def as_python(self, value: N) -> float | str:
        return float(value)

    def prepare_start(self, start: int | str | None, values: Sequence[Value]) -> None:
        """Keys in values for a run from a step or label, or else from the pointer."""
        raise NotImplementedError

    def snapshot(self) -> Any:
        """A copy of all that a running program can change."""
        raise NotImplementedError

    def restore(self, snapshot: Any) -> None:
        raise NotImplementedError

    def translation(self) -> Routine | None:
        """The function for a start at the pointer, if the state is an ordinary one."""
        raise NotImplementedError

    def call_routine(self, routine: Routine) -> None:
        routine(self)

    # Running

    def push_values(self, values: Sequence[Value]) -> None:
        """As if they were keyed in, with ENTER between them."""
        # Python builds a tuple for an assignment to more than three names.
        x, lift = self.x, self.lift
        y, z, t = self.y, self.z, self.t
        for value in values:
            if lift:
                y, z, t = x, y, z
            if type(value) is int and value < 1024 and value > -1024:
                x, lift = self.small[value], True
            else:
                x, lift = self.as_number(value), True
        self.y, self.z, self.t = y, z, t
        self.x, self.lift = x, lift

    def run_program(self) -> None:
        """From the pointer to a stop. An error raises MachineError."""
        while True:
            self.running, self.journal = True, []
            routine = self.translation()
            if routine is None:
                break
            self.checkpoint = self.snapshot()
            try:
                self.call_routine(routine)
            except Stopped:
                pass
            except Restarted:
                continue
            except (Deoptimised, MachineError, IndexError) as cause:
                # A register beyond SIZE is an IndexError, until the steps confirm it.
                if not (self.running or isinstance(cause, Deoptimised)):
                    raise
                self._run_again(cause)
            except (EOFError, BrokenPipeError) as end:
                # Play is over, but the state may be saved: the steps end there too.
                if self.running:
                    self.journal.append(end)
                    self._run_again(end)
                raise
            except KeyboardInterrupt:
                if self.running:
                    self._abandon_run()
                raise
            self.running = False
            return
        self.stepper_runs += 1
        self.run_steps()

    def _run_again(self, cause: Exception) -> None:
        errors = self.errors_met
        self.stepper_runs += 1
        self.restore(self.checkpoint)
        self.running = True
        self.replies = deque(self.journal)
        try:
            self.run_steps()
        except MachineError as error:
            raise error from None
        finally:
            self.replies.clear()
        if errors == self.errors_met and not isinstance(cause, Deoptimised):
            raise RuntimeError("the translation fails where its steps do not")

    def _abandon_run(self) -> None:
        """The stack was inside a formula, so all that could be shown is a guess."""
        self.x = self.y = self.z = self.t = self.lastx = self.zero
        self.pointer, self.returns = self.top, ()
        raise KeyboardInterrupt(
            "the stack is cleared, and the program rewound; "
            "a loop's counter may not be in its register yet"
        )

    def outside(self, action: Callable[..., Answer], *arguments: object) -> Answer:
        """Shows or asks something, unless a repeated run has done so already."""
        if not self.replies:
            answer = action(*arguments)
        elif isinstance(self.replies[0], Exception):
            raise self.replies.popleft()
        else:
            answer = self.replies.popleft()
        if self.running:
            self.journal.append(answer)
        return answer

    # What a translation calls

    def stop(
        self, *, resume: int | None = None, lift: bool | None = True, **levels: Any
    ) -> NoReturn:
        """Ends the run. A `lift` of None is as the person left it."""
        self.put_back(levels)
        self.pointer = self.top if resume is None else resume
        self.lift = self.lift if lift is None else lift
        raise Stopped

    def put_back(self, levels: dict[str, Any]) -> None:
        """`push` lifts the stack as it stands. Levels left out are as they were."""
        if "push" in levels:
            pushed = levels.pop("push")
            for value in pushed if type(pushed) is tuple else (pushed,):
                self.y, self.z, self.t = self.x, self.y, self.z
                self.x = self.as_number(value)
        for level, value in levels.items():
            is_plain = not isinstance(value, PythonNumber)
            setattr(self, level, self.as_number(value) if is_plain else value)

    # Continuous memory

    def dump_state(self) -> dict[str, Any]:
        registers = enumerate(map(self.rcl, range(self.register_count())))
        return {
            "stack": {name: self.dumped(getattr(self, name)) for name in LEVEL_NAMES},
            "lift": self.lift,
            "registers": {
                f"{n:02}": self.dumped(value)
                for n, value in registers
                if value != self.zero
            },
            "program": self._fingerprint(),
            "pointer": self.pointer,
            "returns": list(self.returns),
        }

    def restore_state(self, memory: dict[str, Any]) -> None:
        """Another program finds the same memory, and starts from its top."""
        stack = stored_as(dict, memory.get("stack"), "the stack")
        for name in LEVEL_NAMES:
            setattr(self, name, self.restored(stack.get(name)))
        self.lift = stored_as(bool, memory.get("lift"), "stack lift")
        registers = stored_as(dict, memory.get("registers"), "the registers")
        for name, value in registers.items():
            if not name.isdecimal() or int(name) >= self.register_count():
                raise ValueError(f"there is no register {name[:40]}")
            self.sto(int(name), self.restored(value))
        pointer = stored_as(int, memory.get("pointer"), "the pointer")
        returns = stored_as(list, memory.get("returns"), "the returns")
        if stored_as(str, memory.get("program"), "the program") == self._fingerprint():
            for step in pointer, *returns:
                if stored_as(int, step, "a return") not in self.pointer_range():
                    raise ValueError(f"there is no step {step}")
            self.pointer, self.returns = pointer, tuple(returns)

    def pointer_range(self) -> range:
        return range(1, len(self.steps) + 1)

    def dumped(self, value: N) -> Any:
        return str(value)

    def restored(self, value: object) -> N:
        try:
            return self.as_number(stored_as(str, value, "a number"))
        except MachineError:
            raise ValueError("a number is out of range") from None

    def _fingerprint(self) -> str:
        import zlib

        return f"{zlib.crc32(ascii([*map(tuple, self.steps)]).encode()):08x}"
