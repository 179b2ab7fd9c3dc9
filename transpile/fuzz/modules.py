"""Generated modules, loaded and run under a limit."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType, ModuleType
from typing import Any

from transpile import compiler
from transpile.emit.module import Translation
from transpile.fuzz.limits import Endless, can_time, metered, timed
from transpile.listing import Listing, Options
from transpile.runtime.frames import Frame

FILE = "<generated>"
# No translation needs more lines of Python than these for what the interpreter did.
# The spare ones allow for a solver's search whose every trial meets an error that the
# interpreter met before it began to search.
LINES_A_STEP, SPARE_LINES = 40, 40_000
SECONDS_A_STEP, SPARE_SECONDS = 0.0001, 1


@dataclass
class Module:
    loaded: ModuleType
    translation: Translation | None = None
    """If this is the text that `build` writes."""
    stepper_runs: int | None = None
    """In the last replay, if the module has a stepper."""

    @classmethod
    def of(cls, listing: Listing, options: Options, *, standalone: bool) -> Module:
        """Unless `standalone`, black is left out, and the package's runtime is used."""
        if not standalone:
            return cls(compiler.load(listing, options))
        translation = compiler.translate(listing, options)
        return cls.of_translation(translation, translation.text, {})

    @classmethod
    def of_translation(
        cls, translation: Translation, code: str | ast.Module, names: Mapping[str, Any]
    ) -> Module:
        module = ModuleType("transpile_generated")
        vars(module).update(names)
        # Dataclasses look for their module as they are defined.
        sys.modules[module.__name__] = module
        exec(compile(code, FILE, "exec"), vars(module))  # noqa: S102
        return cls(module, translation)

    def replay(
        self, inputs: Iterable[str], setup: Mapping[str, Any], steps: int
    ) -> list[Frame]:
        """The inputs may be gone through twice."""
        # Counting lines is slow, so a listing's many sessions first try without.
        if self.translation and can_time():
            with suppress(Endless), timed(SECONDS_A_STEP * steps + SPARE_SECONDS):
                return self._replay(inputs, setup)
        with metered(self._is_program, LINES_A_STEP * steps + SPARE_LINES):
            return self._replay(inputs, setup)

    def _replay(self, inputs: Iterable[str], setup: Mapping[str, Any]) -> list[Frame]:
        driver = self.loaded.driver()
        frames = list(driver.replay(inputs, **setup))
        self.stepper_runs = getattr(driver, "stepper_runs", None)
        return frames

    def _is_program(self, code: CodeType) -> bool:
        lines = self.translation.program_lines if self.translation else None
        return code.co_filename == FILE and (not lines or code.co_firstlineno in lines)
