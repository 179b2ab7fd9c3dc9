"""What evaluating an expression comes to, through the FNs that it calls."""

from __future__ import annotations

from collections.abc import Mapping

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, statements_of, walk


def called_by(root: Node, definitions: Mapping[str, s.DefFn]) -> set[str]:
    """The FNs that it may call, at any remove."""
    found: set[str] = set()
    pending = [root]
    while pending:
        calls = {
            node.name for node in walk(pending.pop()) if isinstance(node, s.FnCall)
        }
        new = (calls & definitions.keys()) - found
        found |= new
        pending += (definitions[name] for name in new)
    return found


def built_ins_of(root: Node, definitions: Mapping[str, s.DefFn]) -> set[str]:
    bodies = (definitions[name] for name in called_by(root, definitions))
    nodes = (node for each in (root, *bodies) for node in walk(each))
    return {node.name for node in nodes if isinstance(node, s.Function)}


def is_fit_for_val(function: s.DefFn, definitions: Mapping[str, s.DefFn]) -> bool:
    """VAL and INPUT get its result alone, and not what STR$ or SCREEN$ does besides."""
    return built_ins_of(function, definitions).isdisjoint({"STR$", "SCREEN$"})


def heading(function: s.DefFn) -> str:
    """What the runtime finds it by: "a(x,y$)"."""
    return f"{function.name}({','.join(function.parameters)})"


def hiding_variables(program: s.BasicProgram) -> set[str]:
    """The FNs whose parameters would go on hiding variables, if ON ERR broke in."""
    statements = [statement for _, statement in statements_of(program)]
    if not any(vars(each).get("keyword") == "ON ERR GO TO" for each in statements):
        return set()
    definitions = [each for each in statements if isinstance(each, s.DefFn)]
    names = {
        node.name
        for each in statements
        for node in walk(each)
        if isinstance(node, s.Variable | s.StringVariable)
        and not isinstance(each, s.DefFn)
    }
    return {each.name for each in definitions if names & {*each.parameters}}
