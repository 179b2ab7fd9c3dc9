"""Instructions, and the many ways in which people spell them."""

from __future__ import annotations

import re
from typing import NamedTuple

from transpile.runtime.rpn.hp41.catalog import (
    FLAG_TESTS,
    FUNCTIONS,
    INDIRECT_TESTS,
    SETTINGS,
    STORE_ARITHMETIC,
    ZERO_TESTS,
)


class Instruction(NamedTuple):
    name: str
    """As the machine spells it, or NUMBER, TEXT or APPEND."""
    operand: int | str = ""
    """A string is a register of the stack or of ALPHA, a global label, or text."""
    indirect: bool = False


def word_list(words: str) -> list[str]:
    return words.split()


# Function n of module m is XROM m,n. A dash is a heading in the catalog.
MODULES = {
    25: word_list(
        "- ALENG ANUM APPCHR APPREC ARCLREC AROT ATOX CLFL CLKEYS CRFLAS CRFLD DELCHR"
        " DELREC EMDIR FLSIZE GETAS GETKEY GETP GETR GETREC GETRX GETSUB GETX INSCHR"
        " INSREC PASN PCLPS POSA POSFL PSIZE PURFL RCLFLAG RCLPT RCLPTA REGMOVE REGSWAP"
        " SAVEAS SAVEP SAVER SAVERX SAVEX SEEKPT SEEKPTA SIZE? STOFLAG X<>F XTOA -"
        " ASROOM CLRGX ED EMDIRX EMROOM GETKEYX RESZFL ΣREG? X=NN? X≠NN? X<NN? X<=NN?"
        " X>NN? X>=NN?"
    ),
    26: word_list(
        "- ADATE ALMCAT ALMNOW ATIME ATIME24 CLK12 CLK24 CLKT CLKTD CLOCK CORRECT DATE"
        " DATE+ DDAYS DMY DOW MDY RCLAF RCLSW RUNSW SETAF SETDATE SETIME SETSW STOPSW"
        " SW T+X TIME XYZALM - CLALMA CLALMX CLRALMS RCLALM SWPT"
    ),
    9: word_list("- - - - RNDM - SEED"),
}
# XEQ finds these by name, where no global label has it.
MODULE_FUNCTIONS = {name for names in MODULES.values() for name in names} - {"-"}

STACK_MOVES = word_list("ENTER^ CLX CLST X<>Y RDN R^ LASTX PI")
PLAIN_NAMES = {
    *FUNCTIONS,
    *ZERO_TESTS,
    *INDIRECT_TESTS,
    *MODULE_FUNCTIONS,
    *STACK_MOVES,
    *word_list("STOP PROMPT AVIEW PSE ADV OFF RTN END"),
}
REGISTER_NAMES = {*STORE_ARITHMETIC, *word_list("RCL STO X<> ISG DSE VIEW ASTO ARCL")}
OPERAND_NAMES = {*REGISTER_NAMES, *SETTINGS, *FLAG_TESTS, "GTO", "XEQ", "LBL"}

# What the operand bytes from 102 on are called.
OPERAND_LETTERS = dict(zip("ABCDEFGHIJTZYXLMNOPQ⊢abcde", range(102, 128), strict=True))
KEY_LABELS = {OPERAND_LETTERS[letter]: letter for letter in "ABCDEFGHIJabcde"}

SYMBOL_SPELLINGS = {
    r"\s": "",
    r"↑|\*\*": "^",
    "→": "->",
    "≤": "<=",
    "≥": ">=",
    "×": "*",
    "÷": "/",
    "[−–—]": "-",
    "∑|SIGMA|^SIG(?=REG)|^S(?=REG|[-+]$)|(?<=^CL)S$": "Σ",
    r"(?<=^X)(#|!=|<>|NE)(?=.+\?$)": "≠",
    "^STO(?=[-+*/]$)": "ST",
}
SYNONYMS = {
    "ENTER^": "ENTER",
    "STOP": "R/S",
    "END": ".END.",
    "R^": "RUP",
    "RDN": "RV R↓",
    "LASTX": "LSTX",
    "FRC": "FRAC FP",
    "INT": "IP",
    "CHS": "+/-",
    "FACT": "N!",
    "P-R": "P->R ->REC",
    "R-P": "R->P ->POL",
    "D-R": "D->R ->RAD",
    "R-D": "R->D ->DEG",
    "HMS": "->HMS",
    "HR": "->HR",
    "OCT": "->OCT",
    "DEC": "->DEC",
    "GTO": "GOTO",
    "SQRT": "√X √",
    "X^2": "X²",
    "PI": "Π",
}
OWN_SPELLINGS = {word: own for own, words in SYNONYMS.items() for word in words.split()}


def own_spelling(name: str) -> str:
    name = name.upper()
    for pattern, symbol in SYMBOL_SPELLINGS.items():
        name = re.sub(pattern, symbol, name)
    return OWN_SPELLINGS.get(name, name)
