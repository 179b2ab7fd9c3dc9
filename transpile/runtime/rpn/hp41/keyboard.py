"""What a key does on a machine at rest, where that differs from a program's step."""

from __future__ import annotations

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.hp41.clock import WEEKDAYS, date_message, time_text
from transpile.runtime.rpn.hp41.extended import psize
from transpile.runtime.rpn.hp41.instructions import (
    KEY_LABELS,
    OPERAND_LETTERS,
    PLAIN_NAMES,
)
from transpile.runtime.rpn.hp41.programs import Label, label_in
from transpile.runtime.rpn.instructions import Instruction


def press_key(m: Mainframe, key: Instruction) -> bool:
    """Whether the program is to run."""
    name, operand, _ = key
    m.message = None
    if name not in ("STOP", "TEXT"):
        m.flags[48] = False
    program = m.programs.program(m.pointer)
    match name:
        case "GTO" | "XEQ":
            return _jump(m, key)
        case "STOP" | "PSE":
            pass
        case "TEXT":
            m.write(str(operand))
            m.flags[23] = True
        case "RTN":
            m.pointer, m.returns = program.start, ()
        case "GTO.":
            m.pointer = program[min(max(int(operand), 1), len(program)) - 1]
        case "SIZE":
            m.returns = ()
            if int(operand) > m.programs.largest_size:
                raise MachineError("TRY AGAIN")
            psize(m, int(operand))
        case "BST":
            m.pointer = program[m.pointer - program.start - 1]
            return False
        case "SST":
            m.single_step()
            return False
        case _:
            _show_answer(m, name, m.execute(key))
            return False
    m.lift = True
    return name == "STOP"


def keyed_label(m: Mainframe, label: Label) -> Label:
    """A letter's name means the local label, unless only a global one has it."""
    if label not in KEY_LABELS.values():
        return label
    local = OPERAND_LETTERS[str(label)]
    return local if m.programs.search(local, m.pointer) else label


def _jump(m: Mainframe, key: Instruction) -> bool:
    name, operand, indirect = key
    label = label_in(m.rcl(operand)) if indirect else keyed_label(m, operand)
    built_in = not indirect and label in PLAIN_NAMES and label not in m.programs.labels
    if name == "XEQ" and (built_in or m.programs.is_function(label)):
        return press_key(m, Instruction(str(label)))
    m.pointer, m.lift = m.programs.find(label, m.pointer), True
    if name == "XEQ":
        m.returns = ()
    return name == "XEQ"


def _show_answer(m: Mainframe, name: str, answer: bool | None) -> None:
    if name == "NUMBER":
        m.flags[22] = True
    elif name == "DOW":
        m.message = WEEKDAYS[int(m.x)]
    elif name == "TIME":
        m.message = time_text(m.x, 4, not m.shows_24_hours)
    elif name == "DATE":
        m.message = date_message(m.x, m.flags[31])
    elif answer is not None and name not in ("ISG", "DSE"):
        m.message = "YES" if answer else "NO"
