"""The HP-41CX's own firmware as a third opinion.

The program is placed in memory, and every action is pressed on the keyboard.
"""

from __future__ import annotations

import functools
import hashlib
import pickle
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from decimal import Decimal

from transpile.fuzz.simulators.hp41.keys import BACKSPACE, ON, keys_for
from transpile.fuzz.simulators.hp41.nut import Nut, read_pages
from transpile.fuzz.simulators.hp41.opcodes import OPCODES
from transpile.fuzz.simulators.hp41.program import (
    REGISTER_BYTES,
    program_memory,
    written_steps,
)
from transpile.fuzz.simulators.opinions import TOO_SLOW, NoFirmware, NoOpinion
from transpile.machines.protocol import Firmware
from transpile.machines.rpn.hp41.listing import Focal
from transpile.runtime.frames import Frame, canonical
from transpile.runtime.rpn.hp41.display import to_text
from transpile.runtime.rpn.hp41.driver import FRAME_FLAGS, HP41Driver
from transpile.runtime.rpn.hp41.keys import read_actions
from transpile.runtime.rpn.hp41.printer import GRAPHICS
from transpile.runtime.rpn.hp41.printing import PLOT_MARK

DIGEST = "eda15e260782d8d5fdb710ad503201960bb0c5587ce9b292449dd31881ec0d99"
PRINTER_DIGEST = "5ca75ec77a4fe2497c176a38c28dd991c3fa36b7bb70c11d505230723015e35e"
# The status registers.
LEVELS = {"x": 3, "y": 2, "z": 1, "t": 0, "lastx": 4}
ALPHA_REGISTERS = 8, 7, 6, 5
POINTER, CURTAIN, FLAGS, LINE = range(12, 16)
KEY_MAPS = 10, 15
# In those, the bits of the keys below the top two rows, which all actions need.
LOWER_KEYS = sum(1 << 20 + bit for bit in range(36) if bit % 8 > 1)
MAIN_MEMORY = range(0xC0, 0x200)
# Entry points of the operating system.
AVIEW, VIEW, PAUSE, MESSAGE_SHOWN, ERROR = 0x10B2, 0x12D6, 0x0197, 0x037E, 0x22E8
IGNORE_ERROR, USER_MODE, ALPHA_MODE, MESSAGE_IS_UP = 25, 27, 48, 50
KEY_DOWN_CYCLES = 40
# For one key: about 12 minutes of the machine's time.
MOST_CYCLES = 5_000_000
OF_OTHER_MODULES = {"SEED", "RNDM"}
PLOTS = {"STKPLOT", "REGPLOT"}


def is_rom(data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() in (DIGEST, PRINTER_DIGEST)


def load(roms: Iterable[bytes]) -> Firmware:
    known = {hashlib.sha256(data).hexdigest(): data for data in roms}
    if DIGEST not in known:
        raise NoFirmware("give the HP-41CX's ROM with --rom: 41cx.mod")
    return functools.partial(_frames, known[DIGEST], known.get(PRINTER_DIGEST))


def _frames(
    rom: bytes,
    printer_rom: bytes | None,
    listing: Focal,
    inputs: Iterable[str],
    size: int = 100,
    clock: str = "",
    go_on: bool = False,
    printer: bool = False,
) -> list[Frame]:
    instructions = [step.instruction for step in listing.steps]
    called = {word for name, operand, _ in instructions for word in (name, operand)}
    if (called & OF_OTHER_MODULES) - listing.programs.labels.keys():
        raise NoOpinion("a function of the CCD module")
    if printer and not printer_rom:
        raise NoOpinion("the printer, without --rom 82143a.mod")
    roms = (rom, printer_rom) if printer and printer_rom else (rom,)
    calculator = SimulatedCalculator(pickle.loads(_set_up(roms, size, clock)))
    calculator.cpu.plug_in(part.image for part in listing.parts if part.is_module)
    calculator.place_program(program_memory(written_steps(listing)))
    frames = []
    for line in inputs:
        frames.append(calculator.answer(line))
        if called & PLOTS and {*"".join(frames[-1].get("paper", ()))} & {
            GRAPHICS,
            PLOT_MARK,
        }:
            raise NoOpinion("a plot")
        if calculator.shows_loose_bytes():
            raise NoOpinion("a display of bytes that are no number")
        if calculator.failed and not go_on:
            kept = HP41Driver.error_keys
            frames[-1] = {key: each for key, each in frames[-1].items() if key in kept}
            break
    return frames


@functools.lru_cache(maxsize=8)
def _set_up(roms: tuple[bytes, ...], size: int, clock: str) -> bytes:
    """A processor after MEMORY LOST, pickled: the quickest way to copy it."""
    pages = {key: words for rom in roms for key, words in read_pages(rom).items()}
    calculator = SimulatedCalculator(Nut(pages))
    calculator.settle()
    calculator.press([BACKSPACE])
    calculator.answer(f"SIZE {size}")
    if clock:
        moment = datetime.fromisoformat(clock)
        setting = f"{moment:%m.%d%Y} SETDATE {moment:%H.%M%S} SETIME"
        calculator.answer(f"{setting} CLST + CF 22")
        # SETIME has allowed for its own running time.
        calculator.cpu.timer.drop_hundredths()
    return pickle.dumps(calculator.cpu)


class SimulatedCalculator:
    def __init__(self, cpu: Nut) -> None:
        self.cpu, self.ram = cpu, cpu.ram
        self.views: list[str] = []
        self.viewing = self.failed = False
        self.observers: dict[int, Callable[[], None]] = {
            AVIEW: lambda: self.views.append(self._alpha()),
            VIEW: self._on_view,
            MESSAGE_SHOWN: self._on_message,
            PAUSE: self._on_pause,
            ERROR: self._on_error,
        }

    def place_program(self, memory: bytes) -> None:
        end = top = self._first_data_register()
        for start in range(0, len(memory), REGISTER_BYTES):
            end -= 1
            if end not in MAIN_MEMORY:
                raise NoOpinion("a program that does not fit beside its registers")
            self.ram[end] = int.from_bytes(memory[start : start + REGISTER_BYTES])
        self.ram[CURTAIN] = self.ram[CURTAIN] & ~0xFFF | end
        self.ram[POINTER] = top
        self.ram[LINE] &= ~0xFFF

    def answer(self, line: str) -> Frame:
        """Carries out the actions of one input, up to the first error."""
        self.views, self.failed = [], False
        port = self.cpu.printer_port
        printed = len(port.paper) if port else 0
        self.press([] if self.cpu.lcd.lit else [ON])
        for action in read_actions(line):
            if self._flag(USER_MODE) and any(
                self.ram[n] & LOWER_KEYS for n in KEY_MAPS
            ):
                raise NoOpinion("an assignment to a key that the inputs need")
            if self.failed or not self.cpu.lcd.lit:
                break
            self.press(keys_for(action, self._flag(ALPHA_MODE)))
        data = range(self._first_data_register(), MAIN_MEMORY.stop)
        words = enumerate(self.ram[register] for register in data)
        return {
            "display": self.cpu.lcd.text(),
            **{name: _value(self.ram[level]) for name, level in LEVELS.items()},
            "alpha": self._alpha(),
            "registers": {f"{n:02}": _value(word) for n, word in words if word},
            "flags": list(filter(self._flag, FRAME_FLAGS)),
            "views": self.views,
            **({"paper": port.paper[printed:]} if port else {}),
            "error": self.cpu.lcd.text().strip() if self.failed else None,
        }

    def shows_loose_bytes(self) -> bool:
        """The runtime names such bytes, and does not model the digits they give."""
        word = self.ram[LEVELS["x"]]
        is_loose = word >> 52 != 1 and not isinstance(_value(word), str)
        is_hidden = self._flag(MESSAGE_IS_UP) or self._flag(ALPHA_MODE)
        return is_loose and not is_hidden

    def press(self, keys: Iterable[int]) -> None:
        cpu = self.cpu
        for key in keys:
            cpu.key, cpu.key_latched, cpu.awake = key, True, True
            cpu.key_released_at = cpu.cycles + KEY_DOWN_CYCLES
            self.settle()

    def settle(self) -> None:
        """Runs until the processor puts itself to sleep."""
        cpu, rom, observers = self.cpu, self.cpu.rom, self.observers
        for _ in range(MOST_CYCLES):
            if not cpu.awake:
                return
            pc = cpu.pc
            if pc in observers:
                observers[pc]()
            cpu.pc = pc + 1
            cpu.carry = OPCODES[rom[pc]](cpu) or False
            cpu.cycles += 1
        raise NoOpinion(TOO_SLOW)

    def _on_view(self) -> None:
        self.viewing = True

    def _on_message(self) -> None:
        if self.viewing:
            self.views.append(self.cpu.lcd.text())
        self.viewing = False

    def _on_pause(self) -> None:
        if not self._flag(MESSAGE_IS_UP):
            shown = self._alpha() if self._flag(ALPHA_MODE) else self.cpu.lcd.text()
            self.views.append(shown)

    def _on_error(self) -> None:
        self.viewing = False
        self.failed |= not self._flag(IGNORE_ERROR)

    def _first_data_register(self) -> int:
        return self.ram[CURTAIN] >> 12 & 0xFFF

    def _flag(self, number: int) -> bool:
        return bool(self.ram[FLAGS] >> 55 - number & 1)

    def _alpha(self) -> str:
        words = (self.ram[each].to_bytes(REGISTER_BYTES) for each in ALPHA_REGISTERS)
        return to_text(b"".join(words)[-24:].lstrip(b"\0"))


def _value(word: int) -> str | dict[str, str]:
    digits = f"{word:014x}"
    if digits.startswith(("10", "1f")):
        return {"alpha": to_text(bytes.fromhex(digits[2:]).lstrip(b"\0"))}
    if word and not re.fullmatch(r"[09][1-9]\d{9}(0\d\d|9(?!00)\d\d)", digits):
        return {"raw": digits}
    sign = "-" * (digits[0] == "9")
    exponent = int(digits[11:]) - 1000 * (digits[11] == "9")
    return canonical(Decimal(f"{sign}{digits[1:11]}E{exponent - 9}"))
