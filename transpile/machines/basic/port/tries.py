"""CONT after a full screen evaluates its line anew, so one with RND is a loop.

    for _ in zx.tries():
        zx.print(zx.rnd())

Any other line comes to the same items again, which the runtime has kept.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from transpile.analysis.graphs import all_blocks, reachable
from transpile.analysis.intervals import Interval
from transpile.ir.nodes import Block, Iterate, Jump, Program
from transpile.ir.ops import INT
from transpile.ir.walk import redirect, successors
from transpile.machines.basic.analysis.flow import VARYING
from transpile.machines.basic.analysis.ranges import ANY
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.constants import quoted_numeral
from transpile.machines.basic.lower.operations import ZX, method
from transpile.machines.basic.lower.program import Lowering
from transpile.machines.basic.lower.room import LONGEST_NUMBER
from transpile.machines.basic.port.statements import machine_call
from transpile.machines.basic.syntax import nodes as s
from transpile.passes.jumps import straighten_jumps
from transpile.port.rewriting import mentions
from transpile.source import Place

ROWS, COLUMNS = 22, 32
ROW_AFTER = {"CLS": 0, "SCROLL": ROWS - 1}
LONGEST_KEYWORD = 9
# DF SZ has the number of rows that PRINT must leave free.
LOWER_ROWS, USUAL_LOWER_ROWS = 16418, 2


def try_lines_again(lowering: Lowering) -> set[Place]:
    """Gives the places of all statements that may fill the screen."""
    steps = lowering.flow.steps
    is_narrowed = any(map(_takes_rows, steps))
    filling = [at for at in steps if _may_fill_the_screen(at, lowering, is_narrowed)]
    tests = {at.after: at for at in steps if isinstance(at.action, s.If)}
    for step in filling:
        line = [step]
        while line[0] in tests:
            line.insert(0, tests[line[0]])
        while line and not _varies(line[0]):
            del line[0]
        if line:
            _make_loop(line, lowering)
    return {step.place for step in filling}


def try_lines_once(program: Program) -> None:
    """Undoes it, for a port that has no screen to fill."""
    for block in all_blocks(program):
        if any(machine_call(part, "tries") for part in mentions([block])):
            (head,) = successors(block)
            assert isinstance(head.exit, Iterate)
            block.statements.pop()
            block.exit, head.exit = Jump(head.exit.body), Jump(head.exit.done)
    straighten_jumps(program)


def _make_loop(line: list[Step], lowering: Lowering) -> None:
    builder, blocks = lowering.builder, lowering.blocks
    start, done = blocks[line[0]], blocks[line[-1].following]
    body = Block(start.name, start.order, start.statements, start.exit)
    outside = {*blocks.values()} - {blocks[step] for step in line[1:]}
    inside = reachable([body], lambda b: (n for n in successors(b) if n not in outside))
    start.statements = []
    builder.start(start, line[0].place)
    tries = method(ZX, "tries", result="Iterator")
    head = builder.loop_over(builder.local("_", INT), tries, body, done)
    for block in inside:
        redirect(block, {done: head})


def _varies(step: Step) -> bool:
    calls = (node for node in step.nodes if isinstance(node, s.Function))
    return any(call.name in VARYING and not quoted_numeral(call) for call in calls)


def _takes_rows(step: Step) -> bool:
    match step.action:
        case s.Command("POKE", (address, rows)):
            is_usual = step.constant_whole(rows) in range(USUAL_LOWER_ROWS + 1)
            return step.constant_whole(address) == LOWER_ROWS and not is_usual
    return False


def _may_fill_the_screen(step: Step, lowering: Lowering, is_narrowed: bool) -> bool:
    match step.action:
        case s.Print("PRINT", items):
            ends = _Cursor(step, lowering).after_each(items)
            return is_narrowed or max(ends) > ROWS * COLUMNS
    return step.keyword == "LIST" or (is_narrowed and "PLOT" in step.keyword)


class _Cursor:
    """How far down the screen a PRINT can get, in characters."""

    def __init__(self, step: Step, lowering: Lowering) -> None:
        self._values = lowering.storage.values
        self._facts = self._values.definitions.facts_at(step)
        before = {edge.source.keyword for edge in lowering.flow.into[step]}
        self._start = max(ROW_AFTER.get(word, math.inf) for word in before or [""])

    def after_each(self, items: tuple[s.PrintItem, ...]) -> Iterator[float]:
        most, at_margin = self._start * COLUMNS, True
        for item in items:
            match item:
                case s.Control("AT", (row, column)):
                    most = self._most(row) * COLUMNS + min(self._most(column), 31)
                case s.Control(_, tab):
                    most += min(self._most(tab[0]), 31) if at_margin else COLUMNS
                case s.Separator(mark):
                    most += 0 if mark == ";" else COLUMNS // 2
                case _:
                    most += self._width(item)
            yield most + isinstance(item, s.Control)
            at_margin = False
        yield most

    def _most(self, node: s.Expression) -> float:
        return math.floor(self._range(node).magnitude + 0.51)

    def _range(self, node: s.Expression) -> Interval:
        return self._values.of(node, self._facts) or ANY

    def _width(self, item: s.Expression) -> float:
        if not s.is_string(item):
            known = self._range(item)
            is_short = known.whole and known.magnitude < 1e6
            ends = (len(f"{end:.0f}") for end in known.ends)
            return max(ends) if is_short else LONGEST_NUMBER
        match item:
            case s.Text(text):
                return sum(map(self._printed_width, text))
            case s.Operation("AND", text):
                return self._width(text)
        return LONGEST_KEYWORD if self._range(item).whole else math.inf

    def _printed_width(self, character: str) -> int:
        keywords = self._values.loops.flow.start.unit.dialect.notation.keywords
        return LONGEST_KEYWORD if character in keywords else 1
