"""How posts quote each other and mark their code: fences, tags and a `Code:` line."""

from __future__ import annotations

import html
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from transpile.machines.finding.lines import Line, is_prose
from transpile.reading.marks import Mark, Post
from transpile.reading.pages import page_parts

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
_HTML_BLOCK = re.compile(r"<(?:pre|code)\b", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_LEAD_IN = re.compile(r'\s*[A-Z]?[a-z][^":=;#]*:\s+(?=(\d{1,4})\W|(?i:LBL)\s*["“])')
_NUMBER = re.compile(r"\s*(\d{1,4})\W")
DEEPEST_QUOTE = 8
_QUOTE = re.compile(r" {0,3}>(?:[ \t\xa0]|$|(?=>))")
_APPENDED_TEXT = re.compile(r"""\s*>\s*["“'].{0,30}["”']\s*(?:[;#].*)?""")


def unmark(text: str) -> Post:
    post = Post(is_page=bool(_PAGE.match(text)))
    has_entities = not post.is_page and bool(_HTML_BLOCK.search(text))
    rows = (Line(row, number) for number, row in enumerate(text.split("\n"), 1))
    parts: Sequence[Line | Mark] = page_parts(text) if post.is_page else list(rows)
    for are_lines, group in itertools.groupby(parts, lambda x: isinstance(x, Line)):
        if not are_lines:
            post.blocks += (part for part in group if isinstance(part, Mark))
            continue
        lines = _unquoted([part for part in group if isinstance(part, Line)])
        post.quoted.update(line.number for line in lines if line.offset)
        for line, below in itertools.pairwise([*lines, Line("", 0)]):
            _add(post, line, below, has_entities)
    return post


def _add(post: Post, line: Line, below: Line, has_entities: bool) -> None:
    inside = post.blocks[-1] is Mark.CODE
    if _FENCE.fullmatch(line.text):
        post.blocks.append(Mark.PROSE if inside else Mark.CODE)
    elif _LABEL.fullmatch(line.text) and not inside:
        post.blocks.append(Mark.CODE_FIRST)
    else:
        for part in _split_at_tags(line):
            if isinstance(part, Mark):
                post.blocks.append(part)
            elif post.blocks[-1] is Mark.CODE:
                post.add(_unescaped(part) if has_entities else part)
            else:
                post.add(*_split_at_lead_in(part, below.text))
    if bool(line.offset) != bool(below.offset) and post.blocks[-1] is not Mark.CODE:
        post.blocks.append(Mark.PROSE)


def _unquoted(lines: Sequence[Line]) -> list[Line]:
    """Without the `> ` of a reply. An append or a comparison may start so too."""
    result: list[Line] = []
    for is_marked, group in itertools.groupby(
        lines, lambda x: bool(_QUOTE.match(x.text))
    ):
        run = list(group)
        above = result[-1].text.strip() if result else ""
        is_set_off = len(run) > 1 or not above or is_prose(above)
        for _ in range(DEEPEST_QUOTE if is_marked and is_set_off else 0):
            if _are_quoted(run):
                run = [_without_quote(line) for line in run]
        result += run
    return result


def _are_quoted(run: Sequence[Line]) -> bool:
    return any(
        _QUOTE.match(line.text) and not _APPENDED_TEXT.fullmatch(line.text)
        for line in run
    )


def _without_quote(line: Line) -> Line:
    quote = _QUOTE.match(line.text)
    return line.cut(quote.end()) if quote else line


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


def _split_at_tags(line: Line) -> Iterator[Line | Mark]:
    start = 0
    for tag in _TAG.finditer(line.text):
        before = line.cut(start, tag.start())
        closes = bool(tag["bb"] or tag["end"])
        ends_line = closes and not line.text[tag.end() :].strip()
        if not ends_line and _STRING_OR_REMARK.match(before.text):
            continue
        if not before.is_blank:
            yield before
        yield Mark.PROSE if closes else Mark.CODE
        start = tag.end()
    if start == 0 or line.text[start:].strip():
        yield line.cut(start)
