"""The memory in a .z80, .sna or .szx snapshot. Of 128K, the banks in view count."""

from __future__ import annotations

import re
import struct
import zlib
from collections.abc import Iterator, Mapping

from transpile.runtime.basic.saved import Damage

BANK = 16384
SZX_SIGNATURE = b"ZXST"
SNA_HEADER, Z80_HEADER = 27, 30
RUN_OF_BYTES = re.compile(rb"(?s)\xed\xed(.)(.)")
# The pages of a 48K .z80 file, as the banks that a 128K machine has in their places.
BANK_OF_PAGE = {8: 5, 4: 2, 5: 0}
TIMEX_MODELS = (14, 15, 128)


def snapshot_memory(file: bytes, suffix: str) -> bytes:
    """All 64K, with zeros for the ROM."""
    try:
        if file.startswith(SZX_SIGNATURE):
            ram = _szx(file)
        else:
            ram = file[SNA_HEADER:] if suffix == ".sna" else _z80(file)
    except (struct.error, zlib.error, IndexError):
        raise Damage("it is cut off or garbled") from None
    if len(ram) < 3 * BANK:
        raise Damage("it has less than 48K of memory")
    return bytes(BANK) + ram[: 3 * BANK]


def _in_view(banks: Mapping[int, bytes], paging: int) -> bytes:
    """A 16K machine has only the first."""
    if len(banks.get(5, b"")) != BANK:
        return b""
    return b"".join(banks.get(n, bytes(BANK)) for n in (5, 2, paging & 7))


def _z80(file: bytes) -> bytes:
    if any(file[6:8]):
        # The first version, which alone has PC here.
        is_packed = file[12] != 255 and file[12] & 32
        ram = file[Z80_HEADER:]
        return _unpacked(ram.removesuffix(b"\0\xed\xed\0")) if is_packed else ram
    (extra,) = struct.unpack_from("<H", file, Z80_HEADER)
    pages = dict(_z80_pages(file, Z80_HEADER + 2 + extra))
    model, paging = file[34:36].ljust(2)
    if model < (3 if extra == 23 else 4) or model in TIMEX_MODELS:
        return _in_view({BANK_OF_PAGE.get(n, -1): it for n, it in pages.items()}, 0)
    return _in_view({page - 3: data for page, data in pages.items()}, paging)


def _z80_pages(file: bytes, end: int) -> Iterator[tuple[int, bytes]]:
    for _ in range(16):
        if end + 3 > len(file):
            return
        size, page = struct.unpack_from("<HB", file, end)
        start, end = end + 3, end + 3 + (BANK if size == 0xFFFF else size)
        yield page, file[start:end] if size == 0xFFFF else _unpacked(file[start:end])


def _unpacked(data: bytes) -> bytes:
    return RUN_OF_BYTES.sub(lambda run: run[2] * run[1][0], data[: 8 * BANK])


def _szx(file: bytes) -> bytes:
    is_paged = file[6] not in (0, 1, 8, 9, 12, 15)
    banks, paging, end = {}, 0, 8
    while (start := end + 8) <= len(file):
        tag, size = struct.unpack_from("<4sI", file, end)
        body, end = file[start : start + size], start + size
        if tag == b"SPCR" and is_paged:
            paging = body[1]
        elif tag == b"RAMP":
            flags, bank = struct.unpack_from("<HB", body)
            is_packed = flags & 1
            data = body[3:]
            banks[bank] = (
                zlib.decompressobj().decompress(data, BANK) if is_packed else data
            )
    return _in_view(banks, paging)
