"""From a difference to a small case that shows it, with its culprit."""

from __future__ import annotations

import itertools
import json
import textwrap
from dataclasses import dataclass, replace

from transpile.fuzz.blame import blame
from transpile.fuzz.case import Case
from transpile.fuzz.difference import FIRMWARE, Difference
from transpile.fuzz.edits import Edit, Record, all_edits
from transpile.fuzz.judge import Judge, Verdict
from transpile.machines.registry import MACHINES
from transpile.runtime.text import printable
from transpile.source import ListingError

# Counted in tries, not seconds, so that a seed always gives the same small case.
MOST_TRIES = 3000
FEWEST_STEPS = 1000


@dataclass(frozen=True)
class Finding:
    case: Case
    difference: Difference
    culprit: str

    def __str__(self) -> str:
        record = self.case.to_json()
        sections: dict[str, str] = {
            "listing": record["listing"].rstrip("\n"),
            "inputs": "\n".join(line or "(empty)" for line in self.case.inputs),
            **{
                key: json.dumps(record[key], ensure_ascii=False)
                for key in ("file", "with", "entries", "programs", "setup")
                if key in record
            },
            "difference": self.difference.account,
            "blamed on": self.culprit,
        }
        text = "\n".join(
            f"{title}:\n{textwrap.indent(body, '    ')}"
            for title, body in sections.items()
            if body
        )
        return "\n".join(map(printable, text.split("\n")))


def investigate(case: Case, verdict: Verdict, judge: Judge) -> Finding:
    """Shrinks a case that shows a difference, and finds the culprit."""
    shrinker = Shrinker(case, verdict, judge)
    shrinker.run()
    small, difference = shrinker.case, shrinker.difference
    culprit = blame(small, difference, judge)
    expect = judge.true_frames(small, difference)
    return Finding(replace(small, expect=expect), difference, culprit)


class Shrinker:
    """Makes edits for as long as one leaves a smaller case that differs likewise."""

    def __init__(self, case: Case, verdict: Verdict, judge: Judge) -> None:
        assert verdict.difference
        self.case, self.difference = case, verdict.difference
        self.record: Record = case.to_json()
        steps = (
            max(2 * verdict.steps, FEWEST_STEPS) if verdict.steps else judge.most_steps
        )
        self.judge = Judge(
            roms=judge.roms if self.difference.party == FIRMWARE else None,
            most_steps=steps,
            port=judge.port,
        )
        self.tries = 0
        self.seen: set[str] = set()
        # Black is slow, so it stays out unless the difference needs it.
        self.judge.standalone = not self.difference.is_like(
            replace(self.judge).try_case(case).difference
        )

    def run(self) -> None:
        self._accepts({k: v for k, v in self.record.items() if k != "file"})
        edits = all_edits(MACHINES[self.case.listing.language].generator().EDITS)
        while sum(map(self._apply, edits)):
            pass

    def _apply(self, edit: Edit) -> bool:
        """After a success it goes on from the same rank, not from the start."""
        rank, before = 0, self.record
        while True:
            for candidate in itertools.islice(edit(self.record), rank, None):
                if self.tries >= MOST_TRIES:
                    return False
                if _size(candidate) < _size(self.record) and self._accepts(candidate):
                    break
                rank += 1
            else:
                return self.record is not before

    def _accepts(self, record: Record) -> bool:
        key = json.dumps(record)
        if key in self.seen or (case := self._case_of(record)) is None:
            return False
        self.seen.add(key)
        self.tries += 1
        difference = self.judge.try_case(case).difference
        if difference is None or not difference.is_like(self.difference):
            return False
        self.case, self.record, self.difference = case, record, difference
        return True

    def _case_of(self, record: Record) -> Case | None:
        same = all(
            record.get(key) == self.record.get(key)
            for key in ("listing", "file", "entries")
        )
        if same:
            inputs, setup = tuple(record["inputs"]), record.get("setup", {})
            return replace(self.case, inputs=inputs, setup=setup)
        try:
            return None if "file" in record else Case.from_json(record)
        except ListingError:
            return None


def _size(record: Record) -> int:
    return len(json.dumps({key: value for key, value in record.items() if value}))
