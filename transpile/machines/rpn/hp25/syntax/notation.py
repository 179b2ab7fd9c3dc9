"""How HP-25 steps are written. One is read with grammars/hp25.lark."""

from __future__ import annotations

import re

from lark import Token, Tree, UnexpectedInput

from transpile.machines.grammar import load_parser
from transpile.machines.rpn.hp25.listing import EMPTY_STEP
from transpile.machines.rpn.syntax.cells import GUTTER
from transpile.machines.rpn.syntax.notation import NotAStep, Notation, Role, Written
from transpile.runtime.console import UnknownKey, suggestion
from transpile.runtime.rpn.hp25.keys import (
    KEYS,
    LAST_STEP,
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
ONE_STEP_A_LINE = "write one step a line, and start a remark with #"
REMARK_MARKS = ("#", ";", "//", "(", "[")
SPREADSHEET_ROW = re.compile(r"[0-9]{1,2}([,;])[0-9 ]*\1")
# `07 [f] [SQRT]` and `07 (14 02) f SQRT`. Elsewhere a bracket starts a remark.
BOXED_KEYS = re.compile(
    r"(\s*[0-9]*[:.]?\s*)((?:\[[^][]+\] ?)+|[({][0-9 ]+[)}](?=\s+\S))"
)


class HP25Notation(Notation[Key]):
    title = "HP-25"
    most_lines = 2000
    last_address = LAST_STEP
    names = KEYS.keys()
    operand_names = OPERAND_KEYS.keys()

    def folded(self, name: str) -> str:
        return folded(name)

    def read(self, text: str, numbered: bool) -> Written[Key]:
        written = _read_step(text)
        step, remark = text[: written.remark_start], text[written.remark_start :]
        is_marked = remark.startswith(REMARK_MARKS)
        if remark and not is_marked and not GUTTER.search(step[-2:]):
            if _is_keys(remark):
                cause = f"a second step, '{remark}': write one step a line"
                raise NotAStep(cause, len(step))
            if not numbered or re.match(r"[-+*/^<>=!≠≥≤]", remark):
                raise NotAStep(ONE_STEP_A_LINE, len(step))
        if not numbered and _has_more_keys(step, remark):
            raise NotAStep(ONE_STEP_A_LINE, len(step))
        return written

    def tidied(self, line: str) -> str:
        if cells := SPREADSHEET_ROW.match(line):
            # A spreadsheet drops the zero of the keycode 07.
            line = re.sub("(?<=[,;])[0-9](?=[,;][0-9])", " ", line, count=1)
            line = line.replace(cells[1], " ")
        if boxed := BOXED_KEYS.match(line):
            keys = re.sub(r"[][(){}]", " ", boxed[2])
            line = boxed[1] + keys + line[boxed.end() :] if self.step_in(keys) else line
        return line


NOTATION = HP25Notation()


def _has_more_keys(step: str, remark: str) -> bool:
    """As in `RCL 1   RCL 2` and `RCL 1; RCL 2`, but not in `RCL 1 ; x`."""
    is_glued = not step[-1].isspace()
    if remark.startswith(";") and (is_glued or ";" in remark.lstrip(";")):
        return _is_keys(remark.replace(";", " "))
    return not remark.startswith(REMARK_MARKS) and _is_keys(remark)


def _read_step(text: str) -> Written[Key]:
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
    if not codes and (trailing := _trailing_codes(key, remark)):
        key, remark = trailing
    doubt = ""
    if codes not in ((), key.codes):
        doubt = (
            f"the keycodes {spelled_codes(codes)} are not those of {key}"
            f" ({spelled_codes(key.codes)}); the mnemonic counts"
        )
    role = Role.FILLER if key == EMPTY_STEP else Role.NONE
    return Written(key, 0, len(text) - len(remark), role, doubt)


def _trailing_codes(key: Key, text: str) -> tuple[Key, str] | None:
    """The key and the remark, if the text after its mnemonic starts with its codes."""
    for meant in key, KEYS.get(f"F{folded(key.name)}", key):
        codes = r"\s+".join(spelled_codes(meant.codes).split())
        if found := re.match(rf"{codes}(?:\s+|$)", text):
            return meant, text[found.end() :]
    return None


def _is_keys(text: str) -> bool:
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
        raise NotAStep(f"unknown key '{written:.40}'", start, lambda: _nearest(last))
    if key.name == "PRGM":
        raise NotAStep("f PRGM cannot be a program step", start)
    if key.name.isdigit() and codes and codes not in STEPS_BY_CODES:
        raise NotAStep("a keycode has two digits", start)
    # Without its prefix, x<>y is the swap unless the keycodes say that it is the test.
    shifted = KEYS.get(f"F{spelling}")
    return shifted if shifted and shifted.codes == codes else key


def _nearest(name: str) -> str:
    return suggestion(name, {key.name for key in KEYS.values()})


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
