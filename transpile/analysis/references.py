"""Which functions of the IR name which."""

from __future__ import annotations

from collections.abc import Iterable

from transpile.analysis.graphs import all_blocks, blocks_of, reverse_postorder
from transpile.ir.nodes import (
    Block,
    Call,
    Expr,
    Function,
    Global,
    Positions,
    Program,
    Transfer,
)
from transpile.ir.walk import nodes_of, operands, subexpressions, successors


def expressions_in(blocks: Iterable[Block]) -> list[Expr]:
    nodes = (node for block in blocks for node in nodes_of(block))
    return list(subexpressions(expr for node in nodes for expr in operands(node)))


def module_expressions(program: Program) -> list[Expr]:
    values = [definition.value for definition in program.definitions]
    return list(subexpressions([program.driver, *values]))


def uses_positions(program: Program) -> bool:
    """Whether the runtime can tell from which place a call or an error comes."""
    return any(isinstance(expr, Positions) for expr in module_expressions(program))


def callees(function: Function) -> list[str]:
    """Once for each call."""
    blocks = blocks_of(function)
    calls = [e.function for e in expressions_in(blocks) if isinstance(e, Call)]
    return calls + [b.exit.function for b in blocks if isinstance(b.exit, Transfer)]


def exported(program: Program) -> set[str]:
    """The functions whose callers the compiler cannot all see."""
    mentions = module_expressions(program) + expressions_in(all_blocks(program))
    names = {expr.name for expr in mentions if isinstance(expr, Global)}
    return {f.name for f in program.functions if f.public or f.name in names}


def drop_unused_functions(program: Program) -> None:
    entries = {function.name: function.entry for function in program.functions}
    used = {function.name for function in program.functions if function.public}

    def entries_named(expressions: Iterable[Expr]) -> list[Block]:
        names = [
            expr.name if isinstance(expr, Global) else expr.function
            for expr in expressions
            if isinstance(expr, (Global, Call))
        ]
        used.update(names)
        return [entries[name] for name in names if name in entries]

    def leads_to(block: Block) -> list[Block]:
        if isinstance(block.exit, Transfer):
            onward = entries_named([Global(block.exit.function)])
        else:
            onward = list(successors(block))
        return onward + entries_named(expressions_in([block]))

    public = [function.entry for function in program.functions if function.public]
    reverse_postorder(public + entries_named(module_expressions(program)), leads_to)
    program.functions = [f for f in program.functions if f.name in used]


def callees_first(program: Program) -> list[Function]:
    """But for recursion, each function comes after those that it calls."""
    functions = {function.name: function for function in program.functions}
    order = reverse_postorder(functions, lambda name: callees(functions[name]))
    return [functions[name] for name in reversed(order)]
