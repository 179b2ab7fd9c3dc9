"""The lines that no key or call reaches, and the jumps to labels that are not there."""

from __future__ import annotations

from transpile.listing import Options
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.machines.survey import Survey
from transpile.runtime.rpn.instructions import Instruction


class _Forgiving(HP41Flow):
    """With flag 25 set from the keyboard, any jump that fails goes on."""

    def survives(self, line: int) -> bool:
        step = self.at(line)
        return step.indirect or step.name == "XROM" or self.lacks_target(line)


def survey(listing: Focal, options: Options) -> Survey:
    flow = _Forgiving(listing, options)
    places = dict(enumerate(listing.places, 1))
    return Survey(
        noun="line",
        unreachable={places[line] for line in places if line not in flow.reached},
        why_unreachable="no path leads here; --entry N makes LBL N a way in",
        inert={places[line] for line in listing.programs.ends},
        missing={
            places[line]: _why_missing(flow.at(line).operand)
            for line in filter(flow.lacks_target, places)
        },
    )


def _why_missing(label: int | str) -> str:
    wanted = spelled(Instruction("LBL", label))
    if isinstance(label, str):
        return f"there is no {wanted}, so it is NONEXISTENT; --with FILE links it in"
    return f"there is no {wanted} in this program, so it is NONEXISTENT"
