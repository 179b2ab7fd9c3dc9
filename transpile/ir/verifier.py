"""Checks that the IR is well formed, so that a faulty pass is caught where it acts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from transpile.analysis.graphs import all_blocks, blocks_of
from transpile.analysis.liveness import liveness
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Do,
    Expr,
    Function,
    Iterate,
    Program,
    Return,
    Transfer,
)
from transpile.ir.ops import PLAIN_NUMBERS, Form
from transpile.ir.walk import Node, called_by, nodes_of, operands, subexpressions


class MalformedProgram(Exception):
    """A fault of the compiler, never of the listing."""


def verify(program: Program) -> None:
    if faults := list(_faults(program)):
        raise MalformedProgram("; ".join(faults[:5]))


def _faults(program: Program) -> Iterator[str]:
    names = Counter(program.defined_names())
    yield from (f"{name} is defined twice" for name in names if names[name] > 1)
    functions = {function.name: function for function in program.functions}
    blocks = all_blocks(program)
    live = liveness(blocks)
    for function in program.functions:
        unset = live[function.entry] - set(function.parameters)
        for local in () if function.fragment else sorted(unset):
            yield f"{function.name} may read {local.name} before assigning it"
        for block in blocks_of(function):
            exit = block.exit
            if isinstance(exit, Return) and len(exit.values) != len(function.results):
                yield f"{function.name} returns {len(exit.values)} values"
    for block in blocks:
        yield from (f"{block.name}: {f}" for f in _block_faults(block, functions))


def _block_faults(block: Block, functions: Mapping[str, Function]) -> Iterator[str]:
    if isinstance(block.exit, Iterate) and block.statements:
        yield "the head of a for loop holds statements"
    for node in nodes_of(block):
        if isinstance(node, Assign):
            yield from _assignment_faults(node, functions)
        if isinstance(node, Transfer):
            yield from _call_faults(node, functions)
        for expr in subexpressions(operands(node)):
            if isinstance(expr, Call):
                yield from _call_faults(expr, functions)
            yield from _operation_faults(expr, node)


def _assignment_faults(
    assign: Assign, functions: Mapping[str, Function]
) -> Iterator[str]:
    count = len(assign.targets)
    if len(assign.values) not in (1, count) or not count:
        yield f"{len(assign.values)} values for {count} targets"
    call = called_by(assign)
    callee = functions.get(call.function) if call else None
    if callee and len(callee.results) != count:
        yield f"{count} targets for the results of {callee.name}"


def _call_faults(
    call: Call | Transfer, functions: Mapping[str, Function]
) -> Iterator[str]:
    if call.function not in functions:
        yield f"no function {call.function}"
    elif len(call.args) != len(functions[call.function].parameters):
        yield f"{len(call.args)} arguments for {call.function}"


def _operation_faults(expr: Expr, node: Node) -> Iterator[str]:
    if not isinstance(expr, Apply):
        return
    if expr.op.form is Form.SET_ITEM and not (type(node) is Do and node.value is expr):
        yield "an item is assigned inside an expression"
    plain = all(arg.type in PLAIN_NUMBERS for arg in expr.args)
    if expr.op.form is Form.INFIX and expr.op.name == "/" and plain:
        yield "two plain numbers are divided, which would give a binary float"
