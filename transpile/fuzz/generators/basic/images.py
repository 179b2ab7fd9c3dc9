"""A drawn listing as a Spectrum tape."""

from __future__ import annotations

import struct
from random import Random

from transpile.fuzz.images import Harm, Image
from transpile.listing import Listing
from transpile.machines.basic.spectrum.tapes import TZX_SIGNATURE
from transpile.machines.basic.syntax.nodes import BasicListing
from transpile.runtime.basic.spectrum.blocks import (
    CODE_FILE,
    NUMBERS_FILE,
    PROGRAM_FILE,
    Header,
    block_of,
)

ARRAY = b"\x01\x02\x00" + bytes(10)
# A number, a long name, a string, an array and a FOR variable.
VARIABLES = b"".join(
    (
        b"a\0\0\7\0\0",
        b"\xa2i\xe7\x81\x40\0\0\0",
        b"S\2\0hi",
        b"\x83\x0d\0" + ARRAY,
        b"\xe9" + bytes(15) + b"\x0a\0\2",
    )
)


def _tap(listing: Listing, random: Random, harm: Harm) -> bytes:
    return b"".join(_tape_blocks(listing, random, harm))


def _tzx(listing: Listing, random: Random, harm: Harm) -> bytes:
    blocks = (b"\x10\xe8\x03" + b for b in _tape_blocks(listing, random, harm))
    return TZX_SIGNATURE + b"\x01\x14\x30\x04note" + b"".join(blocks)


def _tape_blocks(listing: Listing, random: Random, harm: Harm) -> list[bytes]:
    assert isinstance(listing, BasicListing)
    lines = listing.program.stored
    files = [
        (PROGRAM_FILE, harm(lines + VARIABLES), random.choice((1, 32768)), len(lines)),
        (CODE_FILE, random.randbytes(16), 65368, 32768),
        (NUMBERS_FILE, random.choice((ARRAY, harm(ARRAY))), 0x8300, 32768),
    ]
    blocks: list[bytes] = []
    for kind, data, first, second in files:
        header = Header(kind, b"fuzz".ljust(10), len(data), first, second).packed()
        header = harm(header) if random.random() < 0.1 else header
        blocks += _block(0, header), _block(255, data)
    return blocks


def _block(flag: int, data: bytes) -> bytes:
    return struct.pack("<H", len(data) + 2) + block_of(flag, data)


IMAGES: dict[str, Image] = {".tap": _tap, ".tzx": _tzx}
