"""Steps that may fail while flag 25 is set. A port has no stepper to fall back on.

SF 25  1/X              inverse = tried(operator.truediv, num(1), x)
                        if inverse is not None: ...
"""

from __future__ import annotations

from transpile.analysis.graphs import reachable
from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Const, Expr, Global
from transpile.ir.ops import ANY, BOOL, NONE, Form, Op, touching
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.hp41.lower.guards import IGNORE_FLAG, LEAVING, is_risky
from transpile.machines.rpn.hp41.lower.program import SPENDS_FLAG
from transpile.machines.rpn.hp41.lower.registers import M, may_be_missing
from transpile.machines.rpn.lower.instructions import IS_NOT
from transpile.machines.rpn.lower.ops import ARITHMETIC, COMPARISONS, NUMBER, op_of
from transpile.machines.rpn.port.lowering import HARMLESS, PortLowering
from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.instructions import Control, Instruction

OPERATORS = {sign: run.__name__ for run, sign in (ARITHMETIC | COMPARISONS).items()}
RECALL = op_of(Mainframe.rcl, touching("registers", fails=True))


def lines_to_guard(flow: HP41Flow) -> frozenset[int]:
    """From each SF 25 until the flag is cleared, or the program stops."""

    def onward(line: int) -> list[int]:
        name, operand, indirect = flow.at(line)
        clears = name in ("CF", "FS?C", "FC?C") and operand == IGNORE_FLAG
        is_over = (clears and not indirect) or flow.control(line) is Control.STOP
        return [] if is_over else flow.graph.onward(line)

    def may_fail(line: int) -> bool:
        step, operation = flow.at(line), flow.operation(line)
        run = operation.run
        name = run and (ARITHMETIC.get(run) or COMPARISONS.get(run) or run.__name__)
        is_safe = name in (*HARMLESS, "neg") and not may_be_missing(step)
        return is_risky(step) and operation.control not in LEAVING and not is_safe

    sets = (n for n in flow.reached if flow.at(n) == Instruction("SF", IGNORE_FLAG))
    lines = flow.guarded.union(filter(may_fail, reachable(sets, onward)))
    # These give two results, and fail only on text or overflow.
    pairs = (n for n in lines if flow.at(n).name in ("ISG", "DSE", "R-P", "P-R"))
    return frozenset(
        lines.difference(n for n in pairs if not may_be_missing(flow.at(n)))
    )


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
    guard = Op(Form.FUNCTION, "tried", result, op.effects | SPENDS_FLAG, op.noun)
    return apply(guard, callee, *arguments)


def guard(lowering: PortLowering, line: int) -> bool:
    """Lowers the step so that a failure goes on at the next. False if it cannot."""
    builder, instructions = lowering.builder, lowering.instructions
    step, operation = lowering.flow.at(line), lowering.flow.operation(line)

    def unless_failed(action: Apply) -> Expr:
        value, done = builder.keep(tried(action)), builder.new_block()
        builder.branch(apply(IS_NOT, value, Const(None)), done, lowering.to(line + 1))
        builder.start(done)
        return value

    if operation.uses_register and may_be_missing(step):
        address: Expr = Const(step.operand)
        if step.indirect:
            address = instructions.read(instructions.register(step.operand))
        value, done = tried(apply(RECALL, M, address)), builder.new_block()
        builder.branch(apply(IS_NOT, value, Const(None)), done, lowering.to(line + 1))
        builder.start(done)
        if operation.access.fails and step.name not in (
            "ST+",
            "ST-",
            "ST*",
            "ISG",
            "DSE",
        ):
            return False
        lowering.go_on(line, instructions.lower(step))
        return True
    register = instructions.register(step.operand) if operation.uses_register else None
    action = instructions.value(step, register)
    assert isinstance(action, Apply)
    holds: Expr | None = None
    if action.type in (NONE, "NoReturn"):
        builder.do(tried(action))
    elif action.type == BOOL:
        skips = Const(operation.negated)
        holds = apply(IS_NOT, tried(action), skips)
    elif action.type != NUMBER:
        return False
    elif operation.stores:
        instructions.write(register, unless_failed(action))
    else:
        lowering.stack.move(operation.effect, [unless_failed(action)])
    lowering.stack.set_lift(operation.lift is not False)
    lowering.go_on(line, holds)
    return True


def _attribute(owner: Expr, name: str) -> Apply:
    return apply(Op(Form.ATTRIBUTE, name, ANY), owner)
