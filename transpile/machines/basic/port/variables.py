"""A port's variables: their names and types, and those that must stay fields."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from transpile.analysis.graphs import all_blocks
from transpile.ir.names import AMBIGUOUS
from transpile.ir.nodes import (
    Ambient,
    Apply,
    Cell,
    Const,
    Expr,
    Function,
    Iterate,
    Program,
)
from transpile.ir.ops import INT, STR
from transpile.ir.walk import changed
from transpile.machines.basic.analysis.flow import erases_variables
from transpile.machines.basic.analysis.loops import name_of
from transpile.machines.basic.analysis.steps import Entry, Reloaded
from transpile.machines.basic.lower.operations import NUMBER, V, Value
from transpile.machines.basic.lower.program import Lowering
from transpile.machines.basic.port.current import held_in_one_place
from transpile.machines.basic.port.exposure import Exposure
from transpile.machines.basic.syntax import nodes as s
from transpile.port.floats import FLOAT
from transpile.port.rewriting import mentions, rewrite_program
from transpile.port.usage import Usage, Variables
from transpile.source import Place
from transpile.structure.tree import Structured

ZERO = Value(Const(0))
FIRST_VALUES = {INT: ZERO.expr, NUMBER: ZERO.boxed, STR: Const(""), FLOAT: Const(0.0)}


class PortVariables:
    def __init__(
        self,
        lowering: Lowering,
        program: Program,
        results: Mapping[Function, Collection[str]],
    ) -> None:
        """`results` has those of each subroutine for Python, as BASIC names them."""
        self.lowering, self.program, self.results = lowering, program, results
        self.exposure = Exposure(lowering.flow)
        attributes = lowering.attributes
        self.names: dict[object, str] = {key: name for name, key in attributes.items()}
        """In BASIC, by attribute."""
        exposed = *filter(self.exposure.has, attributes), *self.exposure.answers()
        self.exposed: set[object] = {attributes[name] for name in exposed}
        """The attributes of those that the machine may look for."""
        self.intact: set[str] = set()
        """The names in Python of those that have lost no store."""
        self.current: set[str] = set()
        """The names in BASIC of the other numbers that an answer may name."""

    def now(self) -> Variables:
        """For the program as the passes have left it."""
        parts = list(mentions(all_blocks(self.program)))
        cells = {part for part in parts if isinstance(part, Cell)}
        # A string that is plain here and has a DIM there is found by its attribute.
        plain = {cell.key for cell in cells if cell.type == STR}
        keys = self.exposed | plain & {c.key for c in cells if c.type == "StringArray"}
        for part in parts:
            match part:
                case Apply(_, (Ambient(name), Const(key))) if name == V.name:
                    keys.add(key)
        # A plain int is the counter of another loop.
        givable = [cell for cell in cells if cell.type != INT]
        return Variables(
            groups=["variables"],
            pinned={cell for cell in cells if cell.key in keys},
            results={
                function.name: {c for c in givable if self.names.get(c.key) in names}
                for function, names in self.results.items()
            },
            name=lambda cell: self.spelled(str(cell.key)),
            keeps_errors=bool(self.lowering.flow.handlers),
        )

    def nameable(self) -> str:
        """Those of which the port keeps every value, as the runtime wants them."""
        if self.exposure.is_total:
            return "*"
        exposed = {self.names[key] for key in self.exposed if key in self.names}
        return " ".join(sorted(exposed | self.current))

    def find_current(self, functions: Sequence[Structured], main: Function) -> None:
        def spelled(name: str) -> str:
            return self.spelled(self.lowering.attributes[name])

        if self.exposure.asks_for_numbers or self.exposure.takes_formulas:
            held = held_in_one_place(functions, main, self.lowering.flow, spelled)
            self.current = {name for name in held if spelled(name) in self.intact}

    def spelled(self, attribute: str) -> str:
        """Linters refuse a lone `l`. VAL knows these other spellings."""
        if attribute not in AMBIGUOUS or attribute not in self.names:
            return attribute
        return attribute + ("_a" if self.names[attribute].endswith("()") else "_")

    def expose_for_formulas(self) -> None:
        """What the program sets, and only a VAL could then read, is set for that."""
        if self.exposure.takes_formulas:
            cells = list(self._unused())
            self.exposed |= {cell.key for cell in cells if cell.type in (INT, NUMBER)}

    def _unused(self) -> Iterator[Cell]:
        usage, steps = Usage(self.program, self.now()), self.lowering.flow.steps
        lets = {at.place for at in steps if isinstance(at.action, s.Let | s.Input)}
        for name, blocks in usage.blocks.items():
            for block in blocks:
                for node, wanted in usage.backward(name, block):
                    stores = usage.access(node).stores
                    if isinstance(node, Iterate):
                        yield from (
                            c for c in stores if not usage.is_wanted(c, node.body)
                        )
                    elif lets.issuperset(node.places):
                        yield from stores - wanted

    def take_as_set(self, main: Function) -> None:
        """A caller from Python passes what a subroutine takes, so only the program's
        own start can leave that unset.
        """
        flow = self.lowering.flow
        # A CLEAR on the first line, or a plain RUN, is no more than that start.
        if any(
            erases_variables(edge) and edge.target.line > flow.start.line
            for step in flow.steps
            if step.line > flow.start.line
            for edge in flow.out[step]
        ):
            return
        inputs = Usage(self.program, self.now()).inputs
        taken = {cell for function in self.results for cell in inputs[function.name]}
        sure = taken - inputs[main.name]
        rewrite_program(self.program, lambda e: surely_set(e) if e in sure else e)

    def counters(self) -> dict[tuple[Place, str], Cell]:
        """The variable of each FOR and NEXT, by its place and attribute."""
        storage, found = self.lowering.storage, {}
        for step in self.lowering.flow.steps:
            if isinstance(step.action, s.For | s.Next | s.SavedLoop):
                cell = storage.scalar_set_by(step, name_of(step))
                facts = storage.definitions.facts_at(step)
                exists = storage.definitions.exists(name_of(step), facts)
                fails = isinstance(step.action, s.Next) and not exists
                found[step.place, str(cell.key)] = replace(cell, fails=fails)
        return found

    def loopless(self) -> set[object]:
        """The attributes that a NEXT may find set, but by no FOR."""
        flow, states = self.lowering.flow, self.lowering.loops.loops.states
        names = {name_of(closing) for closing in states if states[closing].no_loop}
        if not any(isinstance(at.action, Entry | Reloaded) for at in flow.steps):
            targets = (target for at in flow.steps for target in at.targets)
            saved = (at.action for at in flow.steps)
            names &= {
                each.name
                for each in (*targets, *saved)
                if isinstance(each, s.Variable | s.SavedScalar)
            }
        return {self.lowering.attributes[name] for name in names}

    def with_element_type(self, expr: Expr) -> Expr:
        if not isinstance(expr, Cell) or expr.type != "Array":
            return expr
        letter = self.names[expr.key].removesuffix("()")
        held = INT if self.lowering.storage.holds_plain(letter) else NUMBER
        return changed(expr, type=f"Array[{held}]")


def surely_set(expr: Expr) -> Expr:
    return changed(expr, fails=False) if isinstance(expr, Cell) else expr


def first_value(cell: Cell) -> Expr | None:
    """For one that the lowering has proved to be set before it is read."""
    return FIRST_VALUES.get(cell.type)
