"""Reading one step, with grammars/hp25.lark."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lark import Token, Tree, UnexpectedInput

from transpile.machines.grammar import load_parser
from transpile.runtime.console import UnknownKey, suggestion
from transpile.runtime.rpn.hp25.keys import (
    KEYS,
    NUMBER,
    OPERAND_KEYS,
    Key,
    folded,
    read_keys,
)

STEPS_BY_CODES = {key.codes: key for key in KEYS.values() if key.name != "PRGM"}
OPERAND_RANGES = {
    "GTO": "there is no step {}: steps run from 00 to 49",
    "STO": "there is no register {}: registers run from 0 to 7",
    "RCL": "there is no register {}: registers run from 0 to 7",
} | dict.fromkeys(("FIX", "SCI", "ENG"), "the display takes 0 to 9 digits, not {}")
LONGEST_STEP = 1000
REMARK_MARKS = ("#", ";", "//", "(", "[")


class NotAStep(Exception):
    def __init__(self, cause: str, offset: int, unknown: str = "") -> None:
        super().__init__(cause)
        self.offset = offset
        self._unknown = unknown

    @property
    def cause(self) -> str:
        """Looking for the nearest key is slow, and most faults are never shown."""
        hint = suggestion(self._unknown, {key.name for key in KEYS.values()})
        return f"{self}{hint}"


@dataclass(frozen=True)
class WrittenStep:
    key: Key
    codes: tuple[int, ...]
    """The keycodes as written, which need not be the key's."""
    remark: str
    remark_offset: int
    remark_apart: bool
    """No remark, or one that a mark or a gap keeps from reading as one sentence."""

    @property
    def consistent(self) -> bool:
        return self.codes in ((), self.key.codes)


def read_step(text: str) -> WrittenStep:
    """Raises NotAStep, with the offset of the fault in the text."""
    if len(text) > LONGEST_STEP:
        raise NotAStep(f"a step and its remark exceed {LONGEST_STEP} characters", 0)
    try:
        parts = load_parser("hp25").parse(text).children
    except UnexpectedInput as error:
        raise _unfinished(text, error) from None
    tokens = {
        part.data: [*part.scan_values(lambda value: isinstance(value, Token))]
        for part in parts
        if isinstance(part, Tree)
    }
    keycodes = tokens.get("keycodes", [])
    codes = tuple(map(int, keycodes))
    if "mnemonic" in tokens:
        key = _named_key(tokens["mnemonic"], codes)
    elif codes in STEPS_BY_CODES:
        key = STEPS_BY_CODES[codes]
    else:
        raise NotAStep(_bad_codes(codes), keycodes[0].start_pos or 0)
    remark = str(parts[-1]) if isinstance(parts[-1], Token) else ""
    if not codes and (codes := trailing_codes(key, remark)):
        key, remark = STEPS_BY_CODES[codes], remark[3 * len(codes) - 1 :].lstrip()
    offset = len(text) - len(remark)
    apart = not remark or remark.startswith(REMARK_MARKS) or text[:offset][-2:] == "  "
    if not apart and is_keys(remark):
        raise NotAStep(f"a second step, '{remark}': write one step a line", offset)
    return WrittenStep(key, codes, remark.strip(), offset, apart)


def trailing_codes(key: Key, text: str) -> tuple[int, ...]:
    """The key's own codes, if the text after its mnemonic starts with them."""
    for meant in key, KEYS.get(f"F{folded(key.name)}", key):
        if re.match(rf"{spelled_codes(meant.codes)}(?!\S)", text):
            return meant.codes
    return ()


def try_step(text: str) -> WrittenStep | None:
    try:
        return read_step(text)
    except NotAStep:
        return None


def is_keys(text: str) -> bool:
    try:
        return bool(read_keys(text))
    except UnknownKey:
        return False


def _named_key(tokens: list[Token], codes: tuple[int, ...]) -> Key:
    written, start, last = " ".join(tokens), tokens[0].start_pos or 0, tokens[-1]
    spelling = folded(written)
    if last.type == "OPERAND":
        spelling = folded(f"{''.join(tokens[:-1])}{int(last):02}")
        head = next(token.upper() for token in tokens if token.type != "SHIFT")
        if int(last) >= OPERAND_KEYS[head][1]:
            cause = OPERAND_RANGES[head].format(int(last))
            raise NotAStep(cause, last.start_pos or 0)
    key = KEYS.get(spelling)
    if key is None and re.fullmatch(NUMBER, spelling):
        raise NotAStep(f"'{written:.40}' is not one key: each digit is a step", start)
    if key is None:
        raise NotAStep(f"unknown key '{written:.40}'", start, str(last))
    if key.name == "PRGM":
        raise NotAStep("f PRGM cannot be a program step", start)
    if key.name.isdigit() and codes and codes not in STEPS_BY_CODES:
        raise NotAStep("a keycode has two digits", start)
    # Without its prefix, x<>y is the swap unless the keycodes say that it is the test.
    shifted = KEYS.get(f"F{spelling}")
    return shifted if shifted and shifted.codes == codes else key


def _bad_codes(codes: tuple[int, ...]) -> str:
    if len(codes) == 2 and codes[0] == 13:
        return OPERAND_RANGES["GTO"].format(codes[1])
    return f"no step has the keycodes {spelled_codes(codes[:6])}"


def _unfinished(text: str, error: UnexpectedInput) -> NotAStep:
    token = getattr(error, "token", None)
    at_end = token is not None and token.type == "$END"
    offset = len(text.rstrip()) if at_end else error.pos_in_stream or 0
    if before := text[:offset].split():
        wanted = "a key" if before[-1].lower() in "fg" else "its number"
        return NotAStep(f"'{before[-1]}' must be followed by {wanted}", offset)
    return NotAStep("expected a key or its keycodes", offset)


def spelled_codes(codes: tuple[int, ...]) -> str:
    return " ".join(f"{code:02}" for code in codes)
