"""The tape in the recorder, and the `.tap` file that keeps what is saved on it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import Any

from transpile.runtime.basic.reports import unsupported
from transpile.runtime.basic.spectrum.blocks import (
    CODE_FILE,
    PROGRAM_FILE,
    Header,
    checksum_of,
    header_in,
)
from transpile.runtime.outputs import UnusableOutput

LARGEST_TAP_FILE = 64 * 2**20


def tap_blocks(content: bytes) -> list[bytes]:
    """Raises ValueError unless the content is whole, so that more can follow it."""
    blocks, at = [], 0
    while at < len(content):
        start = at + 2
        at = start + int.from_bytes(content[at:start], "little")
        blocks.append(content[start:at])
        if at > len(content) or not blocks[-1]:
            raise ValueError("it is no .tap file, or it is cut off")
    if blocks and all(map(checksum_of, blocks)):
        raise ValueError("it is no .tap file")
    return blocks


def tap_content(blocks: Sequence[bytes]) -> bytes:
    return b"".join(len(block).to_bytes(2, "little") + block for block in blocks)


def file_identity(header: Header) -> tuple[int, bytes, int]:
    """Programs save several arrays, or stretches of memory, under one name."""
    origin = header.start if header.kind == CODE_FILE else header.start >> 8
    return header.kind, header.name, 0 if header.kind == PROGRAM_FILE else origin


class Cassette:
    """SAVE adds to its end. In play, it is wound as its owner would wind it."""

    def __init__(self, blocks: Sequence[bytes] = (), position: int = 0) -> None:
        self.blocks, self.position = list(blocks), position
        self.original = len(blocks)
        """How many blocks came with the program."""
        self.in_play = False
        self.path: str | None = None
        self.unchecked: int | None = None
        """The first block that has been saved since the tape was last searched."""
        self.has_unkept = False

    def add_options(self, parser: Any) -> None:
        purpose = "add what is saved to this .tap file, and LOAD from it"
        parser.add_argument("--tape", metavar="FILE", help=purpose)

    def take_options(self, options: Any) -> None:
        self.in_play, self.path = True, options.tape
        if self.path is None:
            return
        others = filter(None, (options.screenshot, options.sound))
        try:
            if os.path.realpath(self.path) in map(os.path.realpath, others):
                raise ValueError("another option would write over it")
            self.blocks += self._blocks_in(self.path)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise UnusableOutput(
                f"cannot use {self.path!r} as a tape: {cause}"
            ) from None

    def _blocks_in(self, path: str) -> list[bytes]:
        if not path.lower().endswith(".tap"):
            raise ValueError("its name must end in .tap")
        if not os.path.exists(path):
            open(path, "xb").close()  # fails now, and not when there is a game to save
            os.remove(path)
            return []
        if not os.path.isfile(path) or os.path.getsize(path) > LARGEST_TAP_FILE:
            raise ValueError("it is no .tap file")
        with open(path, "r+b") as file:
            return tap_blocks(file.read())

    def parting_words(self) -> str:
        unkept = "What was saved is not kept. Play with --tape FILE.tap to keep it."
        return unkept if self.has_unkept else ""

    def record(self, *blocks: bytes) -> None:
        if self.unchecked is None:
            self.unchecked = len(self.blocks)
        self.blocks += blocks
        if self.path is None:
            self.has_unkept = True
            return
        try:
            self._append(self.path, tap_content(blocks))
        except OSError as error:
            unsupported(f"SAVE to {self.path!r} ({error.strerror})")

    def _append(self, path: str, content: bytes) -> None:
        """All of it or none, so that what the file already holds stays readable."""
        with open(path, "ab", buffering=0) as file:
            size = file.tell()
            try:
                while content:
                    content = content[file.write(content) :]
                os.fsync(file.fileno())
            except BaseException:
                file.truncate(size)
                raise

    def next_block(self) -> bytes:
        if self.position == len(self.blocks):
            unsupported("loading, with no more on the tape")
        self.position += 1
        return self.blocks[self.position - 1]

    def headers(self, verifying: bool) -> Iterator[Header]:
        """Plays on to the end, and once more from the start."""
        if self.in_play and verifying and self.unchecked is not None:
            self.position = self.unchecked
        self.unchecked = None
        saved = enumerate(map(header_in, self.blocks[self.original :]), self.original)
        newest = {file_identity(h): n for n, h in saved if h} if self.in_play else {}
        for index in *range(self.position, len(self.blocks)), *range(len(self.blocks)):
            self.position, header = index + 1, header_in(self.blocks[index])
            if header and newest.get(file_identity(header), index) == index:
                yield header
