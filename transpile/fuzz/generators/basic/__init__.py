"""What the fuzzer knows of the ZX Spectrum: a `protocol.Generator`."""

from transpile.fuzz.edits import TEXT_EDITS
from transpile.fuzz.generators.basic.faults import PLANTS
from transpile.fuzz.generators.basic.images import IMAGES
from transpile.fuzz.generators.basic.inputs import BasicPlayer
from transpile.fuzz.generators.basic.programs import (
    INSTRUCTIONS,
    draw_case,
)
from transpile.fuzz.generators.basic.tangles import TANGLES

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
player = BasicPlayer
