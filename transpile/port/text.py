"""Puts a port's file together: docstring, imports, program, and what plays it."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from transpile.emit.frame import import_lines
from transpile.emit.module import program_lines
from transpile.emit.page import Page
from transpile.emit.pieces import Import, mentioned
from transpile.emit.prose import COLUMNS, docstring, flowing, share_a_line
from transpile.emit.runtime import shake
from transpile.emit.shared import SharedRuntime, shared_runtime
from transpile.emit.statements import Line
from transpile.emit.wrapping import wrapped
from transpile.listing import Listing
from transpile.machines.registry import MACHINES
from transpile.port.draft import Draft, Ending, Numbers
from transpile.port.localise import STATE
from transpile.port.printing import PortPrinter, ambients_needed
from transpile.port.rewriting import in_text_order
from transpile.structure.tree import Structured

GAME = "GAME"
IMPORTING = "Running this file does nothing. Import it, and call:"
ORNAMENTS = " *-=#_"
LOOPS_ON_FIELD = """\
# `for state.i in ...` sets a field, which ruff mistakes for `state` itself.
# ruff: noqa: B020"""
OWN_IMPORTS: dict[str, Import] = {
    "Any": ("typing", "Any"),
    "dataclass": ("dataclasses", "dataclass"),
    **{name: (name, "") for name in ("math", "random", "sys", "time")},
}
"""What a port may name, whatever its runtime imports."""


def port_text(
    listing: Listing, draft: Draft, functions: Sequence[Structured]
) -> tuple[str, SharedRuntime | None, tuple[str, ...]]:
    """The file, the one that it imports, and its calls if it does not play."""
    program, needs = draft.program, ambients_needed(draft, functions)
    ending = draft.ending({a.name for taken in needs.values() for a in taken})
    printer = PortPrinter(draft, needs, functions)
    listing = _with_headings_as_docstrings(listing, functions)
    page = Page(listing, exact_places=program.exact_places, wrap=True)
    page.always_cited = draft.always_cited
    page.write(list(program_lines(program, functions, printer)))
    body = "\n".join(page.text)
    main = "\n".join(_main_lines(ending, printer))
    tree = ast.parse(f"{body}\n{main}")
    used = mentioned(tree) - {*program.defined_names(), GAME}
    public = {function.name for function in program.functions if function.public}
    calls = () if main else tuple(_calls(tree, public))
    shared, helpers, own = None, "", set[Import]()
    if draft.numbers is Numbers.FLOATS and not ending.game:
        standard, helpers = shake(program.runtime, used)
    else:
        shared = shared_runtime(f"{listing.language}_port", program.runtime)
        standard, own = shared.imports(used)
    standard |= {OWN_IMPORTS[name] for name in used & OWN_IMPORTS.keys()}
    # Helpers follow the program, whose annotations may name them.
    future = {("__future__", "annotations")} if helpers else set()
    imports = ("\n".join(import_lines(each)) for each in (future, standard, own))
    opening = "\n\n".join(
        filter(
            None,
            [
                _docstring(listing, ending, calls),
                LOOPS_ON_FIELD * printer.loops_on_own_attribute,
                *imports,
            ],
        )
    )
    # A decorator must be defined before it is used.
    is_decorated = any(each.function.decorators for each in functions)
    parts = [helpers, body, main] if is_decorated else [body, helpers, main]
    code = "\n\n\n".join(filter(None, parts))
    opening += "\n\n\n" if code.startswith(("def ", "@", "class ")) else "\n\n"
    text = f"{opening}{code}\n"
    return text, shared if own else None, calls


def _calls(tree: ast.Module, public: set[str]) -> Iterator[str]:
    """As a caller writes them: `area(State(), width, height=...)`."""
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in public:
            names = (each.arg for each in node.args.args)
            words = [f"{STATE.type}()" if n == STATE.name else n for n in names]
            words += (f"{each.arg}=..." for each in node.args.kwonlyargs)
            yield f"{node.name}({', '.join(words)})"


def _with_headings_as_docstrings(
    listing: Listing, functions: Sequence[Structured]
) -> Listing:
    """Gives the listing without the remarks that it has moved."""
    remarks = dict(listing.remarks)
    headings = {place.index: place for place in remarks}
    for each in functions:
        function, place = each.function, headings.get(each.function.entry.order)
        items = in_text_order(each.code)
        if place not in remarks or not place or not place.index or function.doc:
            continue
        if not any(share_a_line(place, p) for item in items for p in item.places[-1:]):
            doc = flowing(remarks.pop(place)).strip(ORNAMENTS)
            is_name = doc.lower().split() == function.name.split("_")
            function.doc = "" if is_name else doc
    return replace(listing, remarks=remarks)


def _main_lines(ending: Ending, printer: PortPrinter) -> Iterator[str]:
    main = f"sys.exit({GAME}.play(sys.argv[1:]))" if ending.game else ending.main
    if ending.game:
        yield from wrapped(Line(0, f"{GAME} = {printer.spell(ending.game)}"))
        yield ""
    if main:
        yield 'if __name__ == "__main__":'
        yield from wrapped(Line(1, main))


def _docstring(listing: Listing, ending: Ending, calls: Sequence[str]) -> str:
    name = PurePath(listing.source.name).name.replace("\n", " ")
    title = f"Ported from {name}, a listing for the {MACHINES[listing.language].title}."
    paragraphs = [title, textwrap.dedent(listing.notes), ending.usage]
    if calls:
        page = textwrap.TextWrapper(COLUMNS, " " * 4, " " * 8)
        paragraphs += IMPORTING, "\n".join(map(page.fill, calls))
    return docstring("\n\n".join(filter(None, (p.strip("\n") for p in paragraphs))))
