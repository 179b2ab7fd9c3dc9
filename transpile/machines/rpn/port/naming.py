"""Names for the values that would otherwise be called after a level or a step.

total_38 = last + 6                     total = last + 6
total_44 = total_38 + 4                 total += 4

x = ask(height)                         answer = ask(height)
"""

from __future__ import annotations

from collections import Counter, defaultdict

from transpile.analysis.graphs import blocks_of
from transpile.analysis.interference import interference
from transpile.analysis.references import expressions_in
from transpile.ir.nodes import Apply, Assign, Expr, Function, Local, Program, Return
from transpile.ir.ops import Form, Op
from transpile.ir.summary import is_constant
from transpile.ir.walk import (
    changed,
    nodes_of,
    rename,
    set_nodes,
)
from transpile.machines.rpn.port.stops import ASK
from transpile.machines.rpn.port.talk import TALK

RUNNING = "total", "difference", "product", "quotient"
Sources = dict[Local, list[Expr]]


def name_levels(program: Program) -> None:
    for function in program.functions:
        _join_updates(function)
        sources, roles = _sources(function), _roles(function)
        names = {
            local: _name_for(local, values, roles[local], function)
            for local, values in sources.items()
            if local not in function.parameters
        }
        for each in () if function.public else function.parameters:
            if "divisor" in roles[each] and each not in sources:
                names[each] = "divisor"
            elif "dividend" in roles[each]:
                names[each] = "dividend"
        new = {v: changed(v, name=n) for v, n in names.items() if n and _is_level(v)}
        _rename(function, new)


def _roles(function: Function) -> dict[Expr, set[str]]:
    """The uses of each value that tell something of it."""
    blocks, roles = blocks_of(function), defaultdict[Expr, set[str]](set)
    for block in blocks:
        match block.exit:
            case Return((result,)):
                roles[result].add("result")
    parts = Counter(expressions_in(blocks))
    for part in parts:
        match part:
            case Apply(Op(name="/" | "%" as sign), (left, right)):
                roles[right].add("divisor")
                # Beside a constant, as in `x % 2`, the word would tell nothing.
                if sign == "%" and isinstance(right, Local):
                    roles[left].add("dividend")
            case Apply(op, (shown,)) if op.name in TALK and parts[shown] == 1:
                roles[shown].add("shown")
    return roles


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
    local: Local, values: list[Expr], roles: set[str], function: Function
) -> str:
    """Nothing where `name_locals` can do better, or nobody can."""
    updates = {_noun(v) for v in values if isinstance(v, Apply) and local in v.args}
    if updates in ({"total"}, {"product"}):
        return updates.pop()
    computed = [value for value in values if not is_constant(value)]
    asked = [isinstance(value, Apply) and value.op == ASK for value in computed]
    if any(asked):
        return "answer" * all(asked)
    match values:
        case [Apply(Op(Form.FUNCTION, name, noun=""), (Local() as of,))] if (
            of.named or (function.public and of in function.parameters)
        ):
            return f"{name}_of_{of.name}"
    nouns = {*map(_noun, values)}
    # One that holds a length here and a total there has no one role.
    if (len(nouns) == 1 and all(nouns)) or not nouns <= {"", *RUNNING}:
        return ""
    return next((role for role in ("result", "dividend", "shown") if role in roles), "")


def _rename(function: Function, names: dict[Local, Local]) -> None:
    function.parameters = tuple(names.get(each, each) for each in function.parameters)
    for block in blocks_of(function) if names else ():
        set_nodes(block, [rename(node, names) for node in nodes_of(block)])
