"""Operations: how Python spells each one, and what it touches."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from transpile.ir.nodes import Apply, Expr

Type = str
"""A Python annotation: "int", "bool", or the name of a class in the runtime."""

BOOL: Type = "bool"
INT: Type = "int"
STR: Type = "str"
NONE: Type = "None"
ANY: Type = "object"
MODE: Type = "mode"
"""Of a local that only ever holds constants, and is compiled away: stack lift."""

PLAIN_NUMBERS = (INT, BOOL, "float")

EVERYWHERE = "*"


@dataclass(frozen=True)
class Effects:
    """What an operation reads and writes, and whether it can stop the program.

    A location is a group ("registers"), one cell of it ("registers.r2"), or "*".
    """

    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()
    fails: bool = False

    def __or__(self, other: Effects) -> Effects:
        if other is PURE or other is self:
            return self
        if self is PURE:
            return other
        return Effects(
            self.reads | other.reads,
            self.writes | other.writes,
            self.fails or other.fails,
        )

    @property
    def removable(self) -> bool:
        return not self.writes and not self.fails

    def commutes_with(self, other: Effects) -> bool:
        """Whether nobody, not even after an error, could tell which came first."""
        if (self.fails and not other.removable) or (other.fails and not self.removable):
            return False
        return not (
            overlap(self.writes, other.reads | other.writes)
            or overlap(other.writes, self.reads)
        )


def overlap(these: Iterable[str], those: Iterable[str]) -> bool:
    return any(
        a == b
        or EVERYWHERE in (a, b)
        or a.partition(".")[0] == b
        or b.partition(".")[0] == a
        for a in these
        for b in those
    )


def touching(reads: str = "", writes: str = "", *, fails: bool = False) -> Effects:
    """Effects from blank-separated locations."""
    return Effects(frozenset(reads.split()), frozenset(writes.split()), fails)


PURE = Effects()
FAILS = Effects(fails=True)
ANYTHING = touching(EVERYWHERE, EVERYWHERE, fails=True)


class Form(Enum):
    """How an operation on a, b, c is written. Operands are evaluated in that order."""

    FUNCTION = auto()  # name(a, b, c), from the runtime or the builtins
    METHOD = auto()  # a.name(b, c)
    ATTRIBUTE = auto()  # a.name
    INFIX = auto()  # a name b
    PREFIX = auto()  # name a
    ITEM = auto()  # a[b, c]
    SET_ITEM = auto()  # b[c] = a, only as a whole statement
    TUPLE = auto()  # (a, b, c)
    LIST = auto()  # [a, b, c]
    DICT = auto()  # {a: b, c: d}


class Counting(NamedTuple):
    """How to write a loop as a `for`, if it ends by stepping a local and testing it."""

    items: Callable[[Expr], Expr]
    """From the local's first value, its values in all the rounds."""
    is_read: bool
    """Something other than the step and the test reads the local."""
    is_wanted_after: bool
    """The last step, which a `for` does not take, must follow the loop."""


@dataclass(frozen=True)
class Op:
    form: Form
    name: str
    result: Type
    effects: Effects = PURE
    noun: str = ""
    """A name for a local that holds the result: "quotient"."""
    boxes: bool = False
    """It makes the machine's number of a plain Python one, as `num(7)` does."""
    takes_plain: bool = False
    """It needs no box around its operands. An operator still needs one of two."""
    keeps_omitted: bool = False
    """A method for which leaving out `y=m.y` is the same as passing it."""
    as_loop: str = ""
    """Of a test on constants: a generator that yields once, then while it holds."""
    counting: Counting | None = field(default=None, compare=False)
    """Of the step of a loop's counter."""
    catches: tuple[str, str] | None = None
    """Of a method that runs a function and tells whether it failed: the exceptions that
    it catches, and the method that it hands them to. It is printed as that `try`."""
    shortened: Callable[[Apply], Apply] | None = field(default=None, compare=False)
    """Gives a shorter way to write it, where its operands allow one."""


# Number classes must keep these pairs complementary, in their errors too.
OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "in": "not in", "is": "is not"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


def opposite(op: Op) -> Op | None:
    if op.form is Form.INFIX and op.name in OPPOSITES:
        return replace(op, name=OPPOSITES[op.name])
    return None


NOT = Op(Form.PREFIX, "not", BOOL)
TUPLE = Op(Form.TUPLE, "tuple", ANY)
LIST = Op(Form.LIST, "list", ANY)
DICT = Op(Form.DICT, "dict", ANY)
