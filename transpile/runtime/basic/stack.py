"""The operators, on the ROM's calculator stack with the spare items that it gathers.

On the Spectrum, STR$ of a fraction and SCREEN$ each leave an item too many, which the
next operator takes for its left operand.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.numbers import Number
from transpile.runtime.basic.reports import unsupported
from transpile.runtime.basic.strings import is_fraction, when

STRING_AS_NUMBER = "a string that SCREEN$ or STR$ left behind, used as a number"
NUMBER_AS_STRING = "a number that SCREEN$ or STR$ left behind, used as a string"
ORDERINGS = frozenset({"<", ">", "<=", ">="})
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "^": operator.pow,
}


def spares(function: str, operands: list[Any], result: Any) -> list[Any]:
    """What a function leaves below its result."""
    if function == "STR$" and is_fraction(operands[0]):
        return [operands[0].rom.num(0)]
    return [result] if function == "SCREEN$" else []


def as_number(item: Any) -> Number:
    if isinstance(item, str):
        unsupported(STRING_AS_NUMBER)
    assert isinstance(item, Number)
    return item


def as_string(item: Any) -> str:
    if not isinstance(item, str) and item:
        unsupported(NUMBER_AS_STRING)
    return item or ""


def operate(
    maths: Maths,
    sign: str,
    left: Any,
    right: Any,
    on_string: bool,
    tested: bool = False,
) -> Number | str:
    """`on_string` is the type of the left operand as written, whatever `left` is.

    If `tested`, only the truth of the result will be used.
    """
    if on_string and sign in ORDERINGS:
        result = OPERATORS[sign](maths.codes(as_string(left)), maths.codes(right))
    elif on_string:
        result = (when if sign == "AND" else OPERATORS[sign])(as_string(left), right)
    elif sign in ("AND", "OR"):
        if isinstance(left, str):
            # The bytes that describe a string hold its address, so are never all zero.
            if not tested and bool(right) == (sign == "AND"):
                unsupported(STRING_AS_NUMBER)
            left = 1
        result = (maths.and_ if sign == "AND" else maths.or_)(left, right)
    else:
        result = OPERATORS[sign](as_number(left), right)
    return result if isinstance(result, str) else maths.num(result)
