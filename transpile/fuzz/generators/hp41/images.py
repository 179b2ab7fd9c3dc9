"""A drawn listing as the bytes of the HP-41's program memory."""

from __future__ import annotations

from random import Random

from transpile.fuzz.images import Harm, Image
from transpile.fuzz.simulators.hp41.program import program_memory
from transpile.machines.rpn.hp41.listing import Focal


def _raw(listing: Focal, random: Random, harm: Harm) -> bytes:
    return harm(program_memory(step.instruction for step in listing.steps))


IMAGES: dict[str, Image] = {".raw": _raw}
