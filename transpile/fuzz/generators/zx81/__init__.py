"""What the fuzzer knows of the ZX81: a `protocol.Generator`."""

from transpile.fuzz.edits import TEXT_EDITS
from transpile.fuzz.generators.basic.tangles import TANGLES
from transpile.fuzz.generators.zx81.faults import PLANTS
from transpile.fuzz.generators.zx81.images import IMAGES
from transpile.fuzz.generators.zx81.programs import INSTRUCTIONS, ZX81Player, draw_case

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
player = ZX81Player
