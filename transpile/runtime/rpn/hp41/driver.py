"""The HP-41's frames, help and reports."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from transpile.runtime.console import Console, Reports, tabulate
from transpile.runtime.frames import Frame, canonical
from transpile.runtime.rpn.calculator import Routine
from transpile.runtime.rpn.calls import Caller
from transpile.runtime.rpn.driver import Driver, Written
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.calculator import LEVELS
from transpile.runtime.rpn.hp41.catalog import OPERATIONS
from transpile.runtime.rpn.hp41.display import display_at_rest, to_text
from transpile.runtime.rpn.hp41.extended import KEY_NAMES, key_code
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.hp41.keys import keyed_text, read_actions
from transpile.runtime.rpn.hp41.modules import PRINTER_FUNCTIONS
from transpile.runtime.rpn.hp41.number import ZERO, AlphaData, Number
from transpile.runtime.rpn.hp41.printer import PRINTED_SHAPES
from transpile.runtime.rpn.hp41.programs import ProgramMemory
from transpile.runtime.rpn.hp41.saving import MOST_REGISTERS
from transpile.runtime.rpn.hp41.translated import HP41
from transpile.runtime.rpn.instructions import Instruction
from transpile.runtime.rpn.session import Player

FRAME_FLAGS = (*range(30), *range(36, 44), 48)
HELP = """Type actions with blanks between them, then press Enter:
  12.5  -3E4        a number           "BOB"            text for ALPHA
  R/S               run or go on       XEQ "NAME"       run a program
  XEQ A  or  A      a top-row key      GTO "NAME"  RTN  move the pointer
  SST  BST          a step, a step back      GTO .012   go to a line
  USER  KEY -11  ASN "NAME" 11         USER mode, a key by row and column
  R/S (42)          key in 42 at the next PSE; in a terminal, just type it then
  ENTER  SIN  STO 01  FIX 2  SF 01     any instruction, as listings spell it
stack, registers and flags show them."""
WANTS_PRINTER = "\n\nThis program prints. It wants the printer: play with --printer."


class HP41Caller(Caller[HP41]):
    __slots__ = ()

    @property
    def alpha(self) -> str:
        return self._m.alpha

    @alpha.setter
    def alpha(self, text: str) -> None:
        self._m.press(Instruction("TEXT", keyed_text(text)))

    @property
    def paper(self) -> list[str]:
        """All that has been printed."""
        return self._m.paper

    # Naming these keeps them in a module, as in `Caller`.
    own_interface = alpha, paper


class HP41Driver(Driver[HP41]):
    language, title = "hp41", "HP-41"
    error_keys = ("error", "views", "paper")
    switches = MappingProxyType({"printer": "plug in an 82143A printer"})

    def __init__(
        self,
        steps: Iterable[Written],
        entries: Mapping[int, Routine],
        notes: str,
        programs: ProgramMemory,
        assumed_size: int = 0,
        uncounted_levels: Mapping[Routine, int] | None = None,
    ) -> None:
        super().__init__(steps, entries, notes)
        self.programs = programs
        self.assumed_size, self.uncounted_levels = assumed_size, uncounted_levels or {}
        self.starts = _starts(programs)

    def switch_on(  # type: ignore[override]
        self, size: int = 100, clock: str | None = None, printer: bool = False
    ) -> HP41:
        """A `clock` stands still at that ISO date and time."""
        if not 0 <= size <= MOST_REGISTERS:
            raise ValueError(f"size must be from 0 to {MOST_REGISTERS}")
        m = HP41(OPERATIONS, self.steps, self.entries, self.programs, size)
        m.assumed_size, m.uncounted_levels = self.assumed_size, self.uncounted_levels
        m.stopped_clock = datetime.datetime.fromisoformat(clock) if clock else None
        if printer:
            m.plug_in_printer()
        return m

    def new_machine(self, **setup: Any) -> HP41Caller:
        return HP41Caller(self.switch_on(**setup))

    def replay(
        self, inputs: Iterable[str], go_on: bool = False, **setup: Any
    ) -> list[Frame]:
        return super().replay(inputs, go_on, **{"clock": "1900-01-01", **setup})

    def read_keys(self, line: str) -> list[Instruction]:
        return read_actions(line, self.starts)

    def frame(self, m: HP41, views: list[str], error: MachineError | None) -> Frame:
        paper, m.paper[:] = m.paper[:], []
        return {
            "display": m.display_text(),
            **{level: _frame_value(m.rcl(name)) for name, level in LEVELS.items()},
            "alpha": m.alpha,
            "registers": {
                name: _frame_value(each) for name, each in _in_use(m).items()
            },
            "flags": [number for number in FRAME_FLAGS if m.flags[number]],
            "views": views,
            **({"paper": paper} if m.printer else {}),
            "error": error and error.message,
        }

    def key_help(self) -> str:
        listed = f"\n\nThis listing has: {'  '.join(self.starts.values())}"
        return HELP + listed * bool(self.starts) + WANTS_PRINTER * self.prints()

    def prints(self) -> bool:
        return any(step.name in PRINTER_FUNCTIONS for step in self.steps)

    def player(self, m: HP41, console: Console) -> Player:
        m.on_paper = lambda line: console.show(f"│ {line.translate(PRINTED_SHAPES)}")
        return super().player(m, console)

    def reports(self, m: HP41) -> Reports:
        def table(values: dict[str, Number], **more: str) -> str:
            shown = {name: display_at_rest(v, m.flags) for name, v in values.items()}
            return tabulate(shown | more)

        return {
            "stack": lambda: table({n: m.rcl(n) for n in "TZYXL"}, ALPHA=m.alpha),
            "registers": lambda: table(_in_use(m)) or "All registers hold 0.",
            "flags": lambda: " ".join(f"{n:02}" for n in FRAME_FLAGS if m.flags[n]),
        }

    def sow(self, m: HP41, seed: str) -> None:
        """Programs draw their luck from the clock, so a seed is a time to stop it."""
        import zlib

        elapsed = datetime.timedelta(
            seconds=zlib.crc32(seed.encode(errors="replace")) / 100
        )
        m.stopped_clock, m.seed = datetime.datetime(2000, 1, 1) + elapsed, None

    def ask_key(self, console: Console) -> str:
        console.tell("Name a key, or press Enter for none.")
        while (key := console.read().strip().upper()) and not key_code(key):
            console.tell(f"A key is one character, or {', '.join(KEY_NAMES)}.")
        return key


def _starts(programs: ProgramMemory) -> dict[str, str]:
    """What to type for each global and letter label, by its name."""
    letters = [key for label, key in KEY_LABELS.items() if label in programs.labels]
    starts = {letter: f"XEQ {letter}" for letter in letters}
    names = (name for name in programs.labels if isinstance(name, str))
    # On the keyboard a letter's name means the local label.
    return {
        f'"{name}"' if name in starts else name: (
            f'"{name}" ASTO L XEQ IND L' if name in starts else f'XEQ "{name}"'
        )
        for name in names
    } | starts


def _in_use(m: HP41) -> dict[str, Number]:
    return {
        f"{n:02}": value
        for n, value in enumerate(m.registers)
        if value is not ZERO and value != ZERO
    }


def _frame_value(value: Number) -> str | dict[str, str]:
    if not isinstance(value, AlphaData):
        return canonical(value.decimal())
    if value.data[0] in (0x10, 0x1F):  # from ASTO, or from RCLFLAG
        return {"alpha": to_text(value.text)}
    return {"raw": value.data.hex()}
