"""Telling other BASICs by their keywords and habits, to explain a refused line."""

from __future__ import annotations

import re

from transpile.machines.basic.syntax.notation import Notation

SPECTRUM = "Spectrum BASIC; read it with --language spectrum"
TIMEX = "Timex 2068 BASIC; read it with --language ts2068"
ZX81 = "ZX81 BASIC; read it with --language zx81"
ZX_128 = "128K Spectrum BASIC, which is not supported"
INTERFACE_1 = "the BASIC of Interface 1, which is not supported"
BORIEL = "a structured BASIC such as Boriel's ZX BASIC, which is not supported"
MICROSOFT = "Microsoft BASIC, which is not supported"

# The patterns are for plain codes with blanked strings, and {THEN} is that keyword. A
# keyword of the dialect itself is one code, and so matches none of the words.
OPENS = "(?:^|[:{THEN}]) *"
NO_NAME = r"\b(?! *[=(])"
SPECTRUM_WORDS = "DATA|READ|RESTORE|DEF ?FN|BEEP|BORDER|INK|PAPER|DRAW|CIRCLE|OUT"
SIGNS = (
    (ZX_128, f"{OPENS}(PLAY|SPECTRUM){NO_NAME}"),
    (TIMEX, f"{OPENS}(ON ?ERR|SOUND|DELETE|RESET){NO_NAME}"),
    (TIMEX, r"\b(STICK) *\("),
    (ZX81, f"{OPENS}(FAST|SLOW|SCROLL|UNPLOT|RAND|CONT){NO_NAME}"),
    (ZX81, r'[\w)"] *(\*\*)(?!\*)'),
    (SPECTRUM, rf"{OPENS}({SPECTRUM_WORDS})(?!\w*[=(])"),
    (INTERFACE_1, r"([{LOAD}{SAVE}{VERIFY}{MERGE}] *\*|[{CLS}{CLEAR}] *#)"),
    (INTERFACE_1, "({CAT}) *[0-9#]"),
    (INTERFACE_1, "([{ERASE}{FORMAT}{MOVE}{OPEN #}])[^:]*;"),
    (BORIEL, r"\b(ELSE|ELSEIF|WHILE|WEND|UNTIL|ASM)\b"),
    (BORIEL, rf"{OPENS}(DO|LOOP|SUB|FUNCTION|CONST|END(?= *[^ :\r])){NO_NAME}"),
    (BORIEL, "{DIM}[^:]* (AS) "),
    (MICROSOFT, rf"{OPENS}(END|ON|GET|LOCATE|SWAP|\?)(?!\w| *[=(])"),
    (MICROSOFT, r"\b(LEFT\$|RIGHT\$|MID\$|ASC|INSTR) *\("),
)
# What other BASICs allow, and slips in copying.
SLIPS = (
    (r"{RND} *(\()", "RND takes no argument"),
    (r"({NEXT}) *[:\r]", "NEXT needs the name of its variable"),
    ("{NEXT} *[a-z] *(,)", "each variable needs a NEXT of its own"),
    (r"{DIM}[^:()]*\([^:()]*\) *(,)", "each array needs a DIM of its own"),
    ("(=[<=>]|><|!=|<[=>]|>=)", "the comparisons are written = <> < > <= and >="),
    (r'(?:GO|{FOR}[^:]*[a-z0-9)"]) (T0) ', "TO is written with a zero here"),
)
# Keywords of the Spectrum's relatives, by the character that it has for their code.
CODED_KEYWORDS = {
    "Ⓣ": ("SPECTRUM", ZX_128),
    "Ⓤ": ("PLAY", ZX_128),
    "{": ("ON ERR", TIMEX),
    "|": ("STICK", TIMEX),
    "}": ("SOUND", TIMEX),
    "~": ("FREE", TIMEX),
    "©": ("RESET", TIMEX),
}


def foreign_habit(codes: str, notation: Notation) -> tuple[str, int] | None:
    """The cause to give, and its offset, if the line has another dialect's ways."""
    tokens = notation.tokens
    hidden = f'(?s)"[^"]*"|\x0e.{{5}}|{tokens["REM"]}.*'
    bare = re.sub(hidden, lambda found: '"' * len(found[0]), notation.plain(codes))
    for offset, shape in enumerate(bare):
        is_credit = shape == "©" and bare[offset + 1 :].lstrip()[:1].isalnum()
        if shape in CODED_KEYWORDS and not is_credit:
            word, dialect = CODED_KEYWORDS[shape]
            return f"{shape!r} stands here for {word}, which is from {dialect}", offset
    for dialect, sign in SIGNS:
        if found := re.search(sign.format_map(tokens), bare, re.IGNORECASE | re.ASCII):
            word = notation.readable(codes[slice(*found.span(1))]).upper()
            return f"{word} is from {dialect}", found.start(1)
    for slip, cause in SLIPS:
        if found := re.search(slip.format_map(tokens), bare, re.IGNORECASE | re.ASCII):
            return cause, found.start(1)
    return None
