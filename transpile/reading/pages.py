"""From a web page to its lines of text, and the marks around its code."""

from __future__ import annotations

import re
from html.parser import HTMLParser

from transpile.machines.finding.lines import Line
from transpile.reading.marks import Mark

_HIDDEN = {"script", "style"}
_BLOCKS = {"p", "div", "li", "tr", "title", "blockquote", *(f"h{n}" for n in "123456")}
_WITHIN_CODE = re.compile(
    "a|b|big|br|button|code|del|div|em|font|hr|i|img|ins|kbd|li|mark|ol|p|path|pre|s"
    "|samp|small|span|strong|sub|sup|svg|table|tbody|td|tr|tt|u|ul|var|wbr"
)


def page_parts(page: str) -> list[Line | Mark]:
    """Each line has the number of the file's line on which it starts."""
    parser = _PageParser()
    parser.feed(page)
    parser.close()
    parser.end_line()
    return parser.parts


class _PageParser(HTMLParser):
    """A line end counts wherever it stands, except between the cells of a table."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[Line | Mark] = []
        self._text, self._number = "", 1
        self._is_hidden = self._in_row = self._was_broken = False
        self._code: list[bool] = []
        """For each open <pre> and <code>, whether it marks a block."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._is_comparison(tag, attrs):
            self.handle_data(self.get_starttag_text() or "")
        elif tag in _HIDDEN:
            self._is_hidden = True
        elif tag == "br":
            self._break()
        elif tag in ("pre", "code"):
            self._open_code(is_block=tag == "pre" or not self._in_row)
        elif tag == "tr":
            self.end_line()
            self._in_row = True
        elif tag in ("td", "th") and self._text.strip():
            self._text = self._text.rstrip(" ") + "\t"

    def handle_endtag(self, tag: str) -> None:
        if tag in _HIDDEN:
            self._is_hidden = False
        elif tag in ("pre", "code") and self._code:
            if self._code.pop():
                self.end_line()
                self.parts.append(Mark.PROSE)
        elif tag in _BLOCKS or tag == "table":
            self._in_row &= tag not in ("tr", "table")
            self._break()

    def handle_data(self, data: str) -> None:
        if self._is_hidden:
            return
        if self._in_row and not self._code:
            data = data.replace("\n", " ")
            data = data.lstrip(" ") if self._text[-1:] in ("", "\t") else data
        for number, text in enumerate(data.split("\n"), self.getpos()[0]):
            if number > self.getpos()[0]:
                self._end_source_line(number - 1)
            if not self._text:
                self._number = number
            self._text += text

    def end_line(self) -> None:
        if self._text.strip():
            self.parts.append(Line(self._text, self._number))
        self._text, self._was_broken = "", True

    def _break(self) -> None:
        number = self._number if self._text else self.getpos()[0]
        self.parts.append(Line(self._text, number))
        self._text, self._was_broken = "", True

    def _end_source_line(self, number: int) -> None:
        """Right after a tag that ended the line, it ends no further one."""
        if self._text.strip() or not self._was_broken:
            self.parts.append(Line(self._text, self._number if self._text else number))
        self._text, self._was_broken = "", False

    def _open_code(self, is_block: bool) -> None:
        is_block &= not any(self._code)
        self._code.append(is_block)
        if not is_block:
            return
        self.end_line()
        match self.parts[-2:]:
            case [Mark.PROSE, Line(is_blank=True)]:  # each line is marked by itself
                del self.parts[-2:]
            case _:
                self.parts.append(Mark.CODE)

    def _is_comparison(self, tag: str, attrs: list[tuple[str, str | None]]) -> bool:
        """Old pages leave the < of `X<Y?` and `IF a<b THEN` unescaped."""
        is_worded = any(value is None for _, value in attrs)
        if self._code:
            return is_worded or not _WITHIN_CODE.fullmatch(tag)
        is_unknown = not re.fullmatch(r"[a-z][\w:-]*", tag)
        return is_unknown or (is_worded and len(tag) == 1)
