"""How much of the machine's memory a program takes."""

from __future__ import annotations

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, statements_of, walk

LINE_OVERHEAD = 4
# CHR$ 14 and five bytes follow each number.
HIDDEN_NUMBER = 6


def program_size(program: s.BasicProgram) -> int:
    """An estimate in bytes: the tree keeps no spaces, commas or spare brackets."""
    nodes = (
        node for _, statement in statements_of(program) for node in walk(statement)
    )
    separators = sum(len(line.statements) for line in program.lines)
    return LINE_OVERHEAD * len(program.lines) + separators + sum(map(_size, nodes))


def _size(node: Node) -> int:
    match node:
        case s.Numeral(text):
            return len(text) + HIDDEN_NUMBER
        case s.Text(text) | s.Rem(text):
            return len(text) + 2
        case s.Variable(name) | s.StringVariable(name):
            return len(name)
    return 1
