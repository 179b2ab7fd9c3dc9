"""What a calculator's port runs on: `ask` and `show`, and a keyboard to play it at."""

from __future__ import annotations

import contextlib
import copy
import functools
import inspect
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from transpile.runtime.console import Console, Terminal, help_text, play_session
from transpile.runtime.frames import Frame
from transpile.runtime.rpn.calculator import Calculator
from transpile.runtime.rpn.driver import Driver
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.instructions import Instruction
from transpile.runtime.rpn.session import Player
from transpile.runtime.rpn.stepper import N
from transpile.runtime.state import continuous_memory

Result = TypeVar("Result")
Ported = Callable[..., Any]
Starts = Mapping[int | str, Ported]
"""One program's functions, by their labels or steps. The first is its top."""

LAST_X = "last_x"
PORT_HELP = """\
Key in numbers with ENTER between them, then R/S. Keys such as STO 1, FIX 2 and RAD
work as on the calculator. The program starts at: """


class Elsewhere(Exception):
    """The person has left a question open, and chosen another start."""


class Asker(Player):
    """The person, as a port's questions meet them."""

    def __init__(self, m: Calculator[Any], driver: Driver[Any], console: Console):
        reports = dict(driver.player(m, console).reports)
        super().__init__(m, driver.read_keys, console, reports, driver.ask_key)

    def answer(
        self,
        shown: str | None,
        count: int,
        earlier: Sequence[Any],
        behind: Sequence[Any],
    ) -> Any:
        """The last values keyed in. Each pushes the earlier ones further back."""
        m, unkeyed = self.m, copy.copy(self.m.zero)
        levels = [*reversed(earlier)] or [unkeyed]
        m.x, m.y, m.z, m.t = [*levels, *behind, *[unkeyed] * 3][:4]
        m.message, m.lift, self.answered = shown, True, shown is None
        while True:
            self.wait()
            values = [m.t, m.z, m.y, m.x][4 - count :]
            if any(value is unkeyed for value in values):
                wanted = "a number" if count == 1 else f"{count} numbers"
                self._refuse(f"Key in {wanted}, then R/S.")
            elif self._is_clear(count):
                return values

    def hold(self, shown: str | None, x: Any, behind: Sequence[Any] = ()) -> None:
        """A stop at which the program cannot be given a number."""
        unkeyed = copy.copy(x)
        self.answer(shown, 0, [unkeyed], behind)
        while self.m.x is not unkeyed:
            self._refuse("The port takes no number here: press R/S alone.")
            self.answer(shown, 0, [unkeyed], behind)

    def _is_clear(self, count: int) -> bool:
        """After ENTER or CLx, a program may use X, or put a number in its place."""
        levels = self.m.x, self.m.y, self.m.z, self.m.t, self.m.t
        if self.m.lift or levels[:count] == levels[1 : count + 1]:
            return True
        return self._refuse(
            "Key the numbers in again, with no ENTER or CLx at the end."
        )

    def _refuse(self, message: str) -> bool:
        self.keys.clear()
        self.answered = True
        self.console.tell(message)
        return False

    def wait(self) -> None:
        self.m.running = False
        super().wait()
        self.m.running, self.last_view = True, None
        self.m.journal.clear()


class Keypad(Generic[N]):
    """The one calculator that a machine's ports share, as `random` has one generator.

    It holds the modes, and whatever else is no variable of a port.
    """

    m: Calculator[N]

    def __init__(self, driver: Driver[Any]) -> None:
        self.driver, self.m = driver, driver.switch_on()
        self.switch_on()

    def switch_on(self, **setup: Any) -> None:
        """Ports hold on to the calculator, so it is renewed in place."""
        vars(self.m).update(vars(self.driver.switch_on(**setup)), m=self.m)
        self.m.running = True
        self.person = Asker(self.m, self.driver, Console())

    def display(self, parts: Sequence[str | N | float]) -> str:
        """Of one number, or of a text and what follows it."""
        raise NotImplementedError

    def close_entry(self) -> None:
        """A run begins: the number that is being keyed in is complete."""
        self.m.lift = True

    def ask(
        self,
        *parts: str | N | float,
        default: N | float | None = None,
        required: bool = False,
        behind: Sequence[N | float] = (),
    ) -> N:
        """Waits for a number. One that is shown alone is its own default."""
        if len(parts) == 1 and not isinstance(parts[0], str) and not required:
            default = parts[0]
        earlier = [] if default is None else [default]
        return self.ask_for(1, *parts, earlier=earlier, behind=behind)[0]

    def ask_for(
        self,
        count: int,
        *parts: str | N | float,
        earlier: Sequence[N | float] = (),
        behind: Sequence[N | float] = (),
    ) -> list[N]:
        """In the order of keying. The last of `earlier` make up for any too few.

        `behind` are further results, which x<>y and roll down bring into view.
        """
        shown = self.display(parts) if parts else None
        levels = ([*map(self.m.as_number, each)] for each in (earlier, behind))
        values = self.person.answer(shown, count, *levels)
        self.close_entry()
        return [*values]

    def wait(self, *parts: str | N | float, behind: Sequence[N | float] = ()) -> None:
        """Shows something until the person presses R/S."""
        self.ask_for(0, *parts, earlier=[self._last_number(parts)], behind=behind)

    def hold(self, *parts: str | N | float, behind: Sequence[N | float] = ()) -> None:
        """Shows a result until R/S. The program goes on with what it has."""
        shown = self.display(parts) if parts else None
        further = [*map(self.m.as_number, behind)]
        self.person.hold(shown, self._last_number(parts), further)
        self.close_entry()

    def _last_number(self, parts: Sequence[str | N | float]) -> N:
        """It stands in X, for keys such as STO and FIX to work on."""
        numbers = (part for part in reversed(parts) if not isinstance(part, str))
        return self.m.as_number(next(numbers, 0))

    def pause(self, *parts: str | N | float) -> None:
        """Shows something for a second, or leaves up what has been shown."""
        shown = self.display(parts) if parts else None
        self.person.pause(shown, shown or "")

    def sleep(self, seconds: float) -> None:
        if isinstance(self.person.console, Terminal):
            time.sleep(seconds)

    def takes_numbers(self, function: Callable[..., Result]) -> Callable[..., Result]:
        """Lets callers give an int, a float, a Decimal or a string of digits."""

        def taken(value: Any) -> Any:
            is_other = isinstance(value, bool) or type(value).__name__ == "State"
            return value if is_other else self.m.as_number(value)

        @functools.wraps(function)
        def call(*values: Any, **named: Any) -> Result:
            named = {name: taken(value) for name, value in named.items()}
            return function(*map(taken, values), **named)

        return call


def evaluate(value: object) -> None:
    """For a value that nothing uses, but whose error would stop the program."""


class Transcript(Console):
    def __init__(self, inputs: Iterable[str]) -> None:
        self.lines = iter(inputs)
        self.frames: list[Frame] = []

    def read(self) -> str:
        if (line := next(self.lines, None)) is None:
            raise EOFError
        self.frames.append({"shows": []})
        return line

    def show(self, display: str) -> None:
        self.frames[-1]["shows"].append(display)

    def tell(self, message: str) -> None:
        self.show(message)


class Keys:
    """Plays a port: keys go to the calculator, and a start calls a function."""

    keypad: Keypad[Any]

    def __init__(
        self,
        *programs: Starts,
        then: Mapping[Ported, Ported | None] | None = None,
        state: Callable[[], object] = object,
        registers: Mapping[str, int | str] | None = None,
        flags: Mapping[str, int] | None = None,
        hidden: Collection[int] = (),
        hidden_flags: Collection[int] = (),
        notes: str = "",
    ) -> None:
        """`then` says what R/S runs after a function, if not its program's top.

        `registers` and `flags` give the number of each field and keyword parameter.
        `hidden` registers and `hidden_flags` have become locals.
        """
        self.programs, self.then, self.new_state = programs, then or {}, state
        self.registers, self.flags, self.notes = registers or {}, flags or {}, notes
        self.hidden, self.hidden_flags = hidden, hidden_flags

    def start_in(self, key: Instruction) -> tuple[int | str | None, bool] | None:
        """If the key chooses a start: which (None for the top), and whether it runs."""
        raise NotImplementedError

    def refusal(self, key: Instruction) -> str:
        """Why a port does not take the key, if so."""
        return "A port has no steps." * (key.name in ("SST", "BST", "GTO."))

    def registers_of(self, key: Instruction) -> Collection[int | str]:
        """Those that the key names."""
        operation = self.keypad.m.operations.get(key.name)
        is_named = key.indirect or (operation and operation.uses_register)
        return [key.operand] if is_named else []

    def flags_of(self, key: Instruction) -> Collection[int | str]:
        """Those that the key names."""
        return []

    def cause_of(self, error: MachineError) -> str:
        """What to say of an error that the machine would not have shown."""
        return ""

    def spelled(self, start: int | str) -> str:
        raise NotImplementedError

    def sow(self, seed: str) -> None:
        self.keypad.driver.sow(self.keypad.m, seed)

    def plug_in(self, **switches: bool) -> None:
        """Given the driver's switches."""

    def play(self, arguments: Sequence[str], console: Console | None = None) -> int:
        driver = self.keypad.driver
        return play_session(
            arguments, driver.title, self._play, console, switches=driver.switches
        )

    def replay(
        self, inputs: Iterable[str], go_on: bool = True, **setup: Any
    ) -> list[Frame]:
        """For each line, what a fresh port shows. It always goes on after an error."""
        self.keypad.switch_on(**setup)
        with contextlib.suppress(EOFError):
            self._play(transcript := Transcript(inputs), None, None)
        return transcript.frames

    def _play(
        self, console: Console, seed: str | None, state: str | None, **switches: bool
    ) -> None:
        self.plug_in(**switches)
        self.keypad.person = player = Starter(self, console)
        starts = (self.spelled(start) for each in self.programs for start in each)
        keys = PORT_HELP + "  ".join(dict.fromkeys(starts))
        player.reports = {**player.reports, "help": lambda: help_text(keys, self.notes)}
        language = self.keypad.driver.language
        with continuous_memory(state, language, self.keypad.m) as player.save:
            if seed is not None:
                self.sow(seed)
            player.serve()


def _levels_of(function: Ported) -> list[str]:
    """Its positional parameters, of which the first may be `state`."""
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind is not each.KEYWORD_ONLY]


class Starter(Asker):
    """Between runs the calculator holds the variables, for STO and RCL to find."""

    def __init__(self, game: Keys, console: Console) -> None:
        super().__init__(game.keypad.m, game.keypad.driver, console)
        self.game, self.state, self.program = game, game.new_state(), game.programs[0]
        self.chosen: Ported | None = self._top()
        self.is_asking = False
        self.given: dict[str, Any] = {}
        """The running function's keyword parameters."""

    def answer(
        self,
        shown: str | None,
        count: int,
        earlier: Sequence[Any],
        behind: Sequence[Any],
    ) -> Any:
        self._hand_back()
        self.is_asking = True
        values = super().answer(shown, count, earlier, behind)
        self.is_asking = False
        self._hand_over()
        return values

    def press(self, key: Instruction) -> bool:
        if refusal := self.game.refusal(key) or self._out_of_reach(key):
            return self._refuse(refusal)
        if start := self.game.start_in(key):
            label, runs = start
            having = (each for each in self.game.programs if label in each)
            if label is not None and label not in self.program:
                if not (program := next(having, None)):
                    return self._refuse(f"No start is called {label}. Type help.")
                self.program = program
            self.chosen = self._top() if label is None else self.program[label]
            if self.is_asking:
                self.keys.appendleft(key)
                raise Elsewhere
            self.m.message = None
            return runs
        runs = super().press(key)
        if runs and not (self.chosen or self.is_asking):
            return self._refuse("Choose a start. Type help.")
        if runs and self.chosen and not self.is_asking:
            return self._is_clear(len({*_levels_of(self.chosen)} - {"state"}))
        return runs and self._is_as_given()

    def _out_of_reach(self, key: Instruction) -> str:
        """Between runs a store does no harm, since each run sets its locals anew."""
        if key.name in ("STO", "SF", "CF") and not (key.indirect or self.is_asking):
            return ""
        for register in self.game.registers_of(key):
            if register in self.game.hidden:
                return f"Register {register} is a local of the port: no key reaches it."
        for flag in self.game.flags_of(key):
            if flag in self.game.hidden_flags:
                return f"Flag {flag} is a local of the port: no key reaches it."
        return ""

    def _is_as_given(self) -> bool:
        """Says once that a keyword parameter has been changed too late."""
        now = {name: self._held(name) for name in self.given}
        changed = [name for name in now if now[name] != self.given[name]]
        self.given = now
        return not changed or self._refuse(
            f"The port reads {changed[0]} only as it starts. "
            "Start it again, or press R/S to go on with the old value."
        )

    def run_program(self) -> None:
        function, self.is_asking = self.chosen, False
        assert function
        self.chosen = self.game.then.get(function, self._top())
        try:
            self._call(function)
        except MachineError as error:
            self.keys.clear()
            self.m.message = error.message
            self.fail(error)
            if cause := self.game.cause_of(error):
                self.console.tell(cause)
        except RecursionError as error:
            self._refuse(f"Too deep: {error}")
        except KeyboardInterrupt:
            self.keys.clear()
            self.console.tell("Break")
        except Elsewhere:
            self.is_asking = False
            return
        self._hand_back()

    def _call(self, function: Ported) -> None:
        m = self.m
        self._hand_over()
        parameters, names = inspect.signature(function).parameters, _levels_of(function)
        state = [self.state] * ("state" in names)
        values = [m.t, m.z, m.y, m.x][4 - len(names) + len(state) :]
        named = {name: self._held(name) for name in parameters if name not in names}
        self.given = {name: named[name] for name in named if name != LAST_X}
        self.game.keypad.close_entry()
        results = function(*state, *values, **named)
        if results is None:
            self.answered = True
        else:
            m.push_values(results[::-1] if isinstance(results, tuple) else [results])

    def _held(self, name: str) -> Any:
        m: Any = self.m
        if name in self.game.flags:
            return m.flags[self.game.flags[name]]
        return m.lastx if name == LAST_X else m.rcl(self.game.registers[name])

    def _fields(self) -> list[str]:
        names = *self.game.registers, *self.game.flags, LAST_X
        return [name for name in names if hasattr(self.state, name)]

    def _hand_over(self) -> None:
        for name in self._fields():
            setattr(self.state, name, self._held(name))

    def _hand_back(self) -> None:
        m: Any = self.m
        for name in self._fields():
            if name in self.game.flags:
                m.flags[self.game.flags[name]] = getattr(self.state, name)
            elif name != LAST_X:
                m.sto(self.game.registers[name], getattr(self.state, name))

    def _top(self) -> Ported:
        return next(iter(self.program.values()))
