"""Puts a module together: header, program, runtime and interface."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import PurePath

from transpile.analysis.references import uses_positions
from transpile.emit.frame import frame, import_lines
from transpile.emit.header import header
from transpile.emit.page import Page
from transpile.emit.pieces import Import, mentioned
from transpile.emit.places import position_table
from transpile.emit.prose import docstring
from transpile.emit.runtime import shake
from transpile.emit.shared import SharedRuntime, shared_runtime
from transpile.emit.statements import INDENT, Line, Printer
from transpile.emit.wrapping import wrapped
from transpile.ir.nodes import Global, Program
from transpile.ir.walk import subexpressions
from transpile.listing import Listing
from transpile.machines.registry import MACHINES
from transpile.source import Diagnostic, Place
from transpile.structure.tree import Structured

BLANK = Line(0, "")


class Linkage(Enum):
    """Where a module finds its runtime."""

    STANDALONE = auto()  # In itself, as far as the program can reach it.
    SHARED = auto()  # In a file beside it.
    IN_PROCESS = auto()  # In its globals, put there by the caller. Lines stay long.


@dataclass(frozen=True)
class Translation:
    text: str
    program_lines: range
    """The numbers, from 1, of the lines of the program part."""
    places: Mapping[int, tuple[Place, ...]]
    """What each of those lines stands for in the listing. Its own place is last."""
    implied: Mapping[int, tuple[Place, ...]]
    """For a `def` or a loop, the returns or jumps that reaching its end stands for."""
    tangles: Mapping[str, str]
    """The functions that run under `dispatch`, and why."""
    warnings: tuple[Diagnostic, ...]
    """The listing's own, and those of its lowering."""
    shared: SharedRuntime | None
    """The file that must lie beside the module, if it is not standalone."""

    def program_part(self) -> str:
        lines = self.text.split("\n")
        return "".join(f"{lines[number - 1]}\n" for number in self.program_lines)


def emit(
    listing: Listing,
    program: Program,
    functions: Sequence[Structured],
    linkage: Linkage,
) -> Translation:
    wrap = linkage is not Linkage.IN_PROCESS
    printer = Printer(program, functions)
    lines = list(program_lines(program, functions, printer))
    page = Page(listing, exact_places=program.exact_places, wrap=wrap)
    page.write(lines)
    body = "\n".join(page.text)
    making = Line(1, f"return {printer.spell(program.driver)}")
    driver = "\n".join(wrapped(making)) if wrap else f"    {making.text}"
    interface = frame().interface(driver, program.library.strip())
    imports: Collection[Import] = ()
    runtime, shared = "", None
    if wrap:
        used = mentioned(ast.parse(f"{body}\n{interface}"))
        if linkage is Linkage.SHARED:
            shared = shared_runtime(listing.language, program.runtime)
            imports, runtime = _importing(shared, used)
        else:
            imports, runtime = shake(program.runtime, used)
    opening = frame().opening(
        header(listing.source.name),
        _docstring(listing, program),
        import_lines(imports),
        printer.loops_on_own_attribute,
    )
    opening += "\n\n" if body.startswith(("def ", "@", "class ")) else "\n"
    start = opening.count("\n") + 1
    positions = position_table(lines) if uses_positions(program) else ""
    return Translation(
        opening + frame().rest(body, runtime, positions, interface),
        range(start, start + len(page.text)),
        {start + number: places for number, places in page.places.items()},
        {start + number: places for number, places in page.implied.items()},
        {f.name: f.tangle for f in program.functions if f.tangle},
        (*listing.warnings, *program.warnings),
        shared,
    )


def _importing(shared: SharedRuntime, used: set[str]) -> tuple[set[Import], str]:
    """The imports at the top of the module, and what stands in the runtime's place."""
    standard, own = shared.imports(used | {"TYPE_CHECKING", "Any"})
    relative = {(f".{module}", name) for module, name in own}
    lines = ("\n".join(import_lines(each, len(INDENT))) for each in (own, relative))
    return standard, frame().importing(shared.name, shared.checksum, *lines).rstrip()


def program_lines(
    program: Program,
    functions: Sequence[Structured],
    printer: Printer,
) -> Iterator[Line]:
    """Classes, constants, then functions, then the tables that name those."""
    late = {function.name for function in program.functions}
    for definition in program.definitions:
        named = {
            e.name for e in subexpressions([definition.value]) if isinstance(e, Global)
        }
        if named & late:
            late.add(definition.name)
    groups = [
        *(list(printer.record(record)) for record in program.records),
        [printer.definition(d) for d in program.definitions if d.name not in late],
        *(list(printer.function(each)) for each in functions),
        [printer.definition(d) for d in program.definitions if d.name in late],
    ]
    for number, group in enumerate(filter(None, groups)):
        yield from [BLANK, BLANK, *group] if number else group


def _docstring(listing: Listing, program: Program) -> str:
    name = PurePath(listing.source.name).name
    title = f"{name}: a listing for the {MACHINES[listing.language].title}, in Python."
    paragraphs = [
        title.replace("\n", " "),
        textwrap.dedent(listing.notes),
        program.usage,
    ]
    return docstring("\n\n".join(filter(None, (p.strip("\n") for p in paragraphs))))
