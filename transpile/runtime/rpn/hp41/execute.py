"""Carrying out one instruction that neither jumps nor stops."""

from __future__ import annotations

from typing import Any

from transpile.runtime.rpn.hp41.calculator import Calculator, Index
from transpile.runtime.rpn.hp41.catalog import (
    FLAG_TESTS,
    FUNCTIONS,
    INDIRECT_TESTS,
    SETTINGS,
    STORE_ARITHMETIC,
    ZERO_TESTS,
    Function,
)
from transpile.runtime.rpn.hp41.entry import entered
from transpile.runtime.rpn.hp41.extended import compare_indirect
from transpile.runtime.rpn.hp41.faults import NONEXISTENT, Fault, unsupported
from transpile.runtime.rpn.hp41.functions import PI
from transpile.runtime.rpn.hp41.instructions import (
    REGISTER_NAMES,
    STACK_MOVES,
    Instruction,
)
from transpile.runtime.rpn.hp41.number import ZERO, dse, isg

HOLD_LIFT = ("ENTER^", "CLX", "Σ+", "Σ-")


def execute(m: Calculator, instruction: Instruction) -> bool | None:
    """Gives the answer, if the instruction is a test."""
    answer = _execute(m, instruction)
    if instruction.name != "OFF":
        m.lift = instruction.name not in HOLD_LIFT
    return answer


def ignore_error(m: Calculator) -> bool:
    """Spends flag 25 on an error, if it is set. Even stack lift stays as it was."""
    if not m.flags[25]:
        return False
    m.flags[25], m.message = False, None
    return True


def _execute(m: Calculator, instruction: Instruction) -> bool | None:
    name, operand, indirect = instruction
    if name in FUNCTIONS:
        return _apply(m, FUNCTIONS[name])
    if name in ZERO_TESTS:
        return bool(ZERO_TESTS[name](m.x, 0))
    if name in INDIRECT_TESTS:
        order = compare_indirect(m, m.x, m.y, m.z, m.t, m.lastx)
        return bool(INDIRECT_TESTS[name](order, 0))
    address: Any = m.rcl(operand) if indirect else operand
    if name in REGISTER_NAMES:
        return _use_register(m, name, address)
    if name in FLAG_TESTS:
        test, expected = FLAG_TESTS[name]
        return test(m, address) == expected
    if name in SETTINGS:
        SETTINGS[name](m, address)
    elif name in STACK_MOVES:
        _move_stack(m, name)
    else:
        _do_other(m, name, str(operand))
    return None


def _apply(m: Calculator, function: Function) -> bool | None:
    arguments = {"m": m, "x": m.x, "y": m.y}
    result = function.run(*(arguments[name] for name in function.takes))
    match function.gives:
        case "test":
            return bool(result)
        case "push" if result is not None:
            m.push(result)
        case "x" | "count":
            m.x, m.lastx = result, m.x
        case "quiet":
            m.x = result
        case "drop":
            m.x, m.y, m.z, m.lastx = result, m.z, m.t, m.x
        case "pair":
            (m.x, m.y), m.lastx = result, m.x
        case "spread":
            (m.x, m.y), m.z, m.t, m.lastx = result, m.y, m.z, m.x
    return None


def _use_register(m: Calculator, name: str, register: Index | str) -> bool | None:
    value = m.rcl(register)
    match name:
        case "RCL":
            m.push(value)
        case "STO":
            m.sto(register, m.x)
        case "X<>":
            m.sto(register, m.x)
            m.x = value
        case "ASTO":
            m.sto(register, m.asto())
        case "ARCL":
            m.append(value)
        case "VIEW":
            m.show_value(value)
        case "ISG" | "DSE":
            value, going_on = isg(value) if name == "ISG" else dse(value)
            m.sto(register, value)
            return going_on
        case _:
            m.sto(register, STORE_ARITHMETIC[name](value, m.x))
    return None


def _move_stack(m: Calculator, name: str) -> None:
    match name:
        case "ENTER^":
            m.y, m.z, m.t = m.x, m.y, m.z
        case "CLX":
            m.x = ZERO
        case "CLST":
            m.x = m.y = m.z = m.t = ZERO
        case "X<>Y":
            m.x, m.y = m.y, m.x
        case "RDN":
            m.x, m.y, m.z, m.t = m.y, m.z, m.t, m.x
        case "R^":
            m.x, m.y, m.z, m.t = m.t, m.x, m.y, m.z
        case "LASTX":
            m.push(m.lastx)
        case "PI":
            m.push(PI)


def _do_other(m: Calculator, name: str, text: str) -> None:
    match name:
        case "NUMBER":
            m.push(entered(text))
        case "TEXT" if text:
            m.write(text)
        case "APPEND":
            m.append(text)
        case "AVIEW":
            m.show_alpha()
        case "PROMPT":
            m.show_prompt()
        case "PSE":
            m.pause(m.x)
        case "OFF":
            m.is_off = True
        case "TEXT" | "LBL" | "ADV" | "STOP":
            pass
        case "XROM":
            raise Fault(NONEXISTENT)
        case _:
            raise unsupported(name)
