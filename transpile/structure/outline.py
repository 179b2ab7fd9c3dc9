"""Moves a piece of structured code into a function, where its jumps become returns."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from transpile.ir.names import Namespace, identifier, in_reading_order
from transpile.ir.nodes import (
    Assign,
    Block,
    Call,
    Const,
    Do,
    Expr,
    Function,
    Halt,
    Local,
    Return,
    Transfer,
)
from transpile.ir.ops import BOOL, STR
from transpile.ir.summary import summary
from transpile.ir.walk import operands, subexpressions
from transpile.structure.tree import (
    Code,
    If,
    Item,
    Loop,
    Match,
    Structured,
    all_items,
    choose,
    goto,
    replace_gotos,
)

END = Block("the end", 1 << 60)
"""Jumping here returns from a function that has no results."""

MOST_EXITS = 6
# Pieces that call pieces must stay far from Python's recursion limit.
TALLEST = 20


@dataclass
class Extract:
    """A piece that can become a function, and what it would take and give."""

    start: Block
    code: Code
    exits: list[Block]
    parameters: tuple[Local, ...]
    outputs: tuple[Local, ...]
    returns: bool
    """It holds the returns of the function that it is in."""
    height: int

    @property
    def cost(self) -> float:
        """In lines, counting each value passed as half of one."""
        return 3 + len(self.exits) + len(self.parameters + self.outputs) / 2


class Outliner:
    def __init__(
        self,
        function: Function,
        live: Mapping[Block, Collection[Local]],
        rank: Mapping[Block, int],
        names: Namespace,
    ) -> None:
        self.function, self.live, self.names = function, {**live, END: ()}, names
        self.rank = rank
        self.functions: list[Structured] = []
        self.heights: dict[str, int] = {}
        """For each function made here, how deep its calls of the others go."""

    def consider(self, start: Block, code: Code) -> Extract | None:
        if len(code.gotos) > MOST_EXITS:
            return None
        items = list(all_items(code))
        returns = any(isinstance(item, Return) for item in items)
        if (returns and code.gotos) or any(isinstance(i, Transfer) for i in items):
            return None
        exits = sorted(
            code.gotos, key=lambda block: (block.order, self.rank.get(block, 0))
        )
        used = list(subexpressions(e for item in items for e in _expressions(item)))
        reads = {expr for expr in used if isinstance(expr, Local)}
        assigns = {local for item in items for local in _assigned(item)}
        called = (self.heights.get(e.function, 0) for e in used if isinstance(e, Call))
        if (height := 1 + max(called, default=0)) > TALLEST:
            return None
        available = set(self.live[start])
        wanted = [set(self.live[exit]) for exit in exits]
        outputs = assigns.intersection(set().union(*wanted))
        # Each output is returned at every exit, so it must have a value at them all.
        if not all(outputs <= available | each for each in wanted):
            return None
        parameters = available & (reads | outputs)
        return Extract(
            start,
            code,
            exits,
            in_reading_order(parameters),
            in_reading_order(outputs),
            returns,
            height,
        )

    def extract(self, piece: Extract) -> Code:
        """Makes the function, and gives the code that calls it."""
        name = self.names.claim(identifier(piece.start.name))
        self.heights[name] = piece.height
        signals = _signals(piece.exits)
        results = [local.type for local in piece.outputs]
        if signals:
            results.insert(0, BOOL if len(signals) == 2 else STR)

        def returning(exit: Block) -> Code:
            signal = [signals[exit]] if signals else []
            return Code(Return((*signal, *piece.outputs)))

        function = Function(name, piece.start, piece.parameters, tuple(results))
        if piece.returns:
            function.results = self.function.results
        if len(signals) == 2:
            function.doc = f"True to go on at {piece.exits[0].name.replace('_', ' ')}."
        body = replace_gotos(piece.code, piece.exits, returning)
        self.functions.append(Structured(function, body))
        return self._call(piece, function.call(function.parameters))

    def _call(self, piece: Extract, call: Call) -> Code:
        exits, outputs = piece.exits, piece.outputs
        if not exits:
            return Code(Return((call,)) if piece.returns else Halt(call))
        if len(exits) == 1:
            return Code(
                Assign(outputs, (call,)) if outputs else Do(call), goto(exits[0])
            )
        kind = BOOL if len(exits) == 2 else STR
        outcome = Local("taken" if len(exits) == 2 else "outcome", kind)
        subject = outcome if outputs else call
        if len(exits) == 2:
            code = choose(subject, goto(exits[0]), goto(exits[1]), ())
        else:
            signals = _signals(exits)
            arms = [((signals[exit].value,), goto(exit)) for exit in exits[:-1]]
            code = Code(Match(subject, (*arms, ((), goto(exits[-1])))))
        return Code(Assign((outcome, *outputs), (call,)), code) if outputs else code


def _signals(exits: list[Block]) -> dict[Block, Const]:
    """What the function returns to say where to go on."""
    if len(exits) < 3:
        return (
            dict(zip(exits, [Const(True), Const(False)], strict=True))
            if exits[1:]
            else {}
        )
    labels = Namespace()
    return {exit: Const(labels.claim(exit.name).replace("_", " ")) for exit in exits}


def _expressions(item: Item) -> tuple[Expr, ...]:
    match item:
        case Assign() | Do() | Return() | Halt():
            return operands(item)
        case If(tested) | Match(tested):
            return (tested,)
        case Loop(over=over) if over:
            return (over,)
    return ()


def _assigned(item: Item) -> tuple[Local, ...]:
    if isinstance(item, Loop) and isinstance(item.target, Local):
        return (item.target,)
    return summary(item).assigns if isinstance(item, Assign) else ()
