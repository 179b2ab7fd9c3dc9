"""The statements and functions that use ports, keys and the speaker."""

from __future__ import annotations

from collections.abc import Hashable

from transpile.runtime.basic.numbers import (
    Number,
    Numeric,
    signed_byte,
    whole,
)
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.spectrum.addresses import Addresses
from transpile.runtime.basic.spectrum.memory import UDG
from transpile.runtime.basic.words import get_word

# For address lines 8 to 15, each from bit 0. CAPS SHIFT is \x0f, SYMBOL SHIFT \x0e.
KEY_ROWS = "\x0fzxcv", "asdfg", "qwert", "12345", "09876", "poiuy", "\rlkjh", " \x0emnb"
WITH_CAPS = dict(zip("\x08\x0a\x0b\x09\x0c", "56780", strict=True))
WITH_SYMBOL = dict(
    zip("!@#$%&'()_<>;\"^-+=:`?/*,.", "1234567890rtophjklzxcvbnm", strict=True)
)
MIDDLE_C, SEMITONE_STEP, HIGHEST_HERTZ = 261.63, 0.0577622606, 14768
# From bit 0: right, left, down, up and fire.
JOYSTICK_KEYS = "\x09\x08\x0a\x0b "


def keys_down(key: str) -> str:
    """What is pressed to give this character."""
    if key in WITH_SYMBOL:
        return "\x0e" + WITH_SYMBOL[key]
    if key in WITH_CAPS or key.isupper():
        return "\x0f" + WITH_CAPS.get(key, key.lower())
    return key


def is_joystick_port(lines: int) -> bool:
    """Kempston's interface looks only at address line 5."""
    return lines & 0b100001 == 1


def key_bits(keys: str, lines: int) -> int:
    """The bits that these keys pull low, in the rows that the address lines ask for."""
    down = "".join(map(keys_down, keys))
    rows = [row for n, row in enumerate(KEY_ROWS) if not lines & 256 << n]
    return sum({1 << row.index(key) for row in rows for key in down if key in row})


class Hardware(Addresses):
    def usr(self, letter: str) -> int:
        """The address of a user graphic."""
        n = ord(letter) if len(letter) == 1 else 0
        index = n - 144 if n >= 128 else (n | 32) - ord("a")
        if not 0 <= index < 21:
            raise Report("A")
        return get_word(self.memory, UDG) + 8 * index & 0xFFFF

    def port(self, address: Numeric) -> int:
        """IN"""
        return self.read_port(whole(address), self.locator.current())

    def read_port(self, lines: int, place: Hashable) -> int:
        is_joystick = self.board.has_joystick and is_joystick_port(lines)
        if lines & 1 and not is_joystick:
            return 255
        keys = self.console.read_keys((place, "IN", lines))
        if is_joystick:
            return sum(1 << n for n, key in enumerate(JOYSTICK_KEYS) if key in keys)
        return self.board.idle_port - key_bits(keys, lines)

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
