"""Telling other BASICs by their keywords and habits, to explain a refused line."""

from __future__ import annotations

import re

from transpile.machines.basic.spectrum.characters import CODE_OF, readable

STATEMENT = rf"(?:^|[:{CODE_OF['THEN']}]) *"
ZX_128 = "128K Spectrum BASIC"
TIMEX = "Timex 2068 BASIC"
ZX81 = "ZX81 BASIC"
BORIEL = "a structured BASIC, such as Boriel's ZX BASIC"
MICROSOFT = "Microsoft BASIC"

MICRODRIVE = (
    r"[{LOAD}{SAVE}{VERIFY}{MERGE}] *\*|[{CLS}{CLEAR}] *#|{CAT} *[^: ]"
    r"|[{ERASE}{FORMAT}{MOVE}{OPEN #}](?:\x0e.{{5}}|[^:])*;"
).format_map(CODE_OF)

# Each finds its keyword as group 1, in codes whose strings have been blanked.
SIGNS = (
    (ZX_128, rf"{STATEMENT}(PLAY|SPECTRUM)\b(?! *[=(])"),
    (TIMEX, rf"{STATEMENT}(ON ERR|SOUND|DELETE|RESET)\b(?! *[=(])"),
    (TIMEX, r"\b(STICK) *\("),
    (ZX81, rf"{STATEMENT}(FAST|SLOW|SCROLL|UNPLOT|RAND|CONT)\b(?! *[=(])"),
    (ZX81, r"(\*\*)"),
    ("the BASIC of Interface 1", f"({MICRODRIVE})"),
    (BORIEL, r"\b(ELSE|ELSEIF|WHILE|WEND|UNTIL|ASM)\b"),
    (BORIEL, rf"{STATEMENT}(DO|LOOP|SUB|FUNCTION|CONST|END(?= *[^ :]))\b(?! *[=(])"),
    (BORIEL, rf"{CODE_OF['DIM']}[^:]* (AS) "),
    (MICROSOFT, rf"{STATEMENT}(END|ON|GET|LOCATE|SWAP|\?)(?!\w| *[=(])"),
    (MICROSOFT, r"\b(LEFT\$|RIGHT\$|MID\$|ASC|INSTR) *\("),
)
# What other BASICs allow, and slips in copying.
SLIPS = (
    ("{RND} *(\\()", "RND takes no argument"),
    ("({NEXT}) *(?::|$)", "NEXT needs the name of its variable"),
    ("{NEXT} *[a-z] *(,)", "each variable needs a NEXT of its own"),
    ("{DIM}[^:()]*\\([^:()]*\\) *(,)", "each array needs a DIM of its own"),
    ("(=[<=>]|><|!=|< +[=>]|> +=)", "the comparisons are written = <> < > <= and >="),
    ("(?:GO|{FOR}[^:]*[a-z0-9)]) (T0) ", "TO is written with a zero here"),
)
# On a tape, these keywords have codes that the 48K uses for characters.
CODED_KEYWORDS = {
    "\xa3": ("SPECTRUM", ZX_128),
    "\xa4": ("PLAY", ZX_128),
    "\x0c": ("DELETE", TIMEX),
    "{": ("ON ERR", TIMEX),
    "|": ("STICK", TIMEX),
    "}": ("SOUND", TIMEX),
    "~": ("FREE", TIMEX),
    "\x7f": ("RESET", TIMEX),
}


def foreign_keyword(codes: str, on_tape: bool) -> tuple[str, int] | None:
    """The cause to give, and its offset, if the line has another dialect's ways."""
    bare = re.sub('(?s)"[^"]*"|\x0e.{5}', lambda found: '"' * len(found[0]), codes)
    for offset, code in enumerate(bare if on_tape else ""):
        if code in CODED_KEYWORDS:
            return _cause(*CODED_KEYWORDS[code]), offset
    for dialect, sign in SIGNS:
        if found := re.search(sign, bare, re.IGNORECASE | re.ASCII):
            return _cause(readable(found[1]).upper(), dialect), found.start(1)
    for slip, cause in SLIPS:
        if found := re.search(slip.format_map(CODE_OF), bare, re.IGNORECASE | re.ASCII):
            return cause, found.start(1)
    return None


def _cause(keyword: str, dialect: str) -> str:
    return f"{keyword} is from {dialect}; only 48K Spectrum BASIC is supported"
