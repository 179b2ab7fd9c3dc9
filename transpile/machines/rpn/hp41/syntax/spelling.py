"""Writing an instruction as the machine would list it."""

from __future__ import annotations

import re

from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.instructions import Instruction


def spelled(instruction: Instruction) -> str:
    name, operand, indirect = instruction
    if name in ("XROM", "UNSUPPORTED"):
        return str(operand)
    if name == "NUMBER":
        return re.sub(r"(?<=[\d.])E", " E", str(operand))
    if name in ("TEXT", "APPEND"):
        return ">" * (name == "APPEND") + _quoted(str(operand))
    is_label = name in ("LBL", "GTO", "XEQ") and not indirect
    if isinstance(operand, str):
        word = _quoted(operand) if is_label else operand
    elif is_label and operand in KEY_LABELS:
        word = KEY_LABELS[operand]
    else:
        one_digit = name in ("FIX", "SCI", "ENG", "TONE") and not indirect
        word = str(operand) if one_digit else f"{operand:02}"
    return " ".join(filter(None, (name, "IND" * indirect, word)))


def _quoted(text: str) -> str:
    escaped = re.sub(r'[^ -}Σ≠∡]|["\\]|^\|', lambda c: f"\\x{ord(c[0]):02X}", text)
    return f'"{escaped}"'
