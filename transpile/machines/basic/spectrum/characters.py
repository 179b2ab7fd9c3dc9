"""The machine's character codes, and the ways in which text files spell them."""

from __future__ import annotations

import re

from transpile.runtime.basic.spectrum.charset import BLOCKS, KEYWORDS, UDGS

FIRST_KEYWORD = 165
KEYWORD_OF = {chr(code): word for code, word in enumerate(KEYWORDS, FIRST_KEYWORD)}
CODE_OF = {word: code for code, word in KEYWORD_OF.items()}
STATEMENT_WORDS = frozenset(KEYWORDS[KEYWORDS.index("DEF FN") :])
CONTROL_WORDS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "AT", "TAB")

UNICODE_OF = {"`": "£", "\x7f": "©"}
UNICODE_OF |= {chr(code): shape for code, shape in enumerate(BLOCKS + UDGS, 128)}
CODE_OF_UNICODE = {shape: code for code, shape in UNICODE_OF.items() if shape != " "}
CODE_OF_UNICODE["↑"] = "^"

ESCAPE = re.compile(
    r"""
      \\ (?P<halves> [ .':]{2} )                     # zmakebas
    | \\ (?P<udg> [a-uA-U] )
    | \\ (?P<symbol> [*`@\\] )
    | \\ \{ (?P<code> 0x[0-9a-fA-F]{1,2} | [0-9]{1,3} ) \}
    | \\ \# (?P<decimal> [0-9]{3} )                  # BASin
    | \\ \{ (?P<colours> (?: [ipfb][0-9] | v[in] )* ) \}
    | \{ (?P<key> [-+][1-8] ) \}                     # bas2tap
    | \{ (?P<letter> [A-U] ) \}
    | \{ (?P<hex> [0-9A-F]{2} ) \}
    | \{ (?P<copyright> \(C\) ) \}
    | \{ (?P<control> (?: INK|PAPER|FLASH|BRIGHT|INVERSE|OVER|TAB ) \ ?[0-9]{1,3}
                    | AT \ ?[0-9]{1,3},[0-9]{1,3} ) \}
    """,
    re.VERBOSE,
)


def unescape(escape: re.Match[str]) -> str:
    """The characters that a match of `ESCAPE` stands for."""
    kind = str(escape.lastgroup)
    return "".join(chr(code % 256) for code in _escaped_codes(kind, escape[kind]))


def _escaped_codes(kind: str, text: str) -> list[int]:
    match kind:
        case "halves":
            left = {" ": 0, "'": 2, ".": 8, ":": 10}[text[0]]
            right = {" ": 0, "'": 1, ".": 4, ":": 5}[text[1]]
            return [128 + left + right]
        case "udg" | "letter":
            return [144 + ord(text.upper()) - ord("A")]
        case "symbol" | "copyright":
            return [127 if text in ("*", "(C)") else ord(text)]
        case "code" | "decimal" | "hex":
            return [int(text, 16 if kind == "hex" or text.startswith("0x") else 10)]
        case "key":
            block = int(text[1]) % 8
            return [143 - block if text[0] == "+" else 128 + block]
        case "colours":
            codes = []
            for letter, setting in re.findall("(.)(.)", text):
                value = "ni".index(setting) if letter == "v" else int(setting)
                codes += [16 + "ipfbv".index(letter), value]
            return codes
    word, *numbers = re.findall("[A-Z]+|[0-9]+", text)
    operands = (
        divmod(int(numbers[0]), 256)[::-1] if word == "TAB" else map(int, numbers)
    )
    return [16 + CONTROL_WORDS.index(word), *operands]


def code_of(character: str) -> str | None:
    """The machine's code for a Unicode character, if it has that character."""
    return character if " " <= character <= "~" else CODE_OF_UNICODE.get(character)


def spelled(code: str) -> str:
    """One code as a listing's text would have it inside a string."""
    if code < " " or code == "\x80" or code in KEYWORD_OF:
        return f"\\{{{ord(code)}}}"
    return "\\\\" if code == "\\" else UNICODE_OF.get(code, code)


def readable(codes: str) -> str:
    """Codes as words for people: keywords are spelled out and colours left out."""
    plain = re.sub("(?s)[\x10-\x15].|[\x16\x17]..|[\x00-\x1f]", "", codes)
    words = (f" {KEYWORD_OF[c]} " if c in KEYWORD_OF else c for c in plain)
    return "".join(UNICODE_OF.get(word, word) for word in words).strip()
