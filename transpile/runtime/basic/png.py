"""A picture as a PNG file."""

from __future__ import annotations

from typing import NamedTuple

# The last two chunks: the maker's name, and the end.
PNG_ENDING = b"\0\0\0\x12tEXtSoftware\0transpile\x1d\xfb\xc5\x19\0\0\0\0IEND\xaeB`\x82"


class Raster(NamedTuple):
    """A picture, border and all."""

    rows: list[bytes]
    palette: bytes
    """Red, green and blue for each number that the rows may hold."""


def doubled_png(pixels: list[bytes], palette: bytes) -> bytes:
    """Rows of indices into red, green and blue bytes, at twice the size."""
    import struct
    import zlib

    def chunk(content: bytes) -> bytes:
        length, checksum = len(content) - 4, zlib.crc32(content)
        return length.to_bytes(4) + content + checksum.to_bytes(4)

    rows = [bytes(n for n in row for _ in range(2)) for row in pixels]
    chunks = [
        b"IHDR" + struct.pack(">2I5B", len(rows[0]), 2 * len(rows), 8, 3, 0, 0, 0),
        b"PLTE" + palette,
        b"IDAT" + zlib.compress(b"".join(2 * (b"\0" + row) for row in rows)),
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)) + PNG_ENDING
