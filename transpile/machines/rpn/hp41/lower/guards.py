"""Lowering an instruction that may fail while flag 25 is set."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Const, Expr, Global, Switch
from transpile.ir.ops import ANY, BOOL, NONE, Form, Op, touching
from transpile.machines.rpn.hp41.lower.flow import TESTS
from transpile.machines.rpn.hp41.lower.ops import LIFT_KEPT, M, call, function_of
from transpile.machines.rpn.hp41.lower.routes import Routes
from transpile.machines.rpn.hp41.lower.steps import ASTO, Steps
from transpile.machines.rpn.lower.stack import LIFT
from transpile.runtime.rpn.hp41.calculator import Calculator
from transpile.runtime.rpn.hp41.catalog import FUNCTIONS
from transpile.runtime.rpn.hp41.execute import HOLD_LIFT
from transpile.runtime.rpn.hp41.instructions import Instruction

SPEND_FLAG = touching("flags", "flags display", fails=True)
STORE = call(Calculator.sto, NONE, touching("", "registers"))


def lower_guarded(
    routes: Routes, steps: Steps, line: int, jump: Callable[[int], None]
) -> None:
    """An ignored error leaves stack lift alone, so each state has its own attempt."""
    builder, instruction = routes.builder, routes.flow.at(line)
    enabled, disabled = builder.new_block(), builder.new_block()
    builder.end(Switch(LIFT, (((False,), disabled),), enabled))
    for block, lift in (enabled, True), (disabled, False):
        builder.start(block)
        if lift and (action := _beside_the_stack(instruction, steps)):
            builder.do(_tried(action))
            routes.go_on(line)
            continue
        attempt = _attempt(routes, instruction, lift)
        if instruction.indirect and instruction.name in ("GTO", "XEQ"):
            _unless(routes, attempt, True, lambda: jump(line))
        elif instruction.name in TESTS:
            _unless(routes, attempt, False, lambda: _skip(routes, line))
        else:
            builder.do(attempt)
        routes.stack.load()
        if lift and instruction.name not in HOLD_LIFT:
            routes.go_on(line)
        else:
            _go_on_with_lift_as_left(routes, line)


def _beside_the_stack(instruction: Instruction, steps: Steps) -> Apply | None:
    """The instruction as one call, if the stack is the same whether it fails or not."""
    name, operand, indirect = instruction
    stack = steps.stack
    if name in FUNCTIONS and not FUNCTIONS[name].gives:
        return function_of(name, stack.x, stack.y)
    if name in ("STO", "ASTO") and isinstance(operand, int) and not indirect:
        value = stack.x if name == "STO" else apply(ASTO, M)
        return apply(STORE, M, steps.names.register(operand), value)
    return None


def _tried(action: Apply) -> Apply:
    """`m.try_to(f, a, b)` for `f(a, b)`."""
    op, arguments = action.op, action.args
    callee: Expr = Global(op.name)
    if op.form is Form.METHOD:
        callee, arguments = apply(Op(Form.ATTRIBUTE, op.name, ANY), M), arguments[1:]
    effects = op.effects | SPEND_FLAG
    guard = replace(op, form=Form.METHOD, name="try_to", effects=effects)
    return apply(guard, M, callee, *arguments)


def _attempt(routes: Routes, instruction: Instruction, lift: bool) -> Expr:
    name, operand, indirect = instruction
    arguments = [Const(name), Const(operand)] if operand != "" else [Const(name)]
    more = {"indirect": Const(True)} if indirect else {}
    more |= {} if lift else {"lift": Const(False)}
    return routes.with_stack("attempt", BOOL, *arguments, **more)


def _unless(
    routes: Routes, attempt: Expr, answer: bool, leave: Callable[[], None]
) -> None:
    """Leaves on that answer, and goes on in a new block otherwise."""
    builder = routes.builder
    away, onward = builder.new_block(), builder.new_block()
    builder.branch(attempt, *((away, onward) if answer else (onward, away)))
    builder.start(away)
    routes.stack.load()
    leave()
    builder.start(onward)


def _skip(routes: Routes, line: int) -> None:
    routes.stack.set_lift(True)
    routes.builder.jump(routes.to(routes.flow.skip(line)))


def _go_on_with_lift_as_left(routes: Routes, line: int) -> None:
    builder = routes.builder
    enabled, disabled = builder.new_block(), builder.new_block()
    builder.branch(LIFT_KEPT, enabled, disabled)
    for block, lift in (enabled, True), (disabled, False):
        builder.start(block)
        routes.go_on(line, lift=lift)
