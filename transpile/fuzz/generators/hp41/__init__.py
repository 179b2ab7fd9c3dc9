"""What the fuzzer knows of the HP-41: a `protocol.Generator`."""

from transpile.fuzz.edits import TEXT_EDITS
from transpile.fuzz.generators.hp41.faults import PLANTS
from transpile.fuzz.generators.hp41.images import IMAGES
from transpile.fuzz.generators.hp41.inputs import HP41Player
from transpile.fuzz.generators.hp41.programs import INSTRUCTIONS, draw_case
from transpile.fuzz.generators.hp41.tangles import TANGLES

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
player = HP41Player
