"""The variables that the machine itself can find by name, which must stay fields."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from transpile.machines.basic.analysis.steps import Step, Unit
from transpile.machines.basic.constants import constant
from transpile.machines.basic.lower.functions import is_val
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, variable_of, walk


def sees_all(units: Sequence[Unit]) -> bool:
    """VAL can name any, a handler can follow any statement, and SAVE takes all."""
    return any(_sees_all(node) for unit in units for node in unit.nodes)


def _sees_all(node: Node) -> bool:
    match node:
        case s.Function(_, (text,)) if is_val(node):
            return not _is_numeral(text)
        case s.TapeCommand(keyword, kind=kind):
            return keyword != "LOAD" and kind in ("", "DATA", "LINE")
        case s.Command(keyword):
            return keyword.startswith("ON ERR")
    return False


def _is_numeral(text: s.Expression) -> bool:
    """Whether it is meant as digits: a key, or a piece of a string."""
    match text:
        case s.Function("INKEY$" | "STR$" | "CHR$" | "SCREEN$") | s.Slice():
            return True
        case s.StringVariable(_, subscripts):
            return bool(subscripts) and (
                len(subscripts) > 1 or isinstance(subscripts[0], s.Span)
            )
    return False


def offered_answers(steps: Collection[Step]) -> set[str]:
    """Constants that the prompt of a numeric INPUT names, as `y` in "Again (y/n)?"."""
    words: set[str] = set()
    values: dict[str, list[bool]] = defaultdict(list)
    for step in steps:
        nodes = list(walk(step.action)) if isinstance(step.action, s.Input) else []
        asked = [node.target for node in nodes if isinstance(node, s.Ask)]
        if not all(map(s.is_string, asked)):
            texts = (node.value for node in nodes if isinstance(node, s.Text))
            words.update(re.findall("[a-z]+", " ".join(texts).lower()))
        for target in asked:
            values[variable_of(target)].append(False)
        match step.action:
            case s.Let(s.Variable(name), value):
                values[name].append(
                    constant(value, step.unit.dialect.numbers) is not None
                )
            case s.For(name=name):
                values[name].append(False)
    return {name for name in words - {"a", "i"} if values[name] == [True]}
