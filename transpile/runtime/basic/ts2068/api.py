"""The names that the Timex's programs may use besides the family's."""

# ruff: noqa: F401

from transpile.runtime.basic.spectrum.cassette import Cassette
from transpile.runtime.basic.spectrum.charset import encode
from transpile.runtime.basic.spectrum.items import (
    COMMA,
    RESET_COLOURS,
    at,
    bright,
    flash,
    ink,
    inverse,
    over,
    paper,
    stream,
    tab,
)
from transpile.runtime.basic.ts2068.machine import Timex
from transpile.runtime.basic.ts2068.machine_code import TimexProcessor
from transpile.runtime.basic.ts2068.traps import ERRORS

PI = Timex.maths.pi
acs = Timex.maths.acs
and_ = Timex.maths.and_
array_of = Timex.maths.array_of
asn = Timex.maths.asn
atn = Timex.maths.atn
cos = Timex.maths.cos
dim = Timex.maths.dim
exact = Timex.maths.exact
exp = Timex.maths.exp
floor = Timex.maths.floor
ln = Timex.maths.ln
num = Timex.maths.num
or_ = Timex.maths.or_
sgn = Timex.maths.sgn
sin = Timex.maths.sin
sqr = Timex.maths.sqr
str_ = Timex.maths.str_
tan = Timex.maths.tan
