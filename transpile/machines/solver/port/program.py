"""An equation's port: a function for each unknown, which takes the others by name."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from types import ModuleType

from transpile.analysis.graphs import all_blocks
from transpile.ir.builder import apply
from transpile.ir.nodes import Ambient, Apply, Call, Cell, Const, Expr, Global, Program
from transpile.ir.ops import ANYTHING, INT, STR, Form, Op
from transpile.ir.walk import changed, nodes_of
from transpile.listing import Options
from transpile.machines.solver.lower.body import FIND_ROOT
from transpile.machines.solver.lower.formulas import (
    ANGLE_MODE,
    DECIMAL,
    NUM,
    NUM_ONCE,
    V,
)
from transpile.machines.solver.lower.program import NOTES_IN, RUNTIME, lower
from transpile.machines.solver.port import floats
from transpile.machines.solver.syntax.nodes import Equation
from transpile.port.draft import Draft, Ending, Numbers, Pass, Run, Shown
from transpile.port.localise import STATE, localise
from transpile.port.printing import LAMBDA
from transpile.port.rewriting import mentions, rewrite_program, targets_of
from transpile.port.unused import drop_unused_stores
from transpile.port.usage import Variables, with_lasting
from transpile.runtime.solver.keyboard import Driver
from transpile.runtime.solver.porting import as_displayed
from transpile.structure.tree import Structured

PORT_RUNTIME = (*RUNTIME, "transpile.runtime.solver.porting")
MEMORY = Ambient("memory", "Variables")
"""The lists, the clock and RAN#."""
GROUPS = "variables", "settings"
# A longer menu is one dataclass, and not the parameters of every function.
MOST_KEYWORDS = 16
SEARCH = Op(Form.FUNCTION, "root_of", DECIMAL, ANYTHING)
PORT = Op(Form.FUNCTION, "Port", "Port")
CALLING = "Each `solve_` function takes the other variables by name."
CALLING_WITH_STATE = f"{CALLING.removesuffix('.')}, or in a `State`."
PLAYING = "Run this file, and type NAME=12.5 to store, NAME to solve, or help."


def draft(listing: Equation, options: Options, numbers: Numbers) -> Draft:
    return EquationDraft(listing, lower(listing, options), numbers)


class EquationDraft(Draft):
    def __init__(self, equation: Equation, program: Program, numbers: Numbers) -> None:
        super().__init__(program, numbers)
        self.equation, self.on_floats = equation, numbers is Numbers.FLOATS
        names, self.menu = (each.value for each in program.definitions)
        assert isinstance(names, Const)
        self.names = str(names.value)
        pairs = (word.partition(":") for word in self.names.split())
        self.keys = {name: key or name.lower() for name, _, key in pairs}
        self.solvers = [f for f in program.functions if f.public]
        self.lists: dict[str, str] = {}
        program.definitions.clear()
        program.ambients = (MEMORY,)
        program.runtime = floats.RUNTIME if self.on_floats else PORT_RUNTIME

    def passes(self) -> Mapping[str, Sequence[Pass]]:
        return {"fragments": [self._open_up], "conditions": [self._localise]}

    def _open_up(self, program: Program) -> None:
        """Shows the passes what a search reads."""

        def change(expr: Expr) -> Expr:
            match expr:
                case Apply(op, args) if op == NUM_ONCE:
                    return Apply(NUM, args)
                case Apply(
                    op, (_, Const(str(key)), Global(name), *steps), keywords
                ) if op == FIND_ROOT:
                    unknown = Cell(V, key, DECIMAL, "variables")
                    difference = Call(name, (), DECIMAL)
                    return Apply(SEARCH, (difference, unknown, *steps), keywords)
                case Ambient():
                    return MEMORY
            return expr

        rewrite_program(program, change)
        if self.on_floats:
            floats.without_memory(program, self.lists)

    def _localise(self, program: Program) -> None:
        if self.on_floats:
            floats.on_floats(program)
        ranks = {key: rank for rank, key in enumerate(self.keys.values())}
        blocks = all_blocks(program)
        menu = {self.keys[name] for name in self.equation.menu}
        # The person can recall what L has stored in a variable of the menu.
        seen: Iterable[Expr] = (
            t for b in blocks for n in nodes_of(b) for t in targets_of(n)
        )
        if len(menu) > MOST_KEYWORDS:
            seen = mentions(blocks)
        variables = Variables(
            groups=GROUPS,
            pinned={
                cell for cell in seen if isinstance(cell, Cell) and cell.key in menu
            },
            rank=lambda cell: ranks.get(str(cell.key), len(ranks)),
            default=self._initial,
        )
        variables = with_lasting(program, variables, again=_searched(program))
        drop_unused_stores(program, variables)
        signatures = localise(program, variables)
        for name, solver in zip(self.equation.menu, self.solvers, strict=True):
            optional = self.keys[name], ANGLE_MODE.key
            self.keywords[solver.name] = tuple(
                self._initial(cell) if cell.key in optional else None
                for cell in signatures[solver.name].taken
            )
        rewrite_program(program, _as_search)

    def _initial(self, cell: Cell) -> Expr:
        if cell.type == STR:
            return Const("DEG" if cell == ANGLE_MODE else "")
        if cell.type == INT:
            return Const(0)
        return Const(0.0) if self.on_floats else Global("ZERO")

    def polish(self, functions: Sequence[Structured]) -> None:
        for solver in () if self.on_floats else self.solvers:
            solver.decorators = (Global("solution"),)

    def ending(self, ambients: Collection[str]) -> Ending:
        calling = CALLING_WITH_STATE if self.program.records else CALLING
        if self.on_floats:
            return Ending(calling)
        keywords: dict[str, Expr] = {}
        if self.program.records:
            keywords["state"] = Global(STATE.type)
        if self.equation.notes:
            keywords["notes"] = apply(NOTES_IN, Global("__doc__"))
        if self.equation.uses("RAN#"):
            keywords["draws_randoms"] = Const(True)
        game = apply(PORT, Const(self.names), self.menu, **keywords)
        return Ending(f"{calling}\n{PLAYING}", game)

    def replay(self, port: ModuleType, run: Run) -> Shown:
        expected = list(map(as_displayed, run.frames))
        if not self.on_floats:
            return Shown(expected, port.GAME.replay(run.inputs, **run.setup))
        menu = {
            name: functools.partial(floats.solve_on_floats, port, f.name, self.lists)
            for name, f in zip(self.equation.menu, self.solvers, strict=True)
        }
        frames = map(
            as_displayed, Driver(self.names, menu).replay(run.inputs, **run.setup)
        )
        pairs = zip(expected, frames, strict=True)
        return Shown(expected, [a if floats.is_near(a, b) else b for a, b in pairs])


def _searched(program: Program) -> set[str]:
    """The functions that a search calls for each estimate."""
    names = set()
    for expr in mentions(all_blocks(program)):
        match expr:
            case Apply(Op(name=SEARCH.name), (Call(name), *_)):
                names.add(name)
    return names


def _as_search(expr: Expr) -> Expr:
    match expr:
        case Apply(
            Op(name=SEARCH.name) as op, (difference, Cell(state, str(key)), *steps)
        ):
            args = state, Const(key), apply(LAMBDA, difference), *steps
            return changed(expr, op=replace(op, name="root_in"), args=args)
        case Apply(Op(name=SEARCH.name), (difference, unknown, *steps)):
            search = apply(LAMBDA, unknown, difference)
            return changed(expr, args=(search, unknown, *steps))
    return expr
