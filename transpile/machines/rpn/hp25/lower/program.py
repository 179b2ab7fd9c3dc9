"""From an HP-25 listing to the IR: a block for each step, a function for each entry."""

from __future__ import annotations

from dataclasses import dataclass

from transpile.ir.builder import Builder, apply, table
from transpile.ir.nodes import (
    Assign,
    Block,
    Const,
    Definition,
    Do,
    Expr,
    Function,
    Global,
    Halt,
    Positions,
    Program,
)
from transpile.listing import Options
from transpile.machines.rpn.hp25.listing import EMPTY_STEP, HP25Listing
from transpile.machines.rpn.hp25.lower import lift, minus_zero, ops
from transpile.machines.rpn.hp25.lower.flow import entry_steps, jump_targets, last_step
from transpile.machines.rpn.hp25.lower.instructions import Instructions
from transpile.machines.rpn.hp25.lower.number_entry import keyed_number, opening_keys
from transpile.machines.rpn.hp25.lower.ops import NUMBER, M
from transpile.machines.rpn.hp25.lower.registers import register_attributes
from transpile.machines.rpn.lower.stack import Stack
from transpile.runtime.rpn.hp25.entry import NUMBER_KEYS
from transpile.runtime.rpn.hp25.machine import REGISTERS, TESTS
from transpile.source import Place

RUNTIME = tuple(
    f"transpile.runtime.rpn.hp25.{module}"
    for module in ("calculator", "number", "logarithms", "angles")
)
USAGE = """\
Run this file and type the HP-25's keys, such as `12 STO 1` or `7 R/S`.
`help` lists them."""
KEEPING_X = ("STO", "ENTER")


@dataclass(frozen=True)
class Arrival:
    """A step, with what is known of X from the step before."""

    step: int
    minus_zero: Expr = minus_zero.NEVER
    literal: float | None = None


def lower(listing: HP25Listing, options: Options) -> Program:
    attributes = register_attributes(listing, options.names)
    entries = entry_steps(listing, options.entries)
    lowering = Lowering(listing, attributes, entries)
    names = {step: _function_name(listing, step) for step in entries}
    # Entries that only find GTO 00 share the first one's function.
    starts = {name: step for step, name in reversed(names.items())}
    functions = [lowering.function(name, starts[name]) for name in sorted(starts)]
    entry_table = table({step: Global(name) for step, name in names.items()})
    return Program(
        ambients=(M,),
        functions=functions,
        definitions=[Definition("ENTRIES", entry_table)],
        runtime=RUNTIME,
        driver=_driver(listing, attributes, lowering.instructions.needs_positions),
        usage=USAGE,
    )


def _function_name(listing: HP25Listing, entry: int) -> str:
    if entry == 1:
        return "run"
    return "stop_at_once" if listing.step(entry) == EMPTY_STEP else f"step_{entry:02}"


def _driver(listing: HP25Listing, attributes: list[str], positions: bool) -> Expr:
    keywords: dict[str, Expr] = {
        "steps": Const(last_step(listing)),
        "docstring": Global("__doc__"),
    }
    if tuple(attributes) != REGISTERS:
        named = (item for item in enumerate(attributes) if item[1] not in REGISTERS)
        keywords["names"] = table({number: Const(name) for number, name in named})
    if positions:
        keywords["positions"] = Positions()
    return apply(ops.DRIVER, Global("ENTRIES"), **keywords)


class Lowering:
    def __init__(
        self, listing: HP25Listing, attributes: list[str], entries: list[int]
    ) -> None:
        self.listing = listing
        self.builder = Builder()
        self.stack = Stack(self.builder, M, NUMBER)
        self.instructions = Instructions(self.stack, attributes)
        self._joins = jump_targets(listing).union(entries)
        self._blocks: dict[Arrival, Block] = {}
        self._unwritten: list[Arrival] = []

    def function(self, name: str, step: int) -> Function:
        builder, entry = self.builder, Block(name, step - 1)
        builder.start(entry)
        builder.place = None
        opening, keys = opening_keys(self.listing, step)
        if keys:
            key_in = apply(ops.KEY_IN, M, Const(keys))
            entry.statements.append(Do(key_in, places=self._places(opening)))
        self.stack.load()
        self.stack.set_lift(True if keys.replace("CHS", "").strip() else None)
        builder.jump(self._block(opening.stop, ops.KEYED_MINUS_ZERO))
        while self._unwritten:
            self._write(self._unwritten.pop())
        return Function(name, entry)

    def _block(
        self, step: int, zero: Expr = minus_zero.NEVER, literal: float | None = None
    ) -> Block:
        """A step gets a block of its own for what is known, only where that helps."""
        if self.listing.step(step).name not in minus_zero.SENSITIVE:
            zero = minus_zero.NEVER
        arrival = Arrival(step, zero, None if step in self._joins else literal)
        if arrival not in self._blocks:
            self._blocks[arrival] = Block(f"step_{step:02}", step - 1)
            self._unwritten.append(arrival)
        return self._blocks[arrival]

    def _places(self, steps: range) -> tuple[Place, ...]:
        return self.listing.places[steps.start - 1 : steps.stop - 1]

    def _write(self, arrival: Arrival) -> None:
        builder, stack, step = self.builder, self.stack, arrival.step
        key, zero = self.listing.step(step), arrival.minus_zero
        builder.start(self._blocks[arrival])
        builder.place = next(iter(self._places(range(step, step + 1))), None)
        if key == EMPTY_STEP:
            lift.stop(stack)
        elif key.name == "R/S":
            lift.stop(stack, resume=step + 1)
        elif key.name == "GTO":
            builder.jump(self._block(key.operand))
        elif key.name in TESTS:
            self._write_test(arrival, key.name)
        elif key.name in NUMBER_KEYS:
            self._write_number(step)
        elif key.name == "CHS":
            self._write_chs(arrival)
        elif key.name == "PAUSE":
            builder.do(apply(ops.PAUSE, M, stack.x, **minus_zero.as_keyword(zero)))
            builder.jump(self._block(step + 1, zero))
        elif key.name == "SQRT":
            stack.replace_x(apply(ops.SQRT, stack.x, **minus_zero.as_keyword(zero)))
            builder.jump(self._block(step + 1))
        else:
            self.instructions.write(key, arrival.literal)
            kept = arrival.literal if key.name.startswith(KEEPING_X) else None
            builder.jump(self._block(step + 1, literal=kept))

    def _write_chs(self, arrival: Arrival) -> None:
        x, literal = self.stack.x, -arrival.literal if arrival.literal else None
        negated = apply(ops.NUM, Const(literal)) if literal else apply(ops.NEGATE, x)
        self.builder.assign(x, negated)
        zero = minus_zero.NEVER if literal else minus_zero.after_chs(arrival.minus_zero)
        self.builder.jump(self._block(arrival.step + 1, zero, literal))

    def _write_test(self, arrival: Arrival, name: str) -> None:
        x, y = self.stack.x, self.stack.y
        then, otherwise = self._block(arrival.step + 1), self._block(arrival.step + 2)
        symbol = "==" if name[1:-1] == "=" else name[1:-1]
        if arrival.minus_zero != minus_zero.NEVER:
            condition = minus_zero.is_negative(x, arrival.minus_zero)
            if symbol == ">=":
                then, otherwise = otherwise, then
        elif name.endswith("0"):
            condition = ops.compare(x, symbol, ops.ZERO)
        else:
            condition = ops.compare(x, symbol, y)
        self.builder.branch(condition, then, otherwise)

    def _write_number(self, step: int) -> None:
        builder, number = self.builder, keyed_number(self.listing, step)
        literal, places = number.literal, self._places(number.steps)
        if number.fault:
            stop = apply(ops.OUT_OF_RANGE, M, Const(number.fault), literal)
            builder.block.exit = Halt(stop, places=places)
            return
        value = builder.local("number", NUMBER)
        keyed = Assign((value,), (apply(ops.NUM, literal),), places=places)
        builder.block.statements.append(keyed)
        lift.push(self.stack, value)
        assert isinstance(literal.value, int | float)
        zero = Const(number.minus_zero)
        builder.jump(self._block(number.steps.stop, zero, literal.value))
