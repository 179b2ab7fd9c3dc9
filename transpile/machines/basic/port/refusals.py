"""What a port cannot keep: whatever looks at the machine that it has left behind."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.analysis.traps import arming
from transpile.machines.basic.constants import constant_whole
from transpile.machines.basic.lower.program import Lowering
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import walk
from transpile.port.draft import Numbers
from transpile.source import raise_all

ADVICE = "a port cannot keep that, but the module from `transpile build` can"


def refuse_what_cannot_be_kept(lowering: Lowering, numbers: Numbers) -> None:
    source = lowering.listing.source
    traps = (at.place for at in lowering.flow.steps if at.keyword == "ON ERR GO TO")
    if numbers is Numbers.FLOATS and (place := next(traps, None)):
        cause = "ON ERR traps the errors of the machine's numbers; leave out --floats"
        raise source.error(f"line {place.label}: {cause}", place.line, place.column)
    raise_all(
        source.error(
            f"line {at.place.label}: {cause}; {ADVICE}", at.place.line, at.place.column
        )
        for at in lowering.flow.steps
        for cause in itertools.islice(_causes(at), 1)
    )


def _causes(step: Step) -> Iterator[str]:
    if step.keyword == "ON ERR CONTINUE":
        yield "ON ERR CONTINUE goes back into a statement that failed"
    if (
        step.keyword == "ON ERR GO TO"
        and arming(step).line not in step.unit.line_numbers
    ):
        yield "an error hangs the machine unless this ON ERR names a line that exists"
    if any(isinstance(n, s.Function) and n.name == "FREE" for n in step.nodes):
        yield "FREE tells how much room the variables take"
    dialect = step.unit.dialect
    for word, operand in _addresses(step):
        # The address may be worked out from a number that stands for it.
        for part in operand, *(n for n in walk(operand) if isinstance(n, s.Numeral)):
            address = constant_whole(part, dialect.numbers)
            if address is not None and (
                what := dialect.computer.beyond_ports.get(address)
            ):
                yield f"{word} {address} tells {what}"
                break


def _addresses(step: Step) -> Iterator[tuple[str, s.Expression]]:
    for node in step.nodes:
        match node:
            case s.Function("PEEK" | "USR" as word, (address,)):
                yield from [(word, address)] * (not s.is_string(address))
            case s.FnCall(name, arguments) if _peeks(step, name):
                yield from (
                    ("PEEK", each) for each in arguments if not s.is_string(each)
                )


def _peeks(step: Step, function: str) -> bool:
    definition = step.unit.functions.get(function)
    body = definition and definition.action
    nodes = walk(body) if isinstance(body, s.DefFn) else ()
    return any(isinstance(n, s.Function) and n.name == "PEEK" for n in nodes)
