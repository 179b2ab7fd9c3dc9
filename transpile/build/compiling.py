"""Compiling files in memory, side by side where that pays."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from transpile import ListingError
from transpile.build.errors import Failure, FileError
from transpile.build.modules import module_names
from transpile.build.project import Settings
from transpile.build.sources import SourceFile, passed_over, programs_of
from transpile.machines.registry import MACHINES, dialects_of
from transpile.reading import NoListingError
from transpile.source import Diagnostic

# Each worker loads the compiler anew, which takes as long as compiling a few files.
FILES_A_WORKER = 4

Task = tuple[SourceFile, Settings]


@dataclass
class Outcome:
    """What one file gives."""

    texts: dict[str, str] = field(default_factory=dict)
    """By the name of the module."""
    warnings: list[Diagnostic] = field(default_factory=list)
    faults: list[Failure] = field(default_factory=list)
    machines: dict[str, str] = field(default_factory=dict)
    """The title of each module's machine, where several share a kind of file."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def compiled(tasks: Sequence[Task], jobs: int) -> Iterator[Iterator[Outcome]]:
    """The outcomes, in the order of the tasks."""
    workers = min(jobs, len(tasks) // FILES_A_WORKER)
    if workers < 2:
        yield map(_compile, tasks)
        return
    from transpile.workers import worker_pool

    with worker_pool(workers) as pool:
        yield pool.map(_compile, tasks)


def _compile(task: Task) -> Outcome:
    file, settings = task
    try:
        readings = programs_of(file.path, settings)
    except (FileError, ListingError) as fault:
        if file.is_optional and isinstance(fault, NoListingError):
            return Outcome(warnings=[passed_over(file.path, "no listing found")])
        return Outcome(faults=[fault])
    outcome = Outcome()
    names = module_names(file.path, len(readings))
    for name, reading in zip(names, readings, strict=True):
        if isinstance(reading, ListingError):
            outcome.faults.append(reading)
            continue
        machine = MACHINES[reading.language]
        if machine.dialect_of or dialects_of(machine):
            outcome.machines[name] = machine.title
        # Imported here so that a faulty call is answered without loading the compiler.
        from transpile.compiler import translate

        try:
            translation = translate(
                reading, settings.options, shared_runtime=settings.shared_runtime
            )
        except ListingError as fault:
            outcome.faults.append(fault)
        else:
            outcome.texts[name] = translation.text
            if shared := translation.shared:
                outcome.texts[shared.name] = shared.text
            outcome.warnings += translation.warnings
    return outcome
