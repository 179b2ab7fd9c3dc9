"""The HP-25's own microcode as a third opinion. Programs and inputs are keyed in."""

from __future__ import annotations

import functools
import hashlib
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from transpile.fuzz.simulators.hp25.woodstock import Woodstock, Word
from transpile.fuzz.simulators.opinions import TOO_SLOW, NoFirmware, NoOpinion
from transpile.machines.protocol import Firmware
from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.runtime.frames import Frame, canonical
from transpile.runtime.rpn.hp25.driver import HP25Driver
from transpile.runtime.rpn.hp25.keys import KEYS, Key, read_keys

# Of the words in octal, for the parts 1818-0168 and 1818-0153.
DIGESTS = (
    "f8ea7966c1e720f2ada8b0e6137262f26b69c98dca28d6400c7c5e3244d2579c",
    "4b471230ef99b45f78ee710329110a08481432776b3105172a2c561ef9415ba9",
)
# Addresses in the microcode, the same in both.
IDLE_IN_RUN, IDLE_IN_PRGM, KEY_UP_WAIT, PAUSE, HALT = 0o742, 0o756, 0o470, 0o276, 0o1614
WATCHED = frozenset({IDLE_IN_RUN, IDLE_IN_PRGM, KEY_UP_WAIT, PAUSE, HALT})
NUMBER_IS_OPEN = 8
# For one key: about 25 minutes of the machine's time.
MOST_CYCLES = 5_000_000

# Each row of keys by its scan code, with the keycodes in scan order.
SCAN_ROWS = {
    0o260: (14, 13, 12, 11, 15),
    0o100: (24, 23, 22, 21, 25),
    0o320: (33, 32, None, 31, 34),
    0o140: (9, 8, 7, 41),
    0o240: (6, 5, 4, 51),
    0o160: (3, 2, 1, 61),
    0o220: (74, 73, 0, 71),
}
SCAN_CODES = {
    key: row + column
    for row, keys in SCAN_ROWS.items()
    for column, key in enumerate(keys)
}


def is_rom(data: bytes) -> bool:
    return hashlib.sha256(b"".join(_octal_words(data))).hexdigest() in DIGESTS


def load(roms: Iterable[bytes]) -> Firmware:
    for data in filter(is_rom, roms):
        return functools.partial(_frames, [int(w, 8) for w in _octal_words(data)])
    raise NoFirmware("give the HP-25's microcode with --rom: x11-calc-25.c")


def _octal_words(data: bytes) -> list[bytes]:
    """From `address:word` lines, or else from the array in a C file."""
    array = data.partition(b"int i_rom")[2]
    return re.findall(rb"(?m)^\d{4}:(\d{4})", data) or re.findall(
        rb"\b0(\d{4})\b", array
    )


def _frames(
    rom: Sequence[int], listing: HP25Listing, inputs: Iterable[str], go_on: bool = False
) -> list[Frame]:
    calculator = SimulatedCalculator(rom)
    calculator.key_in_program(listing.steps)
    frames = []
    for line in inputs:
        frames.append(calculator.answer(line))
        if frames[-1]["error"] and not go_on:
            frames[-1] = {key: frames[-1][key] for key in HP25Driver.error_keys}
            break
    return frames


class SimulatedCalculator:
    """One that has just been switched on, in RUN mode."""

    def __init__(self, rom: Sequence[int]) -> None:
        self.cpu = Woodstock(rom)
        self.pauses: list[str] = []
        self.halted = False
        self._settle()

    def key_in_program(self, steps: Iterable[Key]) -> None:
        self._slide_switch(run_mode=False)
        for step in steps:
            self._press(step)
        self._slide_switch(run_mode=True)
        self._press(KEYS["PRGM"])

    def answer(self, line: str) -> Frame:
        """Presses the keys of one input, up to an error if there is one."""
        cpu, self.pauses, self.halted, error = self.cpu, [], False, None
        for key in read_keys(line):
            self._press(key)
            if error := self._error():
                break
        levels = {"x": cpu.m2, "y": cpu.y, "z": cpu.z, "t": cpu.t, "lastx": cpu.ram[8]}
        return {
            **(
                {}
                if cpu.status[NUMBER_IS_OPEN] and not error
                else {"display": self._display()}
            ),
            **{name: _number(word) for name, word in levels.items()},
            "registers": [_number(word) for word in cpu.ram[:8]],
            "pauses": self.pauses,
            "error": error,
            **({"step": cpu.m1[4] * 10 + cpu.m1[3]} if error else {}),
        }

    def _error(self) -> str | None:
        if (shown := self._display()) in ("Error", "OF"):
            return shown
        if self.halted:
            return "overflow" if any(self.cpu.m2[3:13]) else "underflow"
        return None

    def _slide_switch(self, *, run_mode: bool) -> None:
        self.cpu.run_mode = run_mode
        self._settle()

    def _press(self, key: Key) -> None:
        codes = (13, *divmod(key.operand, 10)) if key.name == "GTO" else key.codes
        for code in codes:
            self.cpu.key, self.cpu.key_down = SCAN_CODES[code], True
            self._settle()

    def _settle(self) -> None:
        """Runs until the microcode waits for a key. Lets go of the key when asked."""
        cpu = self.cpu
        for _ in range(MOST_CYCLES):
            cpu.step()
            if cpu.pc not in WATCHED:
                continue
            if cpu.pc == KEY_UP_WAIT:
                cpu.key_down = False
            elif cpu.pc == PAUSE:
                self.pauses.append(self._display())
            elif cpu.pc == HALT:
                self.halted = True
            elif not cpu.key_down and (cpu.pc == IDLE_IN_RUN) == cpu.run_mode:
                return
        raise NoOpinion(TOO_SLOW)

    def _display(self) -> str:
        """A holds the digits, and B says which are signs and which have a point."""
        text = ""
        for digit, mask in zip(self.cpu.a[:1:-1], self.cpu.b[:1:-1], strict=True):
            if mask & 2:
                text += "-" if digit >= 2 and digit & 7 != 7 else " "
            else:
                text += "0123456789rFoPE "[digit]
            text += "." * (mask & 1)
        return " ".join(text.split()).replace(" -", "-").replace("0F", "OF")


def _number(word: Word) -> str:
    exponent = word[0] + 10 * word[1] - (100 if word[2] else 0)
    return canonical(Decimal((bool(word[13]), word[12:2:-1], exponent - 9)))
