"""The HP-25's frames, help and reports."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from transpile.runtime.console import Reports, UnusableSeed, tabulate
from transpile.runtime.frames import Frame, canonical
from transpile.runtime.rpn.calculator import Routine
from transpile.runtime.rpn.driver import Driver, Written
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25.calculator import HP25, REGISTERS
from transpile.runtime.rpn.hp25.catalog import OPERATIONS
from transpile.runtime.rpn.hp25.keys import NUMBER, folded, read_keys
from transpile.runtime.rpn.instructions import LEVEL_NAMES, Instruction

HELP = """\
Type keys with blanks between them: 12 ENTER 3 + STO 1. The f or g may be left out.
  numbers    12  -1.5e-7  CHS  EEX  PI
  program    R/S  GTO 14  PRGM  SST  BST
  stack      ENTER  x<>y  Rv  CLx  STK  LASTx
  registers  STO 0  RCL 7  STO + 1  STO - 1  STO * 1  STO / 1  REG  E+  E-  mean  s
  functions  + - * /  %  1/x  x^2  SQRT  y^x  LN  LOG  e^x  10^x  INT  FRAC  ABS
             SIN  COS  TAN  ASIN  ACOS  ATAN  ->R  ->P  ->H  ->H.MS
  modes      FIX 2  SCI 4  ENG 3  DEG  RAD  GRD
Type stack or registers to see them."""


class HP25Driver(Driver[HP25]):
    language, title = "hp25", "HP-25"
    error_keys = ("display", "pauses", "error")

    def __init__(
        self,
        steps: Iterable[Written],
        entries: Mapping[int, Routine],
        notes: str,
        names: Mapping[int, str] | None = None,
    ) -> None:
        super().__init__(steps, entries, notes)
        self.names = names or {}

    def switch_on(self) -> HP25:  # type: ignore[override]
        # Only a translation knows the registers by their names.
        names = self.names if self.entries else {}
        attributes = [names.get(*own) for own in enumerate(REGISTERS)]
        return HP25(OPERATIONS, self.steps, self.entries, attributes)

    def read_keys(self, line: str) -> list[Instruction]:
        return [key.instruction for key in read_keys(line)]

    def frame(self, m: HP25, views: list[str], error: MachineError | None) -> Frame:
        frame: dict[str, Any] = {} if m.open_number else {"display": m.display_text()}
        frame |= {name: canonical(getattr(m, name).decimal()) for name in LEVEL_NAMES}
        frame["registers"] = [canonical(m.rcl(n).decimal()) for n in range(8)]
        frame |= {"pauses": views, "error": error and error.message}
        return frame | {"step": m.pointer} if error else frame

    def key_help(self) -> str:
        return HELP

    def reports(self, m: HP25) -> Reports:
        levels = "t", "z", "y", "x", "lastx"
        labels = list(enumerate(self._labels()))
        return {
            "stack": lambda: tabulate({n.upper(): str(getattr(m, n)) for n in levels}),
            "registers": lambda: tabulate({text: str(m.rcl(n)) for n, text in labels}),
        }

    def sow(self, m: HP25, seed: str) -> None:
        """The HP-25 has no random numbers, so a program keeps a seed in a register."""
        homes = [n for n, label in enumerate(self._labels()) if "seed" in label.split()]
        if not homes:
            raise UnusableSeed("the listing's notes name no register 'seed'")
        if not re.fullmatch(NUMBER, folded(seed)):
            raise UnusableSeed(f"'{seed}' is not a number")
        keypad = self.switch_on()
        for key in self.read_keys(seed):
            keypad.press(key)
        m.sto(homes[0], keypad.x)

    def _labels(self) -> list[str]:
        names = (self.names.get(n, "").lower().replace("_", " ") for n in range(8))
        return [f"R{number} {name}" for number, name in enumerate(names)]
