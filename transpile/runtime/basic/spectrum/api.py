"""Every name that a generated program may use."""

# ruff: noqa: F401

from transpile.runtime.basic.spectrum.arrays import (
    Array,
    StringArray,
    array_of,
    checked,
    dim,
    dim_string,
    dim_whole,
    element,
    string_array_of,
    target,
)
from transpile.runtime.basic.spectrum.charset import encode
from transpile.runtime.basic.spectrum.functions import (
    PI,
    acs,
    all_of,
    and_,
    any_of,
    asn,
    atn,
    cos,
    exp,
    floor,
    ln,
    or_,
    sgn,
    sin,
    sqr,
    tan,
)
from transpile.runtime.basic.spectrum.game import Game
from transpile.runtime.basic.spectrum.items import (
    COMMA,
    NEWLINE,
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
from transpile.runtime.basic.spectrum.jumps import line_at, line_number
from transpile.runtime.basic.spectrum.machine import Spectrum
from transpile.runtime.basic.spectrum.numbers import Number, exact, num, whole
from transpile.runtime.basic.spectrum.reports import report, unsupported
from transpile.runtime.basic.spectrum.strings import (
    char,
    chr_,
    code,
    fit,
    is_fraction,
    part,
    plus_str,
    str_,
    to,
    when,
)
from transpile.runtime.basic.spectrum.variables import Variables, existing, forget
