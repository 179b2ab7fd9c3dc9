"""The faults that `transpile fuzz --planted` plants: slips that are easily made."""

from __future__ import annotations

from transpile.fuzz.planting import Fault

# For each module: what goes wrong, the right code, and the wrong code.
PLANTS = {
    "machines.rpn.hp25.lower.program": [
        ("a test skips two steps", "arrival.step + 2", "arrival.step + 3"),
        ("R/S resumes a step late", "resume=step + 1", "resume=step + 2"),
    ],
    "machines.rpn.hp25.lower.minus_zero": [
        ("minus zero is not negative", "'<=' if minus_zero.value else '<'", "'<'"),
    ],
    "machines.rpn.lower.stack": [
        ("LASTx takes the result", "(result, self.x)", "(result, result)"),
    ],
    "machines.rpn.hp41.lower.program": [
        ("ENTER^ leaves lift on", "name not in HOLD_LIFT", "True"),
    ],
    "machines.rpn.hp41.lower.flow": [
        ("the seventh return is kept", "self.deepest > RETURN_LEVELS", "False"),
    ],
    "machines.solver.lower.isolate": [
        ("L() and G() lose their order", "self.order_matters and", "False and"),
    ],
    "machines.basic.analysis.loops": [
        ("NEXT misses a changed counter", "ASSIGNED.get(name, 0)", "0"),
    ],
    "machines.basic.analysis.ranges": [
        ("a quotient counts as whole", "right[:2]], False)", "right[:2]], whole)"),
    ],
    "passes.modes": [
        (
            "a mode keeps its first value",
            "modes[target] = value",
            "modes.setdefault(target, value)",
        ),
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
        ("elif becomes if", "'elif'", "'if'"),
        ("break becomes continue", "isinstance(item, Break)", "False"),
    ],
}
FAULTS = [Fault(module, *row) for module, rows in PLANTS.items() for row in rows]
