"""How an instruction is declared: once, for the stepper and the compiler alike."""

from __future__ import annotations

import operator
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

LEVEL_NAMES = ("x", "y", "z", "t", "lastx")


class Instruction(NamedTuple):
    """What a step holds, or the person presses."""

    name: str
    operand: int | str = ""
    indirect: bool = False


class Effect(Enum):
    """What X, Y, Z, T and LASTx hold afterwards: old levels, or the results a and b."""

    NONE = "xyztl"
    PUSH = "axyzl"  # with lift off, QUIET
    QUIET = "ayztl"
    UNARY = "ayztx"
    BINARY = "azttx"
    PAIR = "abztx"
    SPREAD = "abyzx"
    ENTER = "xxyzl"
    SWAP = "yxztl"
    ROLL_DOWN = "yztxl"
    ROLL_UP = "txyzl"
    CLEAR = "aaaal"

    def __init__(self, picture: str) -> None:
        self.sources = tuple(map("xyztlab".index, picture))
        """For each level, an index into the old levels followed by the results."""
        self.pick = operator.itemgetter(*self.sources)


class Control(Enum):
    """Where a program goes after the instruction."""

    ONWARD = auto()
    TEST = auto()  # past the next step, if the last result is false
    JUMP = auto()
    CALL = auto()
    RETURN = auto()
    STOP = auto()  # onward, once the person presses R/S
    VIEW = auto()  # onward, but a flag can make it stop
    FAIL = auto()  # nowhere, unless a flag hides the error


class Access(NamedTuple):
    """What an instruction touches beside the stack and its operand's register.

    The groups are `registers`, `alpha`, `flags`, `modes`, `display`, `memory` (all
    other state) and `outside` (what is shown, and the keys and the clock).
    """

    reads: str = ""
    writes: str = ""
    fails: bool = False


HARMLESS = Access()
MAY_FAIL = Access(fails=True)


class Operation(NamedTuple):
    run: Callable[..., Any] | None = None
    """Gives a result, a pair or None. Without it the results are the arguments."""
    takes: str = ""
    """Its arguments, levels in the order of keying: `m` for the calculator, `operand`,
    `register` for what that names, a register's number, `literal_zero` for Python's 0,
    a 'string', or an attribute of the calculator such as `x`, `zero` or `pi`.
    """
    effect: Effect = Effect.NONE
    access: Access = MAY_FAIL
    noun: str = ""
    """What to call its result. A pair has two words."""
    control: Control = Control.ONWARD
    lift: bool | None = True
    """Stack lift afterwards. None leaves it."""
    stores: bool = False
    """Its first result goes to the register that the operand names."""
    negated: bool = False
    """Of a test: it skips if the result is true."""
    limit: int | None = None
    """An operand from this one up is an error."""
    spellings: str = ""
    """Other names that people write for it."""

    @property
    def uses_register(self) -> bool:
        return self.stores or "register" in self.takes


def condition(
    run: Callable[..., Any], takes: str, access: Access = MAY_FAIL, **traits: Any
) -> Operation:
    return Operation(run, takes, access=access, control=Control.TEST, **traits)


def command(
    run: Callable[..., Any] | None, takes: str, access: Access, **traits: Any
) -> Operation:
    """An instruction that leaves the stack alone."""
    return Operation(run, takes, access=access, **traits)


def shuffle(effect: Effect, takes: str = "", **traits: Any) -> Operation:
    """An instruction that only moves values."""
    return Operation(None, takes, effect, HARMLESS, **traits)
