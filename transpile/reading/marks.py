"""How posts mark their code blocks: fences, BBCode, HTML and a `Code:` line."""

from __future__ import annotations

import enum
import html
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from transpile.machines.finding.lines import Line, is_prose

_FENCE = re.compile(r"\s*(?:`{3,}|~{3})\s*[\w+-]*\s*")
_LABEL = re.compile(r"\s*code:\s*(?:select all\s*)?", re.IGNORECASE)
_TAG = re.compile(
    r"\[(?P<bb>/?)(?:code|pre)(?:=[\w-]+)?\]"
    r"|(?:<(?P<end>/?)(?:pre|code)(?:\s[^<>]*)?>)+",
    re.IGNORECASE,
)
_STRING_OR_REMARK = re.compile(
    r'\s*(?:\d+\W*)?(?:REM\b|[;#])|[^"]*"[^"]*$', re.IGNORECASE
)
_PAGE = re.compile(
    r"\s*<(?:!doctype\s+html|!--|\?xml|(?:html|head|meta|body|div|h\d|p|table)\b)",
    re.IGNORECASE,
)
_PAGE_ROW = re.compile(
    r"<tr\b(?:(?!<(?:tr|br|pre)\b).)*?</tr>", re.IGNORECASE | re.DOTALL
)
_PAGE_CELL = re.compile(r"\s*</t[dh]>\s*", re.IGNORECASE)
_PAGE_HIDDEN = re.compile(
    r"<(script|style)\b.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL
)
_PAGE_BREAK = re.compile(
    r"<(?:br|/p|/div|/h\d|/li|/tr|/title)(?:[\s/][^<>]*)?>", re.IGNORECASE
)
_CODE_LINE_BY_LINE = re.compile(
    r"</code>(\s*<br\b[^<>]*>\s*)<code\b[^<>]*>", re.IGNORECASE
)
_HTML_BLOCK = re.compile(r"<(?:pre|code)\b", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_LEAD_IN = re.compile(r'\s*[A-Z]?[a-z][^":=;#]*:\s+(?=(\d{1,4})\W|(?i:LBL)\s*["“])')
_NUMBER = re.compile(r"\s*(\d{1,4})\W")
_PAGE_TAG = re.compile(r"</?[a-z!][^<>]*>", re.IGNORECASE)


class Mark(enum.Enum):
    PROSE = enum.auto()
    CODE = enum.auto()
    CODE_FIRST = enum.auto()
    """After `Code:`. Where the code ends was lost when the post was saved as text."""


@dataclass
class Post:
    """An article's lines without the marks, and what each block is marked as."""

    is_page: bool
    """It was HTML, so that its lines are not the file's."""
    lines: list[Line] = field(default_factory=list)
    blocks: list[Mark] = field(default_factory=lambda: [Mark.PROSE])

    @property
    def has_marks(self) -> bool:
        return len(self.blocks) > 1

    def add(self, *lines: Line) -> None:
        self.lines += (replace(line, block=len(self.blocks) - 1) for line in lines)


def unmark(text: str) -> Post:
    post = Post(is_page=bool(_PAGE.match(text)))
    has_entities = not post.is_page and bool(_HTML_BLOCK.search(text))
    rows = (_tidied(text) if post.is_page else text).split("\n")
    for number, (row, below) in enumerate(itertools.pairwise([*rows, ""]), 1):
        inside = post.blocks[-1] is Mark.CODE
        if _FENCE.fullmatch(row):
            post.blocks.append(Mark.PROSE if inside else Mark.CODE)
        elif _LABEL.fullmatch(row) and not inside:
            post.blocks.append(Mark.CODE_FIRST)
        else:
            for part in _split_at_tags(Line(row, number), post.is_page):
                if isinstance(part, Mark):
                    post.blocks.append(part)
                elif post.is_page:
                    post.add(*_without_html(part))
                elif post.blocks[-1] is Mark.CODE:
                    post.add(_unescaped(part) if has_entities else part)
                else:
                    post.add(*_split_at_lead_in(part, below))
    return post


def _tidied(page: str) -> str:
    """Without scripts, and with no listing's line or block in pieces."""
    page = _PAGE_HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), page)
    return _CODE_LINE_BY_LINE.sub(r"\1", _PAGE_ROW.sub(_on_one_line, page))


def _unescaped(line: Line) -> Line:
    return replace(line, text=_ENTITY.sub(lambda e: html.unescape(e[0]), line.text))


def _split_at_lead_in(line: Line, below: str) -> list[Line]:
    """In `Here it is: 10 CLS`, a listing starts, if the line below carries it on."""
    if not (lead_in := _LEAD_IN.match(line.text)):
        return [line]
    if lead_in[1]:
        following = _NUMBER.match(below)
        goes_on = bool(following and int(following[1]) > int(lead_in[1]))
    else:
        goes_on = bool(below.strip()) and not is_prose(below)
    return [line.cut(0, lead_in.end()), line.cut(lead_in.end())] if goes_on else [line]


def _on_one_line(row: re.Match[str]) -> str:
    """A table's row with tabs between its cells. Later lines keep their numbers."""
    cells = _PAGE_CELL.sub("\t", row[0]).replace("\n", " ")
    return cells + "\n" * row[0].count("\n")


def _split_at_tags(line: Line, is_page: bool) -> Iterator[Line | Mark]:
    start = 0
    for tag in _TAG.finditer(line.text):
        before = line.cut(start, tag.start())
        closes = bool(tag["bb"] or tag["end"])
        ends_line = closes and not line.text[tag.end() :].strip()
        if not (is_page or ends_line) and _STRING_OR_REMARK.match(before.text):
            continue
        if not before.is_blank:
            yield before
        yield Mark.PROSE if closes else Mark.CODE
        start = tag.end()
    if start == 0 or line.text[start:].strip():
        yield line.cut(start)


def _without_html(line: Line) -> Iterator[Line]:
    *broken, last = _PAGE_BREAK.split(line.text)
    for row in broken if broken and not last.strip() else [*broken, last]:
        yield replace(line, text=html.unescape(_PAGE_TAG.sub("", row)))
