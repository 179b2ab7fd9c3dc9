"""The names that the Spectrum's programs may use besides the family's."""

# ruff: noqa: F401

from transpile.runtime.basic.numbers import Numeric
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
from transpile.runtime.basic.spectrum.machine import Spectrum
from transpile.runtime.basic.spectrum.machine_code import Processor
from transpile.runtime.basic.strings import is_fraction

PI = Spectrum.maths.pi
acs = Spectrum.maths.acs
and_ = Spectrum.maths.and_
array_of = Spectrum.maths.array_of
asn = Spectrum.maths.asn
atn = Spectrum.maths.atn
cos = Spectrum.maths.cos
dim = Spectrum.maths.dim
exact = Spectrum.maths.exact
exp = Spectrum.maths.exp
floor = Spectrum.maths.floor
ln = Spectrum.maths.ln
num = Spectrum.maths.num
or_ = Spectrum.maths.or_
sgn = Spectrum.maths.sgn
sin = Spectrum.maths.sin
sqr = Spectrum.maths.sqr
str_ = Spectrum.maths.str_
tan = Spectrum.maths.tan


def plus_str(left: str, x: Numeric) -> str:
    """`left + STR$ x`. The ROM loses the left side when x is between -1 and 1."""
    return str_(x) if is_fraction(x) else left + str_(x)
