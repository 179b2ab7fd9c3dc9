"""The IR as text, for people and for tests."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from transpile.analysis.graphs import all_blocks, blocks_of
from transpile.ir.nodes import (
    Assign,
    Block,
    Branch,
    Do,
    Halt,
    Iterate,
    Jump,
    Program,
    Return,
    Switch,
    Transfer,
)
from transpile.ir.spelling import Speller, literal
from transpile.ir.walk import Node, nodes_of


def format_program(program: Program) -> str:
    return "".join(f"{line}\n" for line in _lines(program))


def _lines(program: Program) -> Iterator[str]:
    speller = Speller()
    blocks = sorted(all_blocks(program), key=lambda block: block.order)
    labels = {block: f"b{number}" for number, block in enumerate(blocks)}
    rank = {block: number for number, block in enumerate(blocks)}
    for definition in program.definitions:
        yield f"{definition.name} = {speller.spell(definition.value)}"
    shown: set[Block] = set()
    for function in program.functions:
        parameters = speller.listed(function.parameters)
        results = f" -> {', '.join(function.results)}" if function.results else ""
        entry = labels[function.entry]
        kind = "fragment" if function.fragment else "function"
        yield f"{kind} {function.name}({parameters}){results} at {entry}"
        for block in sorted(set(blocks_of(function)) - shown, key=rank.__getitem__):
            shown.add(block)
            yield f"  {labels[block]}:"
            for node in nodes_of(block):
                where = " ".join(dict.fromkeys(place.label for place in node.places))
                yield f"    {format_node(node, labels)}{'  # ' * bool(where)}{where}"


def format_node(node: Node, labels: Mapping[Block, str]) -> str:
    speller = Speller()
    spell, listed = speller.spell, speller.listed
    match node:
        case Assign(targets, values):
            return f"{listed(targets)} = {listed(values)}"
        case Do(value):
            return spell(value)
        case Jump(target):
            return f"goto {labels[target]}"
        case Branch(condition, then, otherwise):
            return f"if {spell(condition)} goto {labels[then]} else {labels[otherwise]}"
        case Switch(value, cases, default):
            arms = [
                f"{' | '.join(map(literal, values))}: {labels[target]}"
                for values, target in cases
            ]
            return f"switch {spell(value)} [{', '.join(arms)}] else {labels[default]}"
        case Iterate(target, iterator, body, done):
            head = f"next {spell(target)} from {spell(iterator)}"
            return f"{head} goto {labels[body]} else {labels[done]}"
        case Return(values):
            return f"return {listed(values)}".rstrip()
        case Halt(value):
            return f"halt {spell(value)}"
        case Transfer(function, args):
            return f"transfer {function}({listed(args)})"
