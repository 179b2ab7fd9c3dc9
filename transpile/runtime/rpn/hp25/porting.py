"""What a port of an HP-25 program imports."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from transpile.runtime.rpn.hp25.calculator import HP25
from transpile.runtime.rpn.hp25.display import displayed
from transpile.runtime.rpn.hp25.driver import HP25Driver
from transpile.runtime.rpn.hp25.number import Number
from transpile.runtime.rpn.instructions import Instruction
from transpile.runtime.rpn.porting import Keypad, Keys

SUMS = range(3, 8)
ON_SUMS = {"Σ+": SUMS, "Σ-": SUMS, "mean": (3, 7), "s": (3, 6, 7)}


class HP25Keypad(Keypad[Number]):
    m: HP25

    def display(self, parts: Sequence[str | Number | float]) -> str:
        if isinstance(parts[0], str):
            return " ".join(map(str, parts))
        return displayed(self.m.as_number(parts[0]).decimal(), *self.m.display_mode)

    def close_entry(self) -> None:
        super().close_entry()
        self.m.end_entry()


KEYPAD = HP25Keypad(HP25Driver([], {}, ""))
calc = KEYPAD.m
ask, ask_for, wait, pause = KEYPAD.ask, KEYPAD.ask_for, KEYPAD.wait, KEYPAD.pause
hold, sleep, takes_numbers = KEYPAD.hold, KEYPAD.sleep, KEYPAD.takes_numbers


class Game(Keys):
    keypad = KEYPAD

    def start_in(self, key: Instruction) -> tuple[int | str | None, bool] | None:
        if key.name not in ("GTO", "PRGM"):
            return None
        KEYPAD.m.end_entry()
        return key.operand or None, False

    def registers_of(self, key: Instruction) -> Collection[int | str]:
        return ON_SUMS.get(key.name) or super().registers_of(key)

    def spelled(self, start: int | str) -> str:
        return f"GTO {start:02}"

    def sow(self, seed: str) -> None:
        names = {int(number): name for name, number in self.registers.items()}
        HP25Driver([], {}, "", names).sow(KEYPAD.m, seed)
