"""From an HP-25 listing to the IR: a block for each step, a function for each entry.

CHS on zero gives a zero that counts as negative, for the next step only. So numbers
have no minus zero: that step has a variant, for which a zero in X is one.

    05 CHS    06 x<0                    if -x <= 0:
"""

from __future__ import annotations

import operator
from collections.abc import Sequence

from transpile.ir.builder import Builder, apply, table
from transpile.ir.nodes import (
    Ambient,
    Assign,
    Block,
    Cell,
    Const,
    Do,
    Expr,
    Function,
    Halt,
    Plain,
    Program,
    Switch,
)
from transpile.ir.ops import FAILS, PURE, touching
from transpile.listing import Options
from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.machines.rpn.hp25.lower.flow import HP25Flow
from transpile.machines.rpn.hp25.lower.number_entry import keyed_number, opening_keys
from transpile.machines.rpn.hp25.lower.registers import register_attributes
from transpile.machines.rpn.lower.instructions import Instructions
from transpile.machines.rpn.lower.ops import NUMBER, literal, op_of
from transpile.machines.rpn.lower.program import (
    LIBRARY,
    Lowering,
    driver_call,
    entry_table,
)
from transpile.machines.rpn.lower.refining import own_passes
from transpile.machines.rpn.lower.stack import LEVELS, LIFT, Stack
from transpile.runtime.rpn.hp25.calculator import HP25, REGISTERS, out_of_range
from transpile.runtime.rpn.hp25.catalog import OPERATIONS
from transpile.runtime.rpn.hp25.entry import NUMBER_KEYS
from transpile.runtime.rpn.instructions import Control, Effect

RUNTIME = tuple(
    f"transpile.runtime.rpn.{module}"
    for module in (
        "hp25.driver",
        "hp25.calculator",
        "hp25.catalog",
        "hp25.number",
        "driver",
    )
) + ("transpile.runtime.console",)
USAGE = """\
Run this file and type the HP-25's keys, such as `12 STO 1` or `7 R/S`.
`help` lists them. From Python, call `new_machine().run(1, 7)`."""

M = Ambient("m", "HP25")
KEY_IN = op_of(HP25.key_in, touching("stack", "stack", fails=True))
ENABLE_LIFT = op_of(HP25.enable_lift, touching("stack", "stack"), keeps_omitted=True)
# The only steps that can tell the two zeros apart.
SIGN_TESTS = {"x<0": operator.le, "x>=0": operator.gt}
SENSITIVE = frozenset({"CHS", "PAUSE", "SQRT", *SIGN_TESTS})


def lower(listing: HP25Listing, options: Options) -> Program:
    attributes = register_attributes(listing, options.names)
    lowering = HP25Lowering(listing, HP25Flow(listing, options.entries), attributes)
    entries = {step: lowering.function(step) for step in sorted(lowering.flow.entries)}
    lowering.write_blocks()
    names: dict[Plain, Expr] = {
        n: Const(name) for n, name in enumerate(attributes) if name != REGISTERS[n]
    }
    steps = [key.instruction for key in listing.steps]
    return Program(
        ambients=(M,),
        functions=list(entries.values()),
        definitions=[entry_table(entries)],
        runtime=RUNTIME,
        driver=driver_call("HP25Driver", steps, *[table(names)] * bool(names)),
        usage=USAGE,
        library=LIBRARY.format(caller="Caller[HP25]"),
        own_passes=own_passes({}),
    )


class HP25Instructions(Instructions):
    zero = literal(0)

    def __init__(self, attributes: Sequence[str]) -> None:
        super().__init__(Stack(Builder(), M), OPERATIONS)
        self.registers = [Cell(M, name, NUMBER, "registers") for name in attributes]

    def register(self, operand: int | str, indirect: bool = False) -> Cell:
        return self.registers[int(operand)]


class HP25Lowering(Lowering):
    top = HP25.top

    def __init__(
        self, listing: HP25Listing, flow: HP25Flow, attributes: Sequence[str]
    ) -> None:
        super().__init__(listing, flow, HP25Instructions(attributes))

    def function(self, step: int) -> Function:
        name = "run" if step == 1 else self.block_name(step)
        self.builder.start(entry := Block(name, step - 1))
        self.builder.place = None
        end, keys = opening_keys(self.flow, step)
        if keys:
            self.add(Do(apply(KEY_IN, M, Const(keys))), step, end - 1)
        self.stack.load(lift=True if keys.replace("CHS", "").strip() else None)
        self.builder.jump(self.block(end))
        return Function(name, entry)

    def write_step(self, line: int) -> None:
        (name, operand, _), minus_zero = self.flow.at(line), self.variant
        control = self.flow.control(line)
        if self.flow.operation(line).effect is Effect.PUSH:
            self._settle_lift()
        if control is Control.STOP:
            self.stop(line + 1)
        elif control is Control.JUMP and operand:
            self.builder.jump(self.to(int(operand)))
        elif control is Control.JUMP:
            self.stop(self.top)
        elif name in NUMBER_KEYS:
            self._write_number(line)
        elif minus_zero and name in SIGN_TESTS:
            test = op_of(SIGN_TESTS[name], PURE)
            self.go_on(line, apply(test, LEVELS[0], self.instructions.zero))
        elif name in SENSITIVE - SIGN_TESTS.keys():
            told: dict[str, Expr] = {"minus_zero": Const(True)}
            self.instructions.lower(
                self.flow.at(line), **told if minus_zero and name != "CHS" else {}
            )
            self._go_to(
                line + 1,
                not minus_zero if name == "CHS" else minus_zero and name == "PAUSE",
            )
        else:
            super().write_step(line)

    def _settle_lift(self) -> None:
        """Before a push, where lift may still be as the keyboard left it."""
        builder = self.builder
        keyed, settled = builder.new_block(), builder.new_block()
        builder.end(Switch(LIFT, (((True, False), settled),), keyed))
        builder.start(keyed)
        # Of the steps that leave lift alone, only CHS changes the stack.
        builder.do(apply(ENABLE_LIFT, M, x=LEVELS[0]))
        self.stack.load()
        builder.jump(settled)
        builder.start(settled)

    def _go_to(self, line: int, minus_zero: bool) -> None:
        variant = minus_zero and self.flow.at(line).name in SENSITIVE
        self.builder.jump(self.block(line, variant))

    def _write_number(self, step: int) -> None:
        number = keyed_number(self.flow, step)
        if number.error:
            stop = apply(op_of(out_of_range, FAILS), Const(number.error))
            self.builder.block.exit = Halt(
                stop, places=self.places(step, number.end - 1)
            )
            return
        value = self.builder.local("number", NUMBER)
        self.add(Assign((value,), (literal(number.value),)), step, number.end - 1)
        self.stack.move(Effect.PUSH, [value])
        self.stack.set_lift(True)
        self._go_to(number.end, number.minus_zero)
