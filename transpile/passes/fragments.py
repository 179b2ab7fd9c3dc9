"""Writes shared code in place if it is short or used once, or makes it a function.

    a = m.r1                        a = m.r1
    m.r2 = short() + long()         m.r2 = a * 2 + part(a)
    fragment short: return a * 2    def part(a): ...
    fragment long: ...

The parameters are the caller's locals that the code reads.
"""

from __future__ import annotations

import math
from collections import Counter

from transpile.analysis.graphs import all_blocks, blocks_of
from transpile.analysis.liveness import liveness
from transpile.analysis.references import callees_first, expressions_in
from transpile.ir.names import Namespace, in_reading_order, reserved_names
from transpile.ir.nodes import Apply, Block, Call, Expr, Function, Jump, Program, Return
from transpile.ir.walk import (
    Node,
    called_by,
    copy_blocks,
    nodes_of,
    rewrite_block,
    set_nodes,
)
from transpile.passes.wrappers import return_to

# How many statements, operations and operands make code too long to repeat.
LONG_FORMULA = 30
LONG_PROCEDURE = 18
# Code that is all of some function costs only the call.
LONG_BODY = 8


def place_fragments(program: Program) -> None:
    if any(function.fragment for function in program.functions):
        Placer(program).run()


class Placer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.names = Namespace(reserved_names(program))
        blocks = all_blocks(program)
        self.uses = Counter(
            expr.function for expr in expressions_in(blocks) if isinstance(expr, Call)
        )
        self.whole_uses = Counter(_callee(n) for b in blocks for n in nodes_of(b))
        """The calls that are all that their statement computes."""
        self.hosts = {
            _callee(function.entry.exit): function
            for function in reversed(program.functions)
            if _only_passes_on(function)
        }
        self.expressions: dict[str, Expr] = {}
        """What takes the place of a fragment's call: its formula, or a true call."""
        self.procedures: dict[str, Function] = {}
        """The fragments whose blocks take the place of the statement that calls."""

    def run(self) -> None:
        order = callees_first(self.program)
        self.program.functions = [f for f in self.program.functions if not f.fragment]
        for function in order:
            for block in blocks_of(function):
                rewrite_block(block, self.replaced)
                self.write_procedures(block)
            if function.fragment:
                self.decide(function)

    def replaced(self, expr: Expr) -> Expr:
        if isinstance(expr, Call):
            return self.expressions.get(expr.function, expr)
        return expr

    def write_procedures(self, block: Block) -> None:
        nodes = nodes_of(block)
        for number, site in reversed(list(enumerate(nodes))):
            if not (procedure := self.procedures.get(_callee(site))):
                continue
            copies = copy_blocks(blocks_of(procedure))
            if not isinstance(site, Return):
                rest = Block(block.name, max(copy.order for copy in copies.values()))
                set_nodes(rest, nodes[number + 1 :])
                return_to(site, [Jump(rest)], copies.values())
            nodes[number:] = [Jump(copies[procedure.entry])]
        set_nodes(block, nodes)

    def decide(self, fragment: Function) -> None:
        name, formula = fragment.name, _formula(fragment)
        host = self.hosts.get(name)
        limit = LONG_BODY if host else LONG_FORMULA if formula else LONG_PROCEDURE
        in_place = self.uses[name] == 1 or _size(fragment) < limit
        if in_place and formula:
            self.expressions[name] = formula
        elif in_place and self.whole_uses[name] == self.uses[name]:
            self.procedures[name] = fragment
        elif host:
            host.entry = fragment.entry
            self.expressions[name] = host.call(())
        else:
            wanted = liveness(blocks_of(fragment))[fragment.entry]
            fragment.parameters = in_reading_order(wanted)
            fragment.name = self.names.claim(fragment.entry.name)
            fragment.fragment = False
            self.program.functions.append(fragment)
            self.expressions[name] = fragment.call(fragment.parameters)


def _callee(node: Node) -> str:
    match node:
        case Return((Call(name),)):
            return name
    call = called_by(node)
    return call.function if call else ""


def _formula(function: Function) -> Expr | None:
    match function.entry:
        case Block(statements=[], exit=Return((value,))):
            return value
    return None


def _only_passes_on(function: Function) -> bool:
    is_plain = not (function.fragment or function.parameters or function.decorators)
    return is_plain and isinstance(_formula(function), Call)


def _size(function: Function) -> float:
    """What calls a function is long too, so that chains of short links stay calls."""
    blocks = blocks_of(function)
    parts = expressions_in(blocks)
    if any(isinstance(part, Call) for part in parts):
        return math.inf
    boxes = sum(isinstance(part, Apply) and part.op.boxes for part in parts)
    return len(parts) - boxes + sum(len(nodes_of(block)) for block in blocks)
