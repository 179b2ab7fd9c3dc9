"""A BASIC listing's port: the module's IR, without what only the machine can see."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from types import ModuleType

from transpile.analysis.graphs import all_blocks
from transpile.ir.builder import apply, table
from transpile.ir.nodes import (
    Cell,
    Const,
    Expr,
    Function,
    Global,
    Program,
    Record,
)
from transpile.ir.ops import NONE, Form, Op, Type
from transpile.listing import Options
from transpile.machines.basic.analysis import steps
from transpile.machines.basic.lower.functions import TooIntricate
from transpile.machines.basic.lower.operations import ACTS, NUMBER, ZX, V, Value
from transpile.machines.basic.lower.program import Lowering, lower
from transpile.machines.basic.port import plain
from transpile.machines.basic.port.current import count_stores
from transpile.machines.basic.port.delays import seconds_for
from transpile.machines.basic.port.endings import loop_for_run, return_at_ends
from transpile.machines.basic.port.entries import Entry, shown_by_calls
from transpile.machines.basic.port.floats import accept_lists, on_floats
from transpile.machines.basic.port.keys import label_keys, unlabel_single_keys
from transpile.machines.basic.port.loops import Records, free_loops
from transpile.machines.basic.port.refusals import refuse_what_cannot_be_kept
from transpile.machines.basic.port.results import results_of
from transpile.machines.basic.port.shown import shown
from transpile.machines.basic.port.statements import drop_bookkeeping, loosen_statements
from transpile.machines.basic.port.tables import take_tables
from transpile.machines.basic.port.tries import try_lines_again, try_lines_once
from transpile.machines.basic.port.unset import hands_over_variables, localise_unset
from transpile.machines.basic.port.variables import (
    PortVariables,
    first_value,
    surely_set,
)
from transpile.machines.basic.syntax import nodes as s
from transpile.passes.conditions import merge_conditions
from transpile.port.arguments import pass_directly
from transpile.port.constants import name_constants
from transpile.port.delays import sleep_for_delays
from transpile.port.draft import Draft, Ending, Numbers, Pass, Run, Shown
from transpile.port.localise import STATE, Localiser, Signature
from transpile.port.rewriting import mentions, rewrite_program
from transpile.port.unused import drop_unused_stores
from transpile.source import Place
from transpile.structure.tree import Structured

RUNTIME = "transpile.runtime.basic.porting"
PORT = Op(Form.FUNCTION, "Port", "Port")
SLEEP = Op(Form.FUNCTION, "sleep", NONE, ACTS)
USAGE = "Run this file to play; --help lists the options. Ctrl-C is BREAK."


def draft(listing: s.BasicListing, options: Options, numbers: Numbers) -> Draft:
    lowering = Lowering(listing, options)
    refuse_what_cannot_be_kept(lowering, numbers)
    try:
        return BasicDraft(lowering, numbers)
    except TooIntricate:
        lower(listing, options)  # It says where.
        raise


class BasicDraft(Draft):
    def __init__(self, lowering: Lowering, numbers: Numbers) -> None:
        entries = lowering.units[0].entries
        results = {
            step.action.line: results_of(step, lowering.flow)
            for step in entries
            if isinstance(step.action, steps.Entry)
        }
        # A result has one type, whichever RETURN gives it.
        lowering.storage.never_plain.update(*results.values())
        lowering.jumps.calls_by_name = True
        program = lowering.program()
        super().__init__(program, numbers)
        self.lowering, self.main = lowering, program.functions[0]
        functions = {Global(each.name): each for each in program.functions}
        self.offered: dict[int, Function] = {
            line: functions[name]
            for line, name in lowering.jumps.entries().items()
            if isinstance(line, int) and isinstance(name, Global)
        }
        given = {function: results[line] for line, function in self.offered.items()}
        self.variables = PortVariables(lowering, program, given)
        self.tables = take_tables(program, lowering.listing, self.variables.exposure)
        self.entries: list[Entry] = []
        """Those of them that take and give no array of strings."""
        self.loose_fields: set[Cell] = set()
        """Those that the machine does not look for by name."""
        self.is_plain = False
        """Whether it does without the machine."""
        self.forgone: set[Place] = set()
        """Where the machine may meet an error that the port meets otherwise, or not."""
        for each in self.main, *self.offered.values():
            each.public = True
        program.runtime += RUNTIME, plain.LISTS
        program.ambients, program.records = program.ambients[:1], []

    @property
    def is_library(self) -> bool:
        return self.main not in self.program.functions

    def passes(self) -> Mapping[str, Sequence[Pass]]:
        return {
            "lower": [self._leave_the_machine, self._drop_needless_main],
            "conditions": [self._choose_types, self._localise, self._sleep],
        }

    def _leave_the_machine(self, program: Program) -> None:
        if self.lowering.dialect.offers_cont:
            self.always_cited = try_lines_again(self.lowering)
        drop_bookkeeping(program, any(self.lowering.flow.handlers.values()))
        self._loosen(program)
        loop_for_run(program, self.main)
        Records(program, self.variables.counters(), self.variables.loopless()).run()
        self.variables.expose_for_formulas()
        loops = self.lowering.loops.loops.blocks
        assigned = {step.place for step, loop in loops.items() if loop.assigned}
        free_loops(program, self.variables.now(), assigned)
        label_keys(program)

    def _loosen(self, program: Program) -> None:
        if not self.lowering.flow.handlers:
            self.forgone |= loosen_statements(program, self.lowering.dialect)

    def _drop_needless_main(self, program: Program) -> None:
        """Where the listing starts with a subroutine for Python, and uses no device."""
        starts = (entry.following for entry in self.lowering.units[0].entries)
        if self.lowering.flow.start in starts and ZX not in mentions(
            all_blocks(program)
        ):
            program.functions.remove(self.main)
            rewrite_program(program, surely_set)

    def _choose_types(self, program: Program) -> None:
        rewrite_program(program, self.variables.with_element_type)
        self._loosen(program)
        if not self.is_library:
            return_at_ends(program, self.main)
        if self.numbers is Numbers.FLOATS:
            on_floats(program)
            dialect = self.lowering.dialect
            self.is_plain = not (
                self.variables.exposed or plain.needs_machine(program, dialect)
            )
        if self.is_plain:
            try_lines_once(program)
            plain.leave_the_screen(program, self.main, self.tables.get("data"))

    def _localise(self, program: Program) -> None:
        if self.offered and not self.is_library:
            self.variables.take_as_set(self.main)
        variables = self.variables.now()
        stores = count_stores(program, self.variables.spelled)
        self.forgone |= drop_unused_stores(program, variables)
        if not self.offered:
            name_constants(program, variables)
        starts = {} if self.is_library else {self.main.name: first_value}
        localiser = Localiser(program, variables, starts)
        self._note_entries(localiser.run())
        fields = localiser.fields
        self.loose_fields = {fields[c] for c in fields if localiser.usage.is_free(c)}
        if not program.records and hands_over_variables(program, V):
            program.records.append(Record(STATE.type, (), (), ("dataclass",)))
            program.ambients += (STATE,)
        rewrite_program(program, lambda expr: STATE if expr == V else expr)
        for each in program.functions:
            pass_directly(each)
            merge_conditions(each)
        left = count_stores(program, self.variables.spelled)
        self.variables.intact = {name for name in stores if left[name] == stores[name]}

    def _note_entries(self, signatures: Mapping[str, Signature]) -> None:
        names = self.variables.names
        for line, function in self.offered.items():
            taken, given = signatures[function.name]
            if all(
                c.type != "StringArray" and c.key in names for c in (*taken, *given)
            ):
                takes = [names[cell.key] for cell in taken]
                gives = [names[cell.key] for cell in given]
                self.entries.append(Entry(line, function, takes, gives))

    def _sleep(self, program: Program) -> None:
        def sleep(items: Expr) -> Expr:
            seconds = seconds_for(items, len(self.lowering.listing.program.stored))
            return (
                plain.plain_sleep(seconds)
                if self.is_plain
                else apply(SLEEP, ZX, seconds)
            )

        sleep_for_delays(program, sleep)

    def as_type(self, value: Expr, wanted: Type) -> Expr:
        return Value(value).boxed if wanted == NUMBER else value

    def polish(self, functions: Sequence[Structured]) -> None:
        unlabel_single_keys(functions)
        if self.loose_fields and not (self.is_library or self.lowering.flow.handlers):
            fields, flow = self.loose_fields, self.lowering.flow
            localise_unset(self.program, functions, self.main, fields, flow)
        self.variables.find_current(functions, self.main)
        for each in functions if self.numbers is Numbers.FLOATS else ():
            if each.function in self.offered.values():
                accept_lists(each)
        if self.numbers is Numbers.MACHINE and not self.lowering.flow.handlers:
            for entry in self.offered.values():
                entry.decorators = (Global("subroutine(num)"),)

    def ending(self, ambients: Collection[str]) -> Ending:
        if self.is_library:
            return Ending("")
        if self.is_plain:
            state = f"{STATE.type}()" * (STATE.name in ambients)
            return Ending("Run this file to play.", main=f"{self.main.name}({state})")
        tables, spelled = dict(self.tables), self.variables.spelled
        if nameable := self.variables.nameable():
            tables["nameable"] = Const(nameable)
        if self.lowering.renamed and nameable:
            names = self.lowering.attributes.items()
            tables["names"] = table({name: Const(spelled(key)) for name, key in names})
        parts = [self.lowering.dialect.computer.__name__, self.main.name]
        parts += [STATE.type] * bool(self.program.records)
        return Ending(USAGE, apply(PORT, *map(Global, parts), **tables))

    def replay(self, port: ModuleType, run: Run) -> Shown | None:
        if not (entries := self._callable(port)):
            return None if self.is_library else self._played(port, run)
        floats = self.numbers is Numbers.FLOATS
        calls = shown_by_calls(self.lowering.listing, entries, port, run, floats)
        if self.is_library:
            return calls if calls.by_machine else None
        played = self._played(port, run)
        return played._replace(
            by_machine=played.by_machine + calls.by_machine,
            by_port=played.by_port + calls.by_port,
            places=calls.places,
        )

    def guarded(self, port: ModuleType, run: Run) -> Shown | None:
        return self.replay(port, run) if self.is_library else self._played(port, run)

    def unchecked(self, port: ModuleType) -> list[str]:
        called = {entry.function for entry in self._callable(port)}
        return [each.name for each in self.offered.values() if each not in called]

    def _callable(self, port: ModuleType) -> list[Entry]:
        """On `print` and `input`, a signature does not tell who uses the screen."""
        if self.is_plain and not self.is_library:
            return []
        return [entry for entry in self.entries if entry.takes_only_variables(port)]

    def _played(self, port: ModuleType, run: Run) -> Shown:
        if self.is_plain:
            game = plain.on_the_machine(port, self.main.name, self.lowering.dialect)
            return shown(game, run, self.forgone, has_screen=False)
        return shown(port.GAME, run, self.forgone, has_screen=True)
