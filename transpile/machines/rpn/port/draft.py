"""A keystroke program on its way to a port."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any

from transpile.analysis.graphs import all_blocks, blocks_of, reachable
from transpile.analysis.references import callees
from transpile.ir.builder import apply, table
from transpile.ir.nodes import (
    Ambient,
    Apply,
    Cell,
    Const,
    Do,
    Expr,
    Function,
    Global,
    Local,
    Logic,
    Plain,
    Program,
    Select,
)
from transpile.ir.ops import BOOL, DICT, FAILS, LIST, NONE, PURE, Form, Op
from transpile.ir.walk import changed, nodes_of, rewrite_node, set_nodes, with_operands
from transpile.listing import Listing
from transpile.machines.rpn.lower.ops import literal
from transpile.machines.rpn.lower.program import NOTES
from transpile.machines.rpn.port import depth, floats
from transpile.machines.rpn.port.checking import replay
from transpile.machines.rpn.port.copies import (
    constant_in,
    decided,
    drop_copies,
    pass_tested_zeros,
)
from transpile.machines.rpn.port.counting import find_counted_loops
from transpile.machines.rpn.port.lowering import HARMLESS, PortLowering
from transpile.machines.rpn.port.naming import name_levels
from transpile.machines.rpn.port.polish import join_exchanges, polished
from transpile.machines.rpn.port.talk import TALK, join_texts, wait_for_unused_answers
from transpile.machines.rpn.port.turns import Plan
from transpile.machines.rpn.port.unstack import (
    give_once,
    merge_starts,
    order_as_keyed,
    unstack,
    with_empty_returns,
)
from transpile.machines.rpn.port.variables import CALC, Slot
from transpile.passes.dead import drop_dead_values
from transpile.passes.jumps import straighten_jumps
from transpile.port.draft import Draft, Ending, Numbers, Pass, Run, Shown
from transpile.port.localise import STATE
from transpile.port.rewriting import mentions, rewrite_program
from transpile.runtime.rpn.driver import Driver
from transpile.structure.tree import Structured

GAME = Op(Form.FUNCTION, "Game", "Game")
EVALUATE = Op(Form.FUNCTION, "evaluate", NONE, FAILS)
CALLING = "Each function takes its numbers in the order of keying, and gives X first."
PLAYING = "Run this file to play it with the calculator's keys: `help` lists them."


class CalculatorDraft(Draft):
    def __init__(
        self,
        listing: Listing,
        lowering: PortLowering,
        program: Program,
        numbers: Numbers,
    ) -> None:
        super().__init__(program, numbers)
        self.listing, self.lowering, self.memory = listing, lowering, lowering.memory
        self.on_floats = numbers is Numbers.FLOATS
        rewrite_program(program, _on_calc)
        self._free_harmless(program)
        if self.on_floats:
            floats.without_modes(program, self.memory)
            program.runtime = floats.RUNTIME

    # What each machine adds

    @abstractmethod
    def labels(self) -> list[dict[int | str, int]]:
        """For each program, the line of each start that the keyboard can name."""

    @abstractmethod
    def reference(self) -> Driver[Any]:
        """The interpreter's."""

    @abstractmethod
    def settings(self, m: Any) -> dict[Slot, Any]:
        """What the keyboard can change in the machine, apart from its registers."""

    def passes(self) -> Mapping[str, Sequence[Pass]]:
        return {
            "jumps": [self._unstack],
            "functions": [depth.mark_counted],
            "wrappers": [depth.unmark_counted],
            "values": [self._free_harmless],
            "signatures": [
                wait_for_unused_answers,
                order_as_keyed,
                pass_tested_zeros,
                self._localise,
                drop_copies,
                merge_starts,
            ],
            "coalesce": [_tidy_values, find_counted_loops],
            "conditions": [
                _tidy_values,
                self._give_once,
                name_levels,
                join_texts,
                join_exchanges,
                _evaluate_risks,
                self._use_floats,
            ],
        }

    def _free_harmless(self, program: Program) -> None:
        """What fails only on overflow or text may be moved, or dropped."""
        kept = {self.listing.places[line - 1] for line in self.lowering.may_overflow}
        for block in all_blocks(program):
            nodes = [
                rewrite_node(n, _as_harmless) if kept.isdisjoint(n.places) else n
                for n in nodes_of(block)
            ]
            set_nodes(block, nodes)

    def _unstack(self, program: Program) -> None:
        if self.on_floats:
            floats.refuse_the_rest(program, self.listing)
        starts, last_x = self.lowering.starts, self.memory.cells[Slot("lastx")]
        stops = self.lowering.stops
        self.lowering.results = unstack(program, [*starts.values()], stops, last_x)

    def _localise(self, program: Program) -> None:
        taken = self.memory.localise(program, self.lowering.totals())
        for name, cells in taken.items():
            self.keywords[name] = tuple(
                Const(False) if cell.type == BOOL else self.memory.defaults.get(cell)
                for cell in cells
            )

    def _give_once(self, program: Program) -> None:
        give_once(program, self.lowering.results)

    def _use_floats(self, program: Program) -> None:
        if self.on_floats:
            defaults = (each for row in self.keywords.values() for each in row)
            floats.on_floats(program, [*filter(None, defaults)])

    def polish(self, functions: Sequence[Structured]) -> None:
        for each in functions:
            with_empty_returns(each, Const(0.0) if self.on_floats else literal(0))
            each.code = polished(each.code)
        for start in () if self.on_floats else self.lowering.starts.values():
            if any(parameter.type != BOOL for parameter in start.parameters):
                start.decorators = (Global("takes_numbers"),)
        depth.decorate_counted(functions)

    def ending(self, ambients: Collection[str]) -> Ending:
        used = list(mentions(all_blocks(self.program)))
        talks = any(isinstance(e, Apply) and e.op.name in TALK for e in used)
        if self.on_floats:
            return Ending(CALLING, main=self._first_call() if talks else "")
        remembers = any(isinstance(each, Cell) for each in used)
        if not (talks or remembers):
            return Ending(CALLING)
        return Ending(f"{CALLING}\n{PLAYING}", self._game())

    def _first_call(self) -> str:
        start = next(iter(self.lowering.starts.values()))
        defaults = self.keywords[start.name]
        count = len(start.parameters) - len(defaults)
        names = [parameter.name for parameter in start.parameters]
        words = [f"{STATE.type}()"] * (start in _state_users(self.program))
        words += (f'ask("{name}?")' for name in names[:count])
        for name, default in zip(names[count:], defaults, strict=True):
            words += [f'{name}=ask("{name}?")'] * (default is None)
        call = f"{start.name}({', '.join(words)})"
        return f"print({call})" if start.results else call

    def _game(self) -> Expr:
        starts, memory = self.lowering.starts, self.memory
        labelled = [labels for labels in self.labels() if labels]
        programs = [
            table({label: Global(starts[line].name) for label, line in each.items()})
            for each in labelled
        ]
        tops = {n: min(each.values()) for each in labelled for n in each.values()}
        then: list[Expr] = []
        for line, start in starts.items():
            onward = [*self.lowering.starts_after(line)]
            if onward and onward != [tops.get(line)]:
                then.append(Global(start.name))
                then.append(
                    Const(None) if onward[1:] else Global(starts[onward[0]].name)
                )
        more: dict[str, Expr] = {"then": apply(DICT, *then)} if then else {}
        if self.program.records:
            more["state"] = Global(STATE.type)
        for kind in "register", "flag":
            numbers: dict[Plain, Expr] = {
                str(memory.cells[slot].key): Const(slot.key)
                for slot in sorted(memory.cells)
                if slot.kind.startswith(kind) and memory.cells[slot] in memory.handed
            }
            if numbers:
                more[f"{kind}s"] = table(numbers)
        for kind, keyword in ("register", "hidden"), ("flag", "hidden_flags"):
            if hidden := memory.hidden(kind):
                more[keyword] = apply(LIST, *map(Const, hidden))
        if self.listing.notes:
            more["notes"] = apply(NOTES, Global("__doc__"))
        return apply(GAME, *programs, **more)

    def guarded(self, port: ModuleType, run: Run) -> Shown | None:
        """A port's keyboard has no leftovers on its stack, so it shows its own."""
        frames = port.GAME.replay(run.inputs, **run.setup)
        return Shown(frames, frames)

    def replay(self, port: ModuleType, run: Run) -> Shown | None:
        plan = Plan(self.reference(), self.lowering, self.settings, self.on_floats)
        return replay(plan, port, run)


def _on_calc(expr: Expr) -> Expr:
    match expr:
        case Ambient("m"):
            return CALC
        case Cell(Ambient("m")):
            return changed(expr, owner=CALC)
    return expr


def _as_harmless(expr: Expr) -> Expr:
    if not isinstance(expr, Apply):
        return expr
    if not (
        expr.op.name in HARMLESS or (expr.op.name == "/" and constant_in(expr.args[1]))
    ):
        return expr
    effects = replace(expr.op.effects, fails=False)
    effects = PURE if effects == PURE else effects
    return changed(expr, op=replace(expr.op, effects=effects))


def _state_users(program: Program) -> set[Function]:
    functions = {function.name: function for function in program.functions}

    def uses_state(function: Function) -> bool:
        used = mentions(blocks_of(function))
        return any(isinstance(e, Cell) and e.owner == STATE for e in used)

    def reach(function: Function) -> set[Function]:
        return reachable([function], lambda f: map(functions.__getitem__, callees(f)))

    direct = {f for f in program.functions if uses_state(f) or f.tangle}
    return {f for f in program.functions if program.records and reach(f) & direct}


def _tidy_values(program: Program) -> None:
    def change(expr: Expr) -> Expr:
        match expr:
            case Local("lastx"):
                return changed(expr, name="last")
        return expr

    rewrite_program(program, change)
    for block in all_blocks(program):
        set_nodes(block, [*map(decided, nodes_of(block))])
    for function in program.functions:
        drop_dead_values(function)
    straighten_jumps(program)


def _evaluate_risks(program: Program) -> None:
    """`evaluate(1 / x)`, where a bare `1 / x` would look like a slip."""
    for block in all_blocks(program):
        block.statements = [
            (
                with_operands(node, [apply(EVALUATE, node.value)])
                if isinstance(node, Do) and _is_bare(node.value)
                else node
            )
            for node in block.statements
        ]


def _is_bare(value: Expr) -> bool:
    if not isinstance(value, Apply):
        return isinstance(value, Cell | Select | Logic)
    return value.op.form in (Form.INFIX, Form.PREFIX, Form.ITEM)
