"""Registers and flags as a port's variables, and the calculator that holds the rest."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from transpile.analysis.graphs import all_blocks, blocks_of
from transpile.analysis.references import expressions_in
from transpile.ir.names import Namespace, identifier
from transpile.ir.nodes import (
    Ambient,
    Apply,
    Assign,
    Cell,
    Const,
    Expr,
    Function,
    Global,
    Local,
    Program,
)
from transpile.ir.ops import BOOL, Type
from transpile.ir.walk import changed, nodes_of, rename, set_nodes
from transpile.machines.rpn.lower.ops import NUMBER
from transpile.machines.rpn.port.stops import ASK, ASK_FOR
from transpile.passes.dead import drop_dead_values
from transpile.passes.signatures import prune_signatures
from transpile.passes.values import name_values
from transpile.port.localise import STATE, localise
from transpile.port.unused import drop_unused_stores
from transpile.port.usage import Variables, with_lasting
from transpile.runtime.rpn.porting import LAST_X

CALC = Ambient("calc", "Calculator")
"""The runtime's own, which no function need be given."""
GROUP = "variables"
RESERVED = (CALC.name, STATE.name, LAST_X, "unit", "more", "r", "x", "y", "z", "t")


# A longer text is a sentence, and no name.
CAPTION = re.compile(r" *([a-z][a-z0-9]*(?:[ .][a-z][a-z0-9]+)?)\.? *(?:[=:?] *)+")


class Slot(NamedTuple):
    """Where the calculator keeps something that the keyboard can change."""

    kind: str
    number: int = 0

    @property
    def key(self) -> int | str:
        """A register may have a letter, which follows its kind: "register M"."""
        return self.kind.partition(" ")[2] or self.number


def variable(name: str, kind: Type = NUMBER) -> Cell:
    return Cell(STATE, name, kind, GROUP)


def name_in_caption(text: str) -> str:
    """`rate` for "RATE?" or "RATE=", else nothing."""
    caption = CAPTION.fullmatch(text.lower())
    return identifier(caption[1]) if caption and caption[1] not in RESERVED else ""


class Memory:
    """Hands out a variable for each register and flag."""

    def __init__(self, chosen: Mapping[int, str], names: Namespace) -> None:
        self._chosen, self._names = chosen, names
        self.cells = {Slot("lastx"): variable(LAST_X)}
        self.defaults: dict[Cell, Expr] = {}
        self.shared: set[Cell] = set()
        """Those that the person can set while the program waits."""
        self.handed: set[Cell] = set()
        """Those that are fields or keyword parameters."""
        self.trusted: Collection[int | str] = ()
        """The registers that the port relies on, and that no run takes as input."""

    def register(self, number: int) -> Cell:
        plain = f"r{number}"
        name = identifier(self._chosen.get(number, plain), plain)
        return self._cell(Slot("register", number), name, NUMBER)

    def scratch(self, letter: str) -> Cell:
        return self._cell(Slot(f"register {letter}"), f"r_{letter.lower()}", NUMBER)

    def flag(self, number: int) -> Cell:
        return self._cell(Slot("flag", number), f"flag_{number}", BOOL)

    def _cell(self, slot: Slot, name: str, kind: Type) -> Cell:
        if slot not in self.cells:
            self.cells[slot] = variable(self._names.claim(name), kind)
        return self.cells[slot]

    def hidden(self, kind: str) -> list[int]:
        """Those of this kind that have become locals, out of the keyboard's reach."""
        slots = (slot for slot, cell in self.cells.items() if cell not in self.handed)
        return sorted(slot.number for slot in slots if slot.kind == kind)

    def default(self, cell: Cell) -> Expr:
        plain = Const(False) if cell.type == BOOL else Global("ZERO", NUMBER)
        return self.defaults.get(cell, plain)

    def localise(
        self, program: Program, totals: Collection[int | str]
    ) -> dict[str, list[Cell]]:
        """Gives each public function's keyword parameters."""
        blocks = all_blocks(program)
        ranks = {self.cells[slot]: n for n, slot in enumerate(sorted(self.cells))}
        # What is stored and never recalled is a result, for the person to recall.
        unread = _computed_into(program) - {*expressions_in(blocks)}
        unread |= self._registers(totals)
        variables = Variables(
            groups=[GROUP],
            pinned={cell for cell in unread if cell not in self.defaults},
            rank=lambda cell: (cell.type == BOOL) * len(ranks) + ranks[cell],
            default=self.default,
        )
        variables = with_lasting(program, variables)
        drop_unused_stores(program, variables)
        prune_signatures(program)
        signatures = localise(program, variables)
        trusted = self._registers(self.trusted)
        self.shared = {*variables.pinned} - (trusted - unread)
        taken = {
            f.name: signatures[f.name].taken for f in program.functions if f.public
        }
        self.handed = self.shared.union(*taken.values())
        named = (self.cells.get(Slot("register", number)) for number in self._chosen)
        telling = {cell.key for cell in named if cell}
        for function in program.functions:
            _pass_names_back(function, telling)
            name_values(function)
            drop_dead_values(function)
        prune_signatures(program)
        return taken

    def _registers(self, keys: Collection[int | str]) -> set[Cell]:
        return {
            cell
            for slot, cell in self.cells.items()
            if slot.kind.startswith("register") and slot.key in keys
        }


def _computed_into(program: Program) -> set[Cell]:
    """The variables that are ever given anything but the person's own answer."""
    cells = set()
    for function in program.functions:
        nodes = (node for block in blocks_of(function) for node in block.statements)
        assigns = [node for node in nodes if isinstance(node, Assign)]
        answers = {t for node in assigns if _asks(node.values[0]) for t in node.targets}
        for node in assigns:
            if not answers.issuperset(node.values):
                cells |= {t for t in node.targets if isinstance(t, Cell)}
    return {cell for cell in cells if cell.group == GROUP}


def _asks(value: Expr) -> bool:
    return isinstance(value, Apply) and value.op in (ASK, ASK_FOR)


def _pass_names_back(function: Function, telling: set[str | Const | Global]) -> None:
    """A value takes the name of the variable it is stored in, or of its question."""
    blocks, names = blocks_of(function), dict[Local, Local]()
    for node in (node for block in blocks for node in block.statements):
        match node:
            case Assign(
                (Local(named=False) as answer,), (Apply(op, (Const(text), *_)),)
            ) if op == ASK and (name := name_in_caption(str(text))):
                names[answer] = changed(answer, name=name, named=True)
            case Assign((Local(name, named=True),), (Local(named=False) as value,)) if (
                name in telling or value not in function.parameters
            ):
                if value not in names or (
                    name in telling and names[value].name not in telling
                ):
                    names[value] = changed(value, name=name, named=True)
    function.parameters = tuple(names.get(each, each) for each in function.parameters)
    for block in blocks:
        set_nodes(block, [rename(node, names) for node in nodes_of(block)])
