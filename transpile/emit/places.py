"""The table of places, by which a module tells where in the listing it is.

`runtime/positions.py` reads it. It is made from the program's lines before they are
wrapped, since nothing in it depends on layout.
"""

from __future__ import annotations

import ast
import bisect
import dis
import inspect
import textwrap
from collections.abc import Iterator, Sequence
from types import CodeType

from transpile.emit.prose import COLUMNS
from transpile.emit.statements import Line
from transpile.runtime.positions import NameOrder, Position
from transpile.source import Place

SEVERAL: Position = (-1,)
# The instructions that can fail although they hold no name, as `a / b` on locals does.
OPERATORS = ("BINARY", "COMPARE", "CONTAINS", "STORE_SUBSCR", "UNARY")


def position_table(lines: Sequence[Line]) -> str:
    source = "\n".join(" " * line.depth + line.text for line in lines)
    module = compile(source, "<program>", "exec", dont_inherit=True)
    places = PlaceFinder(lines)
    codes = (code for code in module.co_consts if isinstance(code, CodeType))
    # A class has a body too, but no statement of the listing. From Python 3.14 on, so
    # have a function's annotations.
    functions = (
        code
        for code in codes
        if code.co_flags & inspect.CO_NEWLOCALS and code.co_name != "__annotate__"
    )
    return "\n".join(
        row
        for function in functions
        for row in textwrap.wrap(
            " ".join(_rows(function, places)),
            COLUMNS,
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
    )


class PlaceFinder:
    """The position that a line and column of the source stand for."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._operands: dict[int, list[int]] = {}
        """For each line, the columns of what follows each `and` and `or`."""

    def at(self, number: int, column: int) -> Position:
        line = self._lines[number - 1]
        place: Place | None = line.places[-1] if line.places else None
        if any(line.connectives):
            if number not in self._operands:
                self._operands[number] = _operand_columns(line)
            passed = bisect.bisect_right(self._operands[number], column)
            place = next(filter(None, line.connectives[:passed][::-1]), place)
        return place.position if place else ()


def _operand_columns(line: Line) -> list[int]:
    before, own, after = line.as_statement()
    tree = ast.parse("\n".join([*before, own, *after]))
    shift = line.depth - (len(own) - len(line.text))
    tests = (node for node in ast.walk(tree) if isinstance(node, ast.BoolOp))
    return sorted(each.col_offset + shift for test in tests for each in test.values[1:])


def _rows(function: CodeType, places: PlaceFinder) -> Iterator[str]:
    instructions = list(dis.get_instructions(function))
    order = NameOrder(instructions)
    named = [places.at(line, column - 1) for line, column in order.ends]
    # What lies between two names belongs with the second, unless it can fail.
    slots = [position for position in named for _ in range(2)] + (named[-1:] or [()])
    claimed: dict[int, Position] = {}
    for instruction in instructions:
        span = instruction.positions
        if not (instruction.opname.startswith(OPERATORS) and span and span.lineno):
            continue
        slot, position = order.slot(span), places.at(span.lineno, span.col_offset or 0)
        if position and slot % 2 == 0:
            agreed = claimed.setdefault(slot, position) == position
            slots[slot] = claimed[slot] = position if agreed else SEVERAL
    yield f"{function.co_qualname}={order.checksum:08x}"
    previous: Position = ()
    for slot, position in enumerate(slots):
        if position != previous:
            yield ",".join(map(str, (slot, *position)))
        previous = position
