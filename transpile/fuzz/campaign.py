"""Many trials of one subject. Trial n depends on the seed and on n alone."""

from __future__ import annotations

import functools
import itertools
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from transpile.fuzz.case import Case, draw_program, draw_session
from transpile.fuzz.judge import AGREES, Judge, Verdict
from transpile.listing import Listing, Options
from transpile.workers import worker_pool

BATCH = 8


class Subject(Protocol):
    def try_number(self, number: int) -> Verdict: ...


@dataclass(frozen=True)
class RandomPrograms:
    language: str
    seed: int
    judge: Judge

    def draw(self, number: int) -> Case:
        return draw_program(self.language, Random(f"{self.seed} {number}"))

    def try_number(self, number: int) -> Verdict:
        return self.judge.try_case(self.draw(number))


@dataclass(frozen=True)
class RandomSessions:
    listing: Listing
    options: Options
    seed: int
    judge: Judge

    def draw(self, number: int) -> Case:
        return draw_session(self.listing, self.options, Random(f"{self.seed} {number}"))

    def try_number(self, number: int) -> Verdict:
        return self.judge.try_case(self.draw(number))


@dataclass
class Tally:
    tried: int = 0
    differing: int = 0
    errors: int = 0
    passed_over: Counter[str] = field(default_factory=Counter)
    firmware: Counter[str] = field(default_factory=Counter)
    tangles: Counter[str] = field(default_factory=Counter)
    names: set[str] = field(default_factory=set)
    places: set[int] = field(default_factory=set)

    @property
    def compared(self) -> int:
        return self.tried - self.passed_over.total()

    @property
    def firmware_lacks(self) -> dict[str, int]:
        return {why: count for why, count in self.firmware.items() if why != AGREES}

    def add(self, verdict: Verdict) -> None:
        self.tried += 1
        self.differing += verdict.difference is not None
        self.errors += verdict.ends_in_error
        self.passed_over.update(filter(None, [verdict.passed_over]))
        self.firmware.update(filter(None, [verdict.firmware]))
        self.tangles.update(verdict.tangles)
        self.names |= verdict.names
        self.places |= verdict.places


def verdicts(
    subject: Subject, count: int | None, seconds: float | None = None, jobs: int = 1
) -> Iterator[Verdict]:
    """In the order of their numbers, until either limit is reached."""
    numbers = itertools.islice(itertools.count(), count)
    start = time.monotonic()
    if jobs == 1:
        results: Iterator[Verdict] = map(subject.try_number, numbers)
    else:
        results = _in_parallel(subject, numbers, jobs)
    for verdict in results:
        yield verdict
        if seconds is not None and time.monotonic() - start >= seconds:
            return


def _in_parallel(
    subject: Subject, numbers: Iterator[int], jobs: int
) -> Iterator[Verdict]:
    pending: deque[Future[list[Verdict]]] = deque()
    with worker_pool(jobs, functools.partial(_Worker.start, subject)) as pool:
        while batch := list(itertools.islice(numbers, BATCH)):
            pending.append(pool.submit(_Worker.try_numbers, batch))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


class _Worker:
    """It keeps its subject from batch to batch, and with that any compiled module."""

    subject: Subject

    @classmethod
    def start(cls, subject: Subject) -> None:
        cls.subject = subject

    @classmethod
    def try_numbers(cls, numbers: list[int]) -> list[Verdict]:
        return [cls.subject.try_number(number) for number in numbers]
