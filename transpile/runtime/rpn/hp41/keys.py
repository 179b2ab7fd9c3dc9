"""Reading a line of keyboard actions."""

from __future__ import annotations

import re
from collections.abc import Mapping

from transpile.runtime.console import UnknownKey, unknown_key
from transpile.runtime.rpn.hp41.assignments import KEY_CODES
from transpile.runtime.rpn.hp41.calculator import LEVELS
from transpile.runtime.rpn.hp41.display import OWN_BYTES, to_bytes, to_text
from transpile.runtime.rpn.hp41.instructions import (
    KEY_LABELS,
    OPERAND_LETTERS,
    OPERAND_NAMES,
    PLAIN_NAMES,
    REGISTER_NAMES,
    own_spelling,
)
from transpile.runtime.rpn.instructions import Instruction
from transpile.runtime.rpn.panel import IN_PAUSE

KEYED_NUMBER = r"(?a)-?(\d+[.,]?\d*|[.,]\d*|(?=E))(E[-+]?\d{0,2})?"
SPLIT_NAME = "(?i)STO? [-+*/×÷]|(LAST|CL) X"
KEYED_NAMES = {*PLAIN_NAMES, *OPERAND_NAMES, "SIZE", "SST", "BST", "USER"} - {
    "LBL",
    "END",
}
OPERAND_LIMITS = {"FIX": 9, "SCI": 9, "ENG": 9, "TONE": 9, "SIZE": 999}


def read_actions(
    line: str, starts: Mapping[str, str] | None = None
) -> list[Instruction]:
    """All of a line's actions. It raises UnknownKey if any is faulty."""
    words = re.findall(
        r'\((?:"[^"]*"|[^")])*\)|"[^"]*"?|[^\s"]+', re.sub("[“”]", '"', line)
    )
    actions = []
    while words:
        word = words.pop(0)
        if dotted := re.fullmatch(r"(?i)(GTO)(\.\d+)", word):
            word, words = dotted[1], [dotted[2], *words]
        if words and re.fullmatch(SPLIT_NAME, f"{word} {words[0]}"):
            word += words.pop(0)
        name = own_spelling(word)
        if word.startswith('"'):
            actions.append(Instruction("TEXT", _quoted(word)))
        elif word.startswith("(") and word.endswith(")"):
            actions.append(_in_pause(word[1:-1]))
        elif name == "KEY":
            actions.append(Instruction(name, _key_code(name, words)))
        elif name == "ASN":
            actions.append(_assignment(words))
        elif (
            word in KEY_LABELS.values() and starts and starts.get(word) == f"XEQ {word}"
        ):
            actions.append(Instruction("XEQ", OPERAND_LETTERS[word]))
        elif name in KEYED_NAMES:
            plain = name not in OPERAND_NAMES and name != "SIZE"
            actions.append(Instruction(name) if plain else _with_operand(name, words))
        elif re.fullmatch(KEYED_NUMBER, name):
            keys = name.replace(",", ".").replace("+", "")
            signless = re.sub(r"^-(?=[0.]+E)", "", keys)  # CHS does nothing to zero
            actions.append(Instruction("NUMBER", signless))
        elif starts and (
            start := starts.get(word) or starts.get(name) or starts.get(word.lower())
        ):
            raise UnknownKey(f"unknown key '{word}'; did you mean {start}?")
        else:
            raise unknown_key(word, KEYED_NAMES)
    return actions


def _in_pause(text: str) -> Instruction:
    if "(" in re.sub('"[^"]*"', "", text) or any(
        key.name not in ("NUMBER", "TEXT") for key in read_actions(text)
    ):
        raise UnknownKey("only numbers and text can be keyed in during a pause")
    return Instruction(IN_PAUSE, text)


def _assignment(words: list[str]) -> Instruction:
    """Its operand is the key's code, a blank and the name."""
    if not (words and words[0].startswith('"')):
        raise UnknownKey('ASN takes a name and a key: ASN "NAME" 11')
    name = _quoted(words.pop(0))
    return Instruction("ASN", f"{_key_code('ASN', words)} {name}")


def _key_code(name: str, words: list[str]) -> int:
    word = words.pop(0) if words else ""
    if word not in map(str, KEY_CODES):
        raise UnknownKey(f"{name} takes a key's row and column, such as 11 or -25")
    return int(word)


def _quoted(word: str) -> str:
    if len(word) < 2 or not word.endswith('"'):
        raise UnknownKey("the text has no closing quote")
    return keyed_text(word[1:-1])


def keyed_text(text: str) -> str:
    text = text.replace("↑", "^").replace("∑", "Σ")
    for character in text:
        if not character.isascii() and ord(character) not in OWN_BYTES:
            raise UnknownKey(f"the HP-41 has no character '{character}'")
    return to_text(to_bytes(text))


def _with_operand(name: str, words: list[str]) -> Instruction:
    indirect = name != "SIZE" and _take(words, "IND")
    _take(words, "ST")
    word = words.pop(0) if words else ""
    if re.fullmatch("[0-9]{1,3}", word):
        if int(word) <= (99 if indirect else OPERAND_LIMITS.get(name, 99)):
            return Instruction(name, int(word), indirect)
    elif indirect or name in REGISTER_NAMES:
        if word.upper() in LEVELS:
            return Instruction(name, word.upper(), indirect)
    elif name == "GTO" and re.fullmatch(r"\.[0-9]{1,4}", word):
        return Instruction("GTO.", int(word[1:]))
    elif name in ("GTO", "XEQ") and word and not word.startswith("."):
        return Instruction(name, _label(word))
    raise UnknownKey(
        f"{name} cannot take '{word}'" if word else f"{name} needs an operand"
    )


def _take(words: list[str], wanted: str) -> bool:
    found = bool(words) and words[0].upper() == wanted
    del words[:found]
    return found


def _label(word: str) -> int | str:
    """Without quotes, only the letters a to e keep their case."""
    if word.startswith('"'):
        return _quoted(word)
    if word not in KEY_LABELS.values():
        word = word.upper()
    return OPERAND_LETTERS[word] if word in KEY_LABELS.values() else word
