"""A machine's runtime as a file of its own, which the modules beside it import.

It holds the whole runtime, so its text does not depend on which listings are built.
Machines use the same names for different things, so each has its own file.
"""

from __future__ import annotations

import functools
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from transpile.emit.frame import frame, import_lines
from transpile.emit.header import header, shared_runtime_name
from transpile.emit.pieces import Import
from transpile.emit.runtime import split_names, whole


@dataclass(frozen=True)
class SharedRuntime:
    name: str
    """As a module."""
    text: str
    checksum: str
    modules: tuple[str, ...]

    def imports(self, used: Iterable[str]) -> tuple[set[Import], set[Import]]:
        """For `mentioned` names: from the standard library, and from this file."""
        standard, own = split_names(self.modules, used)
        return standard, {(self.name, name) for name in own}


@functools.cache
def shared_runtime(language: str, modules: tuple[str, ...]) -> SharedRuntime:
    imports, code = whole(modules)
    checksum = f"{zlib.crc32(code.encode()):08x}"
    opening = frame().opening(
        header(f"its runtime for {language}"),
        f'"""What the {language} modules in this folder run on."""',
        import_lines(imports),
        False,
    )
    text = opening + frame().shared_runtime(checksum, code)
    return SharedRuntime(shared_runtime_name(language), text, checksum, modules)
