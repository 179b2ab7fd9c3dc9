"""How tools write the ZX81's codes in text, and which of them wrote a file."""

from __future__ import annotations

import re

from transpile.machines.basic.syntax.notation import Escapes
from transpile.runtime.basic.zx81.charset import CODES, PLAIN, QUOTE_IMAGE
from transpile.source import Source

INVERTED = 128
POUND = PLAIN.index("£")
# CHR$ 0 to CHR$ 10, then their inverses. zmakebas has other greys.
BLOCKS = ("  ", "' ", " '", "''", ". ", ": ", ".'", ":'", "##", ",,", "~~")
INVERSE_BLOCKS = ("::", ".:", ":.", "..", "':", " :", "'.", " .", "@@", ";;", "!!")
CODE_OF_PAIR = {
    **{pair: code for code, pair in enumerate(BLOCKS)},
    **{pair: code for code, pair in enumerate(INVERSE_BLOCKS, INVERTED)},
    **{f"!{half}": code for code, half in enumerate(":.'", 8)},
    **{f"|{half}": code for code, half in enumerate(":.'", INVERTED + 8)},
}
SHAPE = f"[a-z{re.escape(PLAIN)}]"

# The ZX81 has none of \ % [ #, so all tools' uses of them can be read together.
COMMON_FORMS = rf"""
      \\ (?P<pair> {"|".join(map(re.escape, CODE_OF_PAIR))} )
    | \\ \{{ (?: 0[xX] (?P<byte> [0-9a-fA-F]{{1,2}} )
              | 0 (?P<octal> [0-3]?[0-7]{{1,2}} )
              | (?P<decimal> 25[0-5] | 2[0-4][0-9] | 1?[0-9]{{1,2}} ) ) \}}
    | (?P<pound> \# | \\\\ ) | (?P<inverse_pound> \\@ | %\# ) | (?P<quote> ` )
    | \[ (?P<grey> ,, | ~~ ) \] | \[ (?P<bracketed> {SHAPE}+? ) \]
"""
INVERSE_FORM = rf"| [%\\] (?P<inverse> {SHAPE} )"
ZXTEXT2P_FORMS = r'| \\ (?P<hex> [0-9A-F]{2} ) | (?P<image> \\" )'
ONLY_ZMAKEBAS = re.compile(r"`|\\[{|\\]|\\![:.']|\\@(?!@)")
COMMENT_ROW = re.compile(r"(?m)^\s*#.*")


def _unescape(escape: re.Match[str]) -> str:
    kind = str(escape.lastgroup)
    text = escape[kind]
    match kind:
        case "pair" | "grey":
            return chr(CODE_OF_PAIR[text] | INVERTED * (kind == "grey"))
        case "byte" | "hex" | "octal" | "decimal":
            return chr(int(text, {"octal": 8, "decimal": 10}.get(kind, 16)))
        case "pound" | "inverse_pound":
            return chr(POUND | INVERTED * (kind != "pound"))
        case "quote" | "image":
            return chr(QUOTE_IMAGE)
    return "".join(chr(CODES[ord(letter)] | INVERTED) for letter in text.upper())


def _style(name: str, forms: str) -> Escapes:
    return Escapes(name, re.compile(forms, re.VERBOSE), _unescape)


ZXTEXT2P = _style("zxtext2p", COMMON_FORMS + ZXTEXT2P_FORMS + INVERSE_FORM)
ZMAKEBAS = _style("zmakebas", COMMON_FORMS + INVERSE_FORM + "| (?P<lower> [a-z] )")
STYLES = (ZXTEXT2P, ZMAKEBAS, _style("none", "(?!)"))


def settle(source: Source) -> Escapes:
    is_zmakebas = ONLY_ZMAKEBAS.search(COMMENT_ROW.sub("", source.text))
    return ZMAKEBAS if is_zmakebas else ZXTEXT2P
