"""How HP-41 steps are written. One is read with grammars/hp41.lark."""

from __future__ import annotations

import contextlib
import re
from dataclasses import replace

from lark import Token, Tree, UnexpectedInput

from transpile.machines.grammar import load_parser
from transpile.machines.rpn.hp41.listing import LONGEST_LISTING
from transpile.machines.rpn.hp41.syntax.bytecode import Decoder
from transpile.machines.rpn.hp41.syntax.codes import Unreadable, from_xrom, with_operand
from transpile.machines.rpn.hp41.syntax.strings import (
    QUOTES,
    RAISED_T,
    characters,
    text_instruction,
)
from transpile.machines.rpn.hp41.syntax.xroms import ABSENT, by_name
from transpile.machines.rpn.syntax.cells import GUTTER
from transpile.machines.rpn.syntax.notation import NotAStep, Notation, Role, Written
from transpile.runtime.console import suggestion
from transpile.runtime.rpn.hp41.calculator import LEVELS
from transpile.runtime.rpn.hp41.instructions import (
    OPERAND_LETTERS,
    OPERAND_NAMES,
    PLAIN_NAMES,
    own_spelling,
)
from transpile.runtime.rpn.hp41.modules import MODULE_FUNCTIONS, word_list
from transpile.runtime.rpn.hp41.status import SCRATCH
from transpile.runtime.rpn.instructions import Instruction

LONGEST_LINE = 2000
LONGEST_STEP = 80
MARKS = "*+♦◆◊•·¨§▸▶►>"
# As the printer lists the status registers, and as hp41uc names the last.
PRINTED_REGISTERS = dict(zip("[\\]^_`R├", "MNOPQ⊢⊢⊢", strict=True))
# Free42's heading, an assembler's import, and the addresses that lifutils can list.
DIRECTIVE = re.compile(r"\s*(00\s*\{.*\}|\.?import\s+\w+|\*\* \w{4} :.*)\s*$")
_BYTES = r"((?:[0-9A-Fa-f]{2} ?)*[0-9A-Fa-f]{2})"
BYTE_COLUMNS = (
    re.compile(rf"(?<=\S)(?:\t|\s\s)\s*{_BYTES}(?=\s*$|\s+[;#])"),
    re.compile(rf"^\s*[0-9]+:?\s+{_BYTES}(?=\t|\s\s)"),
)
STEP_NUMBER = re.compile(r"\s*[0-9]{1,4}[:.)]?")
HP42S_NAMES = word_list("X>=0? X>=Y? RCL+ RCL- RCL* RCL/ INPUT MVAR VARMENU CLMENU RAN")
WORDLIKE = {*ABSENT, "LIST"}
KEYBOARD_NAMES = word_list("SIZE CAT ASN CLP DEL PACK COPY SST BST")


class HP41Notation(Notation[Instruction]):
    title = "HP-41"
    most_lines = LONGEST_LISTING
    names = frozenset({*PLAIN_NAMES, *OPERAND_NAMES})
    operand_names = OPERAND_NAMES

    def folded(self, name: str) -> str:
        return own_spelling(name)

    def read(self, text: str, numbered: bool) -> Written[Instruction]:
        """Beside a numbered step, words that stand well apart need no comment mark."""
        try:
            return _read_step(text)
        except NotAStep:
            gaps = re.finditer(
                rf"(?<=\S)(?:{GUTTER.pattern}|\s\()", text[:LONGEST_STEP]
            )
            for end in reversed([gap.start() for gap in gaps if numbered]):
                if written := self.step_in(text[:end], numbered=False):
                    if RAISED_T.search(text[:end]) or self._may_be_code(text[end:]):
                        break
                    return replace(written, remark_start=min(end, written.remark_start))
            raise

    def _may_be_code(self, remark: str) -> bool:
        """An exponent, a faulty step of another column, or one without its number."""
        if re.match(r"\s*(?:[Eeᴇ]-?\d|\d\d+\W+[A-Z]{2})", remark):
            return True
        first = GUTTER.split(remark.strip())[0]
        return first.isupper() and bool(self.step_in(first, numbered=False))

    def tidied(self, line: str) -> str:
        """A column of byte codes is blanked, where they are the step's own."""
        if DIRECTIVE.match(line):
            return ""
        for column in BYTE_COLUMNS if len(line) <= LONGEST_LINE else ():
            for codes in column.finditer(line):
                start, end = codes.span(1)
                rest = line[:start] + " " * (end - start) + line[end:]
                number = STEP_NUMBER.match(rest)
                written = self.step_in(rest[number.end() :] if number else rest)
                if written and written.step == _decoded(codes[1]):
                    return rest
        return line


NOTATION = HP41Notation()


def _decoded(digits: str) -> Instruction | None:
    decoder = Decoder(bytes.fromhex(digits).removeprefix(b"\0"))
    with contextlib.suppress(Unreadable):
        instruction = decoder.instruction()
        if not any(decoder.data[decoder.offset :]):
            return instruction
    return None


def _read_step(text: str) -> Written[Instruction]:
    if len(text) > LONGEST_LINE:
        raise NotAStep(f"a step's line has at most {LONGEST_LINE} characters")
    try:
        body, comment = load_parser("hp41").parse(text).children
    except UnexpectedInput as problem:
        raise _misspelled(text, max(problem.column - 1, 0)) from None
    assert isinstance(body, Tree)
    tokens = [token for token in body.children if isinstance(token, Token)]
    start = tokens[0].start_pos or 0
    try:
        instruction = _instruction(str(body.data), *tokens)
    except Unreadable as problem:
        raise NotAStep(str(problem), start) from None
    except NotAStep as problem:
        problem.offset = start
        raise
    # Many of these names are everyday words, which a title may be too.
    name = str(instruction.operand if instruction.name == "XROM" else instruction.name)
    doubt = "it may be a word" if name.isalpha() and name in WORDLIKE else ""
    end = len(text) - len(str(comment or ""))
    return Written(instruction, start, end, _role(instruction), doubt)


def _role(instruction: Instruction) -> Role:
    if instruction.name == "LBL":
        return Role.GLOBAL_LABEL if isinstance(instruction.operand, str) else Role.LABEL
    return Role.END if instruction.name == "END" else Role.NONE


def _misspelled(text: str, offset: int) -> NotAStep:
    quotes = [at for at, character in enumerate(text) if character in QUOTES[:4]]
    if len(quotes) == 1:
        return NotAStep("the string has no closing quote", quotes[0])
    if quotes and offset <= quotes[0] and (word := text[: quotes[0]].split()):
        name = word[-1].lstrip(MARKS)
        if name and own_spelling(name) not in {*OPERAND_NAMES, "IND"}:
            return _unknown(name, text.index(name))
    return NotAStep("the instruction cannot be read from here on", offset)


def _instruction(kind: str, *tokens: str) -> Instruction:
    match kind, *tokens:
        case "number", keys:
            keys = re.sub("[ +]", "", keys.upper())
            return Instruction("NUMBER", keys.translate(str.maketrans(",ᴇ", ".E")))
        case "text", string:
            return text_instruction(string)
        case "append", string:
            return text_instruction(string, appends=True)
        case "function", name:
            return _function(name)
        case "xrom", string:
            return Instruction("XROM", by_name(characters(string)))
        case "xrom", module, function:
            return from_xrom(_whole(module, 31), _whole(function, 63))
    return _addressed(own_spelling(tokens[0]), tokens[1], indirect=kind == "indirect")


def _function(word: str) -> Instruction:
    name = own_spelling(word)
    if name in ("SEED", "RNDM"):  # the listing's own routines come first
        return Instruction("XEQ", name)
    if name in PLAIN_NAMES or name in MODULE_FUNCTIONS:
        return Instruction(name)
    if name in ABSENT and not word.istitle():
        return Instruction("XROM", name)
    if name in OPERAND_NAMES:
        raise Unreadable(f"{name} needs an operand")
    first = word.split()[0]
    if own_spelling(first) in PLAIN_NAMES:
        raise Unreadable(f"{own_spelling(first)} takes no operand; comments follow a ;")
    if re.match(r"[-+.,]?\d(?!/|0\^)", word):
        raise Unreadable(f"'{word[:40]}' is neither one number nor one instruction")
    raise _unknown(first)


def _unknown(word: str, offset: int = 0) -> NotAStep:
    name = own_spelling(word)
    if name in HP42S_NAMES:
        cause = "is an instruction of the HP-42S, which the HP-41 does not have"
        return NotAStep(f"{name} {cause}", offset)
    if name in KEYBOARD_NAMES:
        return NotAStep(f"{name} works from the keyboard, and cannot be a step", offset)
    return NotAStep(f"unknown instruction '{word[:40]}'", offset, lambda: _hint(word))


def _hint(word: str) -> str:
    nearest = suggestion(word, sorted(NOTATION.names))
    if not nearest and re.fullmatch(r"[A-Z][!#-~]{2,6}", word):
        return f'; a program, or a function of a module, is called by XEQ "{word}"'
    return nearest


def _addressed(name: str, word: str, *, indirect: bool) -> Instruction:
    if word[0] in QUOTES or RAISED_T.match(word):
        word = characters(word)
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
