"""The instructions for files in extended memory. A file's name comes from ALPHA."""

from __future__ import annotations

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.hp41.extended import control_fields
from transpile.runtime.rpn.hp41.files import (
    END_OF_FILE,
    HEADER_REGISTERS,
    DataFile,
    TextFile,
    file_name,
)
from transpile.runtime.rpn.hp41.functions import require
from transpile.runtime.rpn.hp41.messages import NO_ROOM
from transpile.runtime.rpn.hp41.number import ZERO, Number, alpha_data, boxed


def _count(x: Number | float) -> int:
    require(1 <= abs(x.real) < 1000)
    return int(abs(x.real))


def create_data_file(m: Mainframe, size: Number | float) -> None:
    m.memory.create(m.alpha, DataFile(_count(size)))


def create_text_file(m: Mainframe, size: Number | float) -> None:
    m.memory.create(m.alpha, TextFile(_count(size)))


def purge_file(m: Mainframe) -> None:
    name = file_name(m.alpha)
    m.memory.select(name)
    del m.memory.files[name]
    m.memory.current = None


def clear_file(m: Mainframe) -> None:
    m.memory.select(file_name(m.alpha)).clear()


def resize_file(m: Mainframe, x: Number | float) -> None:
    file, size = m.memory.select(), _count(x)
    if size - file.size > m.memory.free():
        raise MachineError(NO_ROOM)
    file.resize(size, force=x.real < 0)


def file_size(m: Mainframe) -> Number:
    return boxed(m.memory.select(m.alpha).size)


def room_for_files(m: Mainframe) -> Number:
    return boxed(max(m.memory.free() - HEADER_REGISTERS, 0))


def directory_entry(m: Mainframe, x: Number | float) -> Number:
    """The type of the file with that rank, whose name goes to ALPHA, or else 0."""
    rank = _count(x)
    if rank > len(m.memory.files):
        m.alpha = ""
        return ZERO
    m.alpha = list(m.memory.files)[rank - 1]
    return alpha_data(m.memory.select(m.alpha).kind.encode())


def file_pointer(m: Mainframe) -> Number:
    return m.memory.select().pointer()


def named_file_pointer(m: Mainframe) -> Number:
    return m.memory.select(m.alpha).pointer()


def seek_pointer(m: Mainframe, x: Number | float) -> None:
    m.memory.select().seek(x)


def seek_named_pointer(m: Mainframe, x: Number | float) -> None:
    m.memory.select(m.alpha).seek(x)


def save_value(m: Mainframe, x: Number) -> None:
    file = m.memory.data_file()
    file.values[file.advance(1)] = [x]


def get_value(m: Mainframe) -> Number:
    file = m.memory.data_file()
    return file.values[file.advance(1)][0]


def save_registers(m: Mainframe) -> None:
    file = m.memory.data_file(m.alpha)
    if file.size < len(m.registers):
        raise MachineError(END_OF_FILE)
    file.position = 0
    file.values[file.advance(len(m.registers))] = m.registers


def get_registers(m: Mainframe) -> None:
    file = m.memory.data_file(m.alpha)
    file.position = count = min(file.size, len(m.registers))
    m.registers[:count] = file.values[:count]


def save_block(m: Mainframe, x: Number | float) -> None:
    file, block = m.memory.data_file(), _control_block(m, x)
    file.values[file.advance(block.stop - block.start)] = m.registers[block]


def get_block(m: Mainframe, x: Number | float) -> None:
    file, block = m.memory.data_file(), _control_block(m, x)
    m.registers[block] = file.values[file.advance(block.stop - block.start)]


def _control_block(m: Mainframe, x: Number | float) -> slice:
    first, last = control_fields(x, 3)
    return m.block(first, max(last - first, 0) + 1)


def room_for_text(m: Mainframe) -> Number:
    return boxed(m.memory.text_file().room())


def append_record(m: Mainframe) -> None:
    if m.alpha:
        file = m.memory.text_file()
        file.insert_record(len(file.records), m.alpha)


def insert_record(m: Mainframe) -> None:
    if m.alpha:
        file = m.memory.text_file()
        file.insert_record(file.row, m.alpha)


def delete_record(m: Mainframe) -> None:
    file = m.memory.text_file()
    file.record()
    del file.records[file.row]
    file.column = 0


def append_characters(m: Mainframe) -> None:
    if m.alpha:
        m.memory.text_file().insert_text(m.alpha, at_end=True)


def insert_characters(m: Mainframe) -> None:
    if m.alpha:
        m.memory.text_file().insert_text(m.alpha, at_end=False)


def delete_characters(m: Mainframe, x: Number | float) -> None:
    file = m.memory.text_file()
    record, (count,) = file.record(), control_fields(x)
    rest = record[: file.column] + record[file.column + count :]
    file.records[file.row : file.row + 1] = [rest] if rest else []


def get_record(m: Mainframe) -> None:
    text, m.flags[17] = m.memory.text_file().read(24)
    m.write(text)


def recall_record(m: Mainframe) -> None:
    text, m.flags[17] = m.memory.text_file().read(24 - len(m.alpha))
    m.append(text)


def find_in_file(m: Mainframe) -> Number:
    """Moves the pointer to ALPHA's text and gives it, or else -1."""
    file = m.memory.text_file()
    for row in range(file.row, len(file.records) if m.alpha else 0):
        column = file.records[row].find(m.alpha, file.column if row == file.row else 0)
        if column >= 0:
            file.row, file.column = row, column
            return file.pointer()
    return boxed(-1)
