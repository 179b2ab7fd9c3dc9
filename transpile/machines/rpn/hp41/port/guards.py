"""Steps that may fail while flag 25 is set. A port has no stepper to fall back on.

SF 25  1/X              inverse = tried(operator.truediv, num(1), x)
                        if inverse is not None: ...
"""

from __future__ import annotations

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Const, Expr, Global
from transpile.ir.ops import ANY, BOOL, NONE, Form, Op, touching
from transpile.machines.rpn.hp41.lower.guards import IGNORE_FLAG
from transpile.machines.rpn.hp41.lower.program import SPENDS_FLAG
from transpile.machines.rpn.hp41.lower.registers import M, may_be_missing
from transpile.machines.rpn.lower.instructions import IS_NOT
from transpile.machines.rpn.lower.ops import ARITHMETIC, COMPARISONS, op_of
from transpile.machines.rpn.port.lowering import PortLowering
from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.instructions import Control

OPERATORS = {sign: run.__name__ for run, sign in (ARITHMETIC | COMPARISONS).items()}
IS = Op(Form.INFIX, "is", BOOL)
IS_IGNORING = apply(op_of(Mainframe.flag, touching("flags")), M, Const(IGNORE_FLAG))
RECALL = op_of(Mainframe.rcl, touching("registers", fails=True))


def tried(action: Apply) -> Apply:
    """`tried(f, a, b)` for `f(a, b)`."""
    op, arguments = action.op, action.args
    callee: Expr = Global(op.name)
    if op.form is Form.METHOD:
        callee, arguments = _attribute(M, op.name), arguments[1:]
    elif op.form is not Form.FUNCTION:
        name = "neg" if op.form is Form.PREFIX else OPERATORS[op.name]
        callee = _attribute(Global("operator"), name)
    result = NONE if op.result in (NONE, "NoReturn") else f"{op.result} | None"
    noun = "pair" if op.result.startswith("tuple") else op.noun
    guard = Op(Form.FUNCTION, "tried", result, op.effects | SPENDS_FLAG, noun)
    return apply(guard, callee, *arguments)


def guard(lowering: PortLowering, line: int) -> None:
    """Lowers the step so that a failure goes on at the next."""
    builder, instructions = lowering.builder, lowering.instructions
    step, operation = lowering.flow.at(line), lowering.flow.operation(line)

    def only_if(has_run: Expr) -> None:
        builder.branch(has_run, done := builder.new_block(), lowering.to(line + 1))
        builder.start(done)

    def unless_failed(action: Apply) -> Expr:
        value = builder.keep(tried(action))
        only_if(apply(IS_NOT, value, Const(None)))
        return value

    if operation.uses_register and may_be_missing(step):
        address: Expr = Const(step.operand)
        if step.indirect:
            address = instructions.read(instructions.register(step.operand))
        only_if(apply(IS_NOT, tried(apply(RECALL, M, address)), Const(None)))
        if not operation.access.fails:
            lowering.go_on(line, instructions.lower(step))
            return
    register = None
    if operation.uses_register:
        register = instructions.register(step.operand, step.indirect)
    action = instructions.value(step, register)
    assert isinstance(action, Apply)
    holds: Expr | None = None
    # A step that fails leaves stack lift as it was, which matters if that was off.
    minds_lift = not lowering.flow.operation(line - 1).lift
    if action.type == "NoReturn":
        builder.do(tried(action))
        lowering.go_on(line)
        return
    if action.type == NONE:
        was_set = builder.keep(IS_IGNORING, "was_set")
        builder.do(tried(action))
        if minds_lift:
            only_if(apply(IS, was_set, IS_IGNORING))
    elif action.type == BOOL:
        answer = unless_failed(action) if minds_lift else tried(action)
        holds = apply(IS_NOT, answer, Const(operation.negated))
    else:
        results = [unless_failed(action)]
        if action.type.startswith("tuple"):
            types = action.type.removeprefix("tuple[").removesuffix("]").split(", ")
            pair = [*map(builder.local, operation.noun.split(), types)]
            builder.assign_all(pair, results)
            results = [*pair]
        if operation.stores:
            instructions.write(register, results.pop(0))
        lowering.stack.move(operation.effect, results)
        holds = results[0] if operation.control is Control.TEST else None
    lowering.stack.set_lift(operation.lift is not False)
    lowering.go_on(line, holds)


def _attribute(owner: Expr, name: str) -> Apply:
    return apply(Op(Form.ATTRIBUTE, name, ANY), owner)
