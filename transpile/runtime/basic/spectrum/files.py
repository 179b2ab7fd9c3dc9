"""SAVE, LOAD, VERIFY and MERGE."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from transpile.runtime.basic.arrays import Array, StringArray
from transpile.runtime.basic.computer import Loop
from transpile.runtime.basic.devices import NEWLINE
from transpile.runtime.basic.jumps import NO_START_LINE, PAST_ALL_LINES, SAVED_GAME
from transpile.runtime.basic.numbers import Number, Numeric, whole
from transpile.runtime.basic.reports import Report, Unsupported, unsupported
from transpile.runtime.basic.saved import Damage
from transpile.runtime.basic.spectrum.blocks import (
    CODE_FILE,
    DATA_FLAG,
    HEADER_FLAG,
    NUMBERS_FILE,
    PROGRAM_FILE,
    STRINGS_FILE,
    Header,
    block_of,
    heard_of,
)
from transpile.runtime.basic.spectrum.cassette import Cassette
from transpile.runtime.basic.spectrum.hardware import Hardware
from transpile.runtime.basic.spectrum.memory import LOWER, SCR_CT, SYSTEM_STREAM
from transpile.runtime.basic.spectrum.stored import (
    merged_lines,
    same_statements,
)
from transpile.runtime.basic.spectrum.variable_area import (
    array_bytes,
    array_in,
    variables_bytes,
    variables_in,
)
from transpile.runtime.basic.variables import (
    attribute_for,
    name_of_attribute,
    values_by_name,
)

FILE_TITLES = "Program", "Number array", "Character array", "Bytes"


class Files(Hardware):
    """A program is known by the index of its header on the tape. One that has saved
    itself is known by SAVED_GAME plus its first line. `among` has those that the
    translation can go on with.
    """

    program_number = 0
    """Which of a translation's programs runs, where a RETURN must know."""

    def cassette(self) -> Cassette:
        assert isinstance(self.board.recorder, Cassette)
        return self.board.recorder

    def save_program(self, name: str, line: Numeric = NO_START_LINE) -> None:
        title, start, text = self._title(name), whole(line), self.program_text()
        data = text + variables_bytes(values_by_name(self.variables), self._counters())
        self._save(Header(PROGRAM_FILE, title, len(data), start, len(text)), data)

    def _counters(self) -> dict[str, Loop]:
        named = self.loops.items()
        return {name_of_attribute(self.variables, key): loop for key, loop in named}

    def save_code(self, name: str, start: Numeric, length: Numeric) -> None:
        title, count, first = self._title(name), whole(length), whole(start)
        self._save(Header(CODE_FILE, title, count, first), self.bytes_at(first, count))

    def save_array(self, name: str, array: Any, letter: str) -> None:
        kind = NUMBERS_FILE if isinstance(array, Array) else STRINGS_FILE
        mark, data = ord(letter) & 31 | 64 * (kind + 1), array_bytes(array)
        self._save(Header(kind, self._title(name), len(data), mark << 8), data)

    def bytes_at(self, start: int, count: int) -> bytes:
        """What old variables have left is of no use to anyone, so it may be saved."""
        addresses = (at & 0xFFFF for at in range(start, start + count))
        top = self.stack_top
        return bytes(
            self.memory[at] if at >= top else self.byte_at(at, "SAVE")
            for at in addresses
        )

    def _title(self, name: str) -> bytes:
        if not 0 < len(name) <= 10:
            raise Report("F")
        return name.ljust(10).encode("latin-1")

    def _save(self, header: Header, data: bytes) -> None:
        self.output.select(LOWER)
        self.output.put("Start tape, then press any key.")
        self.output.clear_lower()
        blocks = block_of(HEADER_FLAG, header.packed()), block_of(DATA_FLAG, data)
        self.cassette().record(*blocks)

    def verify_program(self, name: str) -> None:
        header = self._find_file(PROGRAM_FILE, name, verifying=True)
        data = self._data_of(header)
        text, area = data[: header.text_length], data[header.text_length :]
        with suppress(Damage):
            # Their order in memory is not kept, so the variables are put in one order.
            found = {each: value for each, value, _ in variables_in(area, self.maths)}
            same = variables_bytes(found, {}) == variables_bytes(
                values_by_name(self.variables), {}
            )
            if same and same_statements(text, self.program_text()):
                return
        raise Report("R")

    def verify_code(self, name: str, start: Numeric = 0, length: Numeric = 0) -> None:
        header, first = self._find_code(name, start, length, verifying=True)
        if self._data_of(header) != self.bytes_at(first, header.length):
            raise Report("R")

    def verify_array(self, name: str, array: Any) -> None:
        kind = NUMBERS_FILE if isinstance(array, Array) else STRINGS_FILE
        data = self._data_of(self._find_file(kind, name, verifying=True))
        with suppress(Damage):
            if data == array_bytes(array) or array_bytes(array) == array_bytes(
                array_in(data, kind == STRINGS_FILE, self.maths)
            ):
                return
        raise Report("R")

    def load_code(self, name: str, start: Numeric = 0, length: Numeric = 0) -> None:
        header, first = self._find_code(name, start, length, verifying=False)
        block = self.cassette().next_block()
        data, is_good = heard_of(block, DATA_FLAG, header.length)
        for address, byte in enumerate(data, first):
            self.put_byte(address & 0xFFFF, byte, "LOAD")
        if not is_good:
            raise Report("R")

    def load_numbers(self, name: str, letter: str) -> Array[Number]:
        old = values_by_name(self.variables).get(f"{letter}()")
        array = self._load_array(NUMBERS_FILE, name, old)
        assert isinstance(array, Array)
        return array

    def load_strings(self, name: str, letter: str) -> StringArray:
        old = values_by_name(self.variables).get(f"{letter}$")
        array = self._load_array(STRINGS_FILE, name, old)
        assert isinstance(array, StringArray)
        return array

    def _load_array(self, kind: int, name: str, old: object) -> object:
        header = self._find_file(kind, name)
        freed = old.bytes_used() if isinstance(old, Array | StringArray) else 0
        self.need(header.length + 8 - freed)
        try:
            return array_in(self._data_of(header), kind == STRINGS_FILE, self.maths)
        except Damage:
            unsupported("LOAD of DATA that is no array")

    def load_program(self, name: str, among: Collection[int] = ()) -> int:
        header = self._find_file(PROGRAM_FILE, name)
        self.need(header.length + 5 - self.program_size - self.variable_bytes())
        index, running = self.cassette().position - 1, self.program_text()
        self.forget_variables()
        data = self._data_of(header)
        text = data[: header.text_length]
        if index >= self.cassette().original and same_statements(text, running):
            line = header.start if header.start < PAST_ALL_LINES else NO_START_LINE
            index = SAVED_GAME + line
            if SAVED_GAME + PAST_ALL_LINES in among:  # and so is every line
                index = min(each for each in among if each >= index)
        self._go_on_with(index, among, data[len(text) :])
        self._leave_traces(self.program_start, self.variables_start())
        self.put_program(text, len(text))
        return index

    def merge_program(self, name: str, among: Collection[int] = ()) -> int:
        header = self._find_file(PROGRAM_FILE, name)
        self.need(header.length + 1)
        index, running = self.cassette().position - 1, self.program_text()
        data = self._data_of(header)
        text = merged_lines(running, data[: header.text_length])
        if index >= self.cassette().original and not header.text_length:
            index = SAVED_GAME
        self._go_on_with(index, among, data[header.text_length :])
        self.put_program(text, len(text))
        return index

    def _go_on_with(self, index: int, among: Collection[int], area: bytes) -> None:
        if index not in among:
            unsupported("a program on the tape that the translation cannot go on with")
        if index < SAVED_GAME:  # the translation sets its variables
            return
        try:
            for name, value, loop in variables_in(area, self.maths):
                attribute = attribute_for(self.variables, name)
                setattr(self.variables, attribute, value)
                self.loops.pop(attribute, None)
                if loop:
                    self.loops[attribute] = loop
                    self.enlarge(name)
        except Damage:
            unsupported("loading a program whose variables are damaged")

    def use_merged(
        self,
        data: Mapping[int, Sequence[Any]] | None = None,
        functions: Any = None,
    ) -> None:
        """Like `use`, but READ goes on from where it is."""
        first, unread = self.restored_to, list(self.unread)
        lines = [n for n, items in self.data.items() if n >= first for _ in items]
        done = lines[: len(lines) - len(unread)]
        self.use(data, functions)
        self.restore(done[-1] if done else first)
        for _ in range(done.count(done[-1]) if done else 0):
            next(self.unread, None)

    def _find_code(
        self, name: str, start: Numeric, length: Numeric, verifying: bool
    ) -> tuple[Header, int]:
        most, first = whole(length), whole(start)
        header = self._find_file(CODE_FILE, name, verifying)
        if 0 < most < header.length:
            raise Report("R")
        return header, first or header.start

    def _find_file(self, kind: int, name: str, verifying: bool = False) -> Header:
        """Plays the tape on, and names each file that passes, as the ROM does."""
        for header in self.cassette().headers(verifying):
            title = header.name.decode("latin-1")
            self.output.select(self.channel_at(SYSTEM_STREAM))
            self.memory[SCR_CT] = 3
            self.output.put(f"{NEWLINE}{FILE_TITLES[header.kind]}: {title}")
            if header.kind == kind and (not name or f"{name:10.10}" == title):
                self.output.put(NEWLINE)
                return header
        raise Unsupported("waiting for a file that is not on the tape")

    def _data_of(self, header: Header) -> bytes:
        data, is_good = heard_of(self.cassette().next_block(), DATA_FLAG, header.length)
        if not is_good:
            raise Report("R")
        return data
