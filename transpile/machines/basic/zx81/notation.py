"""The ZX81's keywords and characters, and the form of its stored lines."""

from __future__ import annotations

import string

from transpile.machines.basic.syntax.notation import Notation
from transpile.machines.basic.zx81 import escapes
from transpile.runtime.basic.arithmetic import five_bytes
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.zx81 import charset
from transpile.runtime.basic.zx81.machine import ZX81
from transpile.runtime.basic.zx81.memory import END_OF_RAM, FULL_DISPLAY, PROGRAM


def _number_bytes(digits: str) -> bytes | None:
    try:
        return five_bytes(float(ZX81.maths.literal(digits)))
    except Report:
        return None


NOTATION = Notation(
    language="zx81",
    title="ZX81",
    keywords={chr(code): word for code, word in charset.KEYWORD_OF_CODE.items()},
    terminals={
        ":": "",
        "CLEAR": "TAKES_NONE",
        "INPUT": "ASK",
        "USR": "FUNCTION",
        **dict.fromkeys(("LOAD", "SAVE"), "TAPE_OF_PROGRAM"),
    },
    shapes={chr(code): shape for code, shape in charset.SHAPE_OF.items()},
    lookalikes={
        letter: chr(charset.PLAIN.index(letter.upper()))
        for letter in string.ascii_lowercase
    },
    characters=charset.CHARACTERS,
    quote_in_string=chr(charset.QUOTE_IMAGE),
    number_mark=chr(charset.HIDDEN_NUMBER),
    line_end=chr(charset.END_OF_ROW),
    spaces_in_names=False,
    lone_point=True,
    unary_plus=False,
    number_bytes=_number_bytes,
    program_address=PROGRAM,
    room=END_OF_RAM - PROGRAM - FULL_DISPLAY,
    escapes=escapes.STYLES,
    settle_escapes=escapes.settle,
)
