"""Last touches to structured code, of the kind a reviewer would ask for."""

from __future__ import annotations

from dataclasses import replace

from transpile.ir.conditions import combined, negated
from transpile.ir.nodes import Assign, Const, Do, Expr, Local, Return, Select
from transpile.ir.ops import BOOL
from transpile.ir.spelling import width
from transpile.ir.summary import summary
from transpile.ir.walk import changed, children
from transpile.source import Place
from transpile.structure.counting import as_counted, with_first_value
from transpile.structure.pieces import DEEPEST
from transpile.structure.tree import (
    EMPTY,
    Break,
    Code,
    Continue,
    If,
    Item,
    Loop,
    Match,
    SetFlag,
    breaks,
    either,
    leaps,
    lone_if,
    parts,
    places_of,
    sequence,
    with_parts,
)

# In lines: up to here, what follows a guard reads better as its `else`.
LONGEST_ELSE = 6
# In columns.
WIDEST_CHOICE = 60


class Polisher:
    def __init__(self, *, places_show: bool) -> None:
        self.places_show = places_show

    def function(self, code: Code) -> Code:
        return self.block(code, Return(), DEEPEST)

    def block(self, code: Code, implied: Item | None, room: int) -> Code:
        """`implied` is the jump that running off the end amounts to."""
        rest = EMPTY
        for item in reversed(list(code)):
            if isinstance(item, If):
                rest = self.conditional(item, rest, implied, room)
            elif isinstance(item, Loop) and item.otherwise and not breaks(item.body):
                plain = Code(replace(item, otherwise=EMPTY), item.otherwise)
                plain = self.block(plain, None if rest else implied, room)
                rest = _before(plain, rest)
            elif isinstance(item, Loop):
                body = self.block(_with_inner_wait(item), Continue(), room - 1)
                otherwise = self.block(
                    item.otherwise, None if rest else implied, room - 1
                )
                repeats = item.repeats or places_of(leaps(item.body, Continue))
                loop = replace(item, body=body, otherwise=otherwise, repeats=repeats)
                rest = as_counted(loop, rest) or Code(loop, rest)
            elif isinstance(item, Match):
                rest = Code(self.match(item, None if rest else implied, room), rest)
            elif rest or item != implied:
                joined = _returning_directly(item, rest) or with_first_value(item, rest)
                rest = joined or Code(item, rest)
        return rest

    def match(self, item: Match, implied: Item | None, room: int) -> Item:
        return with_parts(item, lambda arm: self.block(arm, implied, room - 1))

    def conditional(
        self, item: If, rest: Code, implied: Item | None, room: int
    ) -> Code:
        condition, then, otherwise = item.condition, item.then, item.otherwise
        if (
            isinstance(condition, Local)
            and then
            and then.first == SetFlag(condition, True)
        ):
            then = then.rest
        if rest and not otherwise and then and list(then)[-1] == implied:
            brief = rest.size <= LONGEST_ELSE and rest.depth < room - 1
            if brief and not rest.falls and (rest.size < then.size or not then.rest):
                guard = either(negated(condition), rest, EMPTY, item.places)
                return self.tidied(guard, self.block(then, implied, room))
            if brief or (then.rest and lone_if(rest)):
                then = self.block(then, implied, room - 1)
                if item.turned:
                    condition, then, rest = negated(condition), rest, then
                return self.tidied(either(condition, then, rest, item.places), EMPTY)
        implied = None if rest else implied
        then = self.block(then, implied, room - 1)
        otherwise = self.block(otherwise, implied, room - (not lone_if(otherwise)))
        return self.tidied(either(condition, then, otherwise, item.places), rest)

    def tidied(self, code: Code, rest: Code) -> Code:
        item = lone_if(code)
        if not item:
            return sequence(code, rest)
        condition, then, otherwise = item.condition, item.then, item.otherwise
        if otherwise and not then.falls:
            return self.tidied(
                Code(replace(item, otherwise=EMPTY)), _before(otherwise, rest)
            )
        if not otherwise.falls and not lone_if(otherwise):
            guard = If(negated(condition), otherwise, EMPTY, places=item.places)
            return self.tidied(Code(guard), _before(then, rest))
        if otherwise and (both := self.ending_apart(item)):
            return self.tidied(both[0], Code(both[1], rest))
        if not otherwise and (inner := lone_if(then)) and not inner.otherwise:
            return Code(_merged("and", item, inner), rest)
        if (other := lone_if(otherwise)) and self.same(then, other.then):
            return Code(_merged("or", item, other), rest)
        if not otherwise and not then.falls and rest and isinstance(rest.first, If):
            other = rest.first
            brief = width(condition) + width(other.condition) <= WIDEST_CHOICE
            if brief and self.same(then, other.then):
                return Code(_merged("or", item, other), rest.rest)
        if not otherwise and (answer := _answering(item, rest)):
            return Code(answer)
        return Code(self.selecting(item) or item, rest)

    def same(self, one: Code, other: Code) -> bool:
        return one.size == other.size and all(
            not parts(a)
            and a == b
            and (a.places == b.places or not self.is_placed(a, b))
            for a, b in zip(one, other, strict=False)
        )

    def ending_apart(self, item: If) -> tuple[Code, Item] | None:
        """The `if` without an assignment that ends both its sides, and that one."""
        (*then, one), (*otherwise, other) = item.then, item.otherwise
        if not isinstance(one, Assign) or not self.same(Code(one), Code(other)):
            return None
        shorter = either(
            item.condition, sequence(then), sequence(otherwise), item.places
        )
        return shorter, one

    def is_placed(self, *items: Item) -> bool:
        """Whether the runtime could tell one of them from its like elsewhere."""
        return self.places_show and not all(map(_is_harmless, items))

    def selecting(self, item: If) -> Assign | None:
        """`a = b if c else d`, where that is short."""
        match list(item.then), list(item.otherwise):
            case [Assign((target,), (one,)) as a], [Assign((other,), (two,)) as b]:
                if target != other or one.type != two.type or isinstance(one, Select):
                    return None
                if any(
                    self.is_placed(s) and s.places[-1:] != item.places[-1:]
                    for s in (a, b)
                ):
                    return None
                if {one, two} == set(children(item.condition)):
                    return None  # It would pass for a `min` or `max`, and is not quite.
                value = Select(item.condition, one, two)
                if width(value) + width(target) <= WIDEST_CHOICE:
                    places = a.places + b.places + item.places
                    return changed(a, values=(value,), places=places)
        return None


def _is_harmless(item: Item) -> bool:
    if isinstance(item, (Assign, Do, Return)):
        return not summary(item).effects.fails
    return isinstance(item, (Break, Continue, SetFlag))


def _before(code: Code, rest: Code) -> Code:
    return sequence(code, rest) if code.falls else code


def _with_inner_wait(loop: Loop) -> Code:
    """`while c: ...` for an `if c: ...; continue` that opens a `while True`."""
    first = loop.body.first if loop.body else None
    if loop.over or not isinstance(first, If) or first.otherwise or not first.then:
        return loop.body
    *waiting, last = first.then
    if last != Continue() or any(map(parts, waiting)) or first.then.size > LONGEST_ELSE:
        return loop.body
    wait = Loop(None, first.condition, sequence(waiting), EMPTY, places=first.places)
    return Code(wait, loop.body.rest)


def _merged(operator: str, first: If, second: If) -> If:
    condition = combined(operator, first.condition, second.condition, second.places)
    places: tuple[Place, ...] = second.places + first.places
    return If(condition, second.then, second.otherwise, places=places)


def _answering(guard: If, rest: Code) -> Return | None:
    """`return c`, for `if c: return True` before `return False`."""
    match list(guard.then), rest.first if rest else None:
        case [Return((Const(bool(one)),))], Return((Const(bool(two)),)) if one != two:
            answer: Expr = guard.condition if one else negated(guard.condition)
            if answer.type == BOOL:
                return Return((answer,), places=guard.places)
    return None


def _returning_directly(item: Item, rest: Code) -> Code | None:
    """`return f()`, for `a, b = f()` before `return a, b`."""
    match item, rest.first if rest else None:
        case Assign(targets, (value,)), Return(values) if values == targets:
            if all(isinstance(target, Local) for target in targets):
                return Code(Return((value,), places=item.places))
    return None
