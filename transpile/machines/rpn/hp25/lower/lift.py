"""Stack lift where the keyboard has a say: before the first push, and at a stop.

    01 RCL 1    02 +    03 CLx          m.enable_lift()
                                        total = m.x + m.r1
                                        m.stop(x=0, ..., lift=False)

Everywhere else lift is a mode, which the passes compile away.
"""

from __future__ import annotations

from transpile.ir.builder import apply
from transpile.ir.nodes import Const, Expr, Halt, Switch
from transpile.machines.rpn.hp25.lower.ops import ENABLE_LIFT, STOP, M
from transpile.machines.rpn.lower.stack import LIFT, Stack


def push(stack: Stack, value: Expr) -> None:
    def as_keyed() -> None:
        # Of the steps that leave lift alone, only CHS changes the stack.
        stack.builder.do(apply(ENABLE_LIFT, M, x=stack.x))
        stack.load()
        stack.raise_levels()

    stack.push(value, as_keyed)


def stop(stack: Stack, resume: int = 0) -> None:
    builder = stack.builder
    on, off, keyed = (builder.new_block() for _ in range(3))
    builder.end(Switch(LIFT, (((True,), on), ((False,), off)), keyed))
    lifts = {on: {}, off: {"lift": Const(False)}, keyed: {"keep_lift": Const(True)}}
    for block, lift in lifts.items():
        keywords = {**stack.keywords(), **lift}
        if resume:
            keywords["resume"] = Const(resume)
        builder.start(block)
        builder.end(Halt(apply(STOP, M, **keywords)))
