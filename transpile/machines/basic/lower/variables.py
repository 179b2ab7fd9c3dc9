"""The variables as a reader meets them: their names, and the class that types them."""

from __future__ import annotations

import keyword
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from transpile.analysis.graphs import all_blocks
from transpile.ir.names import identifier
from transpile.ir.nodes import Assign, Cell, Expr, Iterate, Program, Record
from transpile.ir.ops import INT, Type
from transpile.ir.walk import nodes_of, operands, subexpressions
from transpile.machines.basic.lower.operations import NUMBER, V
from transpile.machines.basic.lower.storage import Storage
from transpile.source import Source


def renamed_variables(
    source: Source, wishes: Mapping[str, str], names: Sequence[str]
) -> dict[str, str]:
    """What `--name` asks for, by the variables' names in BASIC."""
    renamed = {}
    for key, wish in wishes.items():
        if key.isdigit():
            continue
        spelled = key.lower().replace(" ", "").replace("$()", "$")
        name = next((n for n in (spelled, f"{spelled}()") if n in names), None)
        if name is None:
            raise source.error(f"{key!r} cannot be named: there is no such variable")
        word = identifier(wish)
        renamed[name] = f"{word}_" if keyword.iskeyword(word) else word
    return renamed


def attributes(
    source: Source, storage: Storage, names: Sequence[str]
) -> dict[str, str]:
    owners: dict[str, str] = {}
    for name in names:
        attribute = storage.attribute(name)
        if (other := owners.setdefault(attribute, name)) != name:
            raise source.error(f"{other} and {name} would both be called {attribute}")
    return {name: attribute for attribute, name in owners.items()}


def declaration(program: Program, storage: Storage, names: Mapping[str, str]) -> Record:
    """A variable that parts of the program hold in different types is `Any`."""
    types: dict[str, set[Type]] = defaultdict(set)
    for cell in _cells(program):
        types[str(cell.key)].add(cell.type)
    fields = []
    for name, attribute in names.items():
        if name.endswith("()"):
            held = INT if storage.holds_plain(name.removesuffix("()")) else NUMBER
            types[attribute] = {f"{each}[{held}]" for each in types[attribute]}
        if found := types[attribute]:
            fields.append((attribute, found.pop() if len(found) == 1 else "Any"))
    return Record(V.type, tuple(sorted(fields)), bases=("Protocol",))


def _cells(program: Program) -> Iterator[Cell]:
    for node in (node for block in all_blocks(program) for node in nodes_of(block)):
        used: list[Expr] = [*subexpressions(operands(node))]
        if isinstance(node, Assign):
            used += node.targets
        elif isinstance(node, Iterate):
            used.append(node.target)
        yield from (expr for expr in used if isinstance(expr, Cell))
