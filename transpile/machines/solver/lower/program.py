"""From an equation to IR: a `solve_` function for each variable of its menu."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import replace

from transpile.ir.builder import apply, table
from transpile.ir.names import Namespace, identifier, module_namespace
from transpile.ir.nodes import Cell, Const, Definition, Global, Program
from transpile.ir.ops import INT, STR, Form, Op
from transpile.listing import Options
from transpile.machines.solver.lower.body import BodyWriter
from transpile.machines.solver.lower.facts import FactTable
from transpile.machines.solver.lower.formulas import DECIMAL, V
from transpile.machines.solver.lower.isolate import isolate_all
from transpile.machines.solver.lower.sharing import Solutions
from transpile.machines.solver.lower.wholes import whole_variables
from transpile.machines.solver.syntax.nodes import Equation
from transpile.runtime.console import suggestion
from transpile.runtime.solver.memory import Variables

MODULES = (
    *("arithmetic", "functions", "exponentials", "trigonometry", "finance"),
    *("dates", "summation", "memory", "roots", "search", "solver", "entry", "keyboard"),
)
RUNTIME = (
    *(f"transpile.runtime.solver.{module}" for module in MODULES),
    "transpile.runtime.console",
)
DRIVER = Op(Form.FUNCTION, "Driver", "Driver")
NOTES_IN = Op(Form.FUNCTION, "notes_in", STR)

USAGE = """\
Run this file, and type NAME=12.5 to store, NAME to solve, or help. From Python,
`solve("NAME", other=12.5)` solves once, and `new_solver()` keeps its variables."""

WITH_INTS = '''\
class WithInts(Variables):
    """These are stored before they are used, and hold plain ints during a solve."""

'''

LIBRARY = '''\
def new_solver(**setup: Any) -> Solver:
    """The equation with every variable at 0. The setup is that of `Variables`."""
    return Solver(VARIABLES, MENU, **setup)


def solve(unknown: str, /, **values: Entry | tuple[Entry, Entry]) -> Decimal:
    """Solves once. A value for the unknown is a guess, and a pair is two guesses."""
    solver = new_solver()
    unknown = solver.full_name(unknown)
    for name in sorted(values, key=lambda name: solver.full_name(name) == unknown):
        given = values[name]
        for value in given if isinstance(given, tuple) else (given,):
            solver[name] = value
    return solver(unknown)
'''


def lower(listing: Equation, options: Options) -> Program:
    if options.entries:
        raise listing.source.error("an equation has no entries; its menu is the way in")
    wholes = whole_variables(listing)
    cells, known = _cells(listing, options.names, wholes), FactTable(wholes)
    names = module_namespace(RUNTIME, ("VARIABLES", "MENU", "solve", "new_solver"))
    solutions = Solutions(listing, isolate_all(listing, known), cells, known, names)
    for function, body in solutions.bodies:
        BodyWriter(body, solutions).write(function)
    menu = {name: Global(solver.name) for name, solver in solutions.solvers.items()}
    return Program(
        ambients=(replace(V, type="WithInts") if wholes else V,),
        functions=[function for function, _ in solutions.bodies],
        definitions=[
            Definition("VARIABLES", Const(_spell_names(cells))),
            Definition("MENU", table(dict(menu.items())), "dict[str, Solution]"),
        ],
        runtime=RUNTIME,
        driver=apply(
            DRIVER,
            *map(Global, ("VARIABLES", "MENU")),
            apply(NOTES_IN, Global("__doc__")),
            draws_randoms=Const(listing.uses("RAN#")),
        ),
        usage=USAGE,
        library=_declare_ints(cells) + LIBRARY,
    )


def _cells(
    equation: Equation, renamed: Mapping[str, str], wholes: Container[str]
) -> dict[str, Cell]:
    words = {name: name for name in equation.variables}
    for name, word in renamed.items():
        if name.upper() not in words:
            hint = suggestion(name, equation.variables)
            raise equation.source.error(f"the equation has no variable {name}{hint}")
        words[name.upper()] = word
    attributes = Namespace(vars(Variables(seed=0.5)))
    # A name that Python can take as it is keeps it: A, before A. and A~.
    by_merit = sorted(words, key=lambda name: identifier(words[name]) != name.lower())
    keys = {name: attributes.claim(identifier(words[name], "var")) for name in by_merit}
    return {
        name: Cell(V, keys[name], INT if name in wholes else DECIMAL, "variables")
        for name in words
    }


def _declare_ints(cells: Mapping[str, Cell]) -> str:
    """It comes with the library, as its base must be defined first."""
    fields = [f"    {cell.key}: int\n" for cell in cells.values() if cell.type == INT]
    return "".join([WITH_INTS, *fields, "\n\n"]) if fields else ""


def _spell_names(cells: Mapping[str, Cell]) -> str:
    return " ".join(
        name if cell.key == name.lower() else f"{name}:{cell.key}"
        for name, cell in cells.items()
    )
