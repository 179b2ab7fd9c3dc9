"""Gives locals their final names, after what they hold where that is known.

x.4 = m.r1                  old_r1 = m.r1
x.7 = x.4 / m.r2            quotient = old_r1 / m.r2

A name that describes a value is never used for another. Two quotients are told apart
by their operands, as `cost_per_unit`, by their use, as `height_change`, or else by
their steps, as `quotient_41`.
"""

from __future__ import annotations

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from transpile.analysis.graphs import all_blocks, blocks_of
from transpile.analysis.interference import interference
from transpile.analysis.references import expressions_in
from transpile.emit.runtime import split_names
from transpile.ir.names import identifier, reserved_names
from transpile.ir.nodes import (
    Apply,
    Assign,
    Cell,
    Const,
    Expr,
    Function,
    Global,
    Local,
    Program,
)
from transpile.ir.summary import summary
from transpile.ir.walk import Node, nodes_of, rename, set_nodes

UNUSED = "_"


class Source(NamedTuple):
    """What one assignment gives a local, if it is a single value, and at which step."""

    value: Expr | None = None
    step: str = ""


def name_locals(program: Program) -> None:
    reserved = reserved_names(program)
    # A local may hide a name of the runtime that the program has no use for.
    _, runtime = split_names(program.runtime, reserved)
    reserved -= runtime - _globals_in(program) - {"dispatch"}
    for function in program.functions:
        _name_locals(function, reserved)


def _globals_in(program: Program) -> set[str]:
    return {
        expr.op.name if isinstance(expr, Apply) else expr.name
        for expr in expressions_in(all_blocks(program))
        if isinstance(expr, Apply | Global)
    }


def _name_locals(function: Function, reserved: frozenset[str]) -> None:
    blocks = blocks_of(function)
    sources: dict[Local, list[Source]] = {p: [Source()] for p in function.parameters}
    read = set(function.parameters)
    roles: dict[Expr, str] = {}
    for block in sorted(blocks, key=lambda block: block.order):
        for node in nodes_of(block):
            read.update(summary(node).reads)
            roles.update(_roles(node))
            for local in summary(node).assigns:
                sources.setdefault(local, []).append(_source(node))
    if not sources:
        return
    names = {local: Local(UNUSED, local.type) for local in sources if local not in read}
    used = {local: values for local, values in sources.items() if local in read}
    clashes = interference(function, blocks)
    holders: dict[str, set[Local]] = defaultdict(set)
    stems = _stems(used, roles, reserved)
    for local in sorted(stems, key=lambda local: not local.named):
        stem = stems[local] + "_" * (local.named and stems[local] in reserved)
        gap = "_" if stem[-1].isdigit() else ""
        choices = itertools.chain(
            [stem], (f"{stem}{gap}{n}" for n in itertools.count(2))
        )
        for name in choices:
            held = holders[name]
            is_free = name not in reserved and clashes[local].isdisjoint(held)
            if is_free and next(iter(held), local).type == local.type:
                held.add(local)
                names[local] = Local(name, local.type, named=local.named)
                break
    function.parameters = tuple(names[local] for local in function.parameters)
    for block in blocks:
        set_nodes(block, [rename(node, names) for node in nodes_of(block)])


def _source(node: Node) -> Source:
    if isinstance(node, Assign) and len(node.targets) == 1:
        return Source(node.values[0], node.places[-1].label if node.places else "")
    return Source()


def _stems(
    sources: dict[Local, list[Source]], roles: dict[Expr, str], reserved: frozenset[str]
) -> dict[Local, str]:
    """Each local's plainest name that no unrelated value would have too."""
    options = {
        local: _options(local, values, roles.get(local))
        for local, values in sources.items()
    }
    meanings: dict[str, set[Source]] = defaultdict(set)
    for local, stems in options.items():
        for stem in stems:
            meanings[stem].add(sources[local][0])

    @functools.cache
    def is_clear(stem: str) -> bool:
        values, steps = zip(*meanings[stem], strict=True)
        # Copies of one step hold the same thing, and so do equal expressions.
        alike = len(set(values)) == 1 or (len(set(steps)) == 1 and all(steps))
        return alike and stem not in reserved

    return {
        local: next(filter(is_clear, stems), stems[-1])
        for local, stems in options.items()
    }


def _options(local: Local, sources: list[Source], role: str | None) -> list[str]:
    """From the plainest to the most particular."""
    # A longer name was chosen by the lowering, which knows best.
    if local.named or (len(local.name) > 1 and local.name != "value"):
        return [local.name]
    nouns = {_describe(source.value) for source in sources}
    noun = nouns.pop()
    if nouns or not noun:
        return [local.name]
    value, step = sources[0]
    if not isinstance(value, Apply):
        return [noun]
    options = [noun, *(_with_operands(value, noun) if len(sources) == 1 else ())]
    return [*options, *filter(None, [role, step and identifier(f"{noun} {step}")])]


def _roles(node: Node) -> Iterator[tuple[Expr, str]]:
    """Names for locals, after the use that the node makes of them."""
    match node:
        case Assign((Cell() as cell,), (Apply(op, (left, Local() as right)),)) if (
            left == cell and op.name == "+"
        ):
            yield right, f"{_describe(cell).removeprefix('old_')}_change"
        case Assign(_, (Apply(op, (Local() as left, Local() as right)),)) if (
            op.name == "/"
        ):
            yield from ((left, "dividend"), (right, "divisor"))


def _with_operands(value: Apply, noun: str) -> Iterator[str]:
    names = [name for arg in value.args if (name := _telling_name(arg))]
    if value.op.name == "/" and len(names) == 2:
        yield f"{names[0]}_per_{names[1]}"
    elif len(names) == 1:
        yield f"{names[0]}_{noun}"


def _telling_name(value: Expr) -> str:
    """That of a variable with a name of its own, unlike `r1` or `x`."""
    match value:
        case Cell(key=str(name)) | Cell(key=Global(name)) | Local(name, named=True):
            is_word = len(name) > 2 and not name[-1].isdigit()
            return identifier(name) if is_word else ""
    return ""


def _describe(value: Expr | None) -> str:
    match value:
        case Apply(op, (Const(1), _)) if op.name == "/" and op.noun:
            return "reciprocal"
        case Apply(op):
            return op.noun
        case Cell(key=str(name)) | Cell(key=Global(name)):
            return f"old_{identifier(name)}"
        case Cell(owner, Const(int(number))):
            return f"old_{owner.name}{number}"
    return ""
