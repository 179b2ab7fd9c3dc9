"""The variables that the machine itself can find by name, which must stay fields."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from transpile.machines.basic.analysis.flow import Flow
from transpile.machines.basic.analysis.steps import Unit
from transpile.machines.basic.constants import constant
from transpile.machines.basic.loading import tape_method
from transpile.machines.basic.lower.functions import is_val
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import variable_of


def sees_all(flow: Flow) -> bool:
    """VAL can name any, a handler can follow any statement, and SAVE takes all."""
    nodes = [node for unit in flow.units for node in unit.nodes]
    texts = (n.arguments[0] for n in nodes if isinstance(n, s.Function) and is_val(n))
    formulas = _strings_beyond_digits(flow.units)
    if flow.handlers or not all(_is_numeral(text, formulas) for text in texts):
        return True
    tapes = (at.action for at in flow.steps if isinstance(at.action, s.TapeCommand))
    return any(t.keyword != "LOAD" and tape_method(t)[-4:] != "code" for t in tapes)


def _strings_beyond_digits(units: Sequence[Unit]) -> set[str]:
    """Those that are typed or read whole, and never tested for being a digit."""
    nodes = [node for unit in units for node in unit.nodes]
    given = [node.target for node in nodes if isinstance(node, s.Ask)]
    given += (
        each for node in nodes if isinstance(node, s.Read) for each in node.targets
    )
    names = {variable_of(target) for target in given}
    names |= {saved.name for unit in units for saved in unit.program.variables}
    names |= {name for n in nodes if isinstance(n, s.DefFn) for name in n.parameters}
    lets = [n for n in nodes if isinstance(n, s.Let) and s.is_string(n.target)]
    while more := {
        variable_of(let.target) for let in lets if not _is_numeral(let.value, names)
    }.difference(names):
        names |= more
    for node in nodes:
        match node:
            case s.Operation(
                "<" | ">" | "<=" | ">=", s.StringVariable(name), s.Text(text)
            ):
                names -= {name} if text.isdigit() else set()
    return names


def _is_numeral(text: s.Expression, formulas: Collection[str]) -> bool:
    """Whether it is meant as digits. If it names a variable, that must be at hand."""
    match text:
        case s.Function("INKEY$" | "STR$" | "CHR$" | "SCREEN$"):
            return True
        case s.Text(codes):
            return not codes.strip("0123456789 .+-")
        case s.Slice(whole) | s.Operation("AND", whole, _):
            return _is_numeral(whole, formulas)
        case s.Operation("+", left, right):
            return _is_numeral(left, formulas) and _is_numeral(right, formulas)
        case s.StringVariable(name):
            return name not in formulas
    return False


def offered_answers(flow: Flow) -> set[str]:
    """Constants that only an answer could name: `LET yes=1: INPUT "Again? ";a`."""
    nodes = [node for unit in flow.units for node in unit.nodes]
    if not any(isinstance(n, s.Ask) and not s.is_string(n.target) for n in nodes):
        return set()
    counts = Counter(node.name for node in nodes if isinstance(node, s.Variable))
    names = set()
    for step in flow.steps:
        match step.action:
            case s.Let(s.Variable(name), value) if counts[name] == 1:
                is_constant = constant(value, step.unit.dialect.numbers) is not None
                names |= {name} if is_constant else set()
    return names
