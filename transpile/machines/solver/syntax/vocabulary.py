"""The solver's functions: their arguments, and the runtime that computes them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from transpile.runtime.solver import (
    dates,
    exponentials,
    finance,
    functions,
    memory,
    trigonometry,
)


class Needs(Enum):
    """What a kernel is given beside the function's numbers."""

    NOTHING = auto()
    ANGLE_MODE = auto()  # after them
    VARIABLES = auto()  # before them
    LIST = auto()  # the variables and the list's name, before them


@dataclass(frozen=True)
class Builtin:
    kernel: Callable[..., Any]
    arity: int = 1
    """How many numbers it takes."""
    fails: bool = False
    needs: Needs = Needs.NOTHING


def _trigonometric(kernel: Callable[..., Any], arity: int = 1, **more: bool) -> Builtin:
    return Builtin(kernel, arity, needs=Needs.ANGLE_MODE, **more)


FUNCTIONS = {
    "ABS": Builtin(abs),
    "SGN": Builtin(functions.sgn),
    "SQ": Builtin(functions.sq),
    "SQRT": Builtin(functions.sqrt, fails=True),
    "INV": Builtin(functions.inv, fails=True),
    "IP": Builtin(functions.ip),
    "FP": Builtin(functions.fp),
    "INT": Builtin(functions.floor),
    "MAX": Builtin(max, 2),
    "MIN": Builtin(min, 2),
    "MOD": Builtin(functions.mod, 2, fails=True),
    "IDIV": Builtin(functions.idiv, 2, fails=True),
    "RND": Builtin(functions.rnd, 2, fails=True),
    "TRN": Builtin(functions.trn, 2, fails=True),
    "HMS": Builtin(functions.hms),
    "HRS": Builtin(functions.hrs),
    "FACT": Builtin(functions.fact, fails=True),
    "COMB": Builtin(functions.comb, 2, fails=True),
    "PERM": Builtin(functions.perm, 2, fails=True),
    "PI": Builtin(functions.pi, 0),
    "LN": Builtin(exponentials.ln, fails=True),
    "LOG": Builtin(exponentials.log, fails=True),
    "EXP": Builtin(exponentials.exp),
    "ALOG": Builtin(exponentials.alog),
    "LNP1": Builtin(exponentials.lnp1, fails=True),
    "EXPM1": Builtin(exponentials.expm1),
    "SINH": Builtin(exponentials.sinh),
    "COSH": Builtin(exponentials.cosh),
    "TANH": Builtin(exponentials.tanh),
    "ASINH": Builtin(exponentials.asinh),
    "ACOSH": Builtin(exponentials.acosh, fails=True),
    "ATANH": Builtin(exponentials.atanh, fails=True),
    "SIN": _trigonometric(trigonometry.sin),
    "COS": _trigonometric(trigonometry.cos),
    "TAN": _trigonometric(trigonometry.tan, fails=True),
    "ASIN": _trigonometric(trigonometry.asin, fails=True),
    "ACOS": _trigonometric(trigonometry.acos, fails=True),
    "ATAN": _trigonometric(trigonometry.atan),
    "ANGLE": _trigonometric(trigonometry.angle, 2),
    "XCOORD": _trigonometric(trigonometry.xcoord, 2),
    "YCOORD": _trigonometric(trigonometry.ycoord, 2),
    "RADIUS": Builtin(trigonometry.radius, 2),
    "DEG": Builtin(trigonometry.deg),
    "RAD": Builtin(trigonometry.rad),
    "SPFV": Builtin(finance.spfv, 2, fails=True),
    "SPPV": Builtin(finance.sppv, 2, fails=True),
    "USFV": Builtin(finance.usfv, 2, fails=True),
    "USPV": Builtin(finance.uspv, 2, fails=True),
    "N": Builtin(finance.tvm_n, 6, fails=True),
    "I%YR": Builtin(finance.tvm_rate, 6, fails=True),
    "PV": Builtin(finance.tvm_pv, 6, fails=True),
    "PMT": Builtin(finance.tvm_pmt, 6, fails=True),
    "FV": Builtin(finance.tvm_fv, 6, fails=True),
    "DATE": Builtin(dates.date, 2, fails=True),
    "DDAYS": Builtin(dates.ddays, 3, fails=True),
    "CDATE": Builtin(memory.cdate, 0, needs=Needs.VARIABLES),
    "CTIME": Builtin(memory.ctime, 0, needs=Needs.VARIABLES),
    "RAN#": Builtin(memory.ran, 0, needs=Needs.VARIABLES),
    "SIZES": Builtin(memory.sizes, 0, fails=True, needs=Needs.LIST),
    "ITEM": Builtin(memory.item, fails=True, needs=Needs.LIST),
    "SIZEC": Builtin(memory.sizec, 0, fails=True, needs=Needs.LIST),
    "FLOW": Builtin(memory.flow, fails=True, needs=Needs.LIST),
    "#T": Builtin(memory.flow_times, fails=True, needs=Needs.LIST),
}

_PAIRS = {
    "LN": "EXP",
    "LOG": "ALOG",
    "LNP1": "EXPM1",
    "SIN": "ASIN",
    "COS": "ACOS",
    "TAN": "ATAN",
    "SINH": "ASINH",
    "COSH": "ACOSH",
    "TANH": "ATANH",
    "DEG": "RAD",
    "HMS": "HRS",
}
INVERSES = {
    **_PAIRS,
    **{inverse: function for function, inverse in _PAIRS.items()},
    "INV": "INV",
    "SQ": "SQRT",
}
