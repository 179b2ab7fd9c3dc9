"""The HP-41's jumps and calls, and the lines at which it is ordinarily started."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from transpile.listing import Options
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.lower.guards import guarded_lines
from transpile.machines.rpn.lower.flow import Flow
from transpile.runtime.console import suggestion
from transpile.runtime.rpn.hp41.catalog import OPERATIONS
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.instructions import Control, Instruction

NUMERIC_LABELS = 100


class HP41Flow(Flow):
    def __init__(self, listing: Focal, options: Options) -> None:
        self.programs = programs = listing.programs
        self.steps, self.operations = _resolved(listing), OPERATIONS
        self.global_labels = [
            lines[-1] for label, lines in programs.labels.items() if type(label) is str
        ]
        self.has_alpha_data = any(step.name == "ASTO" for step in self.steps)
        self.numeric_targets = functools.cache(self._numeric_targets)
        self.guarded = guarded_lines(self.steps, self.lacks_target)
        super().__init__(self.steps, OPERATIONS)
        for label in *options.entries, *options.programs:
            if label not in programs.labels:
                hint = suggestion(str(label), map(str, programs.labels), 0.8)
                cause = f"the entry {label} is no label of the listing{hint}"
                raise listing.source.error(cause)
        labels = (*KEY_LABELS, *options.entries)
        keyed = [line for label in labels for line in programs.labels.get(label, ())]
        if not options.programs:
            tops = [1, *(end + 1 for end in programs.ends[:-1])]
            self._find_entries([*tops, *self.global_labels, *keyed])
            return
        named = [programs.labels[name][-1] for name in options.programs]
        self.enter_at(named)
        # A program can stop in another, whose letter keys then apply.
        homes = {programs.program(line) for line in self.reached if self._waits(line)}
        homes.update(map(programs.program, named))
        self._find_entries(
            [*named, *(n for n in keyed if programs.program(n) in homes)]
        )

    def _waits(self, line: int) -> bool:
        return self.control(line) is Control.STOP

    def _find_entries(self, starts: Sequence[int]) -> None:
        """R/S after a RTN is ordinary only if nothing else leads to the next line."""
        self.enter_at(starts)
        on_top = self.graph.ahead(starts)
        for line in self.lines:
            if (
                self.at(line).name == "RTN"
                and line in on_top
                and line + 1 not in self.reached
            ):
                self.enter_at([line + 1])
                on_top |= self.graph.ahead([line + 1])
        indirect = (line for line in self.reached if self.at(line).indirect)
        self.entries.update(to for line in indirect for to in self.graph.callees(line))
        # The runtime itself runs an END.
        self.entries = set(map(self.programs.head, self.entries)) - {
            *self.programs.ends
        }

    def skip(self, line: int) -> int:
        return line + 1 if self.at(line + 1).name == "END" else line + 2

    def survives(self, line: int) -> bool:
        return line in self.guarded

    def targets(self, line: int) -> list[int]:
        _, label, indirect = self.at(line)
        if indirect:
            return list(dict.fromkeys(self.numeric_targets(line).values()))
        target = self.programs.targets.get(line) or self.programs.search(label, line)
        return [target] if target else []

    def lacks_target(self, line: int) -> bool:
        """Whether it is a direct jump to a missing label."""
        name, _, indirect = self.at(line)
        return name in ("GTO", "XEQ") and not indirect and not self.targets(line)

    def may_leave_by_name(self, line: int) -> bool:
        """Whether it is a GTO IND that alpha data can lead to a global label."""
        if self.at(line).name != "GTO" or not self.at(line).indirect:
            return False
        return self.has_alpha_data or not self.numeric_targets(line)

    def _numeric_targets(self, line: int) -> dict[int, int]:
        """The numeric labels that GTO IND or XEQ IND can find from here."""
        found = ((n, self.programs.search(n, line)) for n in range(self._limit(line)))
        return {label: target for label, target in found if target}

    def _limit(self, line: int) -> int:
        """`10 MOD GTO IND X` can only mean the labels below 10, or 10 by rounding."""
        match self.steps[max(line - 4, 0) : line]:
            case [before, ("NUMBER", str(keys), _), ("MOD", _, _), (_, "X", _)]:
                is_sure = OPERATIONS[before.name].control is not Control.TEST
                if keys.isdigit() and int(keys) and is_sure:
                    return min(int(keys) + 1, NUMERIC_LABELS)
        return NUMERIC_LABELS

    def past_labels(self, line: int) -> int:
        return next(n for n in self.lines[line - 1 :] if self.at(n).name != "LBL")

    def starts_with_lift(self, line: int) -> bool:
        """Whether stack lift is on here, from wherever the program comes."""
        if line == 1 or self.at(line).name == "LBL":
            return True
        return self.operation(line - 1).lift is not False


def _resolved(listing: Focal) -> list[Instruction]:
    """XEQ of a function's name counts as that function."""
    programs = listing.programs
    return [
        Instruction(str(each.operand))
        if each.name == "XEQ"
        and not each.indirect
        and programs.is_function(each.operand)
        and line not in programs.targets
        else each
        for line, each in enumerate((step.instruction for step in listing.steps), 1)
    ]
