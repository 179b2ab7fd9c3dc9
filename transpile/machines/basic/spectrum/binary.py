"""Reading a tape or a snapshot. A listing includes the programs that it can load."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from transpile.listing import Listing
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.loading import is_about_program, may_name
from transpile.machines.basic.spectrum import snapshots, tapes
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.assemble import assemble, with_warnings
from transpile.machines.basic.syntax.listed import parse_stored
from transpile.machines.basic.syntax.notation import Notation
from transpile.machines.basic.syntax.saved import saved_lines, sound_variables
from transpile.machines.basic.syntax.walk import statements_of
from transpile.runtime.basic.jumps import PAST_ALL_LINES
from transpile.runtime.basic.saved import Damage
from transpile.runtime.basic.spectrum.blocks import (
    DATA_FLAG,
    PROGRAM_FILE,
    header_in,
    heard_of,
)
from transpile.source import Source, suffix_of

SNAPSHOT_SUFFIXES = (".z80", ".sna", ".szx")
# A signature, or the length and flag of a .tap file's first header.
SIGNATURE = re.compile(rb"ZXTape!\x1a|PZXT|PLUS3DOS\x1a|ZXST|\x13\x00\x00[\x00-\x03]")
VARS, PROG, RAMTOP, FIRST_FREE = 23627, 23635, 23730, 23755
# The address and size of what a snapshot hands on: the printer buffer; CHARS, RASP and
# PIP; BORDCR; UDG; a spare byte; the permanent colours; a spare word and RAMTOP.
INHERITED = (
    (23296, 256),
    (23606, 4),
    (23624, 1),
    (23675, 2),
    (23681, 1),
    (23693, 2),
    (23697, 1),
    (23728, 4),
)


@dataclass(frozen=True)
class TapeReader:
    dialect: Dialect

    @property
    def notation(self) -> Notation:
        return self.dialect.notation

    def is_binary(self, data: bytes) -> bool:
        return bool(SIGNATURE.match(data))

    def read_binary(self, data: bytes, name: str, loaded: bool = True) -> list[Listing]:
        suffix = suffix_of(name)
        is_tape = self.is_binary(data) and not data.startswith(snapshots.SZX_SIGNATURE)
        if (self.is_binary(data) or suffix in SNAPSHOT_SUFFIXES) and not is_tape:
            return [self._snapshot(data, name, suffix)]
        blocks = tapes.tape_blocks(data)
        files = list(self._files(blocks, name))
        loads = {
            rank: _loads(self._listing(name, [file]).program, files, rank)
            for rank, file in enumerate(files)
        }
        if not loads:
            raise Source(name, "").error("the tape holds no BASIC program")
        listings = [
            self._listing(name, [files[each] for each in _reached(rank, loads)], blocks)
            for rank in loads
        ]
        return list(listings) if loaded else standalone(listings)

    def _files(self, blocks: Sequence[bytes], name: str) -> Iterator[s.BasicProgram]:
        """The programs that LOAD can read. Only a flaw in the first is an error."""
        is_first = True
        for index, header in enumerate(map(header_in, blocks)):
            if header is None or header.kind != PROGRAM_FILE:
                continue
            title = header.name.decode("latin-1")
            body = b"".join(blocks[index + 1 : index + 2])
            data, is_good = heard_of(body, DATA_FLAG, header.length)
            if is_good:
                start = header.start if header.start < PAST_ALL_LINES else None
                program = self._program(data, header.text_length, title, start)
                if any(saved_lines(program.stored, self.notation)):
                    is_first = False
                    yield replace(program, block=index)
            elif is_first and header.length:
                what = self.notation.readable(title)
                raise Source(name, "").error(
                    f'the data block of the program "{what}", block {index + 2} of '
                    f"the tape, {_flaw_of(body, header.length)}"
                )

    def _program(
        self, data: bytes, length: int, title: str, start: int | None
    ) -> s.BasicProgram:
        return s.BasicProgram(
            (),
            title,
            sound_variables(data[length:], self.notation)[0],
            start,
            stored=data[:length],
            stored_variables=data[length:],
            address=self.notation.program_address,
        )

    def _snapshot(self, data: bytes, name: str, suffix: str) -> s.BasicListing:
        """The BASIC program in it, to be RUN afresh."""
        try:
            memory = snapshots.snapshot_memory(data, suffix)
        except Damage as damage:
            raise Source(name, "").error(f"the snapshot is damaged: {damage}") from None
        start, end, top = (
            int.from_bytes(memory[at : at + 2], "little") for at in (PROG, VARS, RAMTOP)
        )
        program = s.BasicProgram((), stored=memory[start:end], address=start)
        is_sound = FIRST_FREE <= start < end < top - 50
        if not is_sound or not any(saved_lines(program.stored, self.notation)):
            raise Source(name, "").error("the snapshot holds no BASIC program")
        kept = [(at, memory[at : at + size]) for at, size in INHERITED]
        return self._listing(name, [program], memory=(*kept, (end, memory[end:])))

    def _listing(
        self,
        name: str,
        files: Sequence[s.BasicProgram],
        blocks: tuple[bytes, ...] = (),
        memory: tuple[tuple[int, bytes], ...] = (),
    ) -> s.BasicListing:
        notation = self.notation
        source, programs, doubts = parse_stored(name, files, notation)
        first, *tape = programs
        _, damage = sound_variables(first.stored_variables, notation)
        if damage and first.auto_start is not None:
            doubts.append(source.warning(damage))
        listing = assemble(
            source, self.dialect, first, tape, notation.readable(first.name)
        )
        listing = replace(listing, blocks=blocks, memory=memory)
        return with_warnings(listing, doubts)


def standalone(listings: Sequence[s.BasicListing]) -> list[Listing]:
    """The listings of a tape that no earlier one loads."""
    loaded: set[tuple[str, bytes]] = set()
    kept: list[Listing] = []
    for listing in listings:
        if (listing.program.name, listing.program.stored) not in loaded:
            kept.append(listing)
        loaded.update((each.name, each.stored) for each in listing.tape)
    return kept


def _reached(rank: int, loads: dict[int, set[int]]) -> list[int]:
    """A program, then in the order of the tape all that it can load at any remove."""
    found = set(loads[rank])
    for later, loaded in loads.items():
        if later in found:
            found |= loaded
    return [rank, *sorted(found)]


def _loads(program: s.BasicProgram, files: list[s.BasicProgram], rank: int) -> set[int]:
    """The programs after this one that its own LOADs and MERGEs can mean."""
    loaded: set[int] = set()
    for _, statement in statements_of(program):
        if is_about_program(statement, "LOAD", "MERGE"):
            later = range(rank + 1, len(files))
            found = [each for each in later if may_name(statement, files[each])]
            is_certain = statement.keyword == "LOAD" and isinstance(
                statement.name, s.Text
            )
            loaded.update(found[:1] if is_certain else found)
    return loaded


def _flaw_of(block: bytes, length: int) -> str:
    """Why the ROM fails to read so many bytes of data from it."""
    if not block:
        return "is missing"
    if block[0] != DATA_FLAG:
        return "is of the wrong kind"
    return "is cut off" if len(block) < length + 2 else "has a bad checksum"
