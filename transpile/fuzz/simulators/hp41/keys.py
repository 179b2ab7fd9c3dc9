"""The keys that a person presses for an action, by their hardware codes."""

from __future__ import annotations

from collections.abc import Iterator

from transpile.fuzz.simulators.opinions import NoOpinion
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.instructions import Instruction
from transpile.runtime.rpn.panel import IN_PAUSE

# Each key by the letter that it types in ALPHA mode, and by its shifted character.
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ=?: ,"
SHIFTED = "abcdeΣ%≠<>\0\0\0^∡$-789+456*123/0."
CODES = bytes.fromhex("10307080c011317181c1327282137383143474841535758516367686173777")
KEY = dict(zip(LETTERS, CODES, strict=True))
SHIFTED_KEY = dict(zip(SHIFTED, CODES, strict=True))
ON, SHIFT, ALPHA, BACKSPACE, RUN, SST = 0x18, 0x12, 0xC4, 0xC3, 0x87, 0xC2
USER = 0xC6
ROWS = "10307080c0 11317181c1 12327282c2 137383c3 14347484 15357585 16367686 17377787"

NUMBER_KEYS = SHIFTED_KEY | {"E": KEY["P"], "-": KEY["O"]}
# Any other function is spelled out after XEQ.
ON_THE_KEYBOARD = {
    **{sign: [SHIFTED_KEY[sign]] for sign in "+-*/"},
    "XEQ": [KEY["K"]],
    "STO": [KEY["L"]],
    "RCL": [KEY["M"]],
    "GTO": [SHIFT, KEY["M"]],
    "GTO.": [SHIFT, KEY["M"], SHIFTED_KEY["."]],
    "USER": [USER],
    "SST": [SST],
    "BST": [SHIFT, SST],
    "ENTER^": [KEY["N"]],
    "CHS": [KEY["O"]],
}
OPERAND_DIGITS = {"FIX": 1, "SCI": 1, "ENG": 1, "TONE": 1, "SIZE": 3, "GTO.": 3}


def keys_for(action: Instruction, alpha_mode: bool) -> list[int]:
    name, operand, _ = action
    if name == "STOP":
        return [RUN]
    if name == "TEXT":
        typed = [SHIFT, BACKSPACE, *_typed(str(operand))]
        # Going out of ALPHA mode ends the entry.
        return [*typed, ALPHA, ALPHA] if alpha_mode else [ALPHA, *typed, ALPHA]
    if name == IN_PAUSE:
        raise NoOpinion("keys during a pause")
    if name == "KEY":
        keys = _at(int(operand))
    elif name == "ASN":
        code, _, assigned = str(operand).partition(" ")
        keys = [SHIFT, KEY["K"], *_named(assigned), *_at(int(code))]
    else:
        keys = _number(str(operand)) if name == "NUMBER" else _function(action)
    return [*[ALPHA] * alpha_mode, *keys]


def _at(code: int) -> list[int]:
    """By row and column, as PASN counts them."""
    row, column = divmod(abs(code), 10)
    return [SHIFT] * (code < 0) + [bytes.fromhex(ROWS.split()[row - 1])[column - 1]]


def _number(text: str) -> list[int]:
    mantissa, mark, exponent = text.partition("E")
    keys = mantissa.lstrip("-") + "-" * mantissa.startswith("-") + mark + exponent
    return [*(NUMBER_KEYS[key] for key in keys), ALPHA, ALPHA]


def _function(action: Instruction) -> list[int]:
    name, operand, indirect = action
    keys = ON_THE_KEYBOARD.get(name) or [KEY["K"], *_named(name)]
    keys = keys + [SHIFT] * indirect
    if (
        isinstance(operand, int)
        and operand in KEY_LABELS
        and name not in OPERAND_DIGITS
    ):
        return keys + _named(KEY_LABELS[operand])
    if isinstance(operand, int):
        width = 2 if indirect else OPERAND_DIGITS.get(name, 2)
        return keys + [NUMBER_KEYS[digit] for digit in f"{operand:0{width}}"]
    if name in ("GTO", "XEQ") and not indirect:
        return keys + _named(operand)
    return [*keys, NUMBER_KEYS["."], KEY[operand]] if operand else keys


def _named(name: str) -> list[int]:
    return [ALPHA, *_typed(name), ALPHA]


def _typed(text: str) -> Iterator[int]:
    for character in text:
        if character in KEY:
            yield KEY[character]
        elif character in SHIFTED_KEY:
            yield from (SHIFT, SHIFTED_KEY[character])
        else:
            raise NoOpinion("a character that no key types")
