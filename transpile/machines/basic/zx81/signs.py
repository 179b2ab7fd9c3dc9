"""What tells a ZX81 listing from a Spectrum's."""

from __future__ import annotations

import re

from transpile.machines.basic.syntax.words import LABEL, bare_code, opens_line
from transpile.machines.protocol import Signs
from transpile.runtime.basic.zx81.charset import INVERSE, PLAIN

OPENS = r"(?:^[ \d]*|THEN *)"
SURE = re.compile(
    rf'[\w)"] *\*\*|PEEK[ (]*1639[68]\b'
    rf"|{OPENS}(?:FAST|SLOW|SCROLL|UNPLOT|RAND)(?![a-z])",
    re.IGNORECASE | re.MULTILINE,
)
SPECTRUM_ONLY = re.compile(
    rf':|INPUT *"|{OPENS}(?:DATA|INK|PAPER|BORDER|FLASH|BRIGHT|INVERSE|OVER)\b',
    re.IGNORECASE | re.MULTILINE,
)
# The half greys and the wide letters, which the Spectrum lacks.
OWN_SHAPES = re.compile(f"[{PLAIN[9:11]}{INVERSE[8:]}]")
# What a Spectrum's listing may have too, but seldom has.
HINTS = re.compile(
    r'\\"\w+\\"|'
    r"(?:%[A-Z]){2}|\\(?:##|,,|~~|@@|;;|!!|[!|][:.'])"
    r"|(?i:PEEK|POKE|USR)[ (]*(?:16514|1643[67]|16418|1644[12])\b"
)


def signs_in(text: str) -> Signs:
    code = _code_of(text)
    bare = bare_code(code)
    if SPECTRUM_ONLY.search(bare):
        return Signs(rule_out=True)
    is_sure = SURE.search(bare) or OWN_SHAPES.search(code)
    return Signs(are_sure=bool(is_sure), hint=HINTS.search(text))


def _code_of(text: str) -> str:
    """Prose may have colons and stars of its own."""
    rows = text.replace("\\\n", "").split("\n")
    numbered = [row for row in rows if opens_line(row)]
    return "\n".join(numbered or (LABEL.sub("", row, 1) for row in rows))
