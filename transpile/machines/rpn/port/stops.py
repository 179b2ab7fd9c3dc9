"""A stop in the IR, and the `ask`, `wait` or `hold` that it becomes.

    "N?"  PROMPT  STO 01                r1 = ask("N?")
    "A^B?"  PROMPT  /                   y, x = ask_for(2, "A^B?")
    STOP  X<>Y  STOP                    hold(x)

A listing does not say how many numbers a stop expects, so the port asks for as many as
the program goes on to use. What the program has left on the stack makes up for too few.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Assign, Const, Do, Expr, Statement
from transpile.ir.ops import ANY, ANYTHING, LIST, NONE, Form, Op, Type, touching
from transpile.ir.walk import Node
from transpile.machines.rpn.lower.ops import NUMBER
from transpile.machines.rpn.lower.stack import LEVELS

KEYED = LEVELS[:4]
SHOWING = touching("alpha flags modes display", "alpha display outside")


def _talk(name: str, result: Type = NONE, *, waits: bool = True) -> Op:
    effects = ANYTHING if waits else SHOWING
    return Op(Form.FUNCTION, name, result, effects, takes_plain=True)


ASK, ASK_FOR, WAIT = _talk("ask", NUMBER), _talk("ask_for", ANY), _talk("wait")
HOLD = _talk("hold")
SHOW, PAUSE = _talk("show", waits=False), _talk("pause", waits=False)
STOP = _talk("stop", ANY)
"""Of its line, whether stack lift is on, and any text. It sets the keyed levels."""
CLEAR_DISPLAY = _talk("clear_display", waits=False)
"""Only tells the analysis that X is shown again."""


@dataclass
class Stop:
    """All that is known of one. Levels count from X, which is 0."""

    is_question: bool = False
    """Its text asks for something."""
    names_several: bool = False
    """Its text asks for more than one number, as "A^B?" does."""
    is_optional: bool = False
    """The listing looks whether anything was keyed in."""
    lifts: bool = True
    """A number that is keyed in pushes X up, and does not replace it."""
    shows_x: bool = False
    known: int = 0
    """How many levels may hold something of the program's own."""
    ready: int = 4
    """How many always hold a value that is new, or has only been shown."""
    unseen: int = 4
    """Up to which level those behind X are always new."""
    takes_nothing: bool = False
    """It takes a text, or shows one of several results."""
    is_between_results: bool = False
    """The program goes on with what it has left ready, which a number would upset."""
    count: int = 0
    """How many levels the program uses afterwards."""

    def earlier(self, count: int) -> range:
        """The levels that can stand in for any of so many values."""
        if not self.lifts:
            return range(1, min(self.known, count))
        if self.is_optional:
            return range(min(max(self.known, 1), count))
        if self.names_several:
            return range(min(self.ready, count))
        must_key = not (self.shows_x or self.ready)
        return range(min(self.known, count - must_key))

    def statement(self, text: Sequence[Expr]) -> Statement:
        shown = (KEYED[0],) if self.shows_x else text
        earlier = [KEYED[level] for level in reversed(self.earlier(self.count))]
        more: dict[str, Expr] = {}
        if self.count > 1 and not self.takes_nothing:
            more = {"earlier": apply(LIST, *earlier)} if earlier else {}
            call = apply(ASK_FOR, Const(self.count), *shown, **more)
            return Assign(KEYED[self.count - 1 :: -1], (call,))
        if self.unseen > 1 and not self.takes_nothing:
            more["behind"] = apply(LIST, *KEYED[1 : self.unseen])
        if self.takes_nothing or not self.count:
            return Do(apply(HOLD if self.is_between_results else WAIT, *shown, **more))
        if earlier and not self.shows_x:
            more["default"] = earlier[0]
        elif self.shows_x and not earlier:
            more["required"] = Const(True)
        return Assign(KEYED[:1], (apply(ASK, *shown, **more),))


def stop_in(node: Node) -> tuple[int, bool, Sequence[Expr]] | None:
    """Its line, its stack lift and its text, if the node is a stop."""
    match node:
        case Assign(_, (Apply(op, (Const(int(line)), Const(lift), *text)),)) if (
            op == STOP
        ):
            return line, bool(lift), text
    return None
