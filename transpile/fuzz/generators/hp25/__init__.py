"""What the fuzzer knows of the HP-25: a `protocol.Generator`."""

from transpile.fuzz.generators.hp25.edits import EDITS
from transpile.fuzz.generators.hp25.faults import PLANTS
from transpile.fuzz.generators.hp25.inputs import HP25Player
from transpile.fuzz.generators.hp25.programs import INSTRUCTIONS, draw_case
from transpile.fuzz.generators.hp25.tangles import TANGLES
from transpile.fuzz.images import Image

__all__ = [
    "EDITS",
    "IMAGES",
    "INSTRUCTIONS",
    "PLANTS",
    "TANGLES",
    "draw_case",
    "player",
]

IMAGES: dict[str, Image] = {}
player = HP25Player
