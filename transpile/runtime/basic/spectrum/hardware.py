"""The statements and functions that use memory, keys and the speaker."""

from __future__ import annotations

from transpile.runtime.basic.numbers import (
    Number,
    Numeric,
    signed_byte,
    whole,
)
from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.spectrum.board import SpectrumBoard
from transpile.runtime.basic.spectrum.display import Display
from transpile.runtime.basic.spectrum.memory import (
    FRAMES,
    LAST_K,
    PIXELS,
    RAMTOP,
    UDG,
    is_modelled,
)
from transpile.runtime.basic.words import get_word

# For address lines 8 to 15, each from bit 0. CAPS SHIFT is \x0f, SYMBOL SHIFT \x0e.
KEY_ROWS = "\x0fzxcv", "asdfg", "qwert", "12345", "09876", "poiuy", "\rlkjh", " \x0emnb"
WITH_CAPS = dict(zip("\x08\x0a\x0b\x09\x0c", "56780", strict=True))
WITH_SYMBOL = dict(
    zip("!@#$%&'()_<>;\"^-+=:`?/*,.", "1234567890rtophjklzxcvbnm", strict=True)
)
MIDDLE_C, SEMITONE_STEP, HIGHEST_HERTZ = 261.63, 0.0577622606, 14768
# The Z80's own stack lies just below RAMTOP.
STACK_BYTES = 16


def keys_down(key: str) -> str:
    """What is pressed to give this character."""
    if key in WITH_SYMBOL:
        return "\x0e" + WITH_SYMBOL[key]
    if key in WITH_CAPS or key.isupper():
        return "\x0f" + WITH_CAPS.get(key, key.lower())
    return key


class Hardware(Display):
    @property
    def board(self) -> SpectrumBoard:
        assert isinstance(self.console.board, SpectrumBoard)
        return self.console.board

    def peek(self, address: Numeric) -> int:
        index = whole(address)
        self.check_address("PEEK", index)
        self._before_access(index)
        byte = self.memory[index]
        if index == FRAMES:
            self.console.clock_was_read()
        return byte

    def poke(self, address: Numeric, value: Numeric) -> None:
        byte, index = signed_byte(value) & 255, whole(address)
        self.check_address("POKE", index)
        self._before_access(index)
        if index >= PIXELS:
            self.memory[index] = byte

    def _before_access(self, address: int) -> None:
        self.console.before_reading_clock()
        if address == LAST_K:
            self.console.before_reading_key()

    def check_address(self, verb: str, address: int) -> None:
        on_stack = 0 < get_word(self.memory, RAMTOP) - address < STACK_BYTES
        if on_stack or not is_modelled(address, verb != "PEEK", self.program_size):
            unsupported(f"{verb} at address {address}")

    def usr(self, letter: str) -> int:
        """The address of a user graphic."""
        n = ord(letter) if len(letter) == 1 else 0
        index = n - 144 if n >= 128 else (n | 32) - ord("a")
        if not 0 <= index < 21:
            raise Report("A")
        return get_word(self.memory, UDG) + 8 * index & 0xFFFF

    def port(self, address: Numeric) -> int:
        """IN, with nothing plugged in."""
        lines = whole(address)
        if lines & 1:
            return 255
        down = keys_down(self.console.read_key((self.locator.current(), "IN", lines)))
        rows = [row for n, row in enumerate(KEY_ROWS) if not lines & 256 << n]
        bits = {1 << row.index(key) for row in rows for key in down if key in row}
        return self.board.idle_port - sum(bits)

    def out(self, address: Numeric, value: Numeric) -> None:
        """No port has anything attached that would notice."""
        signed_byte(value)
        whole(address)

    def pause(self, frames: Numeric) -> None:
        self.console.wait_frames(whole(frames))

    def beep(self, seconds: Numeric, pitch: Numeric) -> None:
        semitones, rest = divmod(self.maths.num(pitch).value, 1)
        if not -60 <= semitones < 128:
            raise Report("B")
        hertz = MIDDLE_C * 2 ** (semitones / 12) * (1 + SEMITONE_STEP * rest)
        length = self.maths.num(seconds)
        whole(length, 10)
        cycles = whole(Number(hertz * length.value, self.maths))
        if hertz > HIGHEST_HERTZ:
            raise Report("B")
        self.console.play_note(cycles / hertz, hertz)
