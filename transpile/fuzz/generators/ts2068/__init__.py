"""What the fuzzer knows of the Timex 2068: a `protocol.Generator`."""

from transpile.fuzz.generators.basic import EDITS, IMAGES, PLANTS, TANGLES, player
from transpile.fuzz.generators.ts2068.programs import INSTRUCTIONS, draw_case

__all__ = [
    "EDITS",
    "IMAGES",
    "INSTRUCTIONS",
    "PLANTS",
    "TANGLES",
    "draw_case",
    "player",
]
