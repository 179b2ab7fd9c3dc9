"""An HP-41 listing's routines, stops and computed calls, as a port has them."""

from __future__ import annotations

from collections import defaultdict

from transpile.analysis.graphs import reachable
from transpile.ir.builder import apply
from transpile.ir.names import module_namespace
from transpile.ir.nodes import (
    Apply,
    Block,
    Const,
    Do,
    Expr,
    Function,
    Halt,
    Plain,
    Switch,
)
from transpile.ir.ops import FAILS, STR
from transpile.listing import Options
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.hp41.lower.naming import RUNTIME, Names
from transpile.machines.rpn.hp41.lower.program import HP41Lowering
from transpile.machines.rpn.hp41.lower.texts import ALPHA
from transpile.machines.rpn.hp41.port.guards import guard, lines_to_guard, tried
from transpile.machines.rpn.hp41.port.instructions import PortInstructions
from transpile.machines.rpn.hp41.port.naming import names_in_texts
from transpile.machines.rpn.lower.ops import op_of
from transpile.machines.rpn.lower.program import Lowering
from transpile.machines.rpn.port.lowering import PortLowering
from transpile.machines.rpn.port.stops import SHOW, Stop
from transpile.machines.rpn.port.variables import RESERVED, Memory
from transpile.runtime.rpn.hp41.catalog import OPERATIONS
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.hp41.porting import missing_label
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
RANGE_FLAG = 24


class HP41PortLowering(PortLowering, HP41Lowering):
    instructions: PortInstructions

    def __init__(self, listing: Focal, options: Options) -> None:
        flow, names = HP41Flow(listing, options), Names(listing, options.names)
        entries = set(flow.entries)
        names.chosen = {**names_in_texts(flow), **names.chosen}
        chosen = {int(k[1:]): v for k, v in names.chosen.items() if k[0] == "R"}
        taken = {*RESERVED, *map(names.routine, flow.programs.label_at)}
        self.memory = Memory(chosen, module_namespace(PORT_RUNTIME, taken))
        steps = [flow.at(line) for line in sorted(flow.reached)]
        super().__init__(listing, flow, PortInstructions(names, steps, self.memory))
        self.stops, self.guarded = {}, lines_to_guard(flow)
        self.minds_range = Instruction("SF", RANGE_FLAG) in steps
        self.choices = {
            line: set(self._choices(line).values())
            for line in flow.reached
            if flow.at(line).indirect and flow.at(line).name in ("GTO", "XEQ")
        }
        called = {to for line in flow.reached for to in self._callees(line)}
        graph = flow.graph
        computed = {
            flow.programs.head(to) for n in self.choices for to in graph.callees(n)
        }
        public = [n for n in sorted(entries) if n not in computed or self.keys(n)]
        public += (n for n in entries - {*public} if self._is_chosen(n, options))
        # `RTN GTO "NAME"` only lets R/S run a program again.
        labelled = [line for line in public if self.labels(line)]
        public = [
            n
            for n in public
            if n in labelled or self.landing(n, labelled) not in labelled
        ]
        stops = flow.reached - flow.graph.ahead(called)
        self.endings = {line for line in stops if self._ends_run(line, public)}
        self.starts = {line: self.function(line) for line in sorted(public)}
        for start in self.starts.values():
            start.public = True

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

    def _choices(self, line: int) -> dict[Label, int]:
        """Where an indirect jump or call can lead."""
        flow = self.flow
        register, choices = flow.at(line).operand, dict[Label, int]()
        writers = {
            step.name
            for step in flow.steps
            if OPERATIONS[step.name].stores
            and (step.indirect or step.operand == register)
        }
        if writers != {"ASTO"} or (
            isinstance(register, str) and not self._follows_asto(line)
        ):
            choices.update(flow.numeric_targets(line).items())
        if flow.has_alpha_data or not choices:
            for name, lines in flow.programs.labels.items():
                # ASTO keeps six characters, and no program is meant to call itself.
                is_named = isinstance(name, str) and 0 < len(name) <= 6
                if (
                    is_named
                    and lines[-1] in flow.reached
                    and not self._runs(lines[-1], line)
                ):
                    choices[name] = lines[-1]
        return choices

    def _follows_asto(self, line: int) -> bool:
        return self.flow.at(line - 1) == Instruction("ASTO", self.flow.at(line).operand)

    def _runs(self, start: int, line: int) -> bool:
        """Whether a call from this line to the start would come to the line again."""
        is_call = self.flow.at(line).name == "XEQ"
        return is_call and line in reachable([start], self.flow.graph.onward)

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

    def call(self, routine: int, resume: int) -> None:
        self.call_plain(routine)

    def leave(self, line: int) -> None:
        self.finish()

    def go_on(self, line: int, condition: Expr | None = None) -> None:
        Lowering.go_on(self, line, condition)

    def write_step(self, line: int) -> None:
        self._refuse_what_is_lost(line)
        control = self.flow.control(line)
        if control is Control.RETURN:
            self.finish()
        elif line in self.guarded and control not in (Control.JUMP, Control.CALL):
            if not guard(self, line):
                raise self.refusal(line, "an error of this step that flag 25 hides")
        else:
            self.write_instruction(line)

    def _refuse_what_is_lost(self, line: int) -> None:
        name, operand, indirect = self.flow.at(line)
        operation = self.flow.operation(line)
        if name in ("PASN", "PRKEYS"):
            raise self.refusal(line, "key assignments")
        if operand == "a" and (operation.uses_register or indirect):
            raise self.refusal(line, "the pending returns in register a")
        if name == "PSE" and any(map(self._tests_entry, self._until_stop(line))):
            raise self.refusal(line, "what is keyed in during a pause")

    def _until_stop(self, line: int) -> set[int]:
        def onward(at: int) -> list[int]:
            is_over = self.flow.control(at) is Control.STOP
            is_cleared = self.flow.at(at) in [Instruction("CF", n) for n in ENTRY_FLAGS]
            return [] if is_over or is_cleared else self.flow.graph.onward(at)

        return reachable([line], onward)

    # Stops and jumps

    def write_showing(self, first: int, line: int, *shown: Expr) -> None:
        name, operand, indirect = self.flow.at(line)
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
        label = builder.keep(tried(label) if is_guarded else label, "label")
        labels_at: dict[int, list[Plain]] = defaultdict(list)
        for each, target in self._choices(line).items():
            labels_at[self.flow.programs.head(target)].append(each)
        blocks = {at: builder.new_block() for at in labels_at}
        cases = [(tuple(labels_at[at]), block) for at, block in blocks.items()]
        if is_guarded:
            cases.append(((None,), self.to(line + 1)))
        builder.end(Switch(label, tuple(cases), otherwise := builder.new_block()))
        for target, block in blocks.items():
            builder.start(block)
            if is_call:
                self.call_plain(target)
                self.go_on(line)
            elif self.flow.programs.program(target) != self.flow.programs.program(line):
                self.call_plain(target)
                self.finish()
            else:
                builder.jump(self.to(target))
        builder.start(otherwise)
        failure = apply(op_of(missing_label, FAILS), label)
        if is_guarded:
            builder.do(tried(failure))
            self.go_on(line)
        else:
            builder.end(Halt(failure))
