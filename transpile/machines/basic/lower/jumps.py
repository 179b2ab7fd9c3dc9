"""GO TO, GO SUB, RETURN, RUN and the LOAD of a further program."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from transpile.analysis.steps import EdgeKind
from transpile.ir.builder import Builder, table
from transpile.ir.names import Namespace
from transpile.ir.nodes import (
    Block,
    Call,
    Cell,
    Const,
    Definition,
    Expr,
    Function,
    Global,
    Halt,
    Local,
    Plain,
    Program,
    Return,
    Switch,
)
from transpile.ir.ops import ANYTHING, BOOL, INT, NONE
from transpile.machines.basic.analysis.flow import (
    LOST_LINE,
    fixed_target,
    landings_of,
    line_expression,
)
from transpile.machines.basic.analysis.outcomes import Outcomes
from transpile.machines.basic.analysis.ranges import exactly
from transpile.machines.basic.analysis.routines import Routines
from transpile.machines.basic.analysis.steps import End, Junction, Returned, Step, Unit
from transpile.machines.basic.analysis.values import Values
from transpile.machines.basic.deletion import END_WITHOUT_LINES
from transpile.machines.basic.dialect import StatementJump
from transpile.machines.basic.lower import operators
from transpile.machines.basic.lower.expressions import Expressions
from transpile.machines.basic.lower.operations import (
    ZX,
    Value,
    constants,
    failing,
    function,
    method,
    report,
    unsupported,
)
from transpile.machines.basic.lower.traps import TrapLowering
from transpile.runtime.basic.jumps import LAST_LINE_NUMBER, PAST_THE_END

LINE = Local("line", INT)
"""What a junction matches."""
PROGRAM_NUMBER = Cell(ZX, "program_number", INT, "machine.program_number")
SHORTEST_MENU = 3


class JumpLowering:
    """Adds a function for each subroutine, and for each line that RUN names."""

    def __init__(
        self,
        values: Values,
        program: Program,
        builder: Builder,
        block: Callable[[Step], Block],
        names: Namespace,
        titles: Mapping[Step, str],
    ) -> None:
        self.flow, self.program = values.loops.flow, program
        self.builder, self.block = builder, block
        self._names, self._titles = names, titles
        self.routines = Routines(self.flow)
        self.calls_by_name = False
        """Whether every call must name its function, which has its own signature."""
        self._outcomes = Outcomes(values)
        self._functions: dict[Step, str] = {}
        self._called_from_python = {at.following for at in self.flow.units[0].entries}
        self._guarded: dict[Step, str] = {}
        self._overflows: dict[Block, str] = {}
        self.traps = TrapLowering(self.flow, block, self._guarded_code)
        self._tables: dict[Expr, Global] = {}
        self._ahead = cache(lambda entry: self.flow.ahead([entry]))

    def jump(self, step: Step, expressions: Expressions) -> None:
        if fixed := fixed_target(step):
            if fixed.line in step.unit.deletable_end:
                self._end_without_lines(step, Const(fixed.line))
            self._go(step, fixed)
            return
        number = expressions.value(line_expression(step))
        checks = failing(not number.range.within(0, LOST_LINE - 1))
        if step.keyword == "RUN" and checks.fails:
            # Report B comes before RUN clears the variables, and report N after.
            most = Const(LAST_LINE_NUMBER)
            rounded = function("whole", INT, number.expr, most, effects=checks)
            number = Value(self.builder.keep(rounded, "line"))
            self.builder.do(method(ZX, "clear", effects=ANYTHING))
        targets = [
            e.target
            for e in self.flow.ordinary(step)
            if e.kind is not EdgeKind.AFTER_CALL
        ]
        if step.unit.deletable_end:
            rounded = function("line_number", INT, number.expr, effects=checks)
            number = Value(self.builder.keep(rounded, "line"))
            self._end_without_lines(step, number.expr)
        if routines := self._menu(step, targets):
            self.builder.do(
                method(ZX, "go_sub", number.expr, routines, effects=ANYTHING)
            )
            self.builder.jump(self.block(step.after_call))
            return
        if len(self.flow.choices.get(step, ())) > 1:
            line = number.expr
            if not (number.native and self._hits_exactly(step, targets)):
                lines = self._lines(targets)
                line = function("line_at", INT, line, lines, effects=checks)
            self._choose(step, line, targets)
            return
        self.builder.keep(function("line_number", INT, number.expr, effects=checks))
        if targets:
            self._go(step, targets[0])
        else:  # No value is a line number, so the check itself stops the run.
            self.builder.end(Halt(report("B")))

    def _menu(self, step: Step, targets: Sequence[Step]) -> Expr | None:
        """The subroutines of a computed GO SUB by line, if all are plain calls."""
        entries = {at.line: at for at in self.flow.callees(step)}
        ends = sum(isinstance(at.action, End) for at in targets)
        if (
            self.calls_by_name
            or not SHORTEST_MENU <= len(entries) == len(targets) - ends
            or self._pushes(step)
            or _returns_to_the_end(step)
            or self.flow.returning.isdisjoint(entries.values())
        ):
            return None
        names = (Global(self._function(at, "sub")) for at in entries.values())
        return self._define("ROUTINES", table(dict(zip(entries, names, strict=True))))

    def _define(self, name: str, value: Expr) -> Global:
        if value not in self._tables:
            known = self._tables[value] = Global(self._names.claim(name))
            self.program.definitions.append(Definition(known.name, value))
        return self._tables[value]

    def _end_without_lines(self, step: Step, line: Expr) -> None:
        self.builder.do(method(ZX, step.unit.dialect.commands[END_WITHOUT_LINES], line))

    def junction(self, junction: Junction) -> None:
        cases = tuple(((step.line,), self.block(step)) for step in junction.lines)
        self.builder.block.exit = Switch(LINE, cases[:-1], cases[-1][1])

    def return_(self, step: Step) -> None:
        if step not in self.routines.inside:
            self.builder.end(Halt(report("7")))
            return
        if step in self.routines.counted:
            self.builder.do(method(ZX, "pop"))
        if _returns_to_the_end(step.unit.steps[-1]):
            self.builder.do(method(ZX, "returns_from", Const(step.line)))
        self.builder.end(Return())

    def load(self, step: Step, name: Expr) -> None:
        """LOAD or MERGE of a program. The call stops the run if it finds another."""
        starts, verb = step.unit.loadings[step], step.keyword.lower()
        operands = name, constants(*starts)
        key = method(ZX, f"{verb}_program", *operands, result=INT, effects=ANYTHING)
        self._switch(key, {n: self.traps.guarded(at) for n, at in starts.items()})

    def note_program(self, unit: Unit) -> None:
        """For the GO SUBs that must know in which program to go on."""
        if any(each.returns for each in self.flow.units):
            self.builder.assign(PROGRAM_NUMBER, Const(self.flow.units.index(unit)))

    def returned(self, returned: Returned) -> None:
        number, landings = self.flow.units.index, returned.landings.items()
        self._switch(PROGRAM_NUMBER, {number(u): self.block(at) for u, at in landings})

    def poked(self, step: Step, jump: StatementJump, expressions: Expressions) -> None:
        operands = (value.expr for value in expressions.operands(jump.operands))
        code = method(ZX, jump.method, *operands, result=INT, effects=ANYTHING)
        landings = landings_of(step, jump)
        blocks = {n: self.block(at) for n, at in landings.items()}
        # POKEs that the compiler cannot place may have named another statement.
        if step.keyword == "CONTINUE":
            blocks[-1] = self.builder.new_block()
            blocks[-1].exit = Halt(
                unsupported("CONTINUE to there"), places=(step.place,)
            )
        self._switch(code, blocks)

    def _switch(self, call: Expr, blocks: Mapping[int, Block]) -> None:
        """The call gives one of the keys, or does not return."""
        cases = tuple(((key,), block) for key, block in blocks.items())
        if len(cases) > 1:
            self.builder.end(Switch(call, cases[:-1], cases[-1][1]))
        elif cases:
            self.builder.do(call)
            self.builder.jump(cases[0][1])
        else:
            self.builder.do(call)
            self.builder.end(Halt(method(ZX, "end", effects=ANYTHING)))

    def _hits_exactly(self, step: Step, targets: Sequence[Step]) -> bool:
        """Whether each value is the very number of one of these lines."""
        lines = {exactly(at.line) for at in targets if at in step.unit.line_starts}
        return self._outcomes.of(line_expression(step), step) <= lines

    def _choose(self, step: Step, line: Expr, targets: Sequence[Step]) -> None:
        pushed = self._pushes(step) and not self.traps.in_every_routine
        if pushed:
            line = self.builder.keep(line, "line")
            self.builder.do(method(ZX, "push"))
        origin, arms = self.builder.block, []
        for target in targets:
            arms.append(((target.line,), self.builder.new_block()))
            self.builder.start(arms[-1][1])
            self._go(step, target, pushed)
        self.builder.start(origin)
        if not isinstance(targets[0].action, Junction):
            self.builder.end(Switch(line, tuple(arms[:-1]), arms[-1][1]))
            return
        self.builder.assign(LINE, line)
        if len(arms) == 1:
            self.builder.jump(arms[0][1])
        else:
            past = operators.operation("=", Value(LINE), Value(Const(PAST_THE_END)))
            self.builder.branch(past.expr, arms[1][1], arms[0][1])

    def _pushes(self, step: Step) -> bool:
        """The subroutines of one GO SUB are all counted, or none is."""
        calls = (edge for edge in self.flow.out[step] if edge.kind is EdgeKind.CALL)
        return any(edge.target in self.routines.counted for edge in calls)

    def _go(self, step: Step, target: Step, pushed: bool = False) -> None:
        if not pushed and self._pushes(step):
            self._push(step, target)
        if step.restarts:
            from_top = target is self.flow.start
            start = [] if from_top else [Global(self._function(target, "line"))]
            self.builder.end(Halt(method(ZX, "run", *start, effects=ANYTHING)))
        elif step.keyword == "GO SUB" and self._is_call(step, target):
            self._call(step, target)
        else:
            if step.keyword == "RUN":
                self.builder.do(method(ZX, "clear", effects=ANYTHING))
            self.builder.jump(self.block(target))

    def _is_call(self, step: Step, entry: Step) -> bool:
        """A GO SUB that never returns, and comes round to itself, closes a loop."""
        if isinstance(entry.action, End):
            return False
        may_return = entry in self.flow.returning or step.unit.has_traps
        return may_return or step not in self._ahead(entry)

    def _push(self, step: Step, entry: Step) -> None:
        """A GO SUB that is one too many is stacked, so its handler can RETURN to it."""
        handling = self.traps.handling(entry)
        if handling is None:
            self.builder.do(method(ZX, "push"))
            return
        if handling not in self._overflows:
            name = self._overflows[handling] = self._names.claim("on_err")
            self.program.functions.append(Function(name, handling))
        trapped, onward = self.builder.new_block(), self.builder.new_block()
        self.builder.branch(method(ZX, "push_fails", result=BOOL), trapped, onward)
        self.builder.start(trapped)
        self._return_from(step, entry, Call(self._overflows[handling], (), NONE))
        self.builder.start(onward)

    def _call(self, step: Step, entry: Step) -> None:
        call = Call(self._function(entry, "sub"), _parameters(entry), NONE)
        self._return_from(step, entry, call)

    def _return_from(self, step: Step, entry: Step, call: Call) -> None:
        if entry in self.flow.returning:
            self.builder.do(call)
            if _returns_to_the_end(step):
                self.builder.do(method(ZX, "end_at_return", effects=ANYTHING))
            self.builder.jump(self.block(step.after_call))
        else:
            self.builder.end(Halt(call))

    def _function(self, entry: Step, prefix: str) -> str:
        if entry not in self._functions:
            parameters = _parameters(entry)
            plain = f"{prefix}_at" if parameters else f"{prefix}_{entry.line}"
            name = self._names.claim(self._titles.get(entry, plain))
            is_outermost = prefix != "sub" or entry in self._called_from_python
            start = self.traps.guarded(entry, called=not is_outermost)
            self.program.functions.append(Function(name, start, parameters))
            self._functions[entry] = name
        return self._functions[entry]

    def entries(self) -> dict[Plain, Expr]:
        """The functions that Python may call, by line."""
        return {
            entry.line: Global(self._function(entry.following, "sub"))
            for entry in self.flow.units[0].entries
        }

    def _guarded_code(self, start: Step) -> str:
        if start not in self._guarded:
            is_named = start in self._titles and start not in self._functions
            name = self._titles[start] if is_named else f"line_{start.line}"
            self._guarded[start] = self._names.claim(name)
            guarded = Function(self._guarded[start], self.block(start))
            self.program.functions.append(guarded)
        return self._guarded[start]

    def _lines(self, targets: Sequence[Step]) -> Expr:
        """Their numbers. Those of a junction are too many to write in place."""
        first = targets[0]
        if not isinstance(first.action, Junction):
            return constants(
                *(t.line for t in targets if not isinstance(t.action, End))
            )
        numbers = (step.line for step in first.action.lines)
        return self._define("LINES", constants(*numbers))


def _returns_to_the_end(step: Step) -> bool:
    """Whether it is a last GO SUB, after which report 0 names the RETURN."""
    is_last_call = step.keyword == "GO SUB" and step.after is None
    return is_last_call and step.unit.dialect.resumes_at_next_line


def _parameters(entry: Step) -> tuple[Local, ...]:
    return (LINE,) if isinstance(entry.action, Junction) else ()
