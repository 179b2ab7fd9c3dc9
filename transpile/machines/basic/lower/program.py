"""Lowering BASIC to the IR: a block for each statement that can be reached."""

from __future__ import annotations

from dataclasses import replace

from transpile.ir.builder import Builder, apply, table
from transpile.ir.names import identifier, module_namespace
from transpile.ir.nodes import (
    Block,
    Const,
    Definition,
    Expr,
    Function,
    Global,
    Halt,
    Positions,
    Program,
)
from transpile.ir.ops import ANYTHING, INT, STR, TUPLE, Form, Op, Type
from transpile.listing import Options
from transpile.machines.basic.analysis.flow import JUMPS, NEEDS_MICRODRIVE
from transpile.machines.basic.analysis.jumps import settle_jumps, unbounded_jumps
from transpile.machines.basic.analysis.loops import name_of
from transpile.machines.basic.analysis.steps import (
    INERT,
    End,
    Entry,
    Junction,
    LoopJunction,
    Lost,
    Merged,
    Reloaded,
    Returned,
    Step,
    Unit,
    units_of,
    variable_names,
)
from transpile.machines.basic.analysis.titles import titles
from transpile.machines.basic.loading import counters_of, list_operands, tape_method
from transpile.machines.basic.lower import printing, variables
from transpile.machines.basic.lower.assignments import Assignments
from transpile.machines.basic.lower.expressions import Expressions, NeedsSteps
from transpile.machines.basic.lower.functions import Functions, TooIntricate, is_val
from transpile.machines.basic.lower.jumps import JumpLowering
from transpile.machines.basic.lower.loops import LoopLowering
from transpile.machines.basic.lower.operations import (
    ACTS,
    FAMILY_RUNTIME,
    NUMBER,
    WAITS,
    ZX,
    V,
    Value,
    constants,
    method,
    report,
    unsupported,
)
from transpile.machines.basic.lower.storage import Storage
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, walk
from transpile.source import Place

USAGE = "Run this file to play; --help lists the options. Ctrl-C is BREAK."
UNBOUNDED = (
    "no test bounds this jump, so any line may be its target; "
    "the module is exact, but harder to read"
)
LIBRARY = '''
def new_machine(seed: int = 0) -> Session:
    """A machine for Python to call, with `gosub` and `run`. It keeps its state."""
    return Session(driver(), seed)
'''
# Calls that nest this deep are given more room on Python's stack.
DEEP = 50
GAME = Op(Form.FUNCTION, "Game", "Game")
READERS = {STR: "read_string", INT: "read_whole", NUMBER: "read_number"}
COMMAND_EFFECTS = {"CLEAR": ANYTHING, "PAUSE": WAITS}


def lower(listing: s.BasicListing, options: Options) -> Program:
    lowering = Lowering(listing, options)
    try:
        return lowering.program()
    except TooIntricate as error:
        place = lowering.builder.place or listing.places[0]
        raise listing.source.error(f"line {place.label}: {error}", place.line) from None


class Lowering:
    def __init__(self, listing: s.BasicListing, options: Options) -> None:
        self.listing, self.dialect = listing, listing.dialect
        runtime = FAMILY_RUNTIME, self.dialect.runtime
        self.units = units_of(listing, options.entries)
        self.titles = _titles(listing, self.units, options)
        values = settle_jumps(self.units)
        self.flow = values.loops.flow
        names = variable_names(self.units)
        self.renamed = variables.renamed_variables(listing.source, options.names, names)
        self.storage = Storage(values, self.dialect, self.renamed)
        self.attributes = variables.attributes(listing.source, self.storage, names)
        self.names = module_namespace(runtime, [ZX.name, V.name, V.type, "new_machine"])
        self.builder = Builder()
        self.blocks = {step: self._new_block(step) for step in self.flow.steps}
        run = Function(self.names.claim("run"), self.blocks[self.flow.start])
        self.output = Program(
            ambients=(replace(ZX, type=self.dialect.computer.__name__), V),
            functions=[run],
            runtime=runtime,
            driver=Global(run.name),
            usage=USAGE,
            library=LIBRARY,
            exact_places=True,
            warnings=[
                listing.source.warning(
                    f"line {at.line}: {UNBOUNDED}", at.place.line, at.place.column
                )
                for at in unbounded_jumps(self.flow)
            ],
        )
        block = self.blocks.__getitem__
        self.loops = LoopLowering(self.storage, self.builder, block)
        self.jumps = JumpLowering(
            values, self.output, self.builder, block, self.names, self.titles
        )
        self.functions: dict[Unit, Functions] = {}
        self.tables: dict[Unit, dict[str, Expr]] = {}

    def program(self) -> Program:
        for unit in self.units:
            output = self.output.functions
            self.functions[unit] = Functions(unit, self.storage, self.names, output)
            self.tables[unit] = self._tables(unit)
        for step in sorted(
            self.flow.steps, key=lambda at: isinstance(at.action, s.Next)
        ):
            try:
                self._step(step, stepwise=False)
            except NeedsSteps:
                self._step(step, stepwise=True)
        keywords = self.tables[self.units[0]] | self._interface()
        self.output.functions[0].entry = self.jumps.traps.guarded(self.flow.start)
        self.jumps.traps.finish()
        declared = variables.declaration(self.output, self.storage, self.attributes)
        self.output.records.append(declared)
        keywords["size"] = Const(len(self.listing.program.stored))
        if counters := counters_of(self.listing):
            keywords["counters"] = Const(counters)
        if fittings := self.storage.needs.fittings():
            keywords["fittings"] = fittings
        computer = Global(self.dialect.computer.__name__)
        self.output.driver = apply(
            GAME, computer, self.output.driver, Positions(), **keywords
        )
        return self.output

    def _interface(self) -> dict[str, Expr]:
        """What the driver needs for callers, and to advise a person."""
        found: dict[str, Expr] = {}
        if entries := self.jumps.entries():
            found["entries"] = self._define("ENTRIES", table(entries))
        reloads = any(isinstance(at.action, Reloaded) for at in self.flow.steps)
        if entries or reloads or self.renamed:
            found["names"] = table({n: Const(a) for n, a in self.attributes.items()})
        routines = self.jumps.routines
        nests = any(map(_may_nest, (n for unit in self.units for n in unit.nodes)))
        if nests or routines.recursive or routines.depth(DEEP) == DEEP:
            found["recurses"] = Const(True)
        starts = set(routines.routines)
        stops = (at for at in self.flow.steps if _has_code_after_stop(at, starts))
        if pauses := [constants(*step.place.position) for step in stops]:
            found["pauses"] = apply(TUPLE, *pauses)
        return found

    def _new_block(self, step: Step) -> Block:
        if isinstance(step.action, Junction):
            return Block("go_to_line", step.place.index)
        if isinstance(step.action, LoopJunction):
            return Block(f"next_{step.action.name}", step.place.index)
        line, statement = step.place.label, step.place.position[1]
        name = f"line_{line}" if statement == 1 else f"line_{line}_{statement}"
        return Block(self.titles.get(step, name), step.place.index)

    def _step(self, step: Step, stepwise: bool) -> None:
        self.blocks[step].statements.clear()
        self.builder.start(self.blocks[step], step.place)
        facts = self.storage.definitions.facts_at(step)
        expressions = Expressions(
            self.functions[step.unit].scope(facts), self.builder, stepwise
        )
        if not self._control(step, expressions):
            self._action(step, Assignments(step, expressions))
            self.builder.jump(self.blocks[step.following])

    def _control(self, step: Step, expressions: Expressions) -> bool:
        """Lowers the step if it does not simply go on to the next."""
        match step.action:
            case s.If(condition):
                then, otherwise = (
                    self.blocks[e.target] for e in self.flow.ordinary(step)
                )
                test = expressions.value(condition, as_test=True).expr
                self.builder.branch(test, then, otherwise)
            case s.For() as loop:
                self.loops.start(step, loop, expressions)
            case s.Next() if self._may_have_merged_counter(step):
                cause = "a loop round a MERGE of its own variable"
                self.builder.end(Halt(unsupported(cause)))
            case s.Next():
                self.loops.next(step, expressions)
            case s.Command() if jump := step.poked_jump:
                self.jumps.poked(step, jump, expressions)
            case s.Command(keyword) if keyword in JUMPS:
                self.jumps.jump(step, expressions)
            case Junction() as junction:
                self.jumps.junction(junction)
            case LoopJunction(variable):
                self.loops.junction(step, variable)
            case s.Command("ON ERR CONTINUE"):
                self.jumps.traps.continue_(step, self.builder)
            case Returned() as returned:
                self.jumps.returned(returned)
            case Lost(code, cause):
                self.builder.end(Halt(unsupported(cause) if cause else report(code)))
            case Entry():
                pass
            case s.Command("RETURN"):
                self.jumps.return_(step)
            case s.TapeCommand("LOAD" | "MERGE", name, ""):
                self.jumps.load(step, expressions.value(name).expr)
            case End() | s.Command("STOP" | "NEW"):
                name_ = step.keyword.lower() or "end"
                self.builder.end(Halt(method(ZX, name_, effects=ANYTHING)))
            case s.Command(keyword, arguments) if keyword in NEEDS_MICRODRIVE:
                for operand in expressions.operands(arguments):
                    self.builder.keep(operand.expr)
                name_ = self.dialect.commands[keyword]
                self.builder.end(Halt(method(ZX, name_, effects=ANYTHING)))
            case s.Command(s.NONSENSE):
                self.builder.end(Halt(report("C")))
            case _ if step.keyword in s.UNSUPPORTED:
                self.builder.end(Halt(unsupported(step.keyword)))
            case _:
                return False
        return True

    def _may_have_merged_counter(self, closing: Step) -> bool:
        """The ROM then has a FOR variable and a plain one of the same name."""
        starts = self.storage.values.loops.states[closing].resumable
        saved = (v for each in self.listing.tape for v in each.variables)
        return any(start.unit is not closing.unit for start in starts) and any(
            isinstance(v, s.SavedScalar) and v.name == name_of(closing) for v in saved
        )

    def _action(self, step: Step, assignments: Assignments) -> None:
        match step.action:
            case s.Let(target, value):
                assignments.let(target, value)
            case s.Read(targets):
                for target in targets:
                    assignments.assign(target, _read)
            case s.Dim(name, sizes):
                assignments.dim(name, sizes)
            case s.Command("SOUND", arguments):
                for pair in zip(arguments[::2], arguments[1::2], strict=True):
                    setting = (v.expr for v in assignments.expressions.operands(pair))
                    self.builder.do(method(ZX, "sound", *setting))
            case s.Print() as statement:
                printing.print_statement(statement, assignments)
            case s.Input() as statement:
                printing.input_statement(statement, assignments)
            case s.Command("PLOT" | "DRAW" | "CIRCLE") as statement if (
                self.dialect.has_colours
            ):
                printing.drawing(statement, assignments)
            case s.Command(keyword) as statement if keyword in printing.COLOUR_WORDS:
                printing.colour_statement(statement, assignments)
            case s.Command(keyword, arguments) as command:
                arguments = list_operands(command) if "LIST" in keyword else arguments
                operands = (v.expr for v in assignments.expressions.operands(arguments))
                name = self.dialect.commands.get(keyword, keyword.lower())
                effects = COMMAND_EFFECTS.get(keyword, ACTS)
                self.builder.do(method(ZX, name, *operands, effects=effects))
            case s.TapeCommand() as statement:
                self._use_tape(statement, assignments)
            case s.SavedLoop() as saved:
                self.loops.restore(step, saved, assignments.expressions)
            case s.SavedScalar() | s.SavedArray() as variable:
                assignments.restore(variable)
            case s.BasicProgram():
                self.builder.do(method(ZX, "use", keywords=self.tables[step.unit]))
                self.jumps.note_program(step.unit)
            case Merged():
                self.jumps.note_program(step.unit)
                self.builder.do(
                    method(ZX, "use_merged", keywords=self.tables[step.unit])
                )

    def _use_tape(self, command: s.TapeCommand, assignments: Assignments) -> None:
        nodes, name = (command.name, *command.arguments), tape_method(command)
        operands = [assignments.expressions.value(node).expr for node in nodes]
        if command.kind == "SCREEN$":
            operands += map(Const, s.SCREEN_BYTES)
        if command.array and command.keyword != "LOAD":
            operands.append(assignments.array_cell(command.array))
        if command.array and command.keyword != "VERIFY":
            operands.append(Const(command.array[0]))
        if command.array and command.keyword == "LOAD":
            cell = assignments.array_cell(command.array)
            call = method(ZX, name, *operands, result=cell.type, effects=WAITS)
            self.builder.assign(cell, call)
        else:
            self.builder.do(method(ZX, name, *operands, effects=WAITS))

    def _tables(self, unit: Unit) -> dict[str, Expr]:
        """What the machine must know of a program as a whole."""
        functions, nodes = self.functions[unit], unit.nodes
        tables: dict[str, Expr] = {}
        if any(isinstance(node, s.Read) for node in nodes) and (
            data := functions.data_table()
        ):
            # What stands before a DATA that the program passes may head the code.
            apart = (step.place for step, _ in unit.data if step not in self.flow)
            tables["data"] = self._define("DATA", data, *dict.fromkeys(apart))
        if any(map(_evaluates_text, nodes)) and (table := functions.function_table()):
            tables["functions"] = self._define("FUNCTIONS", table)
        return tables

    def _define(self, name: str, value: Expr, *sources: Place) -> Global:
        name = self.names.claim(name)
        self.output.definitions.append(Definition(name, value, sources=sources))
        return Global(name)


def _titles(
    listing: s.BasicListing, units: list[Unit], options: Options
) -> dict[Step, str]:
    found = {step: title for unit in units for step, title in titles(unit).items()}
    for key, name in options.names.items():
        if not key.isdigit():
            continue
        named = [at for unit in units for at in unit.line_starts if str(at.line) == key]
        if not named:
            raise listing.source.error(
                f"{key!r} cannot be named: there is no such line"
            )
        found |= dict.fromkeys(named, identifier(name, "sub"))
    return found


def _read(kind: Type) -> Value:
    return Value(method(ZX, READERS[kind], result=kind, effects=WAITS))


def _evaluates_text(node: Node) -> bool:
    return is_val(node) or (isinstance(node, s.Ask) and not s.is_string(node.target))


def _may_nest(node: Node) -> bool:
    if isinstance(node, s.DefFn):
        return any(isinstance(part, s.FnCall) for part in walk(node))
    return _evaluates_text(node)


def _has_code_after_stop(step: Step, subroutines: set[Step]) -> bool:
    """A STOP that only keeps the program from falling into a subroutine has none."""
    if step.keyword != "STOP":
        return False
    later = step.after
    while later and later not in subroutines:
        if not isinstance(later.action, INERT):
            return True
        later = later.after
    return False
