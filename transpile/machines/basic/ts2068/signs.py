"""What tells a Timex listing or tape from a Spectrum's."""

from __future__ import annotations

import itertools
import re

from transpile.machines.basic.spectrum import tapes
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.listed import parse_stored
from transpile.machines.basic.syntax.saved import saved_lines
from transpile.machines.basic.syntax.walk import statements_of, walk
from transpile.machines.basic.syntax.words import assigned_words, bare_code
from transpile.machines.basic.ts2068.dialect import TS2068
from transpile.machines.protocol import Signs
from transpile.runtime.basic.spectrum.blocks import PROGRAM_FILE, header_in
from transpile.runtime.basic.ts2068.screen import TIMEX_KEYWORDS

OPENS = r"(?:^ *\d+|:|THEN) *"
# As words, or as the characters that a Spectrum's lister gives for them.
SURE = re.compile(
    rf"{OPENS}(?:ON *ERR|\{{) *(?:GO *TO|CONT|RESET|©)"
    rf"|{OPENS}(?:SOUND(?![a-z])|DELETE(?![a-z])|\}})[^:=\n]*,"
    rf"|{OPENS}RESET *(?:[*#:]|$)|(?:(?<![a-z])STICK|\|) *\([^()]*,",
    re.IGNORECASE | re.MULTILINE,
)
FREE = re.compile(
    r"(?:PRINT|IF|[-+*/=<>;,(]) *FREE *(?:[-+*/=<>;,):']|THEN|$)", re.IGNORECASE
)
HINTS = re.compile(
    r"(?:PEEK|POKE|USR)[ (]*267[12]\d\b|OUT +(?:24[456]|255) *,|2367[23][ )]*/ *60\b"
    r"|(?<=REM)[^\n]*?(?:2068|Timex)",
    re.IGNORECASE,
)
# In a stored line: a string, a hidden number, a REM or a colour, or else a new keyword.
STORED_WORD = re.compile(
    '(?s)"[^"]*"|\x0e.{5}|\xea.*|[\x10-\x15].|[\x16\x17]..|([\x0c{|}~\x7f])'
)


def signs_in_text(text: str) -> Signs:
    rows = [row for row in bare_code(text).split("\n") if re.match(r"\s*\d", row)]
    code = "\n".join(rows) or re.sub("(?m)^", ":", bare_code(text))
    has_free = "free" not in assigned_words(text) and any(
        map(FREE.search, code.split("\n"))
    )
    return Signs(are_sure=bool(SURE.search(code)) or has_free, hint=_hint_in(text))


def _hint_in(text: str) -> re.Match[str] | None:
    found = HINTS.search(text)
    name = found and re.compile("2068|Timex", re.IGNORECASE).search(text, *found.span())
    return name or found


def signs_on_tape(data: bytes) -> Signs:
    """A title may start with the sign ©, so only a statement that parses counts."""
    blocks = tapes.tape_blocks(data)
    for block, body in itertools.pairwise(blocks):
        header = header_in(block)
        if header is None or header.kind != PROGRAM_FILE:
            continue
        if _uses_keywords(body[1 : 1 + header.text_length]):
            return Signs(are_sure=True)
    return Signs()


def _uses_keywords(stored: bytes) -> bool:
    notation = TS2068.notation
    lines = saved_lines(stored, notation)
    suspects = [line.stored for line in lines if any(STORED_WORD.findall(line.codes))]
    if not suspects:
        return False
    program = s.BasicProgram((), stored=b"".join(suspects))
    _, (program,), _ = parse_stored("tape", [program], notation)
    nodes = (
        node for _, statement in statements_of(program) for node in walk(statement)
    )
    words = (
        node.keyword if isinstance(node, s.Command) else node.name
        for node in nodes
        if isinstance(node, s.Command | s.Function)
    )
    return any(word.startswith(tuple(TIMEX_KEYWORDS.values())) for word in words)
