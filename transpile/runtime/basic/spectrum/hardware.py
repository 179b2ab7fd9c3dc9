"""The statements and functions that use memory, keys, the speaker and chance."""

from __future__ import annotations

from collections.abc import Hashable

from transpile.runtime.basic.spectrum.console import Console
from transpile.runtime.basic.spectrum.display import Display
from transpile.runtime.basic.spectrum.memory import (
    FRAMES,
    PIXELS,
    RAMTOP,
    SEED,
    UDG,
    get_word,
    is_modelled,
    put_word,
)
from transpile.runtime.basic.spectrum.numbers import (
    Number,
    Numeric,
    num,
    signed_byte,
    whole,
)
from transpile.runtime.basic.spectrum.reports import Report, Unsupported, unsupported
from transpile.runtime.positions import Locator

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
    def __init__(self, console: Console, locator: Locator) -> None:
        super().__init__(console)
        self.locator = locator
        self.program_size = 0

    def peek(self, address: Numeric) -> int:
        index = whole(address)
        self.check_address("PEEK", index)
        self.console.before_access(index)
        byte = self.memory[index]
        if index == FRAMES:
            self.console.clock_was_read()
        return byte

    def poke(self, address: Numeric, value: Numeric) -> None:
        byte, index = signed_byte(value) & 255, whole(address)
        self.check_address("POKE", index)
        self.console.before_access(index)
        if index >= PIXELS:
            self.memory[index] = byte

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

    def machine_code(self, address: Numeric) -> Number:
        raise Unsupported(f"machine code (USR {whole(address)})")

    def inkey(self, site: Hashable = 1) -> str:
        """A number tells the INKEY$s of one statement apart; a name stands alone."""
        place = self.locator.current() if isinstance(site, int) else None
        return self.console.read_key((place, site))

    def port(self, address: Numeric) -> int:
        """IN, with nothing plugged in."""
        lines = whole(address)
        if lines & 1:
            return 255
        down = keys_down(self.console.read_key((self.locator.current(), "IN", lines)))
        rows = [row for n, row in enumerate(KEY_ROWS) if not lines & 256 << n]
        bits = {1 << row.index(key) for row in rows for key in down if key in row}
        return self.console.idle_port - sum(bits)

    def out(self, address: Numeric, value: Numeric) -> None:
        """No port has anything attached that would notice."""
        signed_byte(value)
        whole(address)

    def pause(self, frames: Numeric) -> None:
        self.console.wait_frames(whole(frames))

    def beep(self, seconds: Numeric, pitch: Numeric) -> None:
        semitones, rest = divmod(num(pitch).value, 1)
        if not -60 <= semitones < 128:
            raise Report("B")
        hertz = MIDDLE_C * 2 ** (semitones / 12) * (1 + SEMITONE_STEP * rest)
        whole(seconds, 10)
        cycles = whole(Number(hertz * num(seconds).value))
        if hertz > HIGHEST_HERTZ:
            raise Report("B")
        self.console.play_note(cycles / hertz, hertz)

    def randomize(self, seed: Numeric = 0) -> None:
        put_word(self.memory, SEED, whole(seed) or self.console.new_seed())

    def rnd(self) -> Number:
        return Number(self._next_seed() / 65536 or 0)

    def rnd_below(self, limit: int) -> int:
        """INT (RND*limit)"""
        return self._next_seed() * limit >> 16

    def _next_seed(self) -> int:
        seed = 75 * (get_word(self.memory, SEED) + 1) % 65537 - 1
        put_word(self.memory, SEED, seed)
        return seed
