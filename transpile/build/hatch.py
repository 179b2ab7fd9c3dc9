"""The hatch build hook, which `[tool.hatch.build.hooks.transpile]` switches on."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.plugin import hookimpl

from transpile.build import BuildError, FileError, Project, State, build
from transpile.build.compiling import usable_cores
from transpile.build.modules import orphans
from transpile.build.project import hook_project

# Hatch takes these in the table of every hook.
HATCH_KEYS = (
    "dependencies",
    "enable-by-default",
    "require-runtime-dependencies",
    "require-runtime-features",
)


class TranspileHook(BuildHookInterface[Any]):
    PLUGIN_NAME = "transpile"

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        with _without_traceback():
            report = build(self._project(), jobs=usable_cores())
        for warning in report.warnings:
            self.app.display_warning(str(warning))
        for module in report.modules:
            name = os.path.relpath(module.path, self.root)
            if module.state == State.ORPHANED:
                self._leave_out(name)
            else:
                # Whatever git ignores, and wherever the packages lie. It is no pattern.
                build_data["force_include"][name] = name

    def clean(self, versions: list[str]) -> None:
        with _without_traceback():
            for module in orphans(self._project().output, wanted=()):
                module.path.unlink()

    def _project(self) -> Project:
        own = {key: self.config[key] for key in self.config if key not in HATCH_KEYS}
        project = hook_project(Path(self.root), "tool.hatch.build.hooks.transpile", own)
        if not Path(os.path.abspath(project.output)).is_relative_to(self.root):
            raise FileError(project.output, "the output must lie inside the project")
        return project

    def _leave_out(self, name: str) -> None:
        self.app.display_warning(
            f"{name}: no listing makes this module; it is left out"
        )
        # Hatch raises if it finds no package, and then it picks no file by itself.
        with contextlib.suppress(ValueError):
            path = self.build_config.get_distribution_path(name)
            self.build_config.build_reserved_paths.add(path)


@contextlib.contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except (BuildError, FileError, OSError) as error:
        raise SystemExit(str(error)) from None


@hookimpl
def hatch_register_build_hook() -> type[TranspileHook]:
    return TranspileHook
