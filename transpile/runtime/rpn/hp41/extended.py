"""The CX's functions on blocks of registers, flags, keys, dates and random numbers."""

from __future__ import annotations

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.calculator import LEVELS, Mainframe
from transpile.runtime.rpn.hp41.clock import (
    date_number,
    date_text,
    day_number,
    next_random,
    time_number,
    time_text,
)
from transpile.runtime.rpn.hp41.display import shown_digits, to_text
from transpile.runtime.rpn.hp41.functions import require
from transpile.runtime.rpn.hp41.messages import DATA_ERROR, NO_ROOM, NONEXISTENT
from transpile.runtime.rpn.hp41.number import (
    ZERO,
    AlphaData,
    Number,
    boxed,
    fields,
    frac,
)

# The keys of each row, by the letter on them and by their face.
KEY_LETTERS = ("ABCDE", "FGHIJ", "\0KLM", "NOP", "QRST", "UVWX", "YZ=?", ": ,")
KEY_FACES = ("", "", "", "", "-789", "+456", "*123", "/0.")
KEY_NAMES = {
    "SHIFT": 31,
    "SST": 35,
    "ENTER": 41,
    "CHS": 42,
    "EEX": 43,
    "BACK": 44,
    "R/S": 84,
}


def control_fields(x: Number | float, *widths: int) -> list[int]:
    """Of a number such as bbb.eee, whose first field has three digits at most."""
    require(abs(x.real) < 1000)
    return fields(x, *widths)


def size_now(m: Mainframe) -> Number:
    return boxed(len(m.registers))


def psize(m: Mainframe, x: Number | float) -> None:
    (size,) = control_fields(x)
    if size > m.largest_size():
        raise MachineError(NO_ROOM)
    m.registers[size:] = []
    m.registers += [ZERO] * (size - len(m.registers))


def clear_block(m: Mainframe, x: Number | float) -> None:
    """CLRGX, of bbb.eeeii."""
    first, last, step = control_fields(x, 3, 2)
    count = max(last - first, 0) + 1
    m.block(first, count)
    chosen = range(first, first + count, step or 1)
    m.registers[first : chosen.stop : chosen.step] = [ZERO] * len(chosen)


def move_block(m: Mainframe, x: Number | float) -> None:
    """REGMOVE, of sss.dddnnn."""
    for source, target in _register_pairs(m, x):
        m.registers[target] = m.registers[source]


def swap_blocks(m: Mainframe, x: Number | float) -> None:
    """REGSWAP, of sss.dddnnn."""
    r = m.registers
    for source, target in _register_pairs(m, x):
        r[source], r[target] = r[target], r[source]


def _register_pairs(m: Mainframe, x: Number | float) -> list[tuple[int, int]]:
    source, target, count = control_fields(x, 3, 3)
    m.block(max(source, target), count or 1)
    pairs = [(source + offset, target + offset) for offset in range(count or 1)]
    return pairs[::-1] if source < target else pairs


def compare_indirect(
    m: Mainframe,
    relation: str,
    lastx: Number,
    t: Number,
    z: Number,
    y: Number,
    x: Number,
) -> bool:
    """Of X to the register that Y names."""
    if isinstance(y, AlphaData):
        other = dict(zip(LEVELS, (x, y, z, t, lastx), strict=True)).get(to_text(y.text))
        if other is None:
            raise MachineError(DATA_ERROR)
    else:
        other = m.rcl(control_fields(y)[0])
    ours, theirs = _rank(x), _rank(other)
    return ("<" if ours < theirs else ">" if ours > theirs else "=") in relation


def _rank(value: Number) -> tuple[bool, bytes, float]:
    if isinstance(value, AlphaData):
        return True, value.text, 0
    return False, b"", value.real


def exchange_flags(m: Mainframe, x: Number | float) -> Number:
    """X<>F"""
    require(abs(x.real) < 256)
    before = sum(m.flags[bit] << bit for bit in range(8))
    m.flags[:8] = [bool(int(abs(x.real)) >> bit & 1) for bit in range(8)]
    return boxed(before)


def saved_flags(m: Mainframe) -> Number:
    bits = sum(m.flags[number] << 43 - number for number in range(44))
    return AlphaData((0x1FF << 44 | bits).to_bytes(7, "big"))


def restore_flags(m: Mainframe, y: Number, x: Number) -> None:
    """STOFLAG: all from X, or from Y those that X names as bb.ee."""
    saved, first, last = x, 0, 43
    if not isinstance(x, AlphaData):
        saved, (first, last) = y, control_fields(x, 2)
    bits = int.from_bytes(saved.data, "big") if isinstance(saved, AlphaData) else 0
    require(bits >> 44 == 0x1FF)
    if max(first, last) > 43:
        raise MachineError(NONEXISTENT)
    for number in range(first, max(first, last) + 1):
        m.flags[number] = bool(bits >> 43 - number & 1)


def getkey(m: Mainframe) -> Number:
    """The row and column of a key, or 0 if none is pressed in ten seconds."""
    return boxed(key_code(m.outside(m.panel.key, 10)))


def getkeyx(m: Mainframe, x: Number | float) -> tuple[Number, Number]:
    """The key's character, and its row and column."""
    require(abs(x.real) < 100)
    key = m.outside(m.panel.key, abs(x.real))
    code = key_code(key)
    typed = code and len(key) == 1 and (m.flags[48] or key in ".0123456789")
    return boxed(ord(key) if typed else 0), boxed(code)


def key_code(key: str) -> int:
    for rows in KEY_FACES, KEY_LETTERS:
        for number, row in enumerate(rows, 1):
            if len(key) == 1 and key in row:
                return 10 * number + row.index(key) + 1
    return KEY_NAMES.get(key, 0)


def time_now(m: Mainframe) -> Number:
    return time_number(m.now())


def date_now(m: Mainframe) -> Number:
    return date_number(m.now().toordinal(), m.flags[31])


def date_plus(m: Mainframe, date: Number | float, days: Number | float) -> Number:
    count = int(days.real)
    return date_number(day_number(date, m.flags[31], "Y") + count, m.flags[31])


def days_between(m: Mainframe, first: Number | float, last: Number | float) -> Number:
    end = day_number(last, m.flags[31], "X")
    return boxed(end - day_number(first, m.flags[31], "Y"))


def day_of_week(m: Mainframe, date: Number | float) -> Number:
    return boxed(day_number(date, m.flags[31]) % 7)


def day_first(m: Mainframe) -> None:
    m.flags[31] = True


def month_first(m: Mainframe) -> None:
    m.flags[31] = False


def clock_12(m: Mainframe) -> None:
    m.shows_24_hours = False


def clock_24(m: Mainframe) -> None:
    m.shows_24_hours = True


def append_date(m: Mainframe, date: Number | float) -> None:
    m.append(date_text(date, shown_digits(m.flags), m.flags[31]))


def append_time(m: Mainframe, time: Number | float) -> None:
    m.append(time_text(time, shown_digits(m.flags), not m.shows_24_hours))


def append_time_24(m: Mainframe, time: Number | float) -> None:
    m.append(time_text(time, shown_digits(m.flags), twelve_hours=False))


def set_seed(m: Mainframe, x: Number | float) -> None:
    m.seed = abs(frac(x))


def random_number(m: Mainframe) -> Number:
    m.seed = next_random(frac(time_now(m)) if m.seed is None else m.seed)
    return m.seed
