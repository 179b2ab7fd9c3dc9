"""How tools write the Spectrum's codes in text, and which of them wrote a file."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from typing import NamedTuple

from transpile.machines.basic.syntax.notation import Escapes
from transpile.machines.basic.syntax.words import STRING_OR_REMARK, TYPOGRAPHY
from transpile.runtime.basic.arithmetic import five_bytes
from transpile.source import Source

FIRST_CONTROL, FIRST_BLOCK, FIRST_UDG, COPYRIGHT = 16, 128, 144, 127
CONTROL_WORDS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "AT", "TAB")
BASIN_CONTROLS = "ipfbvoat"
BASIN_CONTROL = r"[ipfbvo][0-9]|v[in]|t[0-9]{1,3}|a[0-9]{1,3},[0-9]{1,3}"
BASIN_HEADER = re.compile(r"(?m)^\s*(?:Check [0-9A-Fa-f]{1,8}|Auto \S+|Var .*: .*)\s*$")

ZMAKEBAS_FORMS = r"""
      \\ (?P<halves> [ .':]{2} )
    | \\ (?P<udg> [a-uA-U] )
    | \\ (?P<symbol> [*`@\\] )
    | \\ \{ (?: 0[xX] (?P<hex> [0-9a-fA-F]{1,2} )
              | 0 (?P<octal> [0-3]?[0-7]{1,2} )
              | (?P<decimal> 25[0-5] | 2[0-4][0-9] | 1?[0-9]{1,2} ) ) \}
"""
BASIN_FORMS = rf"""{ZMAKEBAS_FORMS}
    | \\ \# (?P<ascii> [0-9]{{3}} )
    | \\ \{{ (?P<controls> (?: {BASIN_CONTROL} )* ) \}}
"""
# Both drop the backslash before any other character.
UNKNOWN = r'| \\ (?P<unknown> [^" .\':{] )'
BAS2TAP_FORMS = r"""(?i) \{ (?:
      (?P<key> [-+][1-8] )
    | (?P<udg> [a-u] )
    | (?P<hex> [0-9a-f]{2} )
    | (?P<word> \(c\) | code | cat )
    | (?P<control> (?: ink|paper|flash|bright|inverse|over|tab ) \ *[0-9]{1,3}
                 | (?: at|tab ) \ *[0-9]{1,3} ,\ *[0-9]{1,3} )
    ) \}
"""
TAPINFO_FORMS = r"""\{ (?:
      0x (?P<hex> (?: [0-9A-F]{2} ){1,3} )
    | UDG- (?P<udg> [A-U] )
    | (?<= [0-9.] \{ ) (?P<value> -?[0-9]{1,39} (?: \.[0-9]+ )? (?: e[-+][0-9]+ )? )
    ) \}
"""


def _unescape(escape: re.Match[str]) -> str:
    kind = str(escape.lastgroup)
    return "".join(chr(code % 256) for code in _codes(kind, escape[kind]))


def _codes(kind: str, text: str) -> Iterator[int]:
    match kind:
        case "halves":
            left = {" ": 0, "'": 2, ".": 8, ":": 10}[text[0]]
            right = {" ": 0, "'": 1, ".": 4, ":": 5}[text[1]]
            yield FIRST_BLOCK + left + right
        case "udg":
            yield FIRST_UDG + ord(text.upper()) - ord("A")
        case "symbol" | "unknown":
            yield COPYRIGHT if text == "*" else ord(text if text.isascii() else "?")
        case "hex":
            yield from bytes.fromhex(text.zfill(2))
        case "octal" | "decimal" | "ascii":
            yield int(text, 8 if kind == "octal" else 10)
        case "key":
            block = int(text[1]) % 8
            yield FIRST_BLOCK + (15 - block if text[0] == "+" else block)
        case "word":
            yield {"(c)": COPYRIGHT, "code": 175, "cat": 207}[text.lower()]
        case "controls":
            for control in re.findall(BASIN_CONTROL, text):
                operands = {"vn": "0", "vi": "1"}.get(control, control[1:])
                yield FIRST_CONTROL + BASIN_CONTROLS.index(control[0])
                yield from map(int, operands.split(","))
        case "control":
            word, *numbers = re.findall("[A-Z]+|[0-9]+", text.upper())
            yield FIRST_CONTROL + CONTROL_WORDS.index(word)
            yield from map(int, numbers)
            if word == "TAB" and len(numbers) == 1:
                yield int(numbers[0]) >> 8
        case "value":
            yield from b"\x0e" + nearest_bytes(max(-1.7e38, min(float(text), 1.7e38)))


def nearest_bytes(value: float) -> bytes:
    if abs(value) < 2**-128 or (value.is_integer() and abs(value) <= 65535):
        return five_bytes(int(value))
    return five_bytes(value)


def _style(name: str, forms: str) -> Escapes:
    return Escapes(name, re.compile(forms, re.VERBOSE), _unescape)


ZMAKEBAS = _style("zmakebas", ZMAKEBAS_FORMS + UNKNOWN)
BASIN = _style("basin", BASIN_FORMS + UNKNOWN)
BAS2TAP = _style("bas2tap", BAS2TAP_FORMS)
TAPINFO = _style("tapinfo", TAPINFO_FORMS)
NONE = _style("none", "(?!)")
STYLES = (ZMAKEBAS, BASIN, BAS2TAP, TAPINFO, NONE)

DEFINES_GRAPHICS = re.compile(r'(?i)USR *\(?(?:"|CHR\$|[a-z]\$)|\b653\d\d\b|\b23675\b')
# One slip does not outweigh this many escapes.
ESCAPES_TO_A_SLIP = 5


class Evidence(NamedTuple):
    """Where in a text one tool's escapes stand."""

    style: Escapes
    sure: list[int]
    possible: list[int]
    """A person might have typed these for what they show: "Press {A}", "\\o/"."""
    strays: list[int]
    """Backslashes that start no escape."""


def settle(source: Source) -> Escapes:
    """One style for the whole file, or an error if the file leaves it open."""
    text = source.text.translate(TYPOGRAPHY)
    if BASIN_HEADER.search(text):
        return BASIN
    found = [_evidence(text, style) for style in (BASIN, BAS2TAP, TAPINFO)]
    rivals = [each for each in found if each.sure] or [
        each for each in found if each.possible and not each.strays
    ]
    if not rivals:
        is_remarked = BASIN.pattern.search(text) and not found[0].strays
        return BASIN if is_remarked else NONE
    first, last = rivals[0], rivals[-1]
    if first is not last:
        names = " and of ".join(_tool(each.style) for each in rivals)
        cause, offset = (
            f"the file has escapes of {names}",
            min(last.sure or last.possible),
        )
    elif len(first.sure) < ESCAPES_TO_A_SLIP * len(first.strays):
        cause = "this backslash starts no escape, though others in the file do"
        offset = first.strays[0]
    elif first.sure or DEFINES_GRAPHICS.search(text):
        return first.style
    else:
        cause = f"this may be an escape of {_tool(first.style)}, or plain text"
        offset = first.possible[0]
    options = [*(_tool(each.style) for each in rivals), NONE.name]
    row, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    advice = f"say which escapes it uses with --escapes {' or '.join(options)}"
    raise source.error(f"{cause}; {advice}", row, column)


def _tool(style: Escapes) -> str:
    """BASin's escapes are those of zmakebas and a few more."""
    return ZMAKEBAS.name if style is BASIN else style.name


def _evidence(text: str, style: Escapes) -> Evidence:
    evidence = Evidence(style, [], [], [])
    # A backslash at the end of a row only continues the line.
    mark = r"| \\ (?! \n | \Z )" if style is BASIN else ""
    marks = re.compile(style.pattern.pattern + mark, re.VERBOSE)
    pieces = list(STRING_OR_REMARK.finditer(text))
    for escape in marks.finditer(text):
        offset = escape.start()
        rank = bisect.bisect(pieces, offset, key=re.Match.start)
        piece = pieces[rank - 1] if rank and offset < pieces[rank - 1].end() else None
        string = piece and piece["string"] or ""
        is_comment = piece and piece[0].lstrip().startswith("#")
        if is_comment or text.startswith("\\{", max(offset - 1, 0), offset + 1):
            continue
        if escape.lastgroup in (None, "unknown"):
            evidence.strays.extend([offset] if string else [])
        elif _is_sure(escape, string) or (escape.lastgroup == "value" and not piece):
            evidence.sure.append(offset)
        elif string:
            evidence.possible.append(offset)
    return evidence


def _is_sure(escape: re.Match[str], string: str) -> bool:
    kind, spelled = escape.lastgroup, escape[0]
    if spelled.startswith("{"):
        is_repeated = escape.string.startswith("{", escape.end())
        is_plain = kind == "value" or re.fullmatch(r"\{([a-zA-Z]+|[1-9]\d)\}", spelled)
        is_alone = string == f'"{spelled}"'
        return not is_plain or is_alone or (is_repeated and bool(string))
    if kind not in ("halves", "udg") and spelled != "\\\\":
        return True
    is_picture = "/" in string or not string
    if spelled == "\\  ":
        return not is_picture and escape.string.startswith("\\", escape.end())
    return not is_picture
