"""From an HP-41 listing to IR."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from transpile.ir.builder import apply, table
from transpile.ir.nodes import (
    Const,
    Definition,
    Do,
    Expr,
    Global,
    Halt,
    Plain,
    Positions,
    Program,
    Return,
    Statement,
    Switch,
)
from transpile.ir.ops import ANY, FAILS, LIST, NONE, Form, Op
from transpile.listing import Listing, Options
from transpile.machines.rpn.hp41.listing import NOT_BUILT, Focal, focal
from transpile.machines.rpn.hp41.lower.facts import (
    data_register,
    ignoring_lines,
    is_checked_later,
    proven_sizes,
)
from transpile.machines.rpn.hp41.lower.flow import RETURNS, STOPS, TESTS, Calling, Flow
from transpile.machines.rpn.hp41.lower.guards import lower_guarded
from transpile.machines.rpn.hp41.lower.naming import ENTRIES, RUNTIME, Names
from transpile.machines.rpn.hp41.lower.ops import LABEL_IN, M, R
from transpile.machines.rpn.hp41.lower.routes import Routes
from transpile.machines.rpn.hp41.lower.steps import Steps, can_fail
from transpile.machines.rpn.hp41.lower.texts import (
    builds_alpha,
    continues_text,
    text_statement,
)
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.machines.rpn.lower.stack import LIFT
from transpile.runtime.rpn.hp41.execute import HOLD_LIFT
from transpile.runtime.rpn.hp41.scratch import SCRATCH

USAGE = 'Type actions such as `12 STO 01`, `XEQ "NAME"` or `R/S`, or `help`.'
DRIVER = Op(Form.FUNCTION, "Driver", "Driver")
LAYOUT = Op(Form.FUNCTION, "Layout", "Layout")
LABELLED = Op(Form.METHOD, "labelled", "Routine", FAILS)
NONEXISTENT = Op(Form.FUNCTION, "nonexistent", ANY, FAILS)
NOT_SUPPORTED = Op(Form.FUNCTION, "not_supported", ANY, FAILS)


def lower(listing: Listing, options: Options) -> Program:
    program = focal(listing)
    for label in options.entries:
        if label not in program.layout.labels:
            raise program.source.error(f"the entry {label} is no label of the listing")
    return _Lowering(program, options).program()


def _driver(flow: Flow, synthetic: bool) -> Expr:
    layout = flow.layout
    labels: dict[Plain, Expr] = {
        label: apply(LIST, *map(Const, lines)) for label, lines in layout.labels.items()
    }
    ends = apply(LIST, *map(Const, layout.ends))
    registers = (data_register(flow.at(line)) for line in flow.reached)
    size = max((number + 1 for number in registers if number is not None), default=0)
    return apply(
        DRIVER,
        Global(ENTRIES),
        apply(LAYOUT, table(labels), ends, Const(layout.largest_size)),
        Positions(),
        Global("__doc__"),
        assumed_size=Const(0 if flow.options.guards else size),
        uncounted_levels=Const(flow.deepest if flow.plain_routines else 0),
        synthetic=Const(synthetic),
    )


class _Lowering:
    def __init__(self, listing: Focal, options: Options) -> None:
        self.flow = flow = Flow(listing, options)
        self.ignoring = ignoring_lines(flow)
        self.sizes = proven_sizes(flow, self.ignoring)
        self.names = Names(listing, options.names)
        self.routes = routes = Routes(flow, self.names)
        self.builder, self.stack = routes.builder, routes.stack
        recalls_scratch = any(
            name in ("RCL", "X<>") and operand in SCRATCH and not indirect
            for name, operand, indirect in map(flow.at, flow.reached)
        )
        self.steps = Steps(self.builder, self.stack, self.names, recalls_scratch)
        skips = (flow.skip(n) for n in flow.reached if flow.at(n).name in TESTS)
        self.joins = {*flow.entries, *skips}

    def program(self) -> Program:
        entries: dict[Plain, Expr] = {
            line: self.routes.entry(line) for line in sorted(self.flow.entries)
        }
        for line in self.routes.lines():
            self._lower_line(line)
        lookup = Definition(ENTRIES, table(entries), "dict[int, Routine]")
        return Program(
            ambients=(M, R),
            functions=self.routes.functions(),
            definitions=[*self.names.definitions(), lookup],
            runtime=RUNTIME,
            driver=_driver(self.flow, self.steps.loose_bytes),
            usage=USAGE,
        )

    def _lower_line(self, line: int) -> None:
        instruction, routes, steps = self.flow.at(line), self.routes, self.steps
        name = instruction.name
        steps.size = self.sizes.get(line, 0)
        if name in NOT_BUILT:
            self.builder.end(Halt(apply(NOT_SUPPORTED, Const(name))))
        elif self._needs_guard(line):
            lower_guarded(routes, steps, line, self._jump)
        elif name in ("GTO", "XEQ", "XROM", *RETURNS):
            self._jump(line)
        elif builds_alpha(instruction):
            routes.go_on(self._build_text(line))
        elif name in STOPS:
            viewed = [steps.read(steps.register(instruction))] if name == "VIEW" else []
            lift = {"lift": LIFT} if name == "OFF" else {}
            routes.hand_over(name.lower(), *viewed, **lift)
            routes.go_on(line)
        else:
            if is_checked_later(self.flow, line):
                steps.size = int(instruction.operand) + 1
            routes.go_on(line, steps.lower(instruction), lift=name not in HOLD_LIFT)

    def _needs_guard(self, line: int) -> bool:
        if line not in self.ignoring:
            return False
        instruction = self.flow.at(line)
        if instruction.name in ("GTO", "XEQ"):
            return self.flow.target(line) is None
        return can_fail(instruction, max(self.steps.size, self.ignoring[line]))

    def _build_text(self, first: int) -> int:
        """Gives the last line of the run."""
        flow, last = self.flow, first
        while last + 1 not in self.joins:
            if not continues_text(flow.at(last + 1), self.steps.size):
                break
            last += 1
        run = [flow.at(line) for line in range(first, last + 1)]
        shown_by = "" if last + 1 in self.joins else flow.at(last + 1).name
        is_literal = run[0].name == "TEXT" and all(each.name != "ARCL" for each in run)
        if is_literal and shown_by in ("PROMPT", "AVIEW"):
            text = Const("".join(str(each.operand) for each in run))
            shown = self.routes.with_stack(shown_by.lower(), NONE, text)
            self._add(Do(shown), first, last + 1)
            self.stack.load()
            return last + 1
        self._add(text_statement(run, self.steps), first, last)
        return last

    def _add(self, statement: Statement, first: int, last: int) -> None:
        places = self.flow.listing.places[first - 1 : last]
        self.builder.block.statements.append(replace(statement, places=places))

    def _jump(self, line: int) -> None:
        name, operand, indirect = instruction = self.flow.at(line)
        target = self.flow.target(line)
        self.stack.set_lift(True)
        if name in RETURNS and self.routes.plain:
            self.builder.end(Return(self.stack.levels))
        elif name in RETURNS:
            self.routes.leave("rtn")
        elif indirect and name == "GTO":
            self._match_label(line, self.steps.read(self.steps.named(operand)))
        elif indirect:
            self._call_indirectly(line, self.steps.read(self.steps.named(operand)))
        elif target is None:
            self.builder.end(Halt(apply(NONEXISTENT, Const(spelled(instruction)))))
        elif name == "GTO":
            self.builder.jump(self.routes.to(target))
        else:
            self._call(line, target)

    def _call(self, line: int, routine: int) -> None:
        routes = self.routes
        match self.flow.calling(line, routine):
            case Calling.PLAIN:
                routes.call(routine)
                routes.go_on(line)
            case Calling.COUNTED:
                routes.hand_over("xeq", routes.entry(routine))
                routes.go_on(line)
            case Calling.CONTINUED:
                routes.leave("xeq_then", routes.entry(routine), routes.entry(line + 1))

    def _call_indirectly(self, line: int, address: Expr) -> None:
        routes = self.routes
        if self.flow.options.guards:  # the guard has run any function by that name
            routine = apply(LABELLED, M, apply(LABEL_IN, address))
            routes.leave("xeq_then", routine, routes.entry(line + 1))
        else:
            routes.hand_over("xeq_indirect", address)
            routes.go_on(line)

    def _match_label(self, line: int, address: Expr) -> None:
        builder, labels_at = self.builder, defaultdict(list)
        for number, target in self.flow.numeric_targets(line).items():
            labels_at[self.flow.layout.head(target)].append(number)
        label = builder.keep(apply(LABEL_IN, address), "label")
        cases = [(tuple(each), self.routes.to(at)) for at, each in labels_at.items()]
        builder.end(Switch(label, tuple(cases), otherwise := builder.new_block()))
        builder.start(otherwise)
        self.routes.leave("gto_global", label)
