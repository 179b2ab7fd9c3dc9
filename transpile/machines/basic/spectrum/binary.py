"""Reading a tape or a snapshot. A program's listing includes the files it can load."""

from __future__ import annotations

import contextlib
import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from transpile.listing import Listing
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.spectrum import snapshots, tapes
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.assemble import assemble, with_warnings
from transpile.machines.basic.syntax.listed import parse_stored
from transpile.machines.basic.syntax.notation import Notation
from transpile.machines.basic.syntax.saved import (
    Damage,
    saved_array,
    saved_lines,
    sound_variables,
)
from transpile.machines.basic.syntax.walk import programs_in, statements_of
from transpile.source import Source

HEADER = struct.Struct("<B10s3H")
PROGRAM, NUMBERS, CHARACTERS, CODE = range(4)
NO_AUTO_START = 16384
READS = "LOAD", "MERGE"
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
        suffix = PurePath(name).suffix.lower()
        is_tape = self.is_binary(data) and not data.startswith(snapshots.SZX_SIGNATURE)
        if (self.is_binary(data) or suffix in SNAPSHOT_SUFFIXES) and not is_tape:
            return [self._snapshot(data, name, suffix)]
        blocks = tapes.tape_blocks(data)
        files = list(self._files(blocks, name))
        loads = {
            rank: _loads(self._listing(name, [file]).program, files, rank)
            for rank, file in enumerate(files)
            if isinstance(file, s.BasicProgram)
        }
        if not loads:
            raise Source(name, "").error("the tape holds no BASIC program")
        listings = [
            self._listing(name, [files[each] for each in _reached(rank, loads)], blocks)
            for rank in loads
        ]
        return list(listings) if loaded else standalone(listings)

    def _files(self, blocks: Sequence[bytes], name: str) -> Iterator[s.TapeFile]:
        """Those that LOAD can read. Only a flaw in the first program is an error."""
        is_first = True
        for index, header in enumerate(blocks):
            if tapes.flaw_of(header, tapes.HEADER_FLAG, HEADER.size):
                continue
            kind, codes, length, first, second = HEADER.unpack_from(header, 1)
            title = codes.decode("latin-1")
            body = b"".join(blocks[index + 1 : index + 2])
            flaw = (
                tapes.flaw_of(body, tapes.DATA_FLAG, length) if body else "is missing"
            )
            data = body[1 : 1 + length]
            if kind == PROGRAM and not flaw:
                start = first if first < NO_AUTO_START else None
                program = self._program(data, second, title, start)
                if any(saved_lines(program.stored, self.notation)):
                    is_first = False
                    yield replace(program, block=index)
            elif kind == PROGRAM and is_first:
                what = self.notation.readable(title)
                raise Source(name, "").error(
                    f'the data block of the program "{what}", block {index + 2} of '
                    f"the tape, {flaw}"
                )
            elif kind == CODE and not flaw:
                yield s.CodeFile(title, first, data)
            elif kind in (NUMBERS, CHARACTERS) and not flaw:
                letter = chr(first >> 8 & 31 | 96) + "$" * (kind == CHARACTERS)
                with contextlib.suppress(Damage):
                    yield s.ArrayFile(title, saved_array(data, letter))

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
        files: Sequence[s.TapeFile],
        blocks: tuple[bytes, ...] = (),
        memory: tuple[tuple[int, bytes], ...] = (),
    ) -> s.BasicListing:
        notation = self.notation
        source, programs, doubts = parse_stored(name, programs_in(files), notation)
        first, parsed = programs[0], iter(programs[1:])
        tape = [next(parsed) if isinstance(f, s.BasicProgram) else f for f in files[1:]]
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
        loaded.update((each.name, each.stored) for each in programs_in(listing.tape))
    return kept


def _reached(rank: int, loads: dict[int, set[int]]) -> list[int]:
    """A program, then in the order of the tape all that it can load at any remove."""
    found = set(loads[rank])
    for later, loaded in loads.items():
        if later in found:
            found |= loaded
    return [rank, *sorted(found)]


def _loads(program: s.BasicProgram, files: list[s.TapeFile], rank: int) -> set[int]:
    """The files after the program that its own LOADs and MERGEs can mean."""
    loaded: set[int] = set()
    for _, statement in statements_of(program):
        if isinstance(statement, s.TapeCommand) and statement.keyword in READS:
            later = range(rank + 1, len(files))
            found = [each for each in later if _can_load(statement, files[each])]
            is_plain_load = statement.keyword == "LOAD" and not statement.kind
            only_first = is_plain_load and isinstance(statement.name, s.Text)
            loaded.update(found[:1] if only_first else found)
    return loaded


def _can_load(command: s.TapeCommand, file: s.TapeFile) -> bool:
    kinds = {"": s.BasicProgram, "DATA": s.ArrayFile}
    if not isinstance(file, kinds.get(command.kind, s.CodeFile)):
        return False
    if not isinstance(command.name, s.Text) or not command.name.value:
        return True
    return file.name == command.name.value[:10].ljust(10)
