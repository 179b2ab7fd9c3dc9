"""The jumps that a program makes by POKEs, which can go into the midst of a line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from transpile.machines.basic.constants import constant_whole
from transpile.machines.basic.dialect import StatementJump
from transpile.machines.basic.syntax import nodes as s
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.spectrum.memory import NEWPPC, NSPPC, OLDPPC
from transpile.runtime.positions import Position

# After these, the ROM may have noted a jump of its own.
OWN_JUMPS = s.For, s.Next


def poked_jumps(program: s.BasicProgram, maths: Maths) -> dict[Position, StatementJump]:
    found = {}
    anywhere = _pokes(
        [each for line in program.lines for each in line.statements], maths
    )
    for line in program.lines:
        for rank, statement in enumerate(line.statements):
            position = line.places[rank].position
            if statement == s.Command("CONTINUE") and {*range(OLDPPC, OLDPPC + 3)} & {
                *anywhere
            }:
                bytes_ = [{0, *anywhere.get(OLDPPC + n, ())} for n in range(3)]
                landings = tuple(_landings(program, *bytes_))
                found[position] = StatementJump("continued_jump", (), landings)
            elif NSPPC in _pokes([statement], maths):
                assert isinstance(statement, s.Command)
                poked = _pokes(_straight_run(line.statements[: rank + 1]), maths)
                if NEWPPC in poked and NEWPPC + 1 in poked:
                    bytes_ = [{poked[NEWPPC + n][-1]} for n in range(3)]
                    landings = tuple(_landings(program, *bytes_))
                    operands = statement.arguments[1:]
                    found[position] = StatementJump("poked_jump", operands, landings)
    return found


def _straight_run(statements: Sequence[s.Statement]) -> Sequence[s.Statement]:
    """The last of them, back to where control may have come from elsewhere."""
    for rank, statement in reversed(list(enumerate(statements))):
        is_call = isinstance(statement, s.Command) and statement.keyword == "GO SUB"
        if is_call or isinstance(statement, OWN_JUMPS):
            return statements[rank + 1 :]
    return statements


def _pokes(
    statements: Sequence[s.Statement], maths: Maths
) -> dict[int | None, list[int | None]]:
    """The values for each address. None is one that is computed."""
    found: dict[int | None, list[int | None]] = {}
    for statement in statements:
        if isinstance(statement, s.Command) and statement.keyword == "POKE":
            address, value = (constant_whole(n, maths) for n in statement.arguments)
            found.setdefault(address, []).append(value)
    return found


def _landings(
    program: s.BasicProgram,
    lows: set[int | None],
    highs: set[int | None],
    ranks: set[int | None],
) -> Iterator[Position]:
    def allowed(values: set[int | None]) -> Sequence[int]:
        return range(256) if None in values else [n for n in values if n is not None]

    numbers = {256 * high + low for high in allowed(highs) for low in allowed(lows)}
    wanted, before, runs_over = allowed(ranks), -1, False
    for line in program.lines:
        # Statement 0 is a plain GO TO, and one past the last is the next line.
        is_sought = 0 in wanted and not numbers.isdisjoint(
            range(before + 1, line.number + 1)
        )
        for place in line.places:
            rank = place.position[1]
            is_named = line.number in numbers and rank in wanted
            if is_named or (rank == 1 and (is_sought or runs_over)):
                yield place.position
        before = line.number
        runs_over = line.number in numbers and len(line.places) + 1 in wanted
