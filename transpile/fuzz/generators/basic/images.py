"""A drawn listing as a Spectrum tape."""

from __future__ import annotations

import functools
import math
import operator
import re
import struct
from random import Random

from transpile.fuzz.images import Harm, Image
from transpile.fuzz.simulators.spectrum.editor import typed_lines
from transpile.listing import Listing
from transpile.machines.basic.spectrum.binary import CODE, HEADER, NUMBERS, PROGRAM
from transpile.machines.basic.spectrum.tapes import TZX_SIGNATURE

STRING_NAME_OR_NUMBER = re.compile(
    r'"[^"]*"|[A-Za-z][A-Za-z0-9]*|((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)'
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
    lines = b"".join(map(_stored_line, typed_lines(listing.source)))
    files = [
        (PROGRAM, harm(lines + VARIABLES), random.choice((1, 32768)), len(lines)),
        (CODE, random.randbytes(16), 65368, 32768),
        (NUMBERS, random.choice((ARRAY, harm(ARRAY))), 0x8300, 32768),
    ]
    blocks: list[bytes] = []
    for kind, data, first, second in files:
        header = HEADER.pack(kind, b"fuzz".ljust(10), len(data), first, second)
        header = harm(header) if random.random() < 0.1 else header
        blocks += _block(b"\x00" + header), _block(b"\xff" + data)
    return blocks


def _block(data: bytes) -> bytes:
    checksum = functools.reduce(operator.xor, data)
    return struct.pack("<H", len(data) + 1) + data + bytes([checksum])


def _stored_line(typed: str) -> bytes:
    codes = typed.lstrip("0123456789")
    stored = STRING_NAME_OR_NUMBER.sub(_with_value, codes).encode("latin-1") + b"\r"
    number = int(typed.removesuffix(codes))
    return struct.pack(">H", number) + struct.pack("<H", len(stored)) + stored


def _with_value(token: re.Match[str]) -> str:
    """On a tape, five bytes follow each number."""
    if not token[1]:
        return token[0]
    fraction, exponent = math.frexp(float(token[1]))
    mantissa = int(fraction * 2**32) & 0x7FFFFFFF
    value = bytes([exponent + 128 & 255 if fraction else 0]) + mantissa.to_bytes(4)
    return f"{token[0]}\x0e{value.decode('latin-1')}"


IMAGES: dict[str, Image] = {".tap": _tap, ".tzx": _tzx}
