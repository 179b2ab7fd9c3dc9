"""Walking the syntax tree, and simple questions about its nodes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeGuard

from transpile.machines.basic.syntax import nodes as s
from transpile.source import Place

Node = s.Statement | s.InputItem | s.Span
LEAVES = (str, type(None), bytes, int)


def statements_of(program: s.BasicProgram) -> Iterator[tuple[Place, s.Statement]]:
    for line in program.lines:
        yield from zip(line.places, line.statements, strict=True)


def parts(node: Node) -> list[Node]:
    """The nodes directly inside a node."""
    found: list[Node] = []
    for value in vars(node).values():
        if isinstance(value, tuple):
            found += [part for part in value if not isinstance(part, LEAVES)]
        elif not isinstance(value, LEAVES):
            found.append(value)
    return found


def walk(node: Node) -> Iterator[Node]:
    """The node, and all that are inside it."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(parts(node))


def may_displace(operand: s.Expression) -> bool:
    """Whether it might leave a spare value on the ROM's stack, as STR$ can."""
    return any(
        isinstance(node, s.FnCall)
        or (isinstance(node, s.Function) and node.name in ("STR$", "SCREEN$"))
        for node in walk(operand)
    )


def is_machine_code(node: Node) -> TypeGuard[s.Function]:
    """Whether it is USR of a number."""
    match node:
        case s.Function("USR", (argument,)):
            return not s.is_string(argument)
    return False


def is_whole_variable(target: s.Expression) -> bool:
    return isinstance(target, s.Variable) or (
        isinstance(target, s.StringVariable) and not target.subscripts
    )


def variable_of(operand: s.Expression) -> str:
    while isinstance(operand, s.Slice):
        operand = operand.operand
    assert isinstance(operand, s.Variable | s.Element | s.StringVariable)
    return operand.name
