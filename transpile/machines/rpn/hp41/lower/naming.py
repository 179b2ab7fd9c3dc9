"""Names for registers and routines: the user's, else the listing's, else numbers."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from transpile.ir.names import identifier, module_namespace
from transpile.ir.nodes import Const, Definition, Global
from transpile.ir.ops import INT
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.machines.rpn.lower.program import ENTRIES
from transpile.machines.rpn.syntax.register_notes import name_in
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.instructions import Instruction

RUNTIME = (
    "transpile.runtime.console",
    *(
        f"transpile.runtime.rpn.hp41.{module}"
        for module in (
            "driver",
            "translated",
            "catalog",
            "calculator",
            "number",
            "programs",
            "printing",
            "assignments",
            "stopwatch",
        )
    ),
)
# A longer remark on a label describes it, and does not name it.
WORDS_IN_NAME = 3


class Names:
    def __init__(self, listing: Focal, overrides: Mapping[str, str]) -> None:
        self.listing = listing
        self.chosen = {**listing.names, **dict(_checked(listing, overrides))}
        self.namespace = module_namespace(RUNTIME, ("m", "r", ENTRIES, "new_machine"))
        self._registers: dict[int, str] = {}
        labels = listing.programs.label_at
        self._global_labels = sorted(n for n in labels if isinstance(labels[n], str))
        self._best_label: dict[int, tuple[int, str]] = {}
        for line in sorted(labels, reverse=True):
            own = self._label(line)
            self._best_label[line] = min(own, self._best_label.get(line + 1, own))

    def register(self, number: int) -> Const | Global:
        words = self.chosen.get(f"R{number}")
        if words and number not in self._registers:
            name = identifier(words, f"r{number}").upper()
            self._registers[number] = self.namespace.claim(name)
        return Global(self._registers[number], INT) if words else Const(number)

    def definitions(self) -> list[Definition]:
        """Of the named registers that the program uses."""
        used = sorted(self._registers.items())
        return [Definition(name, Const(number)) for number, name in used]

    def routine(self, line: int) -> str:
        """After the best of the labels that stand together here. It may be taken."""
        if line in self._best_label:
            return self._best_label[line][1]
        home = self._home(line, len(self.listing.programs.ends) > 1)
        return f"{home}step_{self.listing.places[line - 1].label}"

    def _home(self, line: int, is_needed: bool) -> str:
        """A prefix from the global label above, for a name that programs share."""
        programs, rank = self.listing.programs, bisect_right(self._global_labels, line)
        above = self._global_labels[rank - 1] if rank else 0
        if is_needed and above in programs.program(line):
            return identifier(str(programs.label_at[above]), "lbl").rstrip("_") + "_"
        return ""

    def _label(self, line: int) -> tuple[int, str]:
        """A name, after its rank."""
        step = self.listing.steps[line - 1]
        label = step.instruction.operand
        if words := self.chosen.get(spelled(step.instruction)):
            return 0, identifier(words, "lbl")
        if isinstance(label, str):
            return 1, identifier(label, "lbl")
        remark = step.remark.rpartition("\n")[2]
        if len(remark.split()) <= WORDS_IN_NAME and (words := name_in(remark)):
            return 2, identifier(words, "lbl")
        programs = self.listing.programs
        lines = programs.labels[label]
        is_shared = lines[-1] not in programs.program(lines[0])
        stem = self._home(line, is_shared) or "lbl_"
        if letter := KEY_LABELS.get(label):
            return 3, f"{stem}{'shift_' * letter.islower()}{letter.lower()}"
        return 4, f"{stem}{label:02}"


def _checked(listing: Focal, overrides: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    labels = {
        re.sub(r'^LBL |"', "", key): key
        for label in listing.programs.labels
        if (key := spelled(Instruction("LBL", label)))
    }
    for key, words in overrides.items():
        label = re.sub(r'^(?i:LBL)\s*|"', "", key)
        label = label.zfill(2) if label.isdigit() and label not in labels else label
        if register := re.fullmatch(r"[Rr]([0-9]{1,3})", key):
            yield f"R{int(register[1])}", words
        elif label in labels:
            yield labels[label], words
        else:
            cause = f"cannot name '{key}': it is no register (R07) or label (LBL 07)"
            raise listing.source.error(cause)
