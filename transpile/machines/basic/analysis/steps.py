"""A program's statements as the nodes of a graph, and the ROM's ways to find them."""

from __future__ import annotations

import bisect
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from transpile.machines.basic.constants import constant, constant_whole
from transpile.machines.basic.deletion import (
    END_WITHOUT_LINES,
    HAS_LINE,
    NEEDS_LINE,
    deletable_lines,
)
from transpile.machines.basic.dialect import StatementJump
from transpile.machines.basic.loading import (
    is_about_program,
    line_after_merge,
    loadable,
    merged,
)
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, statements_of, walk
from transpile.runtime.basic.jumps import SAVED_GAME
from transpile.runtime.basic.numbers import Number
from transpile.source import Place


@dataclass(frozen=True)
class End:
    """There is no further statement: report 0."""


@dataclass(frozen=True)
class Junction:
    """The way to many lines, shared by the computed jumps that can mean just those."""

    lines: tuple[Step, ...]


@dataclass(frozen=True)
class LoopJunction:
    """The way back into many loops of one variable, shared by NEXTs that meet many."""

    name: str


@dataclass(frozen=True)
class Entry:
    """A GO SUB from Python, which may have set any variable to anything."""

    line: int


@dataclass(frozen=True)
class Reloaded:
    """The variables of a saved game have come from the tape."""


@dataclass(frozen=True)
class Merged:
    """MERGE has made this program of the one that ran."""


@dataclass(frozen=True, eq=False)
class Returned:
    """A GO SUB has ended, perhaps in a program that LOAD or MERGE has brought."""

    landings: dict[Unit, Step]


@dataclass(frozen=True)
class Lost:
    """RETURN or NEXT leads to a statement that the new program lacks, or to a THEN."""

    report: str = "N"
    unsupported: str = ""
    """Why it stops as not supported instead."""


# More ways to merge the programs of a tape than this are not translated.
MOST_MERGED = 8
INERT = (s.Rem, s.Data, s.DefFn, s.Empty)
"""The statements that do nothing when the program passes them."""
Waypoint = End | Junction | LoopJunction | Entry | Reloaded | Merged | Returned | Lost
Action = s.Statement | s.SavedVariable | s.BasicProgram | Waypoint
"""A program stands for its own loading, and a saved variable for its own assignment."""


@dataclass(eq=False, repr=False)
class Step:
    action: Action
    place: Place
    unit: Unit
    after: Step | None = None
    """The next step of the text."""

    @cached_property
    def ending(self) -> Step:
        """Where the program goes if this is the last statement that it carries out."""
        return Step(End(), self.place, self.unit)

    @property
    def following(self) -> Step:
        return self.after or self.ending

    @property
    def line(self) -> int:
        return self.place.position[0]

    def constant(self, node: s.Expression) -> Number | None:
        return constant(node, self.unit.dialect.numbers)

    def constant_whole(self, node: s.Expression) -> int | None:
        return constant_whole(node, self.unit.dialect.numbers)

    @property
    def keyword(self) -> str:
        action = self.action
        return action.keyword if isinstance(action, s.Command | s.TapeCommand) else ""

    @property
    def restarts(self) -> bool:
        """Whether it is a RUN that leaves every subroutine for good."""
        return self.keyword == "RUN" and not self.unit.returns_after_run

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """All that the statement evaluates itself, so nothing of DATA or DEF FN."""
        action = self.action
        if isinstance(action, s.Data | s.DefFn) or not isinstance(action, s.Statement):
            return ()
        return tuple(walk(action))

    @property
    def targets(self) -> list[s.Target]:
        """What LET, READ or INPUT assigns to."""
        match self.action:
            case s.Let(target):
                return [target]
            case s.Read(targets):
                return list(targets)
            case s.Input(items):
                return [item.target for item in items if isinstance(item, s.Ask)]
        return []

    @property
    def poked_jump(self) -> StatementJump | None:
        is_possible = self.keyword in ("POKE", "CONTINUE")
        return self.unit.poked_jumps.get(self.place.position) if is_possible else None

    def line_at(self, number: int) -> Step:
        """Where GO TO would go from here."""
        return self.unit.line_at(number) or self.ending

    @property
    def after_call(self) -> Step:
        """Where a GO SUB goes on."""
        return self.unit.returns.get(self) or self.following

    def resume(self, unit: Unit) -> Step:
        """Where a NEXT or RETURN of the unit goes back to, for a FOR, a saved FOR
        variable or a GO SUB. The ROM has kept only its line and statement numbers.
        """
        if not isinstance(self.action, s.SavedLoop):
            return self.following if unit is self.unit else unit.behind(self.place)
        step = unit.line_at(self.action.line) or self.ending
        for _ in range(self.action.statement - 1):
            if step.line == self.action.line:
                step = step.following
        return step


class Unit:
    """One program of the listing, with what the ROM looks up in its text."""

    def __init__(self, program: s.BasicProgram, listing: s.BasicListing) -> None:
        self.program, self.listing = program, listing
        self.dialect = dialect = listing.dialect
        self.poked_jumps = dialect.memory.poked_jumps(program, dialect.numbers)
        self.steps = [Step(each, place, self) for place, each in statements_of(program)]
        self.line_starts = [step for step in self.steps if step.place.position[1] == 1]
        self.line_numbers = program.search_keys
        self._ranks = {step.place: rank for rank, step in enumerate(self.steps)}
        self.functions: dict[str, Step] = {}
        self.data: list[tuple[Step, s.Expression]] = []
        self._junctions: dict[Junction | LoopJunction, Step] = {}
        self._next_lines: dict[Step, Step] = {}
        self.loadings: dict[Step, dict[int, Step]] = defaultdict(dict)
        """Where a LOAD or MERGE goes on, by the runtime's number for the program."""
        self.returns: dict[Step, Step] = {}
        """For the GO SUBs that can end in another program, their Returned steps."""
        self._lost: dict[Place, Step] = {}
        self._nexts: dict[str, list[Step]] = {}
        for step, after in itertools.pairwise(self.steps):
            step.after = after
        for step in self.steps:
            match step.action:
                case s.DefFn(name):
                    self.functions.setdefault(name, step)
                case s.Data(items):
                    self.data += [(step, item) for item in items]
                case s.Next(name) if self._is_sought(step):
                    self._nexts.setdefault(name, []).append(step)
        self.entries: list[Step] = []
        self.returns_after_run = False
        """Whether a RETURN may meet a GO SUB from before a RUN."""
        self.deletable = deletable_lines(program, dialect)
        self.deletable_end: set[int] = set()
        """The last lines, as far back as all of them may be deleted."""
        self._ends: dict[Step, Step] = {}
        if self.deletable:
            self._test_for_deletion()

    def _test_for_deletion(self) -> None:
        """Puts an IF before each line that may be gone, and tests the ways into it."""
        backward = reversed(self.line_numbers)
        self.deletable_end.update(
            itertools.takewhile(self.deletable.__contains__, backward)
        )
        tests = {
            start: Step(
                s.If(s.Function(HAS_LINE, _line_of(start))), start.place, self, start
            )
            for start in self.line_starts
            if start.line in self.deletable
        }
        self.line_starts = [tests.get(start, start) for start in self.line_starts]
        for step in self.steps:
            if step.after in tests:
                step.after = self._onto_line(step, tests[step.after])
            resumed = (
                isinstance(step.action, s.For | s.Next) or step.keyword == "GO SUB"
            )
            if resumed and step.line in self.deletable:
                needed = s.Command(NEEDS_LINE, _line_of(step))
                step.after = Step(needed, step.place, self, step.after)

    def _onto_line(self, step: Step, start: Step) -> Step:
        """If no line is left, report 0 names the last statement carried out."""
        if start.line not in self.deletable_end or step in self.line_tests:
            return start
        action = s.Command(END_WITHOUT_LINES, _line_of(start))
        return self._ends.setdefault(step, Step(action, step.place, self, start))

    @cached_property
    def line_tests(self) -> set[Step]:
        return set(self.line_starts) - set(self.steps)

    @cached_property
    def has_traps(self) -> bool:
        return any(step.keyword == "ON ERR GO TO" for step in self.steps)

    @cached_property
    def nodes(self) -> list[Node]:
        """All of the syntax tree."""
        return [node for _, each in statements_of(self.program) for node in walk(each)]

    def line_at(self, number: int) -> Step | None:
        index = bisect.bisect_left(self.line_numbers, number)
        return self.line_starts[index] if index < len(self.line_starts) else None

    def behind(self, place: Place) -> Step:
        """What follows the statement that has the position of another program's."""
        there = (at for at in self.steps if at.place.position == place.position)
        step = next(there, None)
        if step and not isinstance(step.action, s.If):
            return step.following
        lost = Lost("C" if step else "N")
        if place.position[0] not in self.line_numbers:
            lost = Lost(unsupported="RETURN to a line that LOAD has removed")
        return self._lost.setdefault(place, Step(lost, place, self))

    def junction(self, lines: tuple[Step, ...]) -> Step:
        action = Junction(lines)
        return self._junctions.setdefault(action, Step(action, lines[0].place, self))

    def loop_junction(self, name: str) -> Step:
        action, place = LoopJunction(name), self._nexts[name][0].place
        return self._junctions.setdefault(action, Step(action, place, self))

    def _rank(self, step: Step) -> int:
        return self._ranks[step.place]

    def next_line(self, step: Step) -> Step:
        if step in self._next_lines:
            return self._next_lines[step]
        index = bisect.bisect(self.line_starts, self._rank(step), key=self._rank)
        if index == len(self.line_starts):
            return step.ending
        return self._onto_line(step, self.line_starts[index])

    def _is_sought(self, closing: Step) -> bool:
        starts_line = closing.place.position[1] == 1
        return starts_line or not self.dialect.loops.next_must_start_line

    def first_next(self, loop: Step, name: str) -> Step | None:
        """The NEXT behind which a FOR goes on if it has no turn to make."""
        nexts = self._nexts.get(name, [])
        index = bisect.bisect(nexts, self._rank(loop), key=self._rank)
        return nexts[index] if index < len(nexts) else None

    @cached_property
    def start(self) -> Step:
        """Where the first program begins. Only an auto-start keeps its variables."""
        first = self.line_starts[0]
        if self.program.auto_start is None:
            return first
        return self._set_up(replace(first.place, position=(0, 1)))

    def loaded_by(self, load: Step) -> Step:
        return Step(self.program, load.place, self, self._set_up(load.place))

    def reloaded_by(self, load: Step, line: int) -> Step:
        start = self.line_at(line) or Step(End(), load.place, self)
        variables = Step(Reloaded(), load.place, self, start)
        return Step(self.program, load.place, self, variables)

    def merged_by(self, merge: Step, file: s.BasicProgram) -> Step | None:
        """None if the rest of the MERGE's line is too intricate to follow."""
        own = self.steps[self._rank(merge)]
        place = line_after_merge(merge.unit.program, file, merge.place)
        beyond = self.steps[self._ranks[place]] if place else None
        rest = self._rest_of_line(own, beyond)
        variables = rest and self._assigning(file.variables, merge.place, rest)
        return variables and Step(Merged(), merge.place, self, variables)

    def _rest_of_line(self, step: Step, beyond: Step | None) -> Step | None:
        """What follows it, as a copy if its line is to lead to `beyond`."""
        later, usual = step.after, self.next_line(step)
        if usual is (beyond or step.ending) or step.keyword == "GO SUB":
            return step.following
        if later is None or later is usual:
            return beyond or step.ending
        if isinstance(later.action, s.For):
            return None
        copy = Step(later.action, later.place, self, self._rest_of_line(later, beyond))
        self._next_lines[copy] = beyond or later.ending
        return copy if copy.after else None

    def _set_up(self, place: Place) -> Step:
        """Steps for the saved variables, up to the auto-start line or to report 0."""
        line = self.program.auto_start
        entry = None if line is None else self.line_at(line)
        return self._assigning(
            self.program.variables, place, entry or Step(End(), place, self)
        )

    def _assigning(
        self, variables: Sequence[s.SavedVariable], place: Place, step: Step
    ) -> Step:
        for variable in reversed(variables):
            step = Step(variable, place, self, step)
        return step


def _line_of(step: Step) -> tuple[s.Expression]:
    return (s.Numeral(str(step.line)),)


def variable_names(units: Sequence[Unit]) -> list[str]:
    """Such as "b", "b$" and "b()". A string array has the name of a string."""
    return sorted({name for unit in units for name in _names_in(unit)})


def _names_in(unit: Unit) -> Iterator[str]:
    programs = unit.listing.programs
    saved = (variable for program in programs for variable in program.variables)
    for node in (*unit.nodes, *saved):
        match node:
            case (
                s.Element(name)
                | s.Dim(name)
                | s.SavedArray(name)
                | s.TapeCommand(array=name)
            ) if name:
                yield name if name.endswith("$") else f"{name}()"
            case (
                s.Variable()
                | s.StringVariable()
                | s.For()
                | s.Next()
                | s.SavedScalar()
                | s.SavedLoop()
            ):
                yield node.name


def units_of(listing: s.BasicListing, entries: Sequence[int] = ()) -> list[Unit]:
    """Those that can come to run, by any LOAD or MERGE in the text."""
    units = [Unit(listing.program, listing)]
    for unit in units:
        for step in unit.steps:
            if is_about_program(step.action, "LOAD", "MERGE"):
                for key, file in loadable(listing, unit.program, step.action).items():
                    if start := _after_loading(step, key, file, units):
                        unit.loadings[step][key] = start
    for line in dict.fromkeys(entries):
        start = units[0].line_at(line)
        if start is None or start.line != line:
            raise listing.source.error(f"--entry {line}: there is no such line")
        units[0].entries.append(Step(Entry(line), start.place, units[0], start))
    return units


def _after_loading(
    step: Step, key: int, file: s.BasicProgram | None, units: list[Unit]
) -> Step | None:
    """Adds to the units, if the program is new."""
    unit, is_load = step.unit, step.keyword == "LOAD"
    if file is None and is_load:
        return unit.reloaded_by(step, key - SAVED_GAME)
    if file is None:
        return Step(Reloaded(), step.place, unit, step.following)
    program = file if is_load else merged(unit.program, file)
    known = next((each for each in units if each.program == program), None)
    if known is None:
        if not is_load and len(units) > MOST_MERGED + len(unit.listing.tape):
            return None
        units.append(known := Unit(program, unit.listing))
    return known.loaded_by(step) if is_load else known.merged_by(step, file)
