"""A drawn listing as the file that a ZX81 saves."""

from __future__ import annotations

from random import Random

from transpile.fuzz.images import Harm, Image
from transpile.listing import Listing
from transpile.machines.basic.syntax.nodes import BasicListing
from transpile.machines.basic.zx81.binary import FIRST_SAVED
from transpile.runtime.basic.words import get_word, put_word
from transpile.runtime.basic.zx81.board import ZX81Board
from transpile.runtime.basic.zx81.memory import D_FILE, E_LINE, NXTLIN, PROGRAM, VARS

# A number, a long name, a string and a FOR variable.
VARIABLES = b"".join(
    (
        b"\x66\x83\x60\0\0\0",
        b"\xa7\x2e\xac\x81\x40\0\0\0",
        b"\x58\2\0\x2d\x2e",
        b"\xee" + bytes(15) + b"\x0a\0",
    )
)


def saved_memory(stored: bytes, variables: bytes, starts_itself: bool) -> bytes:
    memory = ZX81Board(stored).memory
    start = get_word(memory, VARS)
    end = start + len(variables) + 1
    memory[start:end] = variables + b"\x80"
    put_word(memory, E_LINE, end)
    put_word(memory, NXTLIN, PROGRAM if starts_itself else get_word(memory, D_FILE))
    return bytes(memory[FIRST_SAVED:end])


def _plain(listing: Listing, random: Random, harm: Harm) -> bytes:
    assert isinstance(listing, BasicListing)
    return harm(saved_memory(listing.program.stored, VARIABLES, random.random() < 0.5))


def _named(listing: Listing, random: Random, harm: Harm) -> bytes:
    return b"\x3f\xbd" + _plain(listing, random, harm)


IMAGES: dict[str, Image] = {".81": _plain, ".p81": _named}
