"""Planting a fault in what the interpreter and the module share.

The two then agree on the wrong frames, so only a saved case or the firmware can tell.
A table or a grammar is read once, at import, so the fault goes into a copy of the
package, which another process runs.
"""

from __future__ import annotations

import contextlib
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from transpile.fuzz.case import Case
from transpile.fuzz.difference import FIRMWARE, SAVED, compare
from transpile.fuzz.judge import firmware_of
from transpile.fuzz.limits import MOST_STEPS, Endless, traced
from transpile.fuzz.planting import CannotPlant, Fault
from transpile.fuzz.simulators.opinions import NoFirmware, NoOpinion
from transpile.machines.registry import MACHINES

Record = Mapping[str, Any]
BY_CASES, BY_FIRMWARE = "saved cases", "firmware"


@dataclass(frozen=True)
class Witnesses:
    records: Sequence[Record]
    """Saved cases."""
    roms: tuple[bytes, ...] | None
    seed: int
    most_programs: int

    def can_judge(self, fault: Fault) -> bool:
        return bool(self._cases_for(fault) or self._firmwares_for(fault))

    def objections(self, fault: Fault) -> Iterator[Objection]:
        """What goes wrong in the running package, whether it has the fault or not."""
        for count, record in enumerate(self._cases_for(fault), 1):
            if not self._holds(record):
                yield Objection(BY_CASES, count, record)
        languages = self._firmwares_for(fault)
        for count in range(self.most_programs if languages else 0):
            number, turn = divmod(count, len(languages))
            generator = MACHINES[languages[turn]].generator()
            drawn = generator.draw_case(Random(f"{self.seed} {number}"))
            if not self._holds(drawn):
                yield Objection(BY_FIRMWARE, count + 1, drawn)

    def first_objection(self, fault: Fault) -> Objection | None:
        """With the fault planted. One that is there anyway proves nothing."""
        with _planted_copy(fault) as folder:
            Path(folder, "task").write_bytes(pickle.dumps((self, fault)))
            start = (
                f"import sys; sys.path.insert(0, {folder!r}); import {__name__} as m"
            )
            command = [sys.executable, "-c", f"{start}; m.testify()"]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as child:
                assert child.stdout
                try:
                    while child.stdout.peek(1):  # type: ignore[attr-defined]
                        objection: Objection = pickle.load(child.stdout)
                        if self._holds(objection.record):
                            return objection
                    if child.wait():
                        raise CannotPlant(f"{fault.module} does not run with the fault")
                finally:
                    child.kill()
        return None

    def _cases_for(self, fault: Fault) -> list[Record]:
        return [
            record
            for record in self.records
            if record["language"] in fault.languages
            and record.keys() >= {"listing", "expect"}
        ]

    def _firmwares_for(self, fault: Fault) -> list[str]:
        languages = []
        for language in () if self.roms is None else fault.languages:
            with contextlib.suppress(NoFirmware):
                firmware_of(language, self.roms or ())
                languages.append(language)
        return languages

    def _holds(self, record: Record) -> bool:
        try:
            case = Case.from_json(record)
            frames = traced(case, 10 * MOST_STEPS)[0]
            if case.expect is not None:
                return not compare(SAVED, case.expect, frames)
            firmware = firmware_of(case.listing.language, self.roms or ())
            real = firmware(case.listing, case.inputs, **case.setup)
            return not compare(FIRMWARE, real, frames)
        except NoOpinion:
            return True
        except (Exception, Endless):  # noqa: BLE001
            return False


class Objection(NamedTuple):
    witness: str
    tried: int
    """How many cases or programs, this one included."""
    record: Record


def testify() -> None:
    """The other process's work."""
    witnesses, fault = pickle.loads(Path("task").read_bytes())
    for objection in witnesses.objections(fault):
        pickle.dump(objection, sys.stdout.buffer)
        sys.stdout.flush()


def faulty_text(fault: Fault) -> str:
    folder, _, name = fault.module.partition("/")
    text = (resources.files(f"transpile.{folder}") / name).read_text("utf-8")
    if text.count(fault.right) != 1:
        raise CannotPlant(f"{fault.module} should hold `{fault.right}` once")
    return text.replace(fault.right, fault.wrong)


@contextlib.contextmanager
def _planted_copy(fault: Fault) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        for package in "transpile", "transpile.grammars":
            copy = Path(folder, *package.split("."))
            shutil.copytree(str(resources.files(package)), copy, dirs_exist_ok=True)
        Path(folder, "transpile", fault.module).write_text(faulty_text(fault), "utf-8")
        yield folder
