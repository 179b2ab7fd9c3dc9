"""Names for the values that would otherwise be called after a level or a step.

total_38 = last + 6                     total = last + 6
total_44 = total_38 + 4                 total += 4

x = ask(height)                         answer = ask(height)
"""

from __future__ import annotations

from collections import defaultdict

from transpile.analysis.graphs import blocks_of
from transpile.analysis.interference import interference
from transpile.analysis.references import expressions_in
from transpile.ir.nodes import Apply, Assign, Expr, Function, Local, Program, Return
from transpile.ir.ops import Form, Op
from transpile.ir.walk import (
    changed,
    nodes_of,
    rename,
    set_nodes,
)
from transpile.machines.rpn.port.stops import ASK

RUNNING = "total", "difference", "product", "quotient"
Sources = dict[Local, list[Expr]]


def name_levels(program: Program) -> None:
    for function in program.functions:
        _join_updates(function)
        nodes = [node for block in blocks_of(function) for node in nodes_of(block)]
        given = {node.values for node in nodes if isinstance(node, Return)}
        names = {
            local: _name_for(local, values, (local,) in given, function)
            for local, values in _sources(function).items()
            if local not in function.parameters
        }
        for part in () if function.public else expressions_in(blocks_of(function)):
            match part:
                case Apply(Op(name="/" | "%"), (_, Local() as by)) if (
                    by in function.parameters and by not in _sources(function)
                ):
                    names[by] = "divisor"
        new = {v: changed(v, name=n) for v, n in names.items() if n and _is_level(v)}
        _rename(function, new)


def _is_level(local: Local) -> bool:
    return not local.named and (len(local.name) == 1 or local.name in ("value", "last"))


def _sources(function: Function) -> Sources:
    sources: Sources = defaultdict(list)
    for node in (node for block in blocks_of(function) for node in block.statements):
        if isinstance(node, Assign):
            for n, target in enumerate(node.targets):
                if isinstance(target, Local):
                    sources[target].append(node.values[n % len(node.values)])
    return sources


def _noun(value: Expr) -> str:
    return value.op.noun if isinstance(value, Apply) else ""


def _join_updates(function: Function) -> None:
    """A total that is only added to once more goes on in the same local."""
    sources = _sources(function)
    clashes = interference(function, blocks_of(function))
    names: dict[Local, Local] = {}
    for local, values in sources.items():
        match values:
            case [Apply(op, (Local() as old, _))] if (
                op.noun in RUNNING
                and _is_level(local)
                and _is_level(old)
                and {*map(_noun, sources.get(old, ()))} == {op.noun}
                and old not in function.parameters
                and local not in (*function.parameters, *names.values())
            ):
                first = names.get(old, old)
                if first not in (names.get(other, other) for other in clashes[local]):
                    names[local] = first
    _rename(function, names)


def _name_for(
    local: Local, values: list[Expr], is_result: bool, function: Function
) -> str:
    """Nothing where `name_locals` can do better, or nobody can."""
    updates = {_noun(v) for v in values if isinstance(v, Apply) and local in v.args}
    if updates in ({"total"}, {"product"}):
        return updates.pop()
    asked = [isinstance(value, Apply) and value.op == ASK for value in values]
    if any(asked):
        return "answer" * all(asked)
    match values:
        case [Apply(Op(Form.FUNCTION, name, noun=""), (Local() as of,))] if (
            of.named or (function.public and of in function.parameters)
        ):
            return f"{name}_of_{of.name}"
    nouns = {*map(_noun, values)}
    return "result" * (is_result and (len(nouns) > 1 or not all(nouns)))


def _rename(function: Function, names: dict[Local, Local]) -> None:
    function.parameters = tuple(names.get(each, each) for each in function.parameters)
    for block in blocks_of(function) if names else ():
        set_nodes(block, [rename(node, names) for node in nodes_of(block)])
