"""The faults that `transpile fuzz --planted` plants: slips that are easily made."""

from __future__ import annotations

from transpile.fuzz.planting import Fault
from transpile.fuzz.plants import Plants
from transpile.machines.registry import MACHINES

# Those of the back end. A machine's generator lists its own.
PLANTS: Plants = {
    "passes.modes": [
        ("one copy serves every mode", "frozenset(known.items())", "frozenset()"),
    ],
    "passes.jumps": [
        (
            "a test that can fail is dropped",
            "not summary(exit).effects.removable",
            "False",
        ),
        (
            "a constant picks the default",
            "if value in values",
            "if value not in values",
        ),
    ],
    "passes.values": [
        ("a read outlives a store", "not overlap(writes, [cell.location])", "True"),
        ("a join takes one path's value", "len(distinct) == 1", "distinct"),
    ],
    "passes.dead": [
        (
            "what can fail is dropped",
            "summary(statement).effects.removable",
            "not summary(statement).effects.writes",
        ),
    ],
    "passes.signatures": [
        (
            "arguments come back reversed",
            "function.parameters, site.call.args,",
            "function.parameters[::-1], site.call.args,",
        ),
    ],
    "passes.call_effects": [
        ("calls seem to write nothing", "effects |= summary(node).effects", "pass"),
    ],
    "passes.cells": [
        ("a copy outlives a store", "not overlap(writes, [c.location])", "True"),
    ],
    "passes.sinking": [
        ("a read sinks below a store", "effects.commutes_with(below)", "True"),
    ],
    "passes.operands": [
        ("2 < x becomes x < 2", "MIRRORED[expr.op.name]", "expr.op.name"),
    ],
    "passes.formulas": [
        (
            "a value is moved past a store",
            "effects.commutes_with(passed.effects)",
            "True",
        ),
    ],
    "passes.coalesce": [
        (
            "two live values share a name",
            "kept not in map(leader, clashes[lost])",
            "True",
        ),
    ],
    "passes.conditions": [
        (
            "a merged test is not negated",
            "negated(second.condition)",
            "second.condition",
        ),
    ],
    "structure.tree": [
        ("a guard clause is not negated", "If(negated(condition),", "If(condition,"),
        (
            "a turned test is not negated",
            "(negated(condition), otherwise, then)",
            "(condition, otherwise, then)",
        ),
    ],
    "structure.flags": [
        (
            "a flag is never raised",
            "SetFlag(self.flag(target), True)",
            "SetFlag(self.flag(target), False)",
        ),
    ],
    "structure.polish": [
        (
            "a choice has its arms swapped",
            "condition, one, two)",
            "condition, two, one)",
        ),
    ],
    "structure.reducible": [
        (
            "a copied loop is entered anywhere",
            "{original: copy}",
            "{original: copies[part[0]]}",
        ),
    ],
    "ir.spelling": [
        ("a - (b - c) loses its brackets", "(right, binding + 1)", "(right, binding)"),
    ],
    "emit.runs": [
        (
            "a, b = v, a reads the old a",
            "set(first.targets) & set(second.values)",
            "False",
        ),
    ],
    "emit.statements": [
        (
            "a = b + c becomes b += c",
            "if left == target",
            "if type(left) is type(target)",
        ),
        ("elif becomes if", "(following, 'elif')", "(following, 'if')"),
        ("break becomes continue", "isinstance(item, Break)", "False"),
    ],
}


def all_faults() -> list[Fault]:
    """Each with the languages whose programs can reach it."""
    languages: dict[tuple[str, str, str, str], list[str]] = {}
    for language, machine in MACHINES.items():
        for module, rows in *machine.generator().PLANTS.items(), *PLANTS.items():
            for row in rows:
                languages.setdefault((module, *row), []).append(language)
    return [Fault(*row, tuple(languages[row])) for row in sorted(languages)]
