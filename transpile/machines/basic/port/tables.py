"""What a port's driver is given: those of the module's tables that it has a use for."""

from __future__ import annotations

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Const, Expr, Global, Program
from transpile.ir.ops import DICT
from transpile.machines.basic.lower.operations import function
from transpile.machines.basic.port.exposure import Exposure
from transpile.machines.basic.syntax import nodes as s

OF_MODULES = "names", "entries", "recurses", "pauses", "counters"
BYTES = Const("stored")


def take_tables(
    program: Program, listing: s.BasicListing, exposure: Exposure
) -> dict[str, Expr]:
    """By keyword. The definitions of the others are deleted."""
    driver = program.driver
    assert isinstance(driver, Apply)
    values = driver.args[-len(driver.keywords) :]
    tables = dict(zip(driver.keywords, values, strict=True))
    unwanted = [*OF_MODULES, *["functions"] * (not exposure.calls_functions)]
    gone = [tables.pop(key, None) for key in unwanted]
    program.definitions = [d for d in program.definitions if Global(d.name) not in gone]
    fittings = tables.get("fittings")
    if isinstance(fittings, Apply) and not exposure.looks_at_memory:
        fitted = dict(zip(fittings.args[::2], fittings.args[1::2], strict=True))
        if list(fitted) == [BYTES]:
            del tables["fittings"]
        elif BYTES in fitted:  # What is fitted after the program keeps its address.
            fitted[BYTES] = function(
                "bytes", "bytes", Const(len(listing.program.stored))
            )
            tables["fittings"] = apply(
                DICT, *(e for pair in fitted.items() for e in pair)
            )
    return tables
