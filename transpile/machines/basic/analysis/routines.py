"""Subroutines: which must be counted on the GO SUB stack, and what to call them.

Every GO SUB is a Python call. The machine's stack shows only where it can run over,
run dry or be cleared, and only there does the program keep count of it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from transpile.analysis.dataflow import solve
from transpile.ir.names import identifier
from transpile.machines.basic.analysis.flow import Flow, Way
from transpile.machines.basic.analysis.steps import Step, Unit
from transpile.machines.basic.syntax import nodes as s

MOST_WORDS = 4
# A heading's title ends where an explanation starts.
EXPLANATION = re.compile(r"(?<=\w)\s*(?:[:(,;=]|\s-+\s|\.\s).*\w.*")
DANGLING = re.compile("(?i)an?|and|by|for|from|if|in|is|of|on|or|the|to|with")
FILLER = re.compile(r"(?i)\b(?:sub-?routine|routine|sub|gosub)\b")


class Routines:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self.entries = flow.targets(Way.CALL)
        self.inside = flow.ahead(self.entries)
        """The steps that can run with a GO SUB pending."""
        self.counted = self._recursive()
        """The entries whose calls push, and the RETURNs that pop."""
        self._spread_counting()

    def _recursive(self) -> set[Step]:
        flow = self._flow
        bit = {entry: 1 << index for index, entry in enumerate(self.entries)}

        def called(step: Step, known: Mapping[Step, int]) -> int:
            total = 0
            for _, way, target, _ in flow.out[step]:
                if way is not Way.RESTART:
                    total |= known.get(target, 0) | (way is Way.CALL and bit[target])
            return total

        ahead = solve(
            flow.steps[::-1], lambda step: (e.source for e in flow.into[step]), called
        )
        return {entry for entry in self.entries if ahead[entry] & bit[entry]}

    def _spread_counting(self) -> None:
        """Pushes and pops must pair up, so counting spreads through what is shared."""
        flow, entries = self._flow, set(self.entries)
        clears = (step for step in flow.steps if step.keyword == "CLEAR")
        emptied = [flow.start, *flow.targets(Way.RESTART), *clears]
        calls = [
            {edge.target for edge in flow.out[step] if edge.way is Way.CALL}
            for step in flow.steps
            if step.keyword == "GO SUB"
        ]
        size = -1
        while size < (size := len(self.counted)):
            reached = flow.ahead([*emptied, *self.counted])
            returns = {step for step in reached if step.keyword == "RETURN"}
            self.counted |= returns | (flow.behind(returns) & entries)
            self.counted.update(*[each for each in calls if each & self.counted])


def titles(unit: Unit) -> dict[Step, str]:
    """Names for the lines that open with a REM, or follow lines that only have REMs."""
    found = {}
    title = ""
    for line, start in zip(unit.program.lines, unit.line_starts, strict=True):
        first, last = line.statements[0], line.statements[-1]
        if isinstance(first, s.Rem):
            title = title or _title(first.text)
        elif isinstance(last, s.Rem) and not title:
            title = _title(last.text)
        if title:
            found[start] = title
        if not isinstance(first, s.Rem):
            title = ""
    # A heading may open with a row of stars.
    for line, start in zip(
        unit.program.lines[::-1], unit.line_starts[::-1], strict=True
    ):
        if isinstance(line.statements[0], s.Rem) and start.following in found:
            found.setdefault(start, found[start.following])
    return found


def _title(remark: str) -> str:
    heading = EXPLANATION.sub("", FILLER.sub("", remark).lstrip(" :-*="))
    words = re.findall(r"\w+", heading.replace("'", ""))[:MOST_WORDS]
    while len(words) > 1 and DANGLING.fullmatch(words[-1]):
        words.pop()
    name = identifier(" ".join(words), "sub")
    return "" if name == "sub" else name
