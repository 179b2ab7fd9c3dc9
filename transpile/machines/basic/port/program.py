"""A BASIC listing's port: the module's IR, without what only the machine can see."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from types import ModuleType

from transpile.analysis.graphs import all_blocks, reachable
from transpile.analysis.references import exported
from transpile.ir.builder import apply, table
from transpile.ir.names import AMBIGUOUS
from transpile.ir.nodes import (
    Ambient,
    Apply,
    Cell,
    Const,
    Expr,
    Global,
    Iterate,
    Program,
    Record,
)
from transpile.ir.ops import INT, NONE, STR, Form, Op
from transpile.ir.walk import changed, subexpressions
from transpile.listing import Options
from transpile.machines.basic.analysis.loops import name_of
from transpile.machines.basic.lower.functions import TooIntricate
from transpile.machines.basic.lower.operations import (
    ACTS,
    NUMBER,
    ZX,
    V,
    Value,
    function,
)
from transpile.machines.basic.lower.program import Lowering, lower
from transpile.machines.basic.port.endings import loop_for_run, return_at_ends
from transpile.machines.basic.port.exposure import Exposure
from transpile.machines.basic.port.floats import on_floats
from transpile.machines.basic.port.keys import label_keys, unlabel_single_keys
from transpile.machines.basic.port.loops import Records, free_loops
from transpile.machines.basic.port.refusals import refuse_what_cannot_be_kept
from transpile.machines.basic.port.shown import shown
from transpile.machines.basic.port.statements import (
    drop_bookkeeping,
    loosen_statements,
)
from transpile.machines.basic.syntax import nodes as s
from transpile.passes.conditions import merge_conditions
from transpile.port.constants import name_constants
from transpile.port.delays import sleep_for_delays
from transpile.port.draft import Draft, Ending, Numbers, Pass, Run, Shown
from transpile.port.localise import STATE, localise
from transpile.port.rewriting import (
    mentions,
    rewrite_program,
)
from transpile.port.unused import drop_unused_stores
from transpile.port.usage import Usage, Variables
from transpile.runtime.basic.pace import (
    MOST_BYTES_SEARCHED,
    SEARCH_SECONDS_A_BYTE,
    STATEMENT_SECONDS,
)
from transpile.source import Place
from transpile.structure.tree import Structured

RUNTIME = "transpile.runtime.basic.porting"
PORT = Op(Form.FUNCTION, "Port", "Port")
USAGE = "Run this file to play; --help lists the options. Ctrl-C is BREAK."
# Of the module's driver. A port's has no use for them.
UNWANTED = "names", "entries", "recurses", "pauses", "counters"


def draft(listing: s.BasicListing, options: Options, numbers: Numbers) -> Draft:
    lowering = Lowering(listing, options)
    refuse_what_cannot_be_kept(lowering)
    try:
        return BasicDraft(lowering, numbers)
    except TooIntricate:
        lower(listing, options)  # It says where.
        raise


class BasicDraft(Draft):
    def __init__(self, lowering: Lowering, numbers: Numbers) -> None:
        program = lowering.program()
        super().__init__(program, numbers)
        self.lowering, self.main = lowering, program.functions[0]
        driver = program.driver
        assert isinstance(driver, Apply)
        self.computer = driver.args[0]
        self.tables = dict(zip(driver.keywords, driver.args[3:], strict=True))
        self.exposure = Exposure(lowering.flow)
        names = filter(self.exposure.has, lowering.attributes)
        self.exposed: set[object] = {
            lowering.attributes[name] for name in (*names, *self.exposure.answers())
        }
        """The attributes of the variables that the machine may look for."""
        self.forgone: set[Place] = set()
        """Where the machine may meet an error that the port meets otherwise, or not."""
        named = self._take_tables()
        self.entries = [f for f in program.functions if f.name in named]
        for each in self.main, *self.entries:
            each.public = True
        program.runtime += (RUNTIME,)
        program.ambients, program.records = program.ambients[:1], []

    def _take_tables(self) -> set[str]:
        """Leaves those that a port needs, and gives the functions of the entries."""
        unwanted = [*UNWANTED, *["functions"] * (not self.exposure.calls_functions)]
        gone = {key: self.tables.pop(key, None) for key in unwanted}
        definitions = {Global(each.name): each for each in self.program.definitions}
        entries = (
            definitions.get(gone["entries"])
            if isinstance(gone["entries"], Global)
            else None
        )
        self.program.definitions = [
            each for name, each in definitions.items() if name not in gone.values()
        ]
        parts = subexpressions([entries.value] if entries else [])
        return {part.name for part in parts if isinstance(part, Global)}

    def passes(self) -> Mapping[str, Sequence[Pass]]:
        return {"lower": [self._leave_the_machine], "conditions": [self._localise]}

    def _leave_the_machine(self, program: Program) -> None:
        lowering = self.lowering
        drop_bookkeeping(program)
        self._loosen(program)
        loop_for_run(program, self.main)
        Records(program, self._counters()).run()
        if self.exposure.takes_formulas:
            self.exposed.update(list(self._set_for_formulas()))
        loops = lowering.loops.loops.blocks
        assigned = {step.place for step, loop in loops.items() if loop.assigned}
        free_loops(program, self._variables(), assigned)
        label_keys(program)
        if self._is_library():
            program.functions.remove(self.main)
            rewrite_program(program, _surely_set)

    def _loosen(self, program: Program) -> None:
        if not self.lowering.flow.handlers:
            self.forgone |= loosen_statements(program, self.lowering.dialect)

    def _is_library(self) -> bool:
        """Whether the listing starts with a subroutine that Python is to call."""
        starts = (entry.following for entry in self.lowering.units[0].entries)
        if self.lowering.flow.start not in starts:
            return False
        return ZX not in mentions(all_blocks(self.program))

    def _counters(self) -> dict[tuple[Place, str], Cell]:
        storage, found = self.lowering.storage, {}
        for step in self.lowering.flow.steps:
            if isinstance(step.action, s.For | s.Next | s.SavedLoop):
                cell = storage.scalar_set_by(step, name_of(step))
                facts = storage.definitions.facts_at(step)
                exists = storage.definitions.exists(name_of(step), facts)
                fails = isinstance(step.action, s.Next) and not exists
                found[step.place, str(cell.key)] = replace(cell, fails=fails)
        return found

    def _set_for_formulas(self) -> Iterator[object]:
        """The variables that a LET or FOR sets, and that only a VAL could then read."""
        usage = Usage(self.program, self._variables())
        steps = self.lowering.flow.steps
        lets = {step.place for step in steps if isinstance(step.action, s.Let)}
        for name, blocks in usage.blocks.items():
            for node, wanted in (
                pair for b in blocks for pair in usage.backward(name, b)
            ):
                stores = usage.access(node).stores
                if isinstance(node, Iterate):
                    unused = {c for c in stores if not usage.is_wanted(c, node.body)}
                else:
                    unused = set(
                        stores - wanted if lets.issuperset(node.places) else ()
                    )
                yield from (cell.key for cell in unused if cell.type in (INT, NUMBER))

    def _variables(self) -> Variables:
        parts = list(mentions(all_blocks(self.program)))
        cells = {part for part in parts if isinstance(part, Cell)}
        keys = set(self.exposed)
        # A string that is plain here and has a DIM there is found by its attribute.
        plain = {cell.key for cell in cells if cell.type == STR}
        keys |= plain & {cell.key for cell in cells if cell.type == "StringArray"}
        for part in parts:
            match part:
                case Apply(_, (Ambient(name), Const(key))) if name == V.name:
                    keys.add(key)
        return Variables(
            groups=["variables"],
            pinned={cell for cell in cells if cell.key in keys},
            name=lambda cell: _legible(
                str(cell.key), "()" * cell.type.startswith("Array")
            ),
            keeps_errors=bool(self.lowering.flow.handlers),
        )

    def _localise(self, program: Program) -> None:
        rewrite_program(program, self._with_element_type)
        self._loosen(program)
        if self.numbers is Numbers.FLOATS:
            on_floats(program)
        starts = {}
        if self.main in program.functions:
            return_at_ends(program, self.main)
            starts[self.main.name] = self._first_value
        variables = self._variables()
        variables = replace(variables, results=self._results(Usage(program, variables)))
        self.forgone |= drop_unused_stores(program, variables)
        if not self.entries:
            name_constants(program, variables)
        localise(program, variables, starts)
        if not program.records and (
            exported(program) - {f.name for f in program.functions if f.public}
            or V in mentions(all_blocks(program))
        ):
            program.records.append(Record(STATE.type, (), (), ("dataclass",)))
            program.ambients += (STATE,)
        rewrite_program(program, lambda expr: STATE if expr == V else expr)
        sleep_for_delays(program, self._sleep)
        for each in program.functions:
            merge_conditions(each)

    def _with_element_type(self, expr: Expr) -> Expr:
        match expr:
            case Cell(key=key, type="Array"):
                name = next(n for n, a in self.lowering.attributes.items() if a == key)
                is_plain = self.lowering.storage.holds_plain(name.removesuffix("()"))
                return changed(expr, type=f"Array[{INT if is_plain else NUMBER}]")
        return expr

    def _first_value(self, cell: Cell) -> Expr | None:
        """For one that the lowering has proved to be set before it is read."""
        zero = Value(Const(0))
        values = {
            INT: zero.expr,
            NUMBER: zero.boxed,
            STR: Const(""),
            "float": Const(0.0),
        }
        return values.get(cell.type)

    def _results(self, usage: Usage) -> dict[str, set[Cell]]:
        """What each entry sets and does not go on to use; failing that, all it sets."""
        ends = {
            at.place
            for at in self.lowering.flow.steps
            if isinstance(at.action, s.For | s.Next)
        }
        results = {}
        for entry in self.entries:
            final = {
                cell
                for name in reachable([entry.name], usage.callees)
                for block in usage.blocks[name]
                for node, wanted in usage.backward(name, block)
                if ends.isdisjoint(node.places[-1:])
                for cell in usage.access(node).stores - wanted
            }
            results[entry.name] = final or set(usage.writes[entry.name])
        return results

    def _sleep(self, items: Expr) -> Expr:
        assert isinstance(items, Apply)
        size = len(self.lowering.listing.program.stored)
        seconds = (
            STATEMENT_SECONDS + min(size, MOST_BYTES_SEARCHED) * SEARCH_SECONDS_A_BYTE
        )
        bounds = [arg.value for arg in items.args if isinstance(arg, Const)]
        if items.op.name == "range" and len(bounds) == len(items.args):
            turns = len(range(*(n for n in bounds if isinstance(n, int))))
            time: Expr = Const(float(f"{turns * seconds:.2g}"))
        else:
            counted = (
                items if items.type == "range" else function("list", "list", items)
            )
            count = function("len", INT, counted)
            time = apply(
                Op(Form.INFIX, "*", "float"), Const(float(f"{seconds:.2g}")), count
            )
        return apply(Op(Form.FUNCTION, "sleep", NONE, ACTS), ZX, time)

    def polish(self, functions: Sequence[Structured]) -> None:
        unlabel_single_keys(functions)
        if self.numbers is Numbers.MACHINE and not self.lowering.flow.handlers:
            for entry in self.entries:
                entry.decorators = (Global("subroutine(num)"),)

    def ending(self, ambients: Collection[str]) -> Ending:
        if self.main not in self.program.functions:
            return Ending("")
        state = [Global(STATE.type)] * bool(self.program.records)
        tables = dict(self.tables)
        if self.lowering.renamed and self.exposed:
            names = self.lowering.attributes.items()
            tables["names"] = table(
                {name: Const(_legible(key, name)) for name, key in names}
            )
        game = apply(PORT, self.computer, Global(self.main.name), *state, **tables)
        return Ending(USAGE, game)

    def replay(self, port: ModuleType, run: Run) -> Shown:
        if self.main not in self.program.functions:
            return Shown([], [])
        return shown(port, run, self.forgone)


def _legible(attribute: str, name: str) -> str:
    """Linters refuse a lone `l`. VAL knows these other spellings."""
    if attribute not in AMBIGUOUS:
        return attribute
    return f"{attribute}_a" if name.endswith("()") else f"{attribute}_"


def _surely_set(expr: Expr) -> Expr:
    return changed(expr, fails=False) if isinstance(expr, Cell) else expr
