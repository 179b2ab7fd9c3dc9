"""The texts in an HP-41 listing, with the escapes of hp41uc and lifutils."""

from __future__ import annotations

import re

from transpile.machines.rpn.hp41.syntax.codes import Unreadable
from transpile.mojibake import MOJIBAKE, advice_on
from transpile.runtime.rpn.hp41.display import OWN_BYTES, to_bytes, to_text
from transpile.runtime.rpn.instructions import Instruction

LONGEST_TEXT = 15
APPEND = "\x7f"
QUOTES = "\"“”„'‘’"
# The display puts a small raised T before a text, and no quotes.
RAISED_T = re.compile(r"(?:\^T|[ᵀ⊤]) ?")
_SPELLINGS = str.maketrans("∑↑μµ├⊢⊀∠", "Σ^\x0c\x0c\x7f\x7f∡∡")
_ESCAPE = re.compile(
    r"\\(?:x(?P<hex>[0-9a-fA-F]{1,2})|(?P<bare>[0-9a-fA-F]{1,2})|(?P<named>[nrtv?'\"\\]))"
)
_NAMED = dict(zip("nrtv", "\n\r\t\v", strict=True))


def text_instruction(string: str, *, appends: bool = False) -> Instruction:
    inner = _inner(string)
    text = APPEND + _unescaped(inner) if appends else _unescaped(_with_append(inner))
    if not text.startswith(APPEND):
        return Instruction("TEXT", text)
    if len(text) > LONGEST_TEXT:
        raise Unreadable(f"a line appends at most {LONGEST_TEXT - 1} characters")
    return Instruction("APPEND", text[1:])


def characters(string: str) -> str:
    return _unescaped(_inner(string))


def _with_append(inner: str) -> str:
    return re.sub(r"^[|\\]-", APPEND, inner)


def _inner(string: str) -> str:
    if raised := RAISED_T.match(string):
        return string[raised.end() :]
    quote, inner = string[0], string[1:-1]
    if re.search(r'(?<![\\"])["“”]\s.*(?<!\\)["“”„]', inner):
        raise Unreadable("a line holds one text; a quote inside it is written \\x22")
    return re.sub(rf"(\\.)|({quote}){quote}", r"\1\2", inner)


def _unescaped(inner: str) -> str:
    if garbled := MOJIBAKE.search(inner):
        raise Unreadable(advice_on(garbled[0]))
    text = _ESCAPE.sub(_escaped, inner.translate(_SPELLINGS))
    for character in text:
        if ord(character) > 255 and ord(character) not in OWN_BYTES:
            raise Unreadable(f"the HP-41 has no character '{character}'")
    if len(text) > LONGEST_TEXT:
        raise Unreadable(f"a line holds at most {LONGEST_TEXT} characters of text")
    return to_text(to_bytes(text))


def _escaped(escape: re.Match[str]) -> str:
    if named := escape["named"]:
        return _NAMED.get(named, named)
    digits = escape["hex"] or escape["bare"]
    if escape["bare"] and len(digits) == 1 and digits.isalpha():
        raise Unreadable(
            f"{escape[0]} may or may not be an escape: write \\x0{digits.upper()} for "
            f"one character, or \\{escape[0]} for two"
        )
    return chr(int(digits, 16))
