"""Reading one line of a listing with the grammar."""

from __future__ import annotations

import re
from typing import NamedTuple

from lark import Token, Tree, UnexpectedInput

from transpile.machines.grammar import load_parser
from transpile.machines.rpn.hp41.syntax.codes import Unreadable, from_xrom, with_operand
from transpile.runtime.console import suggestion
from transpile.runtime.rpn.hp41.calculator import LEVELS
from transpile.runtime.rpn.hp41.display import OWN_BYTES, to_bytes, to_text
from transpile.runtime.rpn.hp41.instructions import (
    MODULE_FUNCTIONS,
    OPERAND_LETTERS,
    OPERAND_NAMES,
    PLAIN_NAMES,
    Instruction,
    own_spelling,
    word_list,
)
from transpile.runtime.rpn.hp41.scratch import SCRATCH

LONGEST_TEXT = 15
LONGEST_LINE = 2000
QUOTES = "\"“”„'‘’"
MARKS = "*+♦◆◊•·¨§▸▶►>"
PRINTED_REGISTERS = dict(zip("[\\]^_", "MNOPQ", strict=True))
TEXT_SPELLINGS = str.maketrans("∑↑μµ├⊢\xa0", "Σ^\x0c\x0c\x7f\x7f ")
ESCAPE = re.compile(r"\\x?([0-9a-fA-F]{2})")
# Of the printer, the card reader, the wand, HP-IL and the CCD module, leaving out names
# that are everyday words. Listings spell them as if they were built in.
ABSENT_FUNCTIONS = word_list(
    "ACA ACCHR ACCOL ACSPEC ACX BLDSPEC FMT PRA PRAXIS PRBUF PRFLAGS PRKEYS PRPLOT"
    " PRPLOTP PRREG PRREGX PRΣ PRSTK PRX REGPLOT SKPCHR SKPCOL STKPLOT"
    " MRG RDTA RDTAX RSUB VER WALL WDTA WDTAX WPRV WSTS"
    " WNDDTA WNDDTX WNDLNK WNDSCN WNDSUB WNDTST"
    " AUTOIO FINDID INA INSTAT MANIO OUTA PWRDN PWRUP READA READK READP READR READRX"
    " READSUB SEEKR STOPIO UNSEC WRTA WRTK WRTP WRTPV WRTR WRTRX WRTS"
    " ABSP ACAXY ACLX ARCLE ARCLH ARCLI INPT PMTA PMTH PMTK PRAXY VIEWH WSIZE XTOAH"
)
HP42S_NAMES = word_list("X>=0? X>=Y? RCL+ RCL- RCL* RCL/ INPUT MVAR VARMENU CLMENU RAN")
KEYBOARD_NAMES = word_list("SIZE CAT ASN CLP DEL PACK COPY SST BST")


class Reading(NamedTuple):
    instruction: Instruction
    column: int
    number: str
    comment: str


class Misreading(NamedTuple):
    cause: str
    column: int


def read_line(line: str, *, numbered: bool) -> Reading | Misreading:
    if len(line) > LONGEST_LINE:
        return Misreading(f"a step's line has at most {LONGEST_LINE} characters", 1)
    parser = load_parser("hp41", start="numbered" if numbered else "plain")
    try:
        tree = parser.parse(line)
    except UnexpectedInput as problem:
        return _misspelled(line, max(problem.column, 1))
    *number, body, comment = tree.children
    assert isinstance(body, Tree)
    tokens = [token for token in body.children if isinstance(token, Token)]
    try:
        instruction = _instruction(str(body.data), *tokens)
    except Unreadable as problem:
        return Misreading(str(problem), tokens[0].column or 1)
    step = str(number[0]).rstrip(":.)") if number else ""
    return Reading(instruction, tokens[0].column or 1, step, str(comment or ""))


def _misspelled(line: str, column: int) -> Misreading:
    quotes = [at for at, character in enumerate(line, 1) if character in QUOTES[:4]]
    if len(quotes) == 1:
        return Misreading("the string has no closing quote", quotes[0])
    if quotes and column <= quotes[0] and (word := line[: quotes[0] - 1].split()):
        name = word[-1].lstrip(f"0123456789:.){MARKS}")
        if name and own_spelling(name) not in {*OPERAND_NAMES, "IND"}:
            return Misreading(_unknown(name), line.index(name) + 1)
    return Misreading("the instruction cannot be read from here on", column)


def _instruction(kind: str, *tokens: str) -> Instruction:
    match kind, *tokens:
        case "number", keys:
            keys = re.sub("[ +]", "", keys.upper())
            return Instruction("NUMBER", keys.translate(str.maketrans(",ᴇ−–", ".E--")))
        case "text", string:
            return _text(_characters(re.sub(r"(?<=^.)\|-", "├", string)))
        case "append", string:
            return _text("\x7f" + _characters(string))
        case "function", name:
            return _function(name)
        case "xrom", string:
            return Instruction("XEQ", _characters(string))
        case "xrom", module, function:
            return from_xrom(_whole(module, 31), _whole(function, 63))
    return _addressed(own_spelling(tokens[0]), tokens[1], indirect=kind == "indirect")


def _characters(string: str) -> str:
    if re.search(r'["“”]\s.*["“”„]', string[1:-1]):
        raise Unreadable("a line holds one text; a quote inside it is written \\x22")
    text = ESCAPE.sub(
        lambda code: chr(int(code[1], 16)), string[1:-1].translate(TEXT_SPELLINGS)
    )
    for character in text:
        if ord(character) > 255 and ord(character) not in OWN_BYTES:
            raise Unreadable(f"the HP-41 has no character '{character}'")
    if len(text) > LONGEST_TEXT:
        raise Unreadable(f"a line holds at most {LONGEST_TEXT} characters of text")
    return to_text(to_bytes(text))


def _text(text: str) -> Instruction:
    if len(text) > LONGEST_TEXT:
        raise Unreadable(f"a line appends at most {LONGEST_TEXT - 1} characters")
    if text.startswith("\x7f"):
        return Instruction("APPEND", text[1:])
    return Instruction("TEXT", text)


def _function(word: str) -> Instruction:
    name = own_spelling(word)
    if name in ("SEED", "RNDM"):  # the listing's own routines come first
        return Instruction("XEQ", name)
    if name in PLAIN_NAMES or name in MODULE_FUNCTIONS:
        return Instruction(name)
    if name in ABSENT_FUNCTIONS:
        return Instruction("XROM", name)
    if name in OPERAND_NAMES:
        raise Unreadable(f"{name} needs an operand")
    first = word.split()[0]
    if own_spelling(first) in PLAIN_NAMES:
        raise Unreadable(f"{own_spelling(first)} takes no operand; comments follow a ;")
    if re.match(r"[-+.,]?\d(?!/|0\^)", word):
        raise Unreadable(f"'{word[:40]}' is neither one number nor one instruction")
    raise Unreadable(_unknown(first))


def _unknown(word: str) -> str:
    name = own_spelling(word)
    if name in HP42S_NAMES:
        return f"{name} is an instruction of the HP-42S, which the HP-41 does not have"
    if name in KEYBOARD_NAMES:
        return f"{name} works from the keyboard, and cannot be a step"
    nearest = suggestion(word, sorted({*PLAIN_NAMES, *OPERAND_NAMES}))
    if not nearest and re.fullmatch(r"[A-Z][!#-~]{2,6}", word):
        nearest = f'; a program, or a function of a module, is called by XEQ "{word}"'
    return f"unknown instruction '{word[:40]}'{nearest}"


def _addressed(name: str, word: str, *, indirect: bool) -> Instruction:
    if word[0] in QUOTES:
        word = _characters(word)
        if not indirect and name in ("LBL", "GTO", "XEQ"):
            return Instruction(name, word)
        if not word.isdigit() and word not in (*LEVELS, *SCRATCH):
            raise Unreadable(f"{name} cannot take a name: the HP-41 has no variables")
    if word.isdigit():
        code = _whole(word, 127)
    else:
        letter = PRINTED_REGISTERS.get(word, word)
        code = OPERAND_LETTERS.get(letter) or OPERAND_LETTERS.get(letter.upper(), 0)
        if not code:
            hint = "; a global label needs quotes" * (name in ("LBL", "GTO", "XEQ"))
            raise Unreadable(f"{name} cannot take '{word[:40]}'{hint}")
    instruction = with_operand(name, code, indirect)
    return Instruction("X<>Y") if instruction == ("X<>", "Y", False) else instruction


def _whole(word: str, most: int) -> int:
    if not re.fullmatch("[0-9]{1,4}", word) or int(word) > most:
        raise Unreadable(f"'{word[:40]}' is not a number from 0 to {most}")
    return int(word)
