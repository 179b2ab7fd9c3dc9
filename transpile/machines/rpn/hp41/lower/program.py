"""From an HP-41 listing to IR."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from transpile.ir.builder import apply, table
from transpile.ir.nodes import (
    Apply,
    Const,
    Do,
    Expr,
    Global,
    Halt,
    Plain,
    Program,
    Return,
    Switch,
)
from transpile.ir.ops import ANY, BOOL, FAILS, LIST, NONE, Form, Op, touching
from transpile.listing import Options
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.hp41.lower.naming import RUNTIME, Names
from transpile.machines.rpn.hp41.lower.registers import (
    USUAL_SIZE,
    HP41Instructions,
    M,
    R,
    data_register,
)
from transpile.machines.rpn.hp41.lower.routes import Routes
from transpile.machines.rpn.hp41.lower.texts import (
    REPLACING,
    WHOLE_NUMBERS,
    builds_alpha,
    continues_text,
    text_parts,
    text_statement,
)
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.machines.rpn.lower.ops import op_of
from transpile.machines.rpn.lower.program import LIBRARY, driver_call, entry_table
from transpile.machines.rpn.lower.refining import own_passes
from transpile.machines.rpn.lower.stack import LIFT
from transpile.runtime.rpn.hp41.messages import nonexistent
from transpile.runtime.rpn.hp41.programs import ProgramMemory, label_in
from transpile.runtime.rpn.hp41.status import recalls_bytes
from transpile.runtime.rpn.hp41.translated import HP41, no_such_label
from transpile.runtime.rpn.instructions import Control, Effect, Instruction

USAGE = """\
Type actions such as `12 STO 01`, `XEQ "NAME"` or `R/S`, or `help`.
From Python, call `new_machine().run("NAME", 12)`."""

SPENDS_FLAG = touching("flags", "flags display", fails=True)
SHOWS = touching("alpha flags display", "alpha display outside", fails=True)
ASSUME_SIZE = op_of(HP41.assume_size, touching("registers", fails=True))


def lower(listing: Focal, options: Options) -> Program:
    flow, names = HP41Flow(listing, options), Names(listing, options.names)
    loose_bytes = any(map(recalls_bytes, flow.steps))
    lowering = HP41Lowering(listing, flow, HP41Instructions(names, loose_bytes))
    entries = {line: lowering.function(line) for line in sorted(flow.entries)}
    lowering.write_blocks()
    named = (data_register(flow.at(line)) for line in flow.reached)
    sizes = (n + 1 for n in named if n is not None and n < USUAL_SIZE)
    return Program(
        ambients=(M, R),
        functions=lowering.functions(),
        definitions=[
            *names.definitions(),
            replace(entry_table(entries), annotation="dict[int, Routine]"),
        ],
        runtime=RUNTIME,
        driver=driver_call(
            "HP41Driver",
            [step.instruction for step in listing.steps],
            _written(listing.programs),
            assumed_size=Const(max(sizes, default=0)),
            uncounted_levels=lowering.uncounted_levels(),
        ),
        usage=USAGE,
        library=LIBRARY.format(caller="HP41Caller"),
        own_passes=own_passes(WHOLE_NUMBERS),
    )


def _written(programs: ProgramMemory) -> Expr:
    labels: dict[Plain, Expr] = {
        label: apply(LIST, *map(Const, lines))
        for label, lines in programs.labels.items()
    }
    targets: dict[Plain, Expr] = {n: Const(to) for n, to in programs.targets.items()}
    modules: dict[str, Expr] = {}
    if programs.memory_end < programs.ends[-1]:
        modules["memory_end"] = Const(programs.memory_end)
        modules["machine_code"] = apply(LIST, *map(Const, programs.machine_code))
    return apply(
        Op(Form.FUNCTION, "ProgramMemory", ANY),
        table(labels),
        apply(LIST, *map(Const, programs.ends)),
        Const(programs.largest_size),
        *[table(targets)] * bool(targets),
        **modules,
    )


class HP41Lowering(Routes):
    def write_step(self, line: int) -> None:
        if not self.variant and self.routines.ends_in_plain_call(line):
            self.call_plain(line)
            (last,) = self.routines.returns_from(line)
            self.builder.place = self.listing.places[last - 1]
            self.leave(last)
        else:
            self.write_instruction(line)

    def write_instruction(self, line: int) -> None:
        instruction, control = self.flow.at(line), self.flow.control(line)
        if control is Control.RETURN:
            self.leave(line)
        elif control in (Control.JUMP, Control.CALL):
            self._jump(line)
        elif control in (Control.STOP, Control.VIEW):
            self.write_showing(line, line)
        elif line in self.flow.guarded:
            self._guard(line)
        elif instruction == Instruction("TEXT", ""):
            self._go_on_with_lift(line)
        elif builds_alpha(instruction):
            self._build_text(line)
        else:
            super().write_step(line)

    def go_on(self, line: int, condition: Expr | None = None) -> None:
        if self.flow.at(line).name == "PSIZE":
            self.builder.do(apply(ASSUME_SIZE, M))
        super().go_on(line, condition)

    def _go_on_with_lift(self, line: int) -> None:
        self.stack.set_lift(True)
        self.go_on(line)

    # Text, and what shows it

    def _is_join(self, line: int) -> bool:
        graph = self.flow.graph
        return line in self.routines.starts or len(graph.into[line]) > 1

    def _build_text(self, first: int) -> None:
        flow, last = self.flow, first
        while not self._is_join(last + 1) and continues_text(flow.at(last + 1)):
            last += 1
        run = flow.steps[first - 1 : last]
        is_shown = flow.at(last + 1).name in ("PROMPT", "AVIEW")
        if run[0].name in REPLACING and is_shown and not self._is_join(last + 1):
            self.write_showing(first, last + 1, *text_parts(run, self.instructions))
        else:
            self.add(text_statement(run, self.instructions), first, last)
            self._go_on_with_lift(last)

    def write_showing(self, first: int, line: int, *shown: Expr) -> None:
        """A stop or a view on this line, with the text from the lines above it."""
        (name, operand, indirect), stack = self.flow.at(line), self.stack
        if name == "VIEW":
            shown = (
                self.instructions.read(self.instructions.register(operand, indirect)),
            )
        method = {"STOP": "wait", "OFF": "off"}.get(name, name.lower())
        resume = Const(line + 1)
        if line in self.routines.last_stops:
            if name == "PROMPT":
                self.add(Do(apply(op_of(HP41.show, SHOWS), M, *shown)), first, line)
            self.builder.place = self.listing.places[line - 1]
            stack.set_lift(True)
            self.stop(line + 1)
            return
        if name == "OFF":
            self.hand_over(method, lift=LIFT, resume=resume)
        elif self.routines.waits(line):
            self.add(Do(stack.handed_to(method, *shown, resume=resume)), first, line)
            stack.load()
        else:
            op = Op(Form.METHOD, method, NONE, SHOWS, takes_plain=True)
            self.add(Do(apply(op, M, *shown)), first, line)
        self.line = line
        self._go_on_with_lift(line)

    # Jumps

    def _jump(self, line: int) -> None:
        name, operand, indirect = instruction = self.flow.at(line)
        self.stack.set_lift(True)
        if indirect:
            self.jump_indirectly(
                line, self.instructions.read(self.instructions.register(operand))
            )
        elif self.flow.lacks_target(line):
            failure = apply(op_of(nonexistent, FAILS), Const(spelled(instruction)))
            if line in self.flow.guarded:
                self.builder.do(_tried(failure))
                self.go_on(line)
            else:
                self.builder.end(Halt(failure))
        elif name == "GTO":
            self.builder.jump(self.to(*self.flow.targets(line)))
        else:
            self.call(self.flow.targets(line)[0], line + 1)
            self.go_on(line)

    def jump_indirectly(self, line: int, address: Expr) -> None:
        flow, builder = self.flow, self.builder
        if line in flow.guarded:
            finds = apply(op_of(HP41.finds, SPENDS_FLAG), M, address, Const(line))
            builder.branch(finds, found := builder.new_block(), self.to(line + 1))
            builder.start(found)
        if flow.at(line).name == "XEQ":
            self.hand_over("xeq_indirect", address, resume=Const(line + 1))
            self.go_on(line)
            return
        labels_at = defaultdict(list)
        for number, target in flow.numeric_targets(line).items():
            labels_at[flow.programs.head(target)].append(number)
        label = builder.keep(apply(op_of(label_in, FAILS, "label"), address), "label")
        cases = [(tuple(each), self.to(at)) for at, each in labels_at.items()]
        builder.end(Switch(label, tuple(cases), otherwise := builder.new_block()))
        builder.start(otherwise)
        if flow.may_leave_by_name(line):
            builder.end(Return((self.stack.handed_to("gto_global", label),)))
        else:
            builder.end(Halt(apply(op_of(no_such_label, FAILS), label)))

    # Guards

    def _guard(self, line: int) -> None:
        operation = self.flow.operation(line)
        name, operand, indirect = instruction = self.flow.at(line)
        is_test = operation.control is Control.TEST
        if operation.effect is Effect.NONE and not (is_test or operation.uses_register):
            action = self.instructions.value(instruction)
            assert isinstance(action, Apply)
            self.builder.do(_tried(action))
            self._go_on_with_lift(line)
            return
        words = map(Const, (name,) if operand == "" else (name, operand))
        more = {"indirect": Const(True)} if indirect else {}
        attempt = self.stack.handed_to("attempt", *words, **more)
        attempt = replace(attempt, op=replace(attempt.op, result=BOOL))
        answer = self.builder.keep(attempt, "holds")
        self.stack.load()
        self.go_on(line, answer if is_test else None)


def _tried(action: Apply) -> Apply:
    """`m.try_to(f, a, b)` for `f(a, b)`."""
    op, arguments = action.op, action.args
    callee: Expr = Global(op.name)
    if op.form is Form.METHOD:
        callee, arguments = apply(Op(Form.ATTRIBUTE, op.name, ANY), M), arguments[1:]
    effects = op.effects | SPENDS_FLAG
    guard = replace(op, form=Form.METHOD, name="try_to", result=BOOL, effects=effects)
    return apply(guard, M, callee, *arguments)
