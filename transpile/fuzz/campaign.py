"""Many trials of one subject. Trial n depends on the seed and on n alone."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, Protocol, TypeVar

from transpile.fuzz.case import Case, draw_program
from transpile.fuzz.judge import AGREES, Judge, Verdict
from transpile.workers import worker_pool

T = TypeVar("T")
R = TypeVar("R")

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


@dataclass
class Tally:
    tried: int = 0
    differing: int = 0
    errors: int = 0
    stepped: Counter[bool | None] = field(default_factory=Counter)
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
        self.stepped[verdict.stepped] += 1
        self.passed_over.update(filter(None, [verdict.passed_over]))
        self.firmware.update(filter(None, [verdict.firmware]))
        self.tangles.update(verdict.tangles)
        self.names |= verdict.names
        self.places |= verdict.places


def verdicts(subject: Subject, count: int | None, jobs: int = 1) -> Iterator[Verdict]:
    """In the order of their numbers."""
    with mapper(subject.try_number, jobs, BATCH) as try_all:
        yield from try_all(itertools.islice(itertools.count(), count))


@contextlib.contextmanager
def mapper(
    work: Callable[[T], R], jobs: int, batch_size: int = 1
) -> Iterator[Callable[[Iterable[T]], Iterator[R]]]:
    """Gives a lazy `map` of the work, over so many processes."""
    if jobs == 1:
        yield lambda tasks: map(work, tasks)
        return

    def in_parallel(tasks: Iterable[T]) -> Iterator[R]:
        pending: deque[Future[list[R]]] = deque()
        remaining = iter(tasks)
        while batch := list(itertools.islice(remaining, batch_size)):
            pending.append(pool.submit(_Worker.do, batch))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()

    with worker_pool(jobs, functools.partial(_Worker.start, work)) as pool:
        yield in_parallel


class _Worker:
    """It keeps its work from batch to batch, and with that any compiled module."""

    work: ClassVar[Callable[[Any], Any]]

    @classmethod
    def start(cls, work: Callable[[Any], Any]) -> None:
        cls.work = work

    @classmethod
    def do(cls, tasks: list[Any]) -> list[Any]:
        return list(map(cls.work, tasks))
