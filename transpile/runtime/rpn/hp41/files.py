"""Extended memory: a directory of data and text files, one of them current."""

from __future__ import annotations

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.functions import require
from transpile.runtime.rpn.hp41.messages import NO_ROOM
from transpile.runtime.rpn.hp41.number import ZERO, Number, boxed, fields

END_OF_FILE = "END OF FL"
END_OF_RECORD = "END OF REC"
FILE_SIZE_ERROR = "FL SIZE ERR"
EXTENDED_REGISTERS = 126
HEADER_REGISTERS = 2
LONGEST_RECORD = 254


class DataFile:
    kind = "DA"

    def __init__(self, size: int) -> None:
        self.size = size
        self.clear()

    def clear(self) -> None:
        self.values = [ZERO] * self.size
        self.position = 0

    def pointer(self) -> Number:
        return boxed(self.position)

    def seek(self, x: Number | float) -> None:
        require(abs(x.real) < 1000)
        if abs(x.real) >= self.size:
            raise MachineError(END_OF_FILE)
        self.position = int(abs(x.real))

    def advance(self, count: int) -> slice:
        if self.position + count > self.size:
            raise MachineError(END_OF_FILE)
        self.position += count
        return slice(self.position - count, self.position)

    def resize(self, size: int, *, force: bool) -> None:
        if not force and any(value != ZERO for value in self.values[size:]):
            raise MachineError(FILE_SIZE_ERROR)
        self.values = (self.values + [ZERO] * size)[:size]
        self.size, self.position = size, min(self.position, size - 1)


class TextFile:
    kind = "AS"

    def __init__(self, size: int) -> None:
        self.size = size
        self.clear()

    def clear(self) -> None:
        self.records: list[str] = []
        self.row = self.column = 0

    def pointer(self) -> Number:
        return boxed((1000 * self.row + self.column) / 1000)

    def seek(self, x: Number | float) -> None:
        row, column = fields(x, 3)
        require(row < 1000)
        if (row or column) and row >= len(self.records):
            raise MachineError(END_OF_FILE)
        if column and column >= len(self.records[row]):
            raise MachineError(END_OF_RECORD)
        self.row, self.column = row, column

    def room(self) -> int:
        """Each record has a length byte, and the file an end mark."""
        return 7 * self.size - 1 - sum(1 + len(record) for record in self.records)

    def record(self) -> str:
        if self.row >= len(self.records):
            raise MachineError(END_OF_FILE)
        return self.records[self.row]

    def insert_record(self, row: int, text: str) -> None:
        self._need(1 + len(text))
        self.records.insert(row, text)
        self.row, self.column = row, len(text)

    def insert_text(self, text: str, *, at_end: bool) -> None:
        if self.row == len(self.records):
            self.insert_record(self.row, text)
            return
        record = self.record()
        column = len(record) if at_end else self.column
        if len(record) + len(text) > LONGEST_RECORD:
            raise MachineError("REC TOO LONG")
        self._need(len(text))
        self.records[self.row] = record[:column] + text + record[column:]
        self.column = column + len(text)

    def read(self, most: int) -> tuple[str, bool]:
        """The next characters, and whether the record has more."""
        row, column = self.row, self.column
        if column >= len(self.record()):
            row, column = row + 1, 0
            if row == len(self.records):
                raise MachineError(END_OF_FILE)
        text = self.records[row][column : column + most]
        self.row, self.column = row, column + len(text)
        return text, self.column < len(self.records[row])

    def resize(self, size: int, *, force: bool) -> None:
        if 7 * (self.size - size) > self.room():
            raise MachineError(FILE_SIZE_ERROR)
        self.size = size

    def _need(self, count: int) -> None:
        if count > self.room():
            raise MachineError(END_OF_FILE)


class FileMemory:
    def __init__(self) -> None:
        self.files: dict[str, DataFile | TextFile] = {}
        self.current: DataFile | TextFile | None = None

    def duplicate(self) -> FileMemory:
        import copy

        twin = FileMemory()
        for name, file in self.files.items():
            twin.files[name] = copied = copy.copy(file)
            if isinstance(copied, DataFile):
                copied.values = copied.values[:]
            else:
                copied.records = copied.records[:]
            twin.current = copied if file is self.current else twin.current
        return twin

    def free(self) -> int:
        used = sum(file.size + HEADER_REGISTERS for file in self.files.values())
        return EXTENDED_REGISTERS - used

    def create(self, alpha: str, file: DataFile | TextFile) -> None:
        name = file_name(alpha)
        if name in self.files:
            self.current = self.files[name]
            raise MachineError("DUP FL")
        if file.size + HEADER_REGISTERS > self.free():
            raise MachineError(NO_ROOM)
        self.current = self.files[name] = file

    def select(self, alpha: str = "") -> DataFile | TextFile:
        """The file that ALPHA names, or with no name the current one."""
        file = self.files.get(file_name(alpha)) if alpha else self.current
        if not file:
            raise MachineError("FL NOT FOUND")
        self.current = file
        return file

    def data_file(self, alpha: str = "") -> DataFile:
        if isinstance(file := self.select(alpha), DataFile):
            return file
        raise MachineError("FL TYPE ERR")

    def text_file(self) -> TextFile:
        if isinstance(file := self.select(), TextFile):
            return file
        raise MachineError("FL TYPE ERR")


def file_name(alpha: str) -> str:
    name = alpha.partition(",")[0][:7]
    if not name:
        raise MachineError("NAME ERR")
    return name.ljust(7)
