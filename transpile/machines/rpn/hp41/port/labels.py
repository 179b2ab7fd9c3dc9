"""The labels that a port's GTO IND or XEQ IND chooses from."""

from __future__ import annotations

from typing import NamedTuple

from transpile.analysis.graphs import reachable
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.hp41.port.contents import Contents
from transpile.runtime.rpn.hp41.catalog import OPERATIONS
from transpile.runtime.rpn.hp41.programs import Label

LONGEST_WORD = 6  # that ASTO keeps


class Choices(NamedTuple):
    targets: dict[Label, int]
    unported: dict[Label, int]
    """The machine could go there, but the listing hardly means to. The port stops."""


def choices_of(flow: HP41Flow, line: int, address: Contents) -> Choices:
    choices, (kind, register, _) = Choices({}, {}), flow.at(line)
    writers = {
        step.name
        for step in flow.steps
        if OPERATIONS[step.name].stores and step[1:] == (register, False)
    }
    numbered = isinstance(register, int)
    is_for_names = numbered and writers == {"ASTO"} and address.text
    possible = address.addresses()
    for number, target in flow.numeric_targets(line).items():
        if number in possible:
            (choices.unported if is_for_names else choices.targets)[number] = target
    is_given = numbered and not writers
    takes_names = flow.has_alpha_data or is_given or not choices.targets
    for name, (*_, target) in flow.programs.labels.items() if address.text else ():
        if isinstance(name, str) and 0 < len(name) <= LONGEST_WORD:
            is_meant = takes_names and target in flow.reached
            # No program is meant to call itself by its name.
            if is_meant and kind == "XEQ":
                is_meant = line not in reachable([target], flow.graph.onward)
            (choices.targets if is_meant else choices.unported)[name] = target
    return choices
