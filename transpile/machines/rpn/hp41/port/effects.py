"""What a step makes of the `Facts`, and which registers it reaches by a number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator

from transpile.ir.ops import OPPOSITES
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.hp41.lower.registers import data_register
from transpile.machines.rpn.hp41.port.contents import (
    ANYTHING,
    NUMBER,
    TEXT,
    Contents,
    counted,
    exactly,
    narrowed,
    result_of,
)
from transpile.machines.rpn.hp41.port.facts import (
    CHARACTERS,
    SUMS,
    Facts,
    Key,
    Level,
    Origin,
)
from transpile.machines.rpn.lower.ops import COMPARISONS
from transpile.passes.operands import MIRRORED
from transpile.runtime.rpn.hp41.calculator import LEVELS
from transpile.runtime.rpn.hp41.display import to_bytes
from transpile.runtime.rpn.hp41.entry import entered
from transpile.runtime.rpn.hp41.number import fields
from transpile.runtime.rpn.hp41.porting import ALL_REGISTERS
from transpile.runtime.rpn.instructions import LEVEL_NAMES, Control, Effect

EVERY_REGISTER = range(ALL_REGISTERS)
FIRST_OF_SUMS, SUM_REGISTERS = 11, 6
ON_SUMS = "Σ+", "Σ-", "CLΣ", "MEAN", "SDEV", "PRΣ"
ON_BLOCK = "CLRGX", "PRREGX", "SAVERX", "GETRX"
ON_TWO_BLOCKS = "REGMOVE", "REGSWAP"
ON_REGISTER_IN_Y = "X=NN?", "X≠NN?", "X<NN?", "X<=NN?", "X>NN?", "X>=NN?"
ON_FIXED = {
    **dict.fromkeys(["PRREG", "SAVER", "GETR"], EVERY_REGISTER),
    "REGPLOT": range(3),
}
REACHING = {*ON_SUMS, *ON_BLOCK, *ON_TWO_BLOCKS, *ON_REGISTER_IN_Y, *ON_FIXED, "PSIZE"}
ZERO = exactly(0)
NUMERAL = exactly(*b"0123456789,.-E")
X, Y = 0, 1


class Effects:
    def __init__(self, flow: HP41Flow, letters: Collection[str]) -> None:
        """`letters` are those of M, N and O that serve as registers."""
        self.flow = flow
        named = map(data_register, flow.steps)
        self.registers: set[Key] = {*letters, *(n for n in named if n is not None)}
        placings = [step for step in flow.steps if step.name == "ΣREG"]
        self.any_sums = exactly(
            FIRST_OF_SUMS, *(int(s.operand) for s in placings if not s.indirect)
        )
        if any(step.indirect for step in placings):
            self.any_sums = NUMBER
        self.reached: set[int] = set()
        """By IND, or by a function of several registers."""
        self.inputs: set[Key] = set()
        """The registers that a run may read as it has found them."""
        self.counters: dict[int, Contents] = defaultdict(Contents)
        """What each ISG finds."""

    def read(self, operand: Key, facts: Facts) -> Level:
        if operand in LEVELS:
            return facts.levels[_level(operand)]
        if operand not in self.registers:
            return Level()
        if operand not in facts.held:
            self.inputs.add(operand)
        return Level(facts.held.get(operand, ANYTHING), Origin(operand))

    def after(self, line: int, facts: Facts) -> Iterator[tuple[bool, Facts]]:
        """For each way on: whether the next step runs, and what holds then."""
        (name, operand, indirect), operation = (
            self.flow.at(line),
            self.flow.operation(line),
        )
        register: Key | None = operand if operation.uses_register else None
        reached = self._reach(line, facts)
        self.reached |= reached
        if indirect and operation.uses_register:
            facts, register = self._as_pointer(operand, facts), None
        is_read = register is not None and "register" in operation.takes
        value = self.read(operand, facts) if is_read else Level()
        if (operation.stores and indirect) or "registers" in operation.access.writes:
            facts = facts.doubting(reached)
        facts = self._beside_registers(line, value.contents, facts)
        if name == "ISG":
            self.counters[line] = self.counters[line].joined(value.contents)
        ways: list[tuple[bool, Facts]] = []
        for holds in (True, False)[: 1 + (operation.control is Control.TEST)]:
            if name in ("ISG", "DSE"):
                counter = counted(name, value.contents, holds)
                ways += [(holds, self._write(register, Level(counter), facts))] * bool(
                    counter
                )
            elif operation.run in COMPARISONS:
                ways += ((holds, each) for each in self._compared(line, holds, facts))
            else:
                ways.append((holds, self._computed(line, register, value, facts)))
        lift = facts.lift if operation.lift is None else operation.lift
        return ((holds, each._replace(lift=lift)) for holds, each in ways)

    def _reach(self, line: int, facts: Facts) -> set[int]:
        name, operand, indirect = self.flow.at(line)
        x, y = (level.contents for level in facts.levels[:2])
        if indirect and self.flow.operation(line).uses_register:
            return self.read(operand, facts).contents.addresses()
        if name in ON_SUMS:
            firsts = facts.held.get(SUMS, self.any_sums).addresses()
            return {first + n for first in firsts for n in range(SUM_REGISTERS)}
        if name in ON_TWO_BLOCKS:
            return self._two_blocks(line)
        if name == "PSIZE":
            return {*EVERY_REGISTER[min(x.addresses(), default=ALL_REGISTERS) :]}
        if name in ON_REGISTER_IN_Y:
            return y.addresses()
        return x.block() if name in ON_BLOCK else {*ON_FIXED.get(name, ())}

    def _two_blocks(self, line: int) -> set[int]:
        """Only of a literal: sss.dddnnn has more decimals than `Contents` keep."""
        name, digits, _ = self.flow.at(line - 1)
        if name != "NUMBER" or self.flow.graph.predecessors(line) != [line - 1]:
            return {*EVERY_REGISTER}
        *firsts, count = fields(entered(str(digits)), 3, 3)
        return {first + n for first in firsts for n in range(count or 1)}

    def _as_pointer(self, operand: Key, facts: Facts) -> Facts:
        """Any other would have stopped the program."""
        pointer = self.read(operand, facts).contents
        pointer = pointer.clipped(-ALL_REGISTERS, ALL_REGISTERS)
        if operand in LEVELS:
            return facts.learning(_level(operand), pointer)
        if operand in facts.held:
            return facts._replace(held={**facts.held, operand: pointer})
        return facts

    def _write(self, register: Key | None, value: Level, facts: Facts) -> Facts:
        if register in LEVELS:
            return facts.with_level(_level(register), value)
        if register is not None and register in self.registers:
            return facts.storing([register], value.contents)
        return facts if register is None else facts.without([CHARACTERS])

    def _beside_registers(self, line: int, value: Contents, facts: Facts) -> Facts:
        """ALPHA and the place of the sums, and CLRG."""
        name, operand, indirect = self.flow.at(line)
        held, added = facts.held.get(CHARACTERS), None
        if indirect and not self.flow.operation(line).uses_register:
            value = self.read(operand, facts).contents
        match name:
            case "CLRG":
                numbered = [key for key in self.registers if isinstance(key, int)]
                return facts.storing(numbered, ZERO)
            case "ΣREG":
                return facts.storing(
                    [SUMS], value if indirect else exactly(int(operand))
                )
            case "CLA" | "TEXT" if operand or name == "CLA":
                # ATOX gives 0 for an empty ALPHA.
                held, added = ZERO, exactly(*to_bytes(str(operand)))
            case "APPEND":
                added = exactly(*to_bytes(str(operand)))
            case "ARCL" if not value.text:
                added = NUMERAL
            case "XTOA" if not facts.levels[X].contents.text:
                added = exactly(*facts.levels[X].contents.addresses())
            case _ if name in ("ATOX", "ASHF", "AROT") or (
                "alpha" not in self.flow.operation(line).access.writes
            ):
                return facts
        if held is None or added is None:
            return facts.without([CHARACTERS])
        return facts.storing([CHARACTERS], held.joined(added))

    def _compared(self, line: int, holds: bool, facts: Facts) -> Iterator[Facts]:
        operation = self.flow.operation(line)
        assert operation.run
        relation = COMPARISONS[operation.run]
        relation = relation if holds else OPPOSITES[relation]
        x, is_with_y = facts.levels[X].contents, "y" in operation.takes.split()
        other = facts.levels[Y].contents if is_with_y else ZERO
        if x := narrowed(x, relation, other):
            facts = facts.learning(X, x)
            if not is_with_y:
                yield facts
            elif y := narrowed(other, MIRRORED[relation], x):
                yield facts.learning(Y, y)

    def _computed(
        self, line: int, register: Key | None, value: Level, facts: Facts
    ) -> Facts:
        operation = self.flow.operation(line)
        given = {
            "register": value,
            "zero": Level(ZERO),
            "pi": Level(exactly(3.141592654)),
        }
        given |= zip(LEVEL_NAMES, facts.levels, strict=True)
        results = [given[word] for word in operation.takes.split() if word in given]
        if operation.run and (operation.stores or operation.effect is not Effect.NONE):
            results = [self._result(line, results, facts), Level(NUMBER)]
        if self.flow.at(line).name == "ANUM":  # It may find nothing, and push nothing.
            return facts.joined(facts.moved(operation.effect, results))
        if not operation.stores:
            return facts.moved(operation.effect, results)
        stored, *results = results
        facts = self._write(register, stored, facts)
        if operation.effect is not Effect.NONE:
            return facts.moved(operation.effect, [Level(results[0].contents)])
        if not operation.run and register is not None and register in self.registers:
            return facts.with_level(X, Level(stored.contents, Origin(register)))
        return facts

    def _result(self, line: int, operands: list[Level], facts: Facts) -> Level:
        name, operand, _ = self.flow.at(line)
        if name == "NUMBER":
            return Level(exactly(entered(str(operand)).real))
        if name == "ASTO":
            return Level(TEXT)
        if name == "ATOX" and CHARACTERS in facts.held:
            return Level(facts.held[CHARACTERS])
        contents = result_of(name, tuple(each.contents for each in operands))
        origin, term = operands[0].origin if operands else None, None
        if name in ("+", "-") and len(values := operands[1].contents.values()) == 1:
            term = values[0] if name == "+" else -values[0]
        elif name != "ABS":
            return Level(contents)
        return Level(
            contents, origin and Origin(origin.register, (*origin.terms, term))
        )


def _level(letter: Key | None) -> int:
    return LEVEL_NAMES.index(LEVELS[str(letter)])
