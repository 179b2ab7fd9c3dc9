"""Puts a module together: header, program, runtime and interface."""

from __future__ import annotations

import ast
import functools
import itertools
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import PurePath
from typing import Any

import jinja2

from transpile.analysis.references import uses_positions
from transpile.emit.header import header
from transpile.emit.page import Page
from transpile.emit.places import position_table
from transpile.emit.prose import COLUMNS, docstring
from transpile.emit.runtime import Import, mentioned, shake
from transpile.emit.statements import Line, Printer
from transpile.emit.wrapping import wrapped
from transpile.ir.nodes import Global, Program
from transpile.ir.walk import subexpressions
from transpile.listing import Listing
from transpile.machines.registry import MACHINES
from transpile.source import Diagnostic, Place
from transpile.structure.tree import Routine

BLANK = Line(0, "")


@dataclass(frozen=True)
class Translation:
    text: str
    program_lines: range
    """The numbers, from 1, of the lines of the program part."""
    places: Mapping[int, tuple[Place, ...]]
    """What each of those lines stands for in the listing."""
    tangles: Mapping[str, str]
    """The functions that run under `dispatch`, and why."""
    warnings: tuple[Diagnostic, ...]
    """The listing's own, and those of its lowering."""

    def program_part(self) -> str:
        lines = self.text.split("\n")
        return "".join(f"{lines[number - 1]}\n" for number in self.program_lines)


@functools.cache
def _frame() -> Any:
    text = (resources.files(__package__) / "module.py.jinja").read_text("utf-8")
    options = jinja2.Environment(trim_blocks=True, undefined=jinja2.StrictUndefined)
    return options.from_string(text).module


def emit(
    listing: Listing, program: Program, routines: Sequence[Routine], *, standalone: bool
) -> Translation:
    """Unless `standalone`, the runtime is left out and long lines are left long."""
    frame, printer = _frame(), Printer(program)
    lines = list(_program_lines(program, routines, printer))
    page = Page(listing, exact_places=program.exact_places, wrap=standalone)
    page.write(lines)
    body = "\n".join(page.text)
    making = Line(1, f"return {printer.spell(program.driver)}")
    driver = "\n".join(wrapped(making)) if standalone else f"    {making.text}"
    interface = frame.interface(driver, program.library.strip())
    imports: Iterable[Import] = ()
    runtime = ""
    if standalone:
        used = mentioned(ast.parse(f"{body}\n{interface}"))
        imports, runtime = shake(program.runtime, used)
    opening = frame.opening(
        header(listing.source.name),
        _docstring(listing, program),
        _import_lines(imports),
        printer.loops_on_own_attribute,
    )
    opening += "\n\n" if body.startswith(("def ", "@")) else "\n"
    start = opening.count("\n") + 1
    positions = position_table(lines) if uses_positions(program) else ""
    return Translation(
        opening + frame.rest(body, runtime, positions, interface),
        range(start, start + len(page.text)),
        {start + number: places for number, places in page.places.items()},
        {f.name: f.tangle for f in program.functions if f.tangle},
        (*listing.warnings, *program.warnings),
    )


def _program_lines(
    program: Program, routines: Sequence[Routine], printer: Printer
) -> Iterator[Line]:
    """Constants, then functions, then the tables that name those."""
    late = {function.name for function in program.functions}
    for definition in program.definitions:
        named = {
            e.name for e in subexpressions([definition.value]) if isinstance(e, Global)
        }
        if named & late:
            late.add(definition.name)
    groups = [
        [printer.definition(d) for d in program.definitions if d.name not in late],
        *(list(printer.routine(routine)) for routine in routines),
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


def _import_lines(imports: Iterable[Import]) -> list[str]:
    """In the order that isort would choose."""
    lines = [f"import {module}" for module, name in sorted(imports) if not name]
    taken = sorted(pair for pair in imports if pair[1])
    for module, pairs in itertools.groupby(taken, key=lambda pair: pair[0]):
        names = sorted((name for _, name in pairs), key=_import_order)
        line = f"from {module} import {', '.join(names)}"
        if len(line) > COLUMNS:
            listed = "".join(f"    {name},\n" for name in names)
            line = f"from {module} import (\n{listed})"
        lines.append(line)
    return lines


def _import_order(name: str) -> tuple[bool, bool, str]:
    return not (name.isupper() and len(name) > 1), not name[0].isupper(), name.lower()
