"""Numbers and text as the twelve cells of the LCD, and ARCL, show them."""

from __future__ import annotations

import re
from decimal import Decimal

from transpile.runtime.rpn.binary import to_decimal
from transpile.runtime.rpn.hp41.number import AlphaData, Number, from_decimal
from transpile.runtime.rpn.numbers import ALL_DIGITS

CELLS = 12
OWN_CHARACTERS = {0x7E: "Σ", 0x1D: "≠", 0x0D: "∡"}
OWN_BYTES = {ord(character): byte for byte, character in OWN_CHARACTERS.items()}
SHOWN_CELL = re.compile("[^.,:][.,:]?|[.,:]")
SHAPELESS = re.compile("[^\0\1\4-\6\x0c -e\x7fΣ≠∡]")
FIX_0 = [False, False, False, False, True]  # flags 36 to 40
DECIMAL_COMMA = str.maketrans(".,", ",.")


def to_text(data: bytes) -> str:
    return data.decode("latin-1").translate(OWN_CHARACTERS)


def to_bytes(text: str) -> bytes:
    return (text if text.isascii() else text.translate(OWN_BYTES)).encode("latin-1")


def text_display(text: str) -> str:
    """A mark shares the cell before it. Longer text has scrolled out to the left."""
    cells = SHOWN_CELL.findall(SHAPELESS.sub("▒", text))
    shown = (f" {cell}" if cell in ".,:" else cell for cell in cells[-CELLS:])
    return "".join(shown).rstrip(" ")


def scrolled(display: str) -> str:
    """One cell to the right, with the last coming round."""
    cells = SHOWN_CELL.findall(display)
    *rest, last = cells + [" "] * (CELLS - len(cells))
    return "".join([last, *rest]).rstrip(" ")


def display_at_rest(value: Number, flags: list[bool]) -> str:
    """The digits that the machine makes of loose bytes are not known."""
    if isinstance(value, AlphaData) and not value.is_text:
        return f"<bytes {value.data.hex()}>"
    return value_display(value, flags)


def value_display(value: Number, flags: list[bool]) -> str:
    if isinstance(value, AlphaData):
        shown, _, _ = value.text.partition(b"\xff")
        return text_display(to_text(shown.replace(b"\0", b"")))
    mantissa, exponent = _numeral(abs(value.real), flags)
    if exponent is not None:
        scale = f"{'-' if exponent < 0 else ' '}{abs(exponent):02}"
        mantissa = f"{mantissa[:9]:9}{scale}"
    return ("-" if value.real < 0 else " ") + mantissa


def value_text(value: Number | float, flags: list[bool]) -> str:
    """What ARCL appends."""
    if isinstance(value, AlphaData):
        return to_text(value.text)
    if type(value.real) is int and flags[36:41] == FIX_0 and not flags[29]:
        return str(value.real)
    mantissa, exponent = _numeral(abs(value.real), flags)
    signed = f"-{mantissa}" if value.real < 0 else mantissa
    return signed if exponent is None else f"{signed}E{exponent}"


def printed_value(value: Number | float, flags: list[bool]) -> str:
    if isinstance(value, AlphaData):
        text, _, _ = value.text.partition(b"\0")
        return f'"{to_text(text)}"'
    mantissa, exponent = _numeral(abs(value.real), flags)
    signed = ("-" if value.real < 0 else " ") + mantissa
    return signed if exponent is None else f"{signed}{exponent:+03}"


def shown_digits(flags: list[bool]) -> int:
    return min(8 * flags[36] + 4 * flags[37] + 2 * flags[38] + flags[39], 9)


def rounded_as_shown(x: float, flags: list[bool]) -> Number:
    value, decimals = to_decimal(x), shown_digits(flags)
    if not flags[40]:
        return from_decimal(_significant(value, decimals + 1))
    return from_decimal(_to_decimals(value, decimals))


def _numeral(size: float, flags: list[bool]) -> tuple[str, int | None]:
    decimals = shown_digits(flags)
    mantissa, exponent = flags[40] and _fixed(size, decimals, flags[29]), None
    if not mantissa:
        engineering = flags[41] and not flags[40]
        mantissa, exponent = _floating(size, decimals, 3 if engineering else 1)
    return mantissa if flags[28] else mantissa.translate(DECIMAL_COMMA), exponent


def _fixed(size: float, decimals: int, grouped: bool) -> str:
    """Empty if the number is too large or too small for FIX."""
    if type(size) is int and not decimals:
        return f"{size:,}." if grouped else str(size)
    value = to_decimal(size)
    room = min(decimals, 9 - value.adjusted())
    if room < 0 or size and not _to_decimals(value, room):
        return ""
    text = format(_to_decimals(value, room), ",f" if grouped else "f")
    return f"{text}." if not room and (grouped or decimals) else text


def _floating(size: float, decimals: int, multiple: int) -> tuple[str, int]:
    value = _significant(to_decimal(size), decimals + 1)
    exponent = value.adjusted() if value else 0
    whole = exponent % multiple + 1
    digits = str(int(ALL_DIGITS.scaleb(value, decimals - exponent)))
    digits = digits.ljust(max(whole, decimals + 1), "0")
    return f"{digits[:whole]}.{digits[whole:]}", exponent - whole + 1


def _to_decimals(value: Decimal, decimals: int) -> Decimal:
    return ALL_DIGITS.quantize(value, ALL_DIGITS.scaleb(1, -decimals))


def _significant(value: Decimal, digits: int) -> Decimal:
    """Where rounding would overflow, the digits are cut."""
    rounded = _to_decimals(value, digits - 1 - value.adjusted())
    if rounded.adjusted() > 99:
        return Decimal(f"{'-' * (value < 0)}{'9' * digits}E{100 - digits}")
    return rounded
