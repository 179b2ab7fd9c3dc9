"""Campaigns as the command runs them: with a progress bar, findings and a summary."""

from __future__ import annotations

import hashlib
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from transpile.build.errors import FileError
from transpile.fuzz.blame import blame
from transpile.fuzz.campaign import (
    RandomPrograms,
    Tally,
    verdicts,
)
from transpile.fuzz.case import Case, read_records, save_case
from transpile.fuzz.damage import DamagedFiles, shrunk
from transpile.fuzz.exploring import Exploration
from transpile.fuzz.faults import all_faults
from transpile.fuzz.judge import Judge, Verdict
from transpile.fuzz.planting import MOST_PROGRAMS, CannotPlant, hunt
from transpile.fuzz.shared_faults import Witnesses
from transpile.fuzz.shrink import Finding, investigate
from transpile.fuzz.summary import Row, instruction_rows, place_rows, summary
from transpile.listing import Listing, Options
from transpile.runtime.text import printable

T = TypeVar("T")

# So many runs in a row that do not end, with none that did, and a listing is left.
MOST_ENDLESS = 20


@dataclass(frozen=True, kw_only=True)
class Runner:
    """Each method prints what it finds, and says whether all was well."""

    judge: Judge
    seed: int
    examples: int | None
    seconds: float | None
    jobs: int
    keep_going: bool
    save: Path

    def programs(self, language: str) -> bool:
        subject = RandomPrograms(language, self.seed, self.judge)
        return self._campaign(
            (language, "programs agree"),
            verdicts(subject, self.examples, self.jobs),
            lambda number, verdict: self._report(subject.draw(number), verdict),
            lambda tally: instruction_rows(language, tally),
        )

    def sessions(
        self,
        listing: Listing,
        options: Options,
        keep: Callable[[list[Case]], None] | None = None,
    ) -> bool:
        """`keep` gets the few sessions that reach all that was reached."""
        self.judge.raise_any_refusal(listing, options)
        exploration = Exploration(listing, options, self.seed, self.judge)
        agree = self._campaign(
            (listing.source.name, "sessions agree"),
            exploration.verdicts(self.examples, self.jobs),
            lambda number, verdict: self._report(exploration.latest, verdict),
            lambda tally: place_rows(listing, tally),
        )
        if keep and agree:
            keep(exploration.covering_cases())
        return agree

    def damaged_files(self, language: str) -> bool:
        subject = DamagedFiles(language, self.seed)

        def report(number: int, verdict: Verdict) -> None:
            assert verdict.difference
            suffix, data = shrunk(subject.draw(number), verdict.difference)
            digest = hashlib.sha256(data).hexdigest()[:10]
            path = self.save.with_name(f"damaged-{digest}{suffix}")
            print(printable(verdict.difference.account))
            path.write_bytes(data)
            print(printable(f"saved as {path}\n"))

        words = language, "damaged files are read or refused"
        results = verdicts(subject, self.examples, self.jobs)
        return self._campaign(
            words, results, report, lambda tally: [("refused", f"{tally.errors:,}")]
        )

    def saved_cases(self, path: Path) -> bool:
        records, tally = list(read_records(path)), Tally()
        if not records:
            raise FileError(path, "there is no case in this file")
        for record in _tracked(records, str(path), len(records)):
            tally.add(self._replay(record))
        print(summary(str(path), "cases agree", tally))
        return not tally.differing

    def planted_faults(self) -> bool:
        faults = [fault for fault in all_faults() if not fault.is_shared]
        most, found = self.examples or MOST_PROGRAMS, 0
        print(f"{'programs':>8}  {'planted in':34}{'blamed on':26}fault")
        for fault in _tracked(faults, "planted faults", len(faults)):
            try:
                catch = hunt(fault, self.seed, most)
            except CannotPlant as change:
                print(f"{'STALE':>8}  {change}")
                continue
            count, culprit = (
                (catch.programs, catch.culprit) if catch else ("MISSED", "")
            )
            print(f"{count:>8}  {fault.module:34}{culprit:26}{fault.effect}")
            found += catch is not None
        print(f"{found} of {len(faults)} faults are found within {most:,} programs")
        return found == len(faults)

    def shared_faults(self, paths: Iterable[Path]) -> bool:
        """Those of the machines that have a saved case here, or their firmware."""
        records = [record for path in paths for record in read_records(path)]
        most = self.examples or MOST_PROGRAMS
        witnesses = Witnesses(records, self.judge.roms, self.seed, most)
        shared = [fault for fault in all_faults() if fault.is_shared]
        faults, found = list(filter(witnesses.can_judge, shared)), 0
        print(f"{'tried':>8}  {'planted in':34}{'caught by':14}fault")
        for fault in _tracked(faults, "planted faults", len(faults)):
            try:
                objection = witnesses.first_objection(fault)
            except CannotPlant as change:
                print(f"{'STALE':>8}  {change}")
                continue
            witness, count, _ = objection or ("", "MISSED", None)
            print(
                f"{count:>8}  {fault.module:34}{witness:14}{fault.effect}", flush=True
            )
            found += objection is not None
        print(f"{found} of {len(faults)} faults in shared code are found")
        if unjudged := len(shared) - len(faults):
            print(
                f"{unjudged} more have neither a saved case nor firmware to judge them"
            )
        return found == len(faults) > 0

    def _campaign(
        self,
        words: tuple[str, str],
        results: Iterator[Verdict],
        report: Callable[[int, Verdict], None],
        coverage: Callable[[Tally], Iterable[Row]],
    ) -> bool:
        title, tally = words[0], Tally()
        end = time.monotonic() + (self.seconds or math.inf)
        try:
            for number, verdict in enumerate(_tracked(results, title, self.examples)):
                tally.add(verdict)
                if verdict.difference:
                    print(printable(f"{title}: a difference in example {number + 1:,}"))
                    report(number, verdict)
                    if not self.keep_going:
                        break
                is_hopeless = tally.tried >= MOST_ENDLESS and not tally.compared
                if is_hopeless or time.monotonic() >= end:
                    break
        finally:
            print(summary(*words, tally, coverage(tally)), flush=True)
        return not tally.differing

    def _report(self, case: Case, verdict: Verdict) -> None:
        finding = investigate(case, verdict, self.judge)
        print(finding)
        save_case(finding.case, self.save)
        print(printable(f"saved in {self.save}") + "\n", flush=True)

    def _replay(self, record: dict[str, Any]) -> Verdict:
        if "listing" not in record:
            return Verdict(passed_over="the listing is in another file")
        case = Case.from_json(record)
        verdict = self.judge.try_case(case)
        if difference := verdict.difference:
            print(printable(f"{record['id']}: a difference"))
            print(Finding(case, difference, blame(case, difference, self.judge)), "\n")
        return verdict


def _tracked(items: Iterable[T], title: str, total: int | None) -> Iterator[T]:
    if not sys.stderr.isatty():
        yield from items
        return
    _, *columns = Progress.get_default_columns()
    progress = Progress(
        TextColumn("{task.description}", markup=False),
        *columns,
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    with progress:
        yield from progress.track(items, total, description=printable(title))
