"""USER mode: what the keys are assigned to, and what they do otherwise."""

from __future__ import annotations

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.hp41.messages import NO_ROOM, NONEXISTENT
from transpile.runtime.rpn.hp41.modules import PRINTER_FUNCTIONS, word_list
from transpile.runtime.rpn.hp41.number import AlphaData, Number

SHIFT_KEY = 31
# A key's code is 10 * row + column, and negative after the shift key.
KEY_CODES = {
    sign * (10 * row + column)
    for row in range(1, 9)
    for column in range(1, 6 if row <= 3 else 5)
    for sign in (1, -1)
} - {SHIFT_KEY, -SHIFT_KEY}
LETTER_KEYS = dict(
    zip(
        (*range(11, 16), *range(21, 26), *range(-11, -16, -1)),
        "ABCDEFGHIJabcde",
        strict=True,
    )
)
# The keys that do their job at one press. The others enter digits, or ask for more.
OWN_JOBS = {
    int(code): name
    for pair in word_list(
        "11:Σ+ 12:1/X 13:SQRT 14:LOG 15:LN -11:Σ- -12:Y^X -13:X^2 -14:10^X -15:E^X"
        " 21:X<>Y 22:RDN 23:SIN 24:COS 25:TAN -21:CLΣ -22:% -23:ASIN -24:ACOS -25:ATAN"
        " 35:SST -35:BST 41:ENTER^ 42:CHS -43:RTN -44:CLX 51:- 61:+ 71:* 81:/ 84:STOP"
        " -51:X=Y? -61:X<=Y? -62:BEEP -63:P-R -64:R-P -71:X>Y? -81:X=0? -82:PI"
        " -83:LASTX"
    )
    for code, name in [pair.split(":")]
}
KEYBOARD_ONLY = word_list("ASN BST CAT CLP COPY DEL ON PACK SIZE SST")
# Their operand is all that a listing shows of them.
UNNAMED = {"NUMBER", "TEXT", "APPEND", "XROM", "UNSUPPORTED"}


def assign_key(m: Mainframe, x: Number | float) -> None:
    """To what ALPHA names."""
    assign(m, 0 if isinstance(x, AlphaData) else int(x.real), m.alpha)


def assign(m: Mainframe, key: int, name: str) -> None:
    """No name frees the key. A label in memory holds its key, so it has only one."""
    if key not in KEY_CODES:
        raise MachineError("KEYCODE ERR")
    if name and not _exists(m, name):
        raise MachineError(NONEXISTENT)
    before, moves = m.assignments, m.programs.is_in_memory(name)
    m.assignments = {
        other: held
        for other, held in before.items()
        if other != key and not (moves and held == name)
    } | ({key: name} if name else {})
    if name and not moves and len(m.registers) > m.largest_size():
        m.assignments = before
        raise MachineError(NO_ROOM)


def clear_keys(m: Mainframe) -> None:
    m.assignments = {}


def _exists(m: Mainframe, name: str) -> bool:
    if name in m.programs.labels or name in m.programs.machine_code:
        return True
    if name in PRINTER_FUNCTIONS:
        return bool(m.printer)
    return name in KEYBOARD_ONLY or (name in m.operations and name not in UNNAMED)
