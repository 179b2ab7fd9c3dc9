"""The one build that the command, the hatch hook and the pre-commit hook share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from transpile.build.compiling import Outcome, Task, compiled
from transpile.build.errors import BuildError, Failure, FileError
from transpile.build.ledger import Ledger, inputs_of
from transpile.build.modules import Module, State, belongs_to, compare, orphans, write
from transpile.build.project import Project, Settings
from transpile.build.sources import SourceFile, passed_over, source_files
from transpile.emit.header import is_shared_runtime
from transpile.source import Diagnostic

Tracker = Callable[[Sequence[SourceFile]], Iterable[SourceFile]]


@dataclass
class Report:
    modules: list[Module] = field(default_factory=list)
    """Each module, in the state that the build found it in."""
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def outdated(self) -> list[Module]:
        return [module for module in self.modules if module.state != State.CURRENT]


def build(
    project: Project,
    listings: Sequence[Path] = (),
    *,
    settings: Settings | None = None,
    check: bool = False,
    track: Tracker = iter,
    jobs: int = 1,
    ignore: Callable[[Path], bool] | None = None,
) -> Report:
    """Bring the modules of the listings, or of the whole project, up to date.

    `settings` add to the project's own for every file. With `check`, and after any
    fault, nothing is written. `track` wraps the files that need compiling, for a
    progress bar. Up to `jobs` processes share them. Sources and orphans for which
    `ignore` holds are treated as if they were not there.
    """
    paths = listings or [*project.sources, *project.listings]
    found = source_files(paths, project.output)
    files = [file for file in found if not (ignore and ignore(file.path))]
    taken = [file for file in files if not file.why_passed_over]
    own = project.settings_of_each(file.path for file in taken)
    added = [each.with_added(settings or Settings()) for each in own]
    tasks = list(zip(taken, added, strict=True))
    run = _Run(project.output, Ledger(project.output))
    notes = _notes_on(files, tasks)
    outcomes = run.outcomes(tasks, track, jobs)
    for (file, _), outcome in zip(tasks, outcomes, strict=True):
        run.add(file.path, outcome)
    report = run.report
    if not listings:
        spare = orphans(project.output, run.origins)
        report.modules += [m for m in spare if not (ignore and ignore(m.path))]
    if not (report.modules or run.faults or ignore):
        run.faults.append(FileError(paths[0] if paths else ".", "no listing found"))
        notes += report.warnings
    if run.faults:
        raise BuildError(run.faults, notes)
    report.warnings += notes
    for module in () if check else report.outdated:
        if module.text is not None:
            write(module.path, module.text)
    if not (check and report.outdated):
        run.ledger.save()
    return report


def _notes_on(files: Sequence[SourceFile], tasks: Sequence[Task]) -> list[Diagnostic]:
    linked = {os.path.abspath(p) for _, settings in tasks for p in settings.linked}
    return [
        passed_over(file.path, file.why_passed_over)
        for file in files
        if file.why_passed_over and os.path.abspath(file.path) not in linked
    ]


@dataclass
class _Run:
    """Gathers the modules in memory, and keeps every fault for the end."""

    output: Path
    ledger: Ledger
    report: Report = field(default_factory=Report)
    faults: list[Failure] = field(default_factory=list)
    origins: dict[Path, Path] = field(default_factory=dict)
    """The source of each module."""
    runtimes: set[str] = field(default_factory=set)

    def outcomes(self, tasks: list[Task], track: Tracker, jobs: int) -> list[Outcome]:
        inputs = {task[0]: inputs_of(task) for task in tasks}
        known = {f: o for f in inputs if (o := self.ledger.recall(f.path, inputs[f]))}
        pending = [task for task in tasks if task[0] not in known]
        with compiled(pending, jobs) as outcomes:
            files = track([file for file, _ in pending])
            for file, task, outcome in zip(files, pending, outcomes, strict=True):
                known[file], before = outcome, inputs[file]
                # A file that was saved meanwhile may have been read in either state.
                if before and before == inputs_of(task) and not outcome.faults:
                    self.ledger.record(file.path, before, outcome)
        return [known[file] for file, _ in tasks]

    def add(self, source: Path, outcome: Outcome) -> None:
        self.report.warnings += outcome.warnings
        for fault in outcome.faults:
            self._fail(fault)
        for name, text in outcome.texts.items():
            try:
                if is_shared_runtime(name):
                    self._share(name, text, source)
                    continue
                module = compare(self._claim(name, source), text)
                if module.state == State.STALE:
                    self._spare_namesake(module, source)
                machine = outcome.machines.get(name, "")
                self.report.modules.append(replace(module, machine=machine))
            except FileError as fault:
                self._fail(fault)

    def _share(self, name: str, text: str, source: Path) -> None:
        """Every listing of a language gives the same runtime, which is written once."""
        if text not in self.runtimes:
            self.runtimes.add(text)
            self.report.modules.append(compare(self._claim(name, source), text))

    def _claim(self, name: str, source: Path) -> Path:
        target = self.output / f"{name}.py"
        if target in self.origins:
            rival = self.origins[target]
            cause = f"{rival} would be written to {target} too: rename one of them"
            raise FileError(source, cause)
        self.origins[target] = source
        return target

    def _spare_namesake(self, module: Module, source: Path) -> None:
        """A header tells apart two names, but not one name in two folders."""
        makers = self.ledger.makers(module.path.stem, module.found or "")
        if makers and Path(os.path.realpath(source)) not in makers:
            raise FileError(module.path, belongs_to(str(makers[0]), source.name))

    def _fail(self, fault: Failure) -> None:
        if all(str(fault) != str(known) for known in self.faults):
            self.faults.append(fault)
