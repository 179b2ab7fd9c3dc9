"""Structured code. A `Code` is an immutable list that knows its size and its jumps."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from transpile.ir.conditions import negated
from transpile.ir.nodes import (
    Assign,
    Block,
    Do,
    Expr,
    Function,
    Halt,
    Local,
    Located,
    Plain,
    Return,
    Transfer,
    Variable,
)
from transpile.ir.summary import effects_of
from transpile.source import Place


@dataclass(frozen=True)
class If(Located):
    condition: Expr
    then: Code
    otherwise: Code
    turned: bool = False
    """The condition was negated only to make a guard clause."""


@dataclass(frozen=True)
class Loop(Located):
    """`for target in over`, `while over`, or with neither `while True`."""

    target: Variable | None
    over: Expr | None
    body: Code
    otherwise: Code
    repeats: tuple[Place, ...] = ()
    """The listing's jumps back to its head, of which the last needs no `continue`."""


@dataclass(frozen=True)
class Match(Located):
    subject: Expr
    arms: tuple[tuple[tuple[Plain, ...], Code], ...]
    """The last has no constants: it takes the rest."""


@dataclass(frozen=True)
class SetFlag(Located):
    flag: Local
    value: bool


@dataclass(frozen=True)
class Break(Located):
    pass


@dataclass(frozen=True)
class Continue(Located):
    pass


@dataclass(frozen=True)
class Goto(Located):
    """A jump still to be removed."""

    target: Block


Leap = Break | Continue | Goto | Return | Halt | Transfer
Item = Assign | Do | SetFlag | If | Loop | Match | Leap

# An `elif` looks flat, but Python's compiler nests it.
ELIF_DEPTH = 1 / 16


class Code:
    __slots__ = ("depth", "falls", "first", "flags", "gotos", "rest", "size")

    first: Item
    rest: Code

    def __init__(self, first: Item | None = None, rest: Code | None = None) -> None:
        self.size: int = rest.size if rest else 0
        self.depth: float = rest.depth if rest else 0
        self.gotos: frozenset[Block] = rest.gotos if rest else frozenset()
        self.flags: frozenset[Local] = rest.flags if rest else frozenset()
        self.falls: bool = rest.falls if rest else True
        """Whether running off the end is possible."""
        if first:
            self.first, self.rest = first, rest or EMPTY
            self._count(first)

    def _count(self, item: Item) -> None:
        self.size += 1
        inner = parts(item)
        for part in inner:
            self.size += part.size
            chained = isinstance(item, If) and part is item.otherwise and lone_if(part)
            self.depth = max(self.depth, part.depth + (ELIF_DEPTH if chained else 1))
            if not part.gotos <= self.gotos:
                self.gotos |= part.gotos
            self.flags |= part.flags
        if isinstance(item, Goto):
            self.gotos |= {item.target}
        elif isinstance(item, SetFlag):
            self.flags |= {item.flag}
        if not self.rest:
            self.falls = _falls(item, inner)

    def __bool__(self) -> bool:
        return self.size > 0

    def __iter__(self) -> Iterator[Item]:
        code = self
        while code:
            yield code.first
            code = code.rest


EMPTY = Code()


@dataclass(eq=False)
class Structured:
    """A function of the IR, with its blocks as loops and conditionals."""

    function: Function
    code: Code
    returns: tuple[Place, ...] = ()
    """The listing's returns from it, of which the last needs no `return`."""


def _falls(item: Item, inner: tuple[Code, ...]) -> bool:
    if isinstance(item, Loop):
        return (bool(item.over) and item.otherwise.falls) or breaks(item.body)
    if inner:
        return any(part.falls for part in inner)
    return not isinstance(item, Leap)


def leaps(code: Code, kind: type | tuple[type, ...]) -> Iterator[Item]:
    """Those of this kind that act on the loop around the code."""
    for item in code:
        if isinstance(item, kind):
            yield item
        for part in (item.otherwise,) if isinstance(item, Loop) else parts(item):
            yield from leaps(part, kind)


def breaks(code: Code, kind: type | tuple[type, ...] = Break) -> bool:
    """Whether a `break` in it, or a leap of that kind, acts on the loop around it."""
    return any(leaps(code, kind))


def places_of(items: Iterable[Item]) -> tuple[Place, ...]:
    return tuple(place for item in items for place in item.places[-1:])


def lone_if(code: Code) -> If | None:
    return code.first if code and not code.rest and isinstance(code.first, If) else None


def sequence(items: Iterable[Item], rest: Code = EMPTY) -> Code:
    for item in reversed(list(items)):
        rest = Code(item, rest)
    return rest


def goto(target: Block, places: tuple[Place, ...] = ()) -> Code:
    return Code(Goto(target, places=places))


def parts(item: Item) -> tuple[Code, ...]:
    if isinstance(item, If):
        return item.then, item.otherwise
    if isinstance(item, Loop):
        return item.body, item.otherwise
    return tuple(code for _, code in item.arms) if isinstance(item, Match) else ()


def with_parts(item: Item, change: Callable[[Code], Code]) -> Item:
    if isinstance(item, If):
        return replace(item, then=change(item.then), otherwise=change(item.otherwise))
    if isinstance(item, Loop):
        return replace(item, body=change(item.body), otherwise=change(item.otherwise))
    if isinstance(item, Match):
        return replace(item, arms=tuple((v, change(code)) for v, code in item.arms))
    return item


def all_items(code: Code) -> Iterator[Item]:
    pending = [code]
    while pending:
        for item in pending.pop():
            yield item
            pending += parts(item)


def choose(
    condition: Expr, then: Code, otherwise: Code, places: tuple[Place, ...]
) -> Code:
    """A two-way choice; a side that cannot run on becomes a guard clause."""
    if then.falls and otherwise.falls:
        return either(condition, then, otherwise, places)
    if then.falls or (not otherwise.falls and otherwise.size + 1 < then.size):
        return Code(If(negated(condition), otherwise, EMPTY, True, places=places), then)
    return Code(If(condition, then, EMPTY, places=places), otherwise)


def either(
    condition: Expr, then: Code, otherwise: Code, places: tuple[Place, ...]
) -> Code:
    """One `if` statement, turned so as to need no `pass` and to allow `elif`."""
    if not then and not otherwise:
        removable = effects_of(condition).removable
        return EMPTY if removable else Code(Do(condition, places=places))
    chain = lone_if(then)
    if not then or (otherwise and chain and chain.otherwise and not lone_if(otherwise)):
        condition, then, otherwise = negated(condition), otherwise, then
    return Code(If(condition, then, otherwise, places=places))


def count_gotos(code: Code, target: Block) -> int:
    count = 0
    while target in code.gotos:
        count += isinstance(code.first, Goto) and code.first.target is target
        count += sum(count_gotos(part, target) for part in parts(code.first))
        code = code.rest
    return count


def buried_gotos(code: Code) -> set[Block]:
    """The targets of the jumps that pass over code which no `else` can take in."""
    buried: set[Block] = set()
    while code.gotos:
        item, code = code.first, code.rest
        for part in parts(item):
            buried |= part.gotos if code and not _is_guard(item) else buried_gotos(part)
    return buried


def replace_gotos(
    code: Code, targets: Collection[Block], replacement: Callable[[Block], Code]
) -> Code:
    """Where a replacement runs on, what the jump had skipped goes into an `else`."""
    items = []
    while not code.gotos.isdisjoint(targets):
        items.append(code.first)
        code = code.rest
    for item in reversed(items):
        if isinstance(item, Goto):
            code = _standing_for(replacement(item.target), item.places)
        elif all(
            part.gotos.isdisjoint(targets) for part in parts(item)
        ) and not _is_guard(item):
            code = Code(item, code)
        elif isinstance(item, If) and _is_guard(item):
            then = replace_gotos(item.then, targets, replacement)
            if item.turned:
                code = choose(negated(item.condition), code, then, item.places)
            else:
                code = choose(item.condition, then, code, item.places)
        else:
            item = with_parts(item, lambda p: replace_gotos(p, targets, replacement))
            code = Code(item, code)
    return code


def _standing_for(code: Code, jump: tuple[Place, ...]) -> Code:
    """If the code only leaps, perhaps raising a flag first, the leap is that jump."""
    if not jump or not 0 < code.size <= 2:
        return code
    *flags, leap = code
    if not isinstance(leap, Break | Continue | Goto | Return) or leap.places:
        return code
    if not all(isinstance(item, SetFlag) for item in flags):
        return code
    return sequence([*flags, replace(leap, places=jump)])


def _is_guard(item: Item) -> bool:
    return isinstance(item, If) and not item.otherwise and not item.then.falls
