"""DELETE, which removes lines while the program runs."""

from __future__ import annotations

from transpile.machines.basic.constants import constant_whole
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import statements_of

# What a translation adds around the lines that may be gone. Each takes a line number.
HAS_LINE, NEEDS_LINE, END_WITHOUT_LINES = "HAS LINE", "NEEDS LINE", "END WITHOUT LINES"


def deletable_lines(program: s.BasicProgram, dialect: Dialect) -> set[int]:
    found: set[int] = set()
    for _, statement in statements_of(program):
        match statement:
            case s.Command("DELETE", bounds):
                first, last = (constant_whole(end, dialect.numbers) for end in bounds)
                span = range(first or 0, 65536 if last is None else last + 1)
                found.update(
                    line.number for line in program.lines if line.number in span
                )
    return found
