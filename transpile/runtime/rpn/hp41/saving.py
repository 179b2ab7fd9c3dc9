"""What the HP-41's continuous memory holds beyond the stack and the registers."""

from __future__ import annotations

import datetime
from typing import Any

from transpile.runtime.rpn.hp41.assignments import KEY_CODES
from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.hp41.display import to_bytes, to_text
from transpile.runtime.rpn.hp41.files import LONGEST_RECORD, DataFile, TextFile
from transpile.runtime.rpn.hp41.number import ZERO, AlphaData, alpha_data
from transpile.runtime.state import stored_as

MOST_REGISTERS = 320


def dumped_value(value: AlphaData) -> dict[str, str]:
    if value.data[0] == 0x10:
        return {"alpha": to_text(value.text)}
    return {"raw": value.data.hex()}


def restored_alpha_data(value: dict[str, Any]) -> AlphaData:
    if "alpha" in value:
        return alpha_data(to_bytes(_stored_text(value["alpha"], 6)))
    data = bytes.fromhex(stored_as(str, value.get("raw"), "a value"))
    if len(data) != 7:
        raise ValueError("a register has seven bytes")
    return AlphaData(data)


def dump_mainframe(m: Mainframe) -> dict[str, Any]:
    files = m.memory.files
    return {
        "size": len(m.registers),
        "alpha": m.alpha,
        "flags": [number for number, is_set in enumerate(m.flags) if is_set],
        "sums": m.sums,
        "off": m.is_off,
        "24 hours": m.shows_24_hours,
        "seed": None if m.seed is None else m.dumped(m.seed),
        "keys": {str(key): name for key, name in m.assignments.items()},
        "stopwatch": m.stopwatch,
        "stopwatch started": m.stopwatch_started and m.stopwatch_started.isoformat(),
        "files": {name: _dumped_file(m, file) for name, file in files.items()},
        "current file": next((n for n in files if files[n] is m.memory.current), None),
    }


def restore_mainframe(m: Mainframe, memory: dict[str, Any]) -> None:
    m.registers[:] = [ZERO] * _stored_count(memory.get("size"), MOST_REGISTERS, "SIZE")
    m.alpha = _stored_text(memory.get("alpha"), 24)
    m.flags[:] = [False] * len(m.flags)
    for number in stored_as(list, memory.get("flags"), "the flags"):
        m.flags[_stored_count(number, len(m.flags) - 1, "a flag")] = True
    if m.flags[55] != bool(m.printer):
        m.flags[21] = m.flags[55] = bool(m.printer)
    keys = stored_as(dict, memory.get("keys", {}), "the keys")
    if not keys.keys() <= set(map(str, KEY_CODES)):
        raise ValueError("an assigned key does not exist")
    m.assignments = {int(key): _stored_text(name, 24) for key, name in keys.items()}
    m.stopwatch = stored_as(int, memory.get("stopwatch", 0), "the stopwatch")
    if started := memory.get("stopwatch started"):
        moment = datetime.datetime.fromisoformat(stored_as(str, started, "a time"))
        m.stopwatch_started = moment.replace(tzinfo=None)
    m.sums = _stored_count(memory.get("sums"), MOST_REGISTERS, "ΣREG")
    m.is_off = stored_as(bool, memory.get("off"), "the switch")
    m.shows_24_hours = stored_as(bool, memory.get("24 hours"), "the clock's mode")
    m.seed = None if memory.get("seed") is None else m.restored(memory["seed"])
    for name, file in stored_as(dict, memory.get("files"), "the files").items():
        restored = _restored_file(m, stored_as(dict, file, "a file"))
        m.memory.files[_stored_text(name, 7)] = restored
        if name == memory.get("current file"):
            m.memory.current = restored
    if m.memory.free() < 0:
        raise ValueError("the files do not fit")


def _dumped_file(m: Mainframe, file: DataFile | TextFile) -> dict[str, Any]:
    if isinstance(file, DataFile):
        return {"values": [*map(m.dumped, file.values)], "position": file.position}
    place = {"row": file.row, "column": file.column}
    return {"size": file.size, "records": file.records, **place}


def _restored_file(m: Mainframe, saved: dict[str, Any]) -> DataFile | TextFile:
    if "values" in saved:
        data = DataFile(len(stored_as(list, saved["values"], "a file's values")))
        data.values = [*map(m.restored, saved["values"])]
        data.position = _stored_count(saved.get("position"), data.size, "a pointer")
        return data
    text = TextFile(_stored_count(saved.get("size"), MOST_REGISTERS, "a file's size"))
    records = stored_as(list, saved.get("records"), "a file's records")
    text.records = [_stored_text(record, LONGEST_RECORD) for record in records]
    text.row = _stored_count(saved.get("row"), len(records), "a pointer")
    text.column = _stored_count(saved.get("column"), LONGEST_RECORD, "a pointer")
    if text.room() < 0:
        raise ValueError("a file's records do not fit")
    return text


def _stored_count(value: object, most: int, what: str) -> int:
    count = stored_as(int, value, what)
    if not 0 <= count <= most:
        raise ValueError(f"{what} is out of range")
    return count


def _stored_text(value: object, longest: int) -> str:
    text = stored_as(str, value, "a text")
    if len(to_bytes(text)) > longest:
        raise ValueError("a text is too long")
    return text
