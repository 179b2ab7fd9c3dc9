"""An HP-41 listing's routines, stops and computed calls, as a port has them."""

from __future__ import annotations

from collections import defaultdict

from transpile.analysis.graphs import reachable
from transpile.ir.builder import apply
from transpile.ir.names import module_namespace
from transpile.ir.nodes import (
    Apply,
    Block,
    Call,
    Const,
    Do,
    Expr,
    Function,
    Halt,
    Plain,
    Switch,
)
from transpile.ir.ops import FAILS, LIST, STR
from transpile.listing import Options
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.lower.naming import RUNTIME, Names
from transpile.machines.rpn.hp41.lower.program import HP41Lowering
from transpile.machines.rpn.hp41.lower.texts import ALPHA
from transpile.machines.rpn.hp41.port.guards import guard, tried
from transpile.machines.rpn.hp41.port.ignoring import SETTING, PortFlow, tests_ignoring
from transpile.machines.rpn.hp41.port.instructions import PortInstructions
from transpile.machines.rpn.hp41.port.naming import names_in_texts
from transpile.machines.rpn.hp41.port.pointers import Pointers
from transpile.machines.rpn.hp41.port.returns import Returns
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.machines.rpn.lower.ops import applied, literal, op_of
from transpile.machines.rpn.lower.program import Lowering
from transpile.machines.rpn.lower.stack import LEVELS
from transpile.machines.rpn.port.depth import BEGIN_CALL, END_CALL, MARK
from transpile.machines.rpn.port.lowering import PortLowering
from transpile.machines.rpn.port.stops import SHOW, Stop
from transpile.machines.rpn.port.variables import RESERVED, Memory
from transpile.runtime.rpn.hp41.catalog import OPERATIONS
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.hp41.messages import nonexistent
from transpile.runtime.rpn.hp41.porting import missing_label, missing_program
from transpile.runtime.rpn.hp41.programs import Label, label_in
from transpile.runtime.rpn.instructions import Control, Instruction
from transpile.source import ListingError

PORT_RUNTIME = (
    *RUNTIME,
    "transpile.runtime.rpn.counting",
    "transpile.runtime.rpn.porting",
    "transpile.runtime.rpn.hp41.porting",
)
ENTRY_FLAGS = 22, 23
PRINTER_FLAG, RANGE_FLAG = 21, 24


class HP41PortLowering(PortLowering, HP41Lowering):
    flow: PortFlow
    instructions: PortInstructions
    _after_call: Block | None = None

    def __init__(self, listing: Focal, options: Options) -> None:
        flow, names = PortFlow(listing, options), Names(listing, options.names)
        names.chosen = {**names_in_texts(flow), **names.chosen}
        chosen = {int(k[1:]): v for k, v in names.chosen.items() if k[0] == "R"}
        taken = {*RESERVED, *map(names.routine, flow.programs.label_at)}
        self.memory = Memory(chosen, module_namespace(PORT_RUNTIME, taken))
        steps = [flow.at(line) for line in sorted(flow.reached)]
        entries = {*flow.entries}  # A module also has one after each of its last stops.
        super().__init__(listing, flow, PortInstructions(names, steps, self.memory))
        self.stops, self.guarded = {}, frozenset(flow.guarded)
        minds_range = Instruction("SF", RANGE_FLAG) in steps
        self.may_overflow = flow.lines if minds_range else flow.exposed | flow.guarded
        computing = [n for n in flow.reached if flow.at(n).indirect and self._leaps(n)]
        public = self._public(entries, computing, options)
        pointers = Pointers(flow, public, self.instructions.letters)
        self.instructions.listed, self.memory.trusted = (
            pointers.reached,
            pointers.trusted,
        )
        self.increments = pointers.increments()
        self._choices = {line: pointers.choices(line) for line in computing}
        self.choices = {n: {*c.targets.values()} for n, c in self._choices.items()}
        self.unported = {n: {*c.unported.values()} for n, c in self._choices.items()}
        self.returns = Returns(flow, self.choices, self._is_last)
        self.watched = self.returns.watched
        self.counted: dict[int, Function] = {}
        called = {to for line in flow.reached for to in self._callees(line)}
        stops = flow.reached - flow.graph.ahead(called)
        self.endings = {line for line in stops if self._ends_run(line, public)}
        self.starts = {line: self.function(line) for line in sorted(public)}
        for start in self.starts.values():
            start.public = True

    def _public(
        self, entries: set[int], computing: list[int], options: Options
    ) -> list[int]:
        flow = self.flow
        computed = {self.head(to) for n in computing for to in flow.graph.callees(n)}
        public = [n for n in sorted(entries) if n not in computed or self.keys(n)]
        public += (n for n in entries - {*public} if self._is_chosen(n, options))
        # `RTN GTO "NAME"` only lets R/S run a program again.
        labelled = [line for line in public if self.labels(line)]
        return [
            n
            for n in public
            if n in labelled or self.landing(n, labelled) not in labelled
        ]

    def _leaps(self, line: int) -> bool:
        return self.flow.control(line) in (Control.JUMP, Control.CALL)

    def _is_last(self, line: int) -> bool:
        return self.is_end(self.landing(line + 1, ()))

    def keys(self, start: int) -> list[Label]:
        """Those of its labels that are meant for the keyboard."""
        labels = self.labels(start)
        return [each for each in labels if isinstance(each, str) or each in KEY_LABELS]

    def labels(self, start: int) -> list[Label]:
        lines = range(start, self.flow.past_labels(start))
        return [self.flow.at(line).operand for line in lines]

    def refusal(self, line: int, what: str) -> ListingError:
        place = self.listing.places[line - 1]
        cause = f"a port cannot keep {what}: build a module instead"
        return self.listing.source.error(cause, place.line, place.column)

    def _is_chosen(self, start: int, options: Options) -> bool:
        return not set(options.entries).isdisjoint(self.labels(start))

    def _ends_run(self, line: int, starts: list[int]) -> bool:
        name = self.flow.at(line).name
        if name not in ("STOP", "PROMPT"):
            return False
        onward = self.landing(line + 1, starts)
        is_menu = name == "STOP" or onward > line
        return self.is_end(onward) or (is_menu and onward in starts)

    def _tests_entry(self, line: int) -> bool:
        _, flag, indirect = self.flow.at(line)
        is_test = self.flow.control(line) is Control.TEST
        is_of_flag = is_test and bool(self.flow.operation(line).limit)
        return is_of_flag and flag in ENTRY_FLAGS and not indirect

    def _callees(self, line: int) -> list[int]:
        if line not in self.choices:
            return self.flow.graph.callees(line)
        own = self.flow.programs.program(line)
        is_call = self.flow.at(line).name == "XEQ"
        return [to for to in self.choices[line] if is_call or to not in own]

    # Routines

    def head(self, line: int) -> int:
        return self.flow.programs.head(line)

    def resumes_at(self, line: int) -> int:
        return self.flow.programs.after(line)

    def function(self, line: int, *, plain: bool = False) -> Function:
        head = self.flow.programs.head(line)
        if (head, True) not in self._functions:
            name = self.names.namespace.claim(self.block_name(head))
            self._functions[head, True] = self.routine(name, head)
        return self._functions[head, True]

    def to(self, line: int) -> Block:
        head = self.flow.programs.head(line)
        return self.block(line if head <= self.line < line else head)

    def functions(self) -> list[Function]:
        functions = [*super().functions(), *self.counted.values()]
        return sorted(functions, key=lambda function: function.entry.order)

    def call(self, routine: int, resume: int) -> None:
        head, builder = self.head(routine), self.builder
        if (resume - 1, head) in self.returns.jumps:
            builder.jump(self.block(head))
            builder.start(builder.new_block())
        elif head not in self.returns.counted:
            self.call_plain(routine)
        else:
            if head not in self.counted:
                # It is a function of its own, since a jump to it is not to be counted.
                name = self.names.namespace.claim(f"xeq_{self.block_name(head)}")
                self.counted[head] = self.routine(name, head)
                self.counted[head].entry.statements.insert(0, MARK)
            builder.assign_all(LEVELS, (Call(self.counted[head].name, LEVELS),))

    def leave(self, line: int) -> None:
        self.finish()

    def go_on(self, line: int, condition: Expr | None = None) -> None:
        if self._after_call:
            self.builder.jump(self._after_call)
        else:
            Lowering.go_on(self, line, condition)

    def write_step(self, line: int) -> None:
        self._refuse_what_is_lost(line)
        control = self.flow.control(line)
        if control is Control.RETURN:
            self.finish()
        elif line in self.guarded and not self._leaps(line):
            guard(self, line)
        elif line in self.watched:
            self._watched_call(line)
        elif line in self.guarded:
            self._guarded_leap(line)
        elif line in self.increments:
            self._add_one(line)
        elif tests_ignoring(self.flow, line) and self.flow.is_surely_ignoring(line):
            name = self.flow.at(line).name
            if name.endswith("?C"):
                self.instructions.lower(SETTING._replace(name="CF"))
            self.stack.set_lift(True)
            self.go_on(line, Const(name.startswith("FS")))
        else:
            self.write_instruction(line)

    def _watched_call(self, line: int) -> None:
        builder = self.builder
        call = builder.keep(apply(BEGIN_CALL, Const(line)), "call")
        builder.jump(start := builder.new_block())
        builder.start(onward := builder.new_block())
        builder.do(apply(END_CALL, call))
        builder.jump(self.to(line + 1))
        builder.start(start)
        self._after_call = onward
        (self._guarded_leap if line in self.guarded else self.write_instruction)(line)
        self._after_call = None

    def _guarded_leap(self, line: int) -> None:
        """One that fails leaves stack lift as it was."""
        step, instructions = self.flow.at(line), self.instructions
        if step.indirect:
            address = instructions.read(instructions.register(step.operand))
            self.jump_indirectly(line, address)
        else:
            failure = apply(op_of(nonexistent, FAILS), Const(spelled(step)))
            self.builder.do(tried(failure))
            self.go_on(line)

    def _add_one(self, line: int) -> None:
        instructions = self.instructions
        register = instructions.register(self.flow.at(line).operand)
        operands = instructions.read(register), literal(1)
        total = self.builder.keep(applied(OPERATIONS["+"], operands, True))
        instructions.write(register, total)
        self.stack.set_lift(True)
        self.builder.jump(self.to(self.flow.skip(line)))

    def _refuse_what_is_lost(self, line: int) -> None:
        name, operand, indirect = self.flow.at(line)
        operation = self.flow.operation(line)
        if name in ("PASN", "PRKEYS"):
            raise self.refusal(line, "key assignments")
        if operand == "a" and (operation.uses_register or indirect):
            raise self.refusal(line, "the pending returns in register a")
        if name == "PSE" and any(map(self._tests_entry, self._until_stop(line))):
            raise self.refusal(line, "what is keyed in during a pause")

    def _asks_by_flag_21(self, line: int) -> bool:
        flow = self.flow
        takes = "x" in flow.operation(line + 1).takes.split()
        is_question = str(flow.at(line - 1).operand).rstrip().endswith("?")
        if not (self._tests_entry(line + 1) or (takes and is_question)):
            return False

        def onward(at: int) -> list[int]:
            is_cleared = flow.at(at) == Instruction("CF", PRINTER_FLAG)
            return [] if is_cleared else flow.graph.onward(at)

        sets = (
            n for n in flow.reached if flow.at(n) == Instruction("SF", PRINTER_FLAG)
        )
        return line in reachable(sets, onward)

    def _until_stop(self, line: int) -> set[int]:
        def onward(at: int) -> list[int]:
            is_over = self.flow.control(at) is Control.STOP
            is_cleared = self.flow.at(at) in [Instruction("CF", n) for n in ENTRY_FLAGS]
            return [] if is_over or is_cleared else self.flow.graph.onward(at)

        return reachable([line], onward)

    # Stops and jumps

    def write_showing(self, first: int, line: int, *shown: Expr) -> None:
        name, operand, indirect = self.flow.at(line)
        if name == "AVIEW" and self._asks_by_flag_21(line):
            raise self.refusal(line, "an answer to an AVIEW that flag 21 stops")
        instructions = self.instructions
        if name == "VIEW":
            shown = (instructions.read(instructions.register(operand, indirect)),)
        elif name in ("PROMPT", "AVIEW") or self.flow.at(line - 1).name == "AON":
            shown = shown or (ALPHA,)
            shown = shown if shown[1:] or shown[0].type == STR else (Const(""), *shown)
        self.line = line
        self.stack.set_lift(True)
        if name == "OFF":
            self.builder.do(instructions.value(self.flow.at(line)))
        if self.waits(line):
            self.ask(first, line, self._stop_at(line, shown), *shown)
            return
        if shown:
            self.add(Do(apply(SHOW, *shown)), first, line)
        if line in self.endings:
            self.finish()
        else:
            self.go_on(line)

    def _stop_at(self, line: int, text: tuple[Expr, ...]) -> Stop:
        flow = self.flow
        words = [str(part.value) for part in text if isinstance(part, Const)]
        after = flow.at(self.landing(line + 1, ())).name
        return Stop(
            is_question="?" in "".join(words) or 0 < len(words) == len(text),
            names_several="^" in "".join(words),
            is_optional=any(map(self._tests_entry, self._until_stop(line + 1))),
            takes_nothing=flow.at(line - 1).name == "AON" or after in ("AOFF", "ASTO"),
        )

    def jump_indirectly(self, line: int, address: Expr) -> None:
        builder, is_call = self.builder, self.flow.at(line).name == "XEQ"
        is_guarded = line in self.flow.guarded
        label: Expr = apply(op_of(label_in, FAILS, "label"), address)
        assert isinstance(label, Apply)
        targets, unported = self._choices[line]
        others = [apply(LIST, *map(Const, unported))] * bool(unported)
        named = dict(zip(["unported"], others, strict=False))
        if is_call and not (targets or is_guarded):
            call = apply(op_of(missing_program, FAILS), label, LEVELS[0], **named)
            builder.assign(LEVELS[0], call)
            self.go_on(line)
            return
        label = builder.keep(tried(label) if is_guarded else label, "label")
        labels_at: dict[int, list[Plain]] = defaultdict(list)
        for each, target in targets.items():
            labels_at[self.head(target)].append(each)
        blocks = {at: builder.new_block() for at in labels_at}
        cases = [(tuple(labels_at[at]), block) for at, block in blocks.items()]
        if is_guarded:
            cases.append(((None,), self._after_call or self.to(line + 1)))
        builder.end(Switch(label, tuple(cases), otherwise := builder.new_block()))
        for target, block in blocks.items():
            builder.start(block)
            self.stack.set_lift(True)
            if is_call:
                self.call(target, line + 1)
                self.go_on(line)
            elif target not in self.flow.programs.program(line):
                self.call_plain(target)
                self.finish()
            else:
                builder.jump(self.to(target))
        builder.start(otherwise)
        failure = op_of(missing_label, FAILS)
        if is_guarded:
            builder.do(tried(apply(failure, label, *others)))
            self.go_on(line)
        else:
            builder.end(Halt(apply(failure, label, **named)))
