"""The names that a generated program may use, whatever its dialect."""

# ruff: noqa: F401

from transpile.runtime.basic.arrays import (
    Array,
    StringArray,
    checked,
    dim_string,
    dim_whole,
    element,
    string_array_of,
    target,
)
from transpile.runtime.basic.devices import NEWLINE
from transpile.runtime.basic.functions import all_of, any_of
from transpile.runtime.basic.game import Game
from transpile.runtime.basic.jumps import line_at, line_number
from transpile.runtime.basic.numbers import Number, whole
from transpile.runtime.basic.reports import report, unsupported
from transpile.runtime.basic.session import MachineError, Session
from transpile.runtime.basic.strings import char, chr_, code, part, to, when
from transpile.runtime.basic.variables import Variables, existing, forget
from transpile.runtime.basic.words import from_base64
