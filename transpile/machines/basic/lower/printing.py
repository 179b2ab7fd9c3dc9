"""PRINT, INPUT and the drawing statements, with their lists of items.

The ROM prints each item before it evaluates the next. Python evaluates all arguments
of a call first, so a new call starts at each item for which that could be seen.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from transpile.ir.nodes import Apply, Const, Expr, Global
from transpile.ir.ops import NONE, STR, Type, overlap
from transpile.ir.spelling import width
from transpile.ir.summary import effects_of
from transpile.ir.walk import changed
from transpile.machines.basic.lower import literals
from transpile.machines.basic.lower.assignments import Assignments
from transpile.machines.basic.lower.functions import is_val
from transpile.machines.basic.lower.operations import (
    ACTS,
    ITEM,
    NUMBER,
    SCREEN,
    WAITS,
    ZX,
    Value,
    function,
    method,
)
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import walk

SEPARATORS = {",": Global("COMMA", STR), "'": Global("NEWLINE", STR)}
SEMICOLON, APOSTROPHE = s.Separator(";"), s.Separator("'")
RESET_COLOURS = Global("RESET_COLOURS", ITEM)
LONGEST_CHAIN = 8
WIDEST_CHAIN = 76
MOST_PIECES = 13
LONGEST_TEXT = 72
COLOUR_PAIR = re.compile("([\x10-\x15][\x00-\x09])")
CONTROL_CODE = re.compile("[\x10-\x17]")
COLOUR_WORDS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER")
"""In the order of their codes."""
KEEP_CHANNEL = ("pen", "tint")
TO_PRINTER = s.Control("#", (s.Numeral("3"),))


class Items:
    """Gathers items into a chain of calls: `zx.write(a, b).print(c)`."""

    def __init__(self, assignments: Assignments, opener: str) -> None:
        self.expressions = assignments.expressions
        self.builder = assignments.builder
        self._opener = opener
        self._chain: Expr = ZX
        self._links = 0
        self._pending: list[Expr] = []
        self._coloured = opener in KEEP_CHANNEL

    def add(self, items: Iterable[s.PrintItem]) -> None:
        if self.expressions.dialect.has_colours:
            items = chain.from_iterable(map(_spelled_out, items))
        for item in chain.from_iterable(map(_in_rows, items)):
            if isinstance(item, s.Separator):
                self._pending += [SEPARATORS[item.mark]] if item != SEMICOLON else []
            elif isinstance(item, s.Control):
                name = "stream" if item.keyword == "#" else item.keyword.lower()
                operands = self.operands(item.arguments)
                self._pending.append(function(name, ITEM, *operands))
                self._coloured |= item.keyword not in ("AT", "TAB", "#")
            else:
                operands = self.operands([item])
                self._pending += map(literals.printed, operands)
                self._coloured |= self.expressions.scope.storage.may_set_colours(item)

    def operands(self, nodes: Sequence[s.Expression]) -> list[Expr]:
        """Lowers what comes after the items so far."""
        scope = self.expressions.scope
        sees = (scope.storage.needs.sees_statement_begin(n, scope.facts) for n in nodes)
        must_begin = not self._links and any(sees)
        # A STR$ inside VAL changes the colours only of a statement that has begun.
        if (
            self._opener in KEEP_CHANNEL
            and _evaluates_text(nodes)
            or self.expressions.stepwise
            and must_begin
        ):
            self.builder.do(self.call(self._opener))
        elif self.expressions.stepwise or self._links >= LONGEST_CHAIN:
            self.flush()
        operands = [value.expr for value in self.expressions.operands(nodes)]
        # Colours are written after the coordinates, so only one of them may use RND.
        swapped = self._opener == "pen" and _act(self._pending) and _act(operands)
        is_seen = any(map(_could_be_seen, operands))
        # CONT runs the line again, with the seed as it was when the screen filled.
        is_seen |= self.expressions.dialect.offers_cont and _act(operands)
        begins = must_begin and not self.expressions.stepwise
        if begins or swapped or (self._pending and is_seen):
            links = self._links + 1
            self._chain, self._links = self.call(self._opener, result=ZX.type), links
        # The ROM prints for STR$, and reopens the screen with its permanent colours.
        self._coloured &= self.expressions.dialect.has_colours
        if self._coloured and any(map(self.expressions.scope.functions.has_str, nodes)):
            self._pending.append(RESET_COLOURS)
            self._coloured = False
        return operands

    def flush(self) -> None:
        """Carries out all that has been gathered."""
        if self._pending:
            self.builder.do(self.call(self._opener))

    def call(
        self,
        name: str,
        *operands: Expr,
        result: Type = NONE,
        keywords: dict[str, Expr] | None = None,
    ) -> Expr:
        """The chain, ending in this call with what is pending."""
        owner, arguments = self._chain, (*operands, *self._pending)
        self._chain, self._links, self._pending = ZX, 0, []
        effects = WAITS if name.startswith("input_") else ACTS
        return method(
            owner, name, *arguments, result=result, effects=effects, keywords=keywords
        )


def _spelled_out(item: s.PrintItem) -> list[s.PrintItem]:
    """A few colour codes in a string are written as the items that they stand for."""
    pieces = COLOUR_PAIR.split(item.value) if isinstance(item, s.Text) else []
    if not 1 < len(pieces) <= MOST_PIECES or any(map(CONTROL_CODE.search, pieces[::2])):
        return [item]
    return [
        s.Control(COLOUR_WORDS[ord(piece[0]) - 16], (s.Numeral(str(ord(piece[1]))),))
        if rank % 2
        else s.Text(piece)
        for rank, piece in enumerate(pieces)
        if piece
    ]


def _in_rows(item: s.PrintItem) -> list[s.PrintItem]:
    """A text that is too long for a line of Python is cut as the screen cuts it."""
    if not isinstance(item, s.Text) or len(item.value) <= LONGEST_TEXT:
        return [item]
    return [s.Text(row) for row in re.findall("(?s).{1,32}", item.value)]


def _evaluates_text(nodes: Sequence[s.Expression]) -> bool:
    return any(is_val(inner) for node in nodes for inner in walk(node))


def _act(operands: list[Expr]) -> bool:
    return any(effects_of(operand).writes for operand in operands)


def _could_be_seen(operand: Expr) -> bool:
    effects = effects_of(operand)
    return effects.fails or overlap(effects.reads, [SCREEN])


def print_statement(statement: s.Print, assignments: Assignments) -> None:
    items = list(statement.items)
    keywords: dict[str, Expr] = {}
    if items and items[-1] == APOSTROPHE:
        items.pop()
    elif items and isinstance(items[-1], s.Separator):
        keywords["end"] = Const("")
    output = Items(assignments, "write")
    output.add([TO_PRINTER] * (statement.keyword == "LPRINT") + items)
    for part in _in_lines(output.call("print", keywords=keywords)):
        assignments.builder.do(part)


def _in_lines(chain: Expr) -> list[Expr]:
    """A chain that is too long for one line is cut between its calls."""
    assert isinstance(chain, Apply)
    owner, *items = chain.args
    if owner == ZX:
        return [chain]
    *earlier, last = _in_lines(owner)
    joined = changed(chain, args=(last, *items))
    if width(joined) <= WIDEST_CHAIN:
        return [*earlier, joined]
    assert isinstance(last, Apply)
    ended = changed(last, op=replace(last.op, result=NONE))
    return [*earlier, ended, changed(chain, args=(ZX, *items))]


def drawing(statement: s.Command, assignments: Assignments) -> None:
    output = Items(assignments, "pen")
    output.add(statement.controls)
    operands = output.operands(statement.arguments)
    is_arc = statement.keyword == "DRAW" and len(operands) == 3
    name = "arc" if is_arc else statement.keyword.lower()
    assignments.builder.do(output.call(name, *operands))


def colour_statement(statement: s.Command, assignments: Assignments) -> None:
    output = Items(assignments, "tint")
    operands = output.operands(statement.arguments)
    output.flush()
    assignments.builder.do(output.call(statement.keyword.lower(), *operands))


def input_statement(statement: s.Input, assignments: Assignments) -> None:
    items = [item for item in _opened(statement.items) if item != SEMICOLON]
    output = Items(assignments, "prompt")
    for rank, item in enumerate(items, 1):
        if isinstance(item, s.Ask):
            _ask(item, output, assignments, more=rank < len(items))
        else:
            output.add([item])
    if not items or not isinstance(items[-1], s.Ask):
        assignments.builder.do(output.call("input"))


def _opened(items: Sequence[s.InputItem]) -> Iterator[s.PrintItem | s.Ask]:
    for item in items:
        yield from item.items if isinstance(item, s.Bracketed) else [item]


def _ask(ask: s.Ask, output: Items, assignments: Assignments, more: bool) -> None:
    def supply(_: Type) -> Value:
        string = s.is_string(ask.target)
        name = "line" if ask.line else "string" if string else "number"
        keywords: dict[str, Expr] = {"more": Const(True)} if more else {}
        result = STR if string else NUMBER
        return Value(output.call(f"input_{name}", result=result, keywords=keywords))

    if not assignments.is_unchecked(ask.target):
        output.flush()
    assignments.assign(ask.target, supply)
