"""Random HP-41 programs and inputs, for differential testing.

A program is a row of labelled sections. Each jump or call that can lead backward
spends fuel from one register, or counts between constants, so runs end.
"""

from __future__ import annotations

import itertools
from random import Random
from typing import Any, NamedTuple

from transpile.fuzz.generators.hp41.recipes import (
    COUNTED,
    COUNTS,
    SINGLES,
    TESTS,
    THEMES,
    draw_lines,
    draw_number,
)
from transpile.fuzz.generators.rpn.detours import with_detours
from transpile.runtime.rpn.hp41.catalog import NOT_BUILT
from transpile.runtime.rpn.hp41.instructions import (
    OPERAND_NAMES,
    PLAIN_NAMES,
)

INSTRUCTIONS = frozenset(
    {*PLAIN_NAMES, *OPERAND_NAMES, "NUMBER", "TEXT", "APPEND", "XROM"} - NOT_BUILT
)
SPEND_FUEL = "DSE 24"
LOOP_LABELS = range(20, 60)
LONGEST_OPENING = 3  # the steps that set a counter, after the first
KEYED = "ENTER, X<>Y, RDN, LASTX, CLX, CHS, STO {register}, RCL {register}, SF {flag}"


class Section(NamedTuple):
    label: str
    program: int


def draw_case(random: Random) -> dict[str, Any]:
    sections = _draw_sections(random)
    author = _Author(sections, random)
    lines = [line for rank in range(len(sections)) for line in author.section(rank)]
    entries: set[int] = set()
    inputs = [f'SF 24 {random.randint(2, 25)} STO 24 {_numbers(random)} XEQ "P0"']
    for _ in range(random.randint(1, 6)):
        label, program = random.choice(sections)
        jump = f'GTO "P{program}" {random.choice(("XEQ", "GTO"))} {label}'
        start = random.choices(("R/S", jump, "RTN R/S"), (6, 3, 1))[0]
        if start == jump and label.isdigit():
            entries.add(int(label))
        keys = _numbers(random), *draw_lines(KEYED, random), start
        inputs.append(" ".join(keys) + " R/S" * start.endswith(f"GTO {label}"))
    line = f"GTO .{random.choice([0, *_lines_outside_counts(lines)]):03}"
    resizing = f"SIZE {random.randint(3, 29)} R/S", "SIZE 30"
    detours: tuple[str, ...] = (
        line,
        f"{line} R/S",
        "SF 25",
        "SF 21",
        'GTO "P0" R/S',
        *resizing,
    )
    if "keys" in author.themes:
        detours += "USER", "KEY 11", "KEY -12", "KEY 13", "KEY 21", 'ASN "CHS" 21'
    setup = {"size": 30, "clock": "1984-02-29T15:04:05", "go_on": True}
    if "printer" in author.themes and random.random() < 0.8:
        setup["printer"] = True
    return {
        "language": "hp41",
        "listing": "\n".join(lines) + "\n",
        "entries": sorted(entries),
        "setup": setup,
        "inputs": with_detours(inputs, detours, random),
    }


def _lines_outside_counts(lines: list[str]) -> list[int]:
    """A start inside a counted loop, with any number for its counter, may not end."""
    numbers, inside, first = [], set[int](), 0
    for rank, line in enumerate(lines):
        numbers.append(rank - first + 1)
        if line == "END":
            first = rank + 1
        elif line.removeprefix("GTO ") in map(str, LOOP_LABELS):
            head = rank - lines[rank::-1].index(line.replace("GTO", "LBL"))
            inside.update(range(head - first - LONGEST_OPENING, rank - first + 2))
    return [number for number in numbers if number not in inside]


def _numbers(random: Random) -> str:
    return " ENTER ".join(draw_number(random) for _ in range(random.randint(0, 3)))


def _draw_sections(random: Random) -> list[Section]:
    sections, program = [Section('"P0"', 0)], 0
    for rank in range(1, random.choice((1, 1, 2, 2, 3, 3, 4, 7))):
        if random.random() < 0.12:
            program += 1
            label = f'"P{program}"'
        else:
            labels = f"{rank:02}", "ABCDEFGH"[rank], f'"S{rank}"'
            label = random.choices(labels, (7, 2, 1))[0]
        sections.append(Section(label, program))
    return sections


def _jump_if(test: list[str], label: int, backward: bool) -> list[str]:
    if backward:
        return [*test, "GTO 91", SPEND_FUEL, f"GTO {label}", "LBL 91"]
    return [*test, f"GTO {label}"]


class _Author:
    def __init__(self, sections: list[Section], random: Random) -> None:
        self.sections, self.random = sections, random
        self.themes = random.sample(sorted(THEMES), random.randint(1, 3))
        self.jumps_indirectly = random.random() < 0.25
        self._loop_labels = itertools.cycle(LOOP_LABELS)
        self.calls_back = random.random() < 0.3

    def section(self, rank: int) -> list[str]:
        random, (label, program) = self.random, self.sections[rank]
        lines = [f"LBL {label}"]
        for _ in range(random.randint(1, 6)):
            lines += self._item(rank)
        if [other.program for other in self.sections[rank + 1 :]][:1] != [program]:
            return [*lines, "END"]
        return lines + ["RTN"] * (random.random() < 0.6)

    def _item(self, rank: int) -> list[str]:
        random = self.random
        single, test = draw_lines(SINGLES, random), draw_lines(TESTS, random)
        match random.choices(range(10), (4, 6, 2, 1, 1, 4, 0.3, 0.8, 1.5, 0.4))[0]:
            case 0:
                return single
            case 1:
                return draw_lines(THEMES[random.choice(self.themes)], random)
            case 2:
                return test + single
            case 3:  # the same label, many times over
                return [
                    *test,
                    "GTO 90",
                    *single,
                    *draw_lines(SINGLES, random),
                    "LBL 90",
                ]
            case 4:
                return [*test, *draw_lines(TESTS, random), *single]
            case 5:
                return self._jump(rank, test)
            case 6:
                return self._knot()
            case 7:
                return self._nested_calls()
            case 8:
                return [*self._counted_loop(depth=0), "LBL 94"]
        return [*test, "RTN"]

    def _counted_loop(self, depth: int) -> list[str]:
        """It counts between constants, and so needs no fuel."""
        random = self.random
        count = draw_lines(COUNTS, random)
        gap, body = count.index("..."), list[str]()
        if "STO @" not in count:  # the counter stays in X, so nothing may stop
            body = draw_lines("ARCL X, STO 01, RCL X|INT|STO 02|RDN", random)
        for _ in range(0 if body else random.randint(1, 3)):
            if not depth and random.random() < 0.15:
                body += self._counted_loop(depth=1)
            else:
                body += draw_lines(random.choice((COUNTED, COUNTED, SINGLES)), random)
        label = next(self._loop_labels)
        lines = [*count[:gap], f"LBL {label}", *body, *count[gap + 1 :], f"GTO {label}"]
        return [line.replace("@", str(20 + depth)) for line in lines]

    def _nested_calls(self) -> list[str]:
        """Small subroutines that only call each other, now and then too deeply."""
        random = self.random
        labels = range(60, 60 + random.choice((1, 1, 1, 1, 2, 3, 7, 8)))
        lines = [*[f"XEQ {labels[0]}"] * random.randint(1, 2), "GTO 92"]
        for label in labels:
            middle = [f"XEQ {label + 1}"]
            if label == labels[-1]:
                middle = [
                    *draw_lines(TESTS, random),
                    random.choice(("RTN", "STOP", "+")),
                ]
            before, after = draw_lines(SINGLES, random), draw_lines(SINGLES, random)
            lines += [f"LBL {label}", *before, *middle, *after, "RTN"]
        return [*lines, "LBL 92"]

    def _knot(self) -> list[str]:
        """Labels that jump among each other, entered one way and then another."""
        random = self.random
        first, *labels = range(80, 80 + random.randint(3, 6))
        by_turns = "FC?C 07", "SF 07", "FS? 07"
        lines = [f"LBL {first}", *by_turns, f"GTO {random.choice(labels[1:])}"]
        for label in labels:
            target = random.choice(labels)
            body = draw_lines(SINGLES, random) + draw_lines(SINGLES, random)
            jump = _jump_if(draw_lines(TESTS, random), target, target <= label)
            lines += [f"LBL {label}", *body, *jump]
        again = _jump_if(draw_lines(TESTS, random), labels[0], backward=True)
        return [*lines, *again, SPEND_FUEL, f"GTO {first}"]

    def _jump(self, rank: int, test: list[str]) -> list[str]:
        random, program = self.random, self.sections[rank].program
        verb = random.choice(("GTO", "XEQ"))
        first = rank + 1 if verb == "XEQ" and not self.calls_back else 0
        targets = [
            (other, section.label)
            for other, section in enumerate(self.sections[first:], first)
            if section.program == program or section.label.startswith('"')
        ]
        if not targets:
            return []
        other, label = random.choice(targets)
        if self.jumps_indirectly and not label.isalpha() and random.random() < 0.5:
            address = [label, "ASTO 22"] if label.startswith('"') else [label, "STO 22"]
            return [*address, SPEND_FUEL, f"{verb} IND 22"]
        if other <= rank:
            return [SPEND_FUEL, f"{verb} {label}"]
        is_conditional = verb == "GTO" or random.random() < 0.3
        return [*test * is_conditional, f"{verb} {label}"]
