"""The screen as a PNG file, and the speaker as a WAV file."""

from __future__ import annotations

from collections.abc import Iterable

from transpile.runtime.basic.spectrum.memory import ATTRIBUTES, BORDCR, cell_address

BORDER_WIDTH = 16
SAMPLE_RATE = 44100
# A program at full speed can ask for hours of sound in a moment.
LONGEST_RECORDING = 1800 * SAMPLE_RATE


def _colour_rows(memory: bytearray) -> list[bytes]:
    """Each pixel's colour, with 8 added if it is bright."""
    border = bytes([memory[BORDCR] >> 3 & 7])
    rows = []
    for y in range(192):
        row = bytearray()
        for column in range(32):
            pixels = memory[cell_address(y // 8, column) + 256 * (y % 8)]
            attribute = memory[ATTRIBUTES + y // 8 * 32 + column]
            colours = attribute >> 3 & 15, attribute & 7 | attribute >> 3 & 8
            row += bytes(colours[pixels >> bit & 1] for bit in range(7, -1, -1))
        rows.append(border * BORDER_WIDTH + row + border * BORDER_WIDTH)
    edge = [border * len(rows[0])] * BORDER_WIDTH
    return edge + rows + edge


def png(memory: bytearray) -> bytes:
    """The screen and its border, at twice the size."""
    import struct
    import zlib

    def chunk(content: bytes) -> bytes:
        length, checksum = len(content) - 4, zlib.crc32(content)
        return length.to_bytes(4) + content + checksum.to_bytes(4)

    rows = [bytes(n for n in row for _ in range(2)) for row in _colour_rows(memory)]
    levels = [205] * 8 + [255] * 8
    palette = bytes(levels[n] * bool(n & bit) for n in range(16) for bit in (2, 4, 1))
    chunks = [
        b"IHDR" + struct.pack(">2I5B", len(rows[0]), 2 * len(rows), 8, 3, 0, 0, 0),
        b"PLTE" + palette,
        b"IDAT" + zlib.compress(b"".join(2 * (b"\0" + row) for row in rows)),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def wav(sounds: Iterable[tuple[float, float]]) -> bytes:
    """Square waves of so many seconds and hertz. 0 hertz is silence."""
    import io
    import wave

    samples = bytearray()
    for seconds, hertz in sounds:
        count = min(round(seconds * SAMPLE_RATE), LONGEST_RECORDING - len(samples))
        levels, flips = (b"\xb0\x50" if hertz else b"\x80"), 2 * hertz / SAMPLE_RATE
        samples += bytes(levels[int(n * flips) & 1] for n in range(count))
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 1, SAMPLE_RATE, 0, "NONE", ""))
        writer.writeframes(samples)
    return file.getvalue()
