"""What the fuzzer knows of the solver: a `protocol.Generator`."""

from transpile.fuzz.edits import TEXT_EDITS
from transpile.fuzz.generators.solver.faults import PLANTS
from transpile.fuzz.generators.solver.inputs import SolverPlayer
from transpile.fuzz.generators.solver.programs import (
    INSTRUCTIONS,
    draw_case,
)
from transpile.fuzz.images import Image
from transpile.fuzz.tangles import Tangle

__all__ = [
    "EDITS",
    "IMAGES",
    "INSTRUCTIONS",
    "PLANTS",
    "TANGLES",
    "draw_case",
    "player",
]

EDITS = TEXT_EDITS
IMAGES: dict[str, Image] = {}
TANGLES: dict[str, Tangle] = {}
player = SolverPlayer
