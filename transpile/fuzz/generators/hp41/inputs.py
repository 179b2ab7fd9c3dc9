"""Starting an HP-41's programs at their own labels, and answering their stops."""

from __future__ import annotations

from random import Random
from typing import Any

from transpile.fuzz.actions import NUMBER, Blank, Form, stack_of
from transpile.fuzz.tangles import Events
from transpile.listing import Options
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.instructions import Instruction

KEYABLE = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcde0123456789=?: ,.Σ%≠<>^∡$-+*/"
TEXT = Blank(KEYABLE.replace("abcde", "").replace("<>^∡$-", "-"), 12)
FLAG_TESTS = "FS?", "FC?", "FS?C", "FC?C"
LAST_USER_FLAG = 10


class HP41Player:
    def __init__(self, listing: Focal, options: Options) -> None:
        self._starts = _starts(listing, options)
        instructions = [step.instruction for step in listing.steps]
        self._text_share = 0.4 if any(i.name == "AON" for i in instructions) else 0.1
        settings: dict[Form, None] = {}
        for name, operand, indirect in instructions:
            if not isinstance(operand, int) or indirect:
                continue
            if name == "RCL" and operand < 100:
                settings[NUMBER, f" STO {operand:02}"] = None
            elif name in FLAG_TESTS and operand <= LAST_USER_FLAG:
                settings[f"SF {operand:02}",] = settings[f"CF {operand:02}",] = None
        self._settings = list(settings)

    def begin(self, random: Random) -> tuple[dict[str, Any], list[Form]]:
        """Some games take their seed from the clock."""
        clock = f"1984-02-29T15:{random.randrange(60):02}:{random.randrange(60):02}"
        count = random.choice((0, 0, min(len(self._settings), 12)))
        start = [*self._values(random), random.choice(self._starts)]
        return {"clock": clock}, [*random.sample(self._settings, count), start]

    def act(self, random: Random, events: Events) -> Form:
        if self._settings and random.random() < 0.1:
            return random.choice(self._settings)
        last = events[-1]
        is_waiting = last and last[1] in ("STOP", "PROMPT")
        goes_on = random.random() < (0.85 if is_waiting else 0.2)
        return [
            *self._values(random),
            "R/S" if goes_on else random.choice(self._starts),
        ]

    def _values(self, random: Random) -> Form:
        numbers = stack_of(random.choice((0, 1, 1, 1, 1, 2, 2, 3, 4)))
        has_text = random.random() < self._text_share
        return [*numbers, '"', TEXT, '" '] if has_text else numbers


def _starts(listing: Focal, options: Options) -> list[str]:
    memory, home, starts = listing.programs, "RTN", []
    for line, step in enumerate(listing.steps, 1):
        name, label, _ = step.instruction
        if line in memory.ends:
            home = ""
        elif name == "LBL" and isinstance(label, str) and _is_keyable(label):
            if memory.search(label, line) == line:
                home = spelled(Instruction("GTO", label))
                starts += [spelled(Instruction("XEQ", label))] * 2
        elif (
            name == "LBL" and home and (label in KEY_LABELS or label in options.entries)
        ):
            starts.append(f"{home} {spelled(Instruction('XEQ', label))}")
    return [*starts, "RTN R/S"]


def _is_keyable(label: str) -> bool:
    return (
        bool(label) and set(label) <= set(KEYABLE) and label not in KEY_LABELS.values()
    )
