"""The files that hold program bytes: .raw, .bin, .dat, .p41, and LIF volumes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from transpile.machines.rpn.hp41.syntax.codes import Unreadable

VOLUME_MARK = b"\x80\x00"
BLOCK, ENTRY = 256, 32
PROGRAM_TYPE, LAST_ENTRY = b"\xe0\x80", b"\xff\xff"

# A global label with no key assigned, which is how a program nearly always starts.
_LABEL = rb"[\xc0-\xcd].[\xf1-\xff]\x00"
_RAW = re.compile(_LABEL, re.DOTALL)
_COUNTED = re.compile(rb"[\x00-\x08]." + _LABEL, re.DOTALL)
_HEX = re.compile(rb"[0-9A-Fa-f\s]+\x1a?")
_FILE_NAME = re.compile(rb"[ -~]{10}")


def is_container(data: bytes) -> bool:
    """For a file whose suffix does not tell."""
    if _is_volume(data):
        return any(entry[10:12] == PROGRAM_TYPE for entry in _entries(data))
    counted = _from_hex(data) if _HEX.fullmatch(data) else data
    return bool(_RAW.match(data) or _COUNTED.match(counted) or _is_program_entry(data))


def programs_in(data: bytes, suffix: str) -> list[bytes]:
    """The bytes of each file in it. Suffixes are used loosely, so content decides."""
    if _is_volume(data):
        return _in_volume(data)
    if _is_program_entry(data):
        return [_checked(data, ENTRY, data[28:30])]
    if _HEX.fullmatch(data):
        return [_counted(_from_hex(data))]
    if data.isascii() and b"\n" in data:
        raise Unreadable("this is text, not program bytes: give it the suffix .hp41")
    if suffix == ".lif" and not _RAW.match(data):
        raise Unreadable("this LIF file holds no HP-41 program")
    is_counted = suffix == ".bin" or (suffix != ".raw" and _COUNTED.match(data))
    return [_counted(data) if is_counted and not _RAW.match(data) else data]


def _is_volume(data: bytes) -> bool:
    return data.startswith(VOLUME_MARK) and data[8:10] == b"\0\0" and len(data) >= BLOCK


def _is_program_entry(data: bytes) -> bool:
    return bool(_FILE_NAME.match(data)) and data[10:12] == PROGRAM_TYPE


def _entries(volume: bytes) -> Iterator[bytes]:
    start = BLOCK * int.from_bytes(volume[8:12])
    directory = volume[start : start + BLOCK * int.from_bytes(volume[16:20])]
    for offset in range(0, len(directory), ENTRY):
        entry = directory[offset : offset + ENTRY]
        if entry[10:12] == LAST_ENTRY:
            return
        yield entry


def _in_volume(volume: bytes) -> list[bytes]:
    programs, total = [], 0
    for entry in _entries(volume):
        if entry[10:12] != PROGRAM_TYPE:
            continue
        start = BLOCK * int.from_bytes(entry[12:16])
        try:
            programs.append(_checked(volume, start, entry[28:30]))
        except Unreadable as problem:
            name = entry[:10].decode("latin-1").strip()
            raise Unreadable(f"in the volume's file {name}: {problem}") from None
        if (total := total + len(programs[-1])) > len(volume):
            raise Unreadable("the volume's directory is damaged: its files overlap")
    if not programs:
        raise Unreadable("this LIF volume holds no HP-41 program")
    return programs


def _from_hex(text: bytes) -> bytes:
    digits = b"".join(text.rstrip(b"\x1a").split()).decode()
    return bytes.fromhex(digits[: len(digits) // 2 * 2])


def _counted(data: bytes) -> bytes:
    return _checked(data, 2, data[:2], head=sum(data[:2]))


def _checked(data: bytes, start: int, length: bytes, head: int = 0) -> bytes:
    """The program at `start`. `head` is what else its checksum counts."""
    end = start + int.from_bytes(length)
    if len(length) < 2 or len(data) < end:
        raise Unreadable("the file is cut off: it is shorter than its stated length")
    program, checksum = data[start:end], data[end : end + 1]
    if checksum and checksum[0] != (head + sum(program)) % 256:
        raise Unreadable("the checksum is wrong, so the program is damaged")
    return program
