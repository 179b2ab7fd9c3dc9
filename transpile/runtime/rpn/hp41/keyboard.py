"""What a key does on a machine at rest, where that differs from a program's step."""

from __future__ import annotations

from transpile.runtime.rpn.errors import MachineError, unsupported
from transpile.runtime.rpn.hp41.assignments import LETTER_KEYS, OWN_JOBS, assign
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
from transpile.runtime.rpn.panel import IN_PAUSE

# The system's own flags, which a store into d can have set. Any key clears them.
PASSING_FLAGS = (30, 45, 46, 47, 51, 52, 54)


def press_key(m: Mainframe, key: Instruction) -> bool:
    """Whether the program is to run."""
    name, operand, _ = key
    if name == IN_PAUSE:  # the program has stopped without a pause for it
        return False
    if name == "KEY":
        return _press_by_code(m, int(operand))
    m.transient, m.hidden_message = {}, None
    m.flags[55] |= bool(m.printer)
    for flag in PASSING_FLAGS:
        m.flags[flag] = False
    if name not in ("STOP", "TEXT"):
        m.flags[48] = False
    if name == "USER":
        m.flags[27] = not m.flags[27]
        return False
    m.message = None
    program = m.programs.program(m.pointer)
    match name:
        case "GTO" | "XEQ":
            return _jump(m, key)
        case "STOP" | "PSE":
            pass
        case "TEXT":
            m.write(str(operand))
            m.flags[23] = True
        case "ASN":
            code, _, assigned = str(operand).partition(" ")
            assign(m, int(code), assigned)
        case "RTN":
            m.pointer, m.returns = program.start, ()
        case "GTO.":
            m.pointer = program[min(max(int(operand), 1), len(program)) - 1]
            return False
        case "SIZE":
            m.returns = ()
            if int(operand) > m.largest_size():
                raise MachineError("TRY AGAIN")
            psize(m, int(operand))
        case "BST":
            m.pointer = program[m.pointer - program.start - 1]
            return False
        case "SST":
            m.flags[51] = True
            try:
                m.single_step()
            finally:
                m.flags[51] = False
            return False
        case _:
            _show_answer(m, name, m.execute(key))
            return False
    m.lift = True
    return name == "STOP"


def _press_by_code(m: Mainframe, code: int) -> bool:
    name = m.assignments.get(code) if m.flags[27] else None
    if name and (name in m.programs.labels or name in m.programs.machine_code):
        return press_key(m, Instruction("XEQ", name))
    if not name and m.flags[27] and code in LETTER_KEYS:
        label = OPERAND_LETTERS[LETTER_KEYS[code]]
        if m.programs.search(label, m.pointer):
            return press_key(m, Instruction("XEQ", label))
    name = name or OWN_JOBS.get(code)
    if name is None or name not in (PLAIN_NAMES - {"END"}) | {"SST", "BST"}:
        raise unsupported(f"KEY {code}, which needs further keys,")
    return press_key(m, Instruction(name))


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
