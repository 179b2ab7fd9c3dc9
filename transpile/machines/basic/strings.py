"""What the form of a string expression tells of the room that it takes."""

from __future__ import annotations

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node


def is_joined(value: s.Expression) -> bool:
    """Whether the ROM may build the string, before it copies it."""
    while isinstance(value, s.Slice | s.Operation):
        if isinstance(value, s.Operation) and value.operator == "+":
            return True
        value = value.operand if isinstance(value, s.Slice) else value.left
    return is_opaque(value)


def is_opaque(node: Node) -> bool:
    """Whether it is a string that may be made of any of the variables."""
    if isinstance(node, s.FnCall):
        return node.name.endswith("$")
    return isinstance(node, s.Function) and node.name == "VAL$"
