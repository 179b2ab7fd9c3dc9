"""What a listing's text shows before it is parsed, in any dialect."""

from __future__ import annotations

import re

# What word processors and web pages make of plain characters.
TYPOGRAPHY = str.maketrans("\t\xa0\u2009\u202f“”„‘’‐‑–—−", '    """\'\'-----')
STATEMENT_LIST = (
    "BEEP,BORDER,BRIGHT,CAT,CIRCLE,CLEAR,CLOSE #,CLS,CONT,CONTINUE,COPY,DATA,DEF FN,"
    "DELETE,DIM,DRAW,ERASE,FAST,FLASH,FOR,FORMAT,GO SUB,GO TO,IF,INK,INPUT,INVERSE,LET,"
    "LIST,LLIST,LOAD,LPRINT,MERGE,MOVE,NEW,NEXT,ON ERR,OPEN #,OUT,OVER,PAPER,PAUSE,"
    "PLOT,POKE,PRINT,RAND,RANDOMISE,RANDOMIZE,READ,REM,RESET,RESTORE,RETURN,RUN,SAVE,"
    "SCROLL,SLOW,SOUND,STOP,UNPLOT,VERIFY"
)
STATEMENT_WORDS = frozenset(STATEMENT_LIST.split(","))
STATEMENT = re.compile(
    "(?:{})(?![a-z])".format(STATEMENT_LIST.replace(",", "|").replace(" ", r"\s*")),
    re.IGNORECASE,
)
# Colour codes may stand before the keyword, in any tool's escapes.
OPENING = re.compile(
    rf"(?:(?:\\?\{{[^{{}}]*\}}|\\#\d{{3}}) *)*{STATEMENT.pattern}", re.IGNORECASE
)
STRING_OR_REMARK = re.compile(
    r'(?P<string>"[^"\n]*"?)|(?P<remark>(?<![a-z])REM(?![a-z]).*|^ *#.*)',
    re.IGNORECASE | re.MULTILINE,
)
# A copy of the screen shows the editor's cursor, ">", after one number.
NUMBERED = re.compile(r"\s*([0-9]+)(?:>(?=[A-Z]{2}))?\s*")
LABEL = re.compile(r"\s*@(\w+):\s*")
INPUT_TARGET = r"(?im)\bINPUT\b(?:[^:\n]*[;,'])? *(?!rnd\b|pi\b)([a-z]+) *(?::|$)"


def starts_statement(text: str) -> bool:
    return bool(STATEMENT.match(text))


def bare_code(text: str) -> str:
    """Without remarks and comments, and with empty strings."""
    plain = text.translate(TYPOGRAPHY)
    return STRING_OR_REMARK.sub(lambda found: '""' * bool(found["string"]), plain)


def assigned_words(text: str) -> frozenset[str]:
    """The words that a listing assigns to. Some may look like keywords: `ink`."""
    code = bare_code(text)
    words = re.findall(r"(?<![a-z])LET +([a-z]+) *=", code, re.IGNORECASE)
    words += re.findall(INPUT_TARGET, code)
    for targets in re.findall(r"\bREAD ([^:\n]*)", code, re.IGNORECASE):
        words += targets.replace(" ", "").split(",")
    return frozenset(word.lower() for word in words)


def opens_line(row: str) -> bool:
    """Whether the row starts with a number and a keyword."""
    numbered = NUMBERED.match(row)
    return numbered is not None and bool(OPENING.match(row, numbered.end()))
