"""The Spectrum's keywords and characters, and the form of its stored lines."""

from __future__ import annotations

from functools import partial

from transpile.machines.basic.spectrum import basin, escapes
from transpile.machines.basic.syntax.notation import Notation
from transpile.machines.basic.syntax.saved import number_bytes
from transpile.runtime.basic.spectrum.charset import BLOCKS, KEYWORDS, LETTERS, UDGS
from transpile.runtime.basic.spectrum.machine import Spectrum

FIRST_KEYWORD, PROG = 165, 23755
# CHR$ 128 is blank too, but is not a space.
SHAPES = {chr(code): shape for code, shape in enumerate(LETTERS, 32)}
SHAPES |= {chr(code): shape for code, shape in enumerate(BLOCKS[1:] + UDGS, 129)}


NOTATION = Notation(
    language="spectrum",
    title="Spectrum",
    keywords={chr(code): word for code, word in enumerate(KEYWORDS, FIRST_KEYWORD)},
    shapes=SHAPES,
    lookalikes={"`": "`", "↑": "^"},
    quote_in_string='""',
    number_mark="\x0e",
    line_end="\r",
    spaces_in_names=True,
    number_bytes=partial(number_bytes, Spectrum.maths),
    program_address=PROG,
    room=65536 - PROG,
    escapes=escapes.STYLES,
    settle_escapes=escapes.settle,
    preamble=basin.preamble,
)
