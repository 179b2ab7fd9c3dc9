"""Joining the rows of a text into lines, however it was wrapped and commented.

A row is a line, or the rest of one, or plainly prose, or an error.
"""

from __future__ import annotations

import bisect
import enum
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from transpile.machines.basic.syntax.coded import Origin
from transpile.machines.basic.syntax.prose import RULE, SYNTAX, ProseJudge
from transpile.machines.basic.syntax.words import (
    LABEL,
    NUMBERED,
    STRING_OR_REMARK,
    TYPOGRAPHY,
    bare_code,
    opens_line,
)
from transpile.machines.finding.lines import is_prose
from transpile.source import Diagnostic, ListingError, Source

SCREEN_WIDTH = 32
# Those of screens, printers and mail programs.
USUAL_WIDTHS = frozenset({40, 42, 48, 51, 60, 64, 70, 72, 76, 78, 79, 80, 132})
LONGEST_WORD = 15
MOST_ROWS, MOST_SLIPS = 1500, 50
COMMENT = re.compile(r"\s*#[# ]*(.*)")
CONTINUED = re.compile(r"(?<!\\)(?:\\\\)*\\$")
OPENS_WITH_COLON = re.compile(r"\s*\d{1,4} +:")
TAKE_NOTHING = ("CLS", "COPY", "FAST", "NEW", "RETURN", "SCROLL", "SLOW", "STOP")
CONSTANTS = ("FREE", "INKEY$", "PI", "RND")

NO_NUMBER = "this statement has no line number"
MISTYPED = "the number of this line is mistyped"
LOOSE_NUMBER = "this number deletes no line; if it ends the row above, join the two"
LOOSE_WORDS = (
    "this row has no number; join it to the line above, or if it is prose, "
    "put a blank row before it"
)
CUT_STRING = "a string is cut here, and may have lost a space; join the two rows"


@dataclass
class TextLine:
    text: str = ""
    origins: list[Origin] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    """The `#` comments and the prose just above it."""

    def extend(self, text: str, row: int, column: int = 1) -> None:
        self.text += text
        self.origins += [(row, column + offset) for offset in range(len(text))]

    def replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.origins[start:end] = [self.origins[start]] * len(text)


class Ending(enum.Enum):
    """How a line ends so far."""

    IN_STRING = enum.auto()
    IN_REMARK = enum.auto()
    OPEN = enum.auto()
    """With a keyword or a mark that an operand can follow."""
    CLOSED = enum.auto()


class Joiner:
    """Sorts the rows of a listing into `heading`, `lines`, `prose` and `errors`."""

    def __init__(self, source: Source, rows: Sequence[str], judge: ProseJudge) -> None:
        self.source, self.judge, self.written = source, judge, rows
        self.rows = [row.translate(TYPOGRAPHY) for row in rows]
        self.lines: list[TextLine] = []
        self.errors: list[ListingError] = []
        self.warnings: list[Diagnostic] = []
        self.prose: list[str] = []
        """The comments and prose since the last line."""
        self._openings = [n for n, row in enumerate(self.rows) if opens_line(row)]
        self.is_numbered = bool(self._openings) or not any(
            LABEL.match(row) or judge.is_basic(row) for row in self.rows
        )
        self._numbers: set[int] = set()
        self._number = self._row_count = self._last_row = 0
        self._measure()
        self.heading = self._take_heading()
        for index in range(len(self.heading), len(rows)):
            self._take(index)

    def _measure(self) -> None:
        """Finds whether the rows were cut at a fixed width, even inside words."""
        self._longest = max((len(self.rows[n]) for n in self._openings), default=0)
        shortfalls = [
            self._longest - len(above)
            for above, row in itertools.pairwise(self.rows)
            if row.strip() and not opens_line(row) and not CONTINUED.search(above)
        ]
        cuts = shortfalls.count(0)
        wraps = sum(0 < each <= LONGEST_WORD for each in shortfalls)
        is_usual = self._longest in USUAL_WIDTHS or cuts > 1
        is_wide = self._longest > SCREEN_WIDTH
        is_cut = self._longest == SCREEN_WIDTH or (
            is_wide and is_usual and cuts > wraps
        )
        self._width = self._longest if cuts and is_cut else 0
        self._is_cut_in_doubt = is_wide and cuts == 1 and not wraps

    def _take_heading(self) -> list[str]:
        """Prose may stand above the listing, but no BASIC that has lost its number."""
        heading = []
        for index, row in enumerate(self.rows):
            if LABEL.match(row) or (self.is_numbered and self._is_first_line(index)):
                break
            if self.judge.is_basic(row):
                if not self.is_numbered:
                    break
                self._refuse(NO_NUMBER, index)
            elif self.judge.has_mistyped_number(row):
                self._refuse(MISTYPED, index)
            elif not self.is_numbered and _has_syntax(row):
                break
            heading.append(self.written[index].strip().lstrip("# "))
        return heading

    def _is_first_line(self, index: int) -> bool:
        """A title such as "3D Maze" or "1984 by me" is not."""
        row = self.rows[index]
        if not (numbered := NUMBERED.match(row)):
            return False
        rest = row[numbered.end() :]
        is_keyed = opens_line(row) or (numbered[0].endswith(" ") and rest.isupper())
        is_title = self.judge.is_wordy(rest) and not is_keyed
        return not is_title or not self._openings or self._is_like_line(index)

    def _take(self, index: int) -> None:
        row = self.rows[index]
        is_below = bool(self.lines) and self._last_row == index - 1
        above = self.rows[index - 1] if is_below else ""
        if CONTINUED.search(above) and not (
            opens_line(row) and self._ending() is Ending.IN_REMARK
        ):
            line = self.lines[-1]
            line.replace(len(line.text) - 1, len(line.text), "")
            self._glue(index)
        elif not row.strip():
            self.prose += [""] * bool(self.prose)
        elif above and len(above) == self._longest and self._is_cut(index):
            self._glue(index)
        elif comment := COMMENT.match(self.written[index]):
            self.prose.append(comment[1].rstrip())
        elif above and opens_line(row) and self._is_in_string(index):
            self._join(index)
        elif opens_line(row) or LABEL.match(row) or not self.lines:
            self._open(index)
        elif not self.is_numbered:
            is_apart = not above and is_prose(row) and not SYNTAX.search(row)
            is_note = is_apart and not self.judge.is_basic(row)
            (self._note if is_note else self._open)(index)
        elif NUMBERED.match(row):
            self._take_numbered(index, above)
        else:
            self._take_unnumbered(index, above)

    def _is_cut(self, index: int) -> bool:
        """Whether the row carries on the longest of rows, with nothing between."""
        above, row = self.rows[index - 1 : index + 1]
        ending = self._ending()
        is_in_doubt = self._is_cut_in_doubt and " " not in above[-1] + row[0]
        if is_in_doubt and ending is Ending.IN_STRING and not opens_line(row):
            self._refuse(CUT_STRING, index)
        if not self._width or ending is Ending.IN_STRING:
            return bool(self._width)
        if opens_line(row) or self._is_like_line(index) or row.startswith("# "):
            return False
        if OPENS_WITH_COLON.match(row) and self._is_in_order(index):
            return False
        if ending is Ending.IN_REMARK or len(row) == self._width:
            return True
        if not self._invents_name(row):
            return not RULE.fullmatch(row)
        return self._invents_name(f" {row}") and not self.judge.is_wordy(row)

    def _is_in_string(self, index: int) -> bool:
        """As is "1 FOR YES", though it starts as a line does."""
        return not self._is_in_order(index) and self._ending() is Ending.IN_STRING

    def _take_numbered(self, index: int, above: str) -> None:
        """A number and no keyword: the rest of a line, a deletion, or a slip."""
        row, ending = self.rows[index], self._ending()
        own = NUMBERED.match(self.lines[-1].text)
        is_bare = row.strip().isdigit()
        deletes = is_bare and _number(row) in self._numbers
        if above and (
            ending is Ending.IN_STRING or (own and _indent(row) >= own.end())
        ):
            self._join(index)
        elif above and ending is Ending.OPEN and not self._is_like_line(index):
            is_colon = NUMBERED.sub("", row, 1).startswith(":")
            may_stand_alone = deletes or (
                (is_bare or is_colon) and self._is_in_order(index)
            )
            statements = self.lines[-1].text[own.end() if own else 0 :]
            if not (may_stand_alone and self.judge.parses(statements)):
                self._join(index)
            elif deletes or is_colon:
                self._open(index)
            else:
                self._refuse(LOOSE_NUMBER, index)
        elif is_bare and not deletes:
            may_be_cut = len(above) == self._longest >= SCREEN_WIDTH
            if may_be_cut or not (self.prose or self._is_in_order(index)):
                self._refuse(LOOSE_NUMBER, index)
        elif not above and is_prose(row) and not self._is_like_line(index):
            self._note(index)
        else:
            self._open(index)

    def _take_unnumbered(self, index: int, above: str) -> None:
        row, ending, judge = self.rows[index], self._ending(), self.judge
        is_indented = bool(above) and _indent(row) > _indent(self.lines[-1].text)
        if ending is Ending.IN_STRING and not self.prose:
            self._join(index)
        elif judge.has_mistyped_number(row):
            self._refuse(MISTYPED, index)
        elif ending is Ending.IN_REMARK and not judge.is_basic(row):
            (self._join if above else self._note)(index)
        elif ending is Ending.IN_REMARK and is_indented:
            cause = f"this is read as part of the REM in line {self._number}"
            self.warnings.append(self.source.warning(cause, index + 1))
            self._join(index)
        elif judge.is_basic(row):
            if ending is not Ending.OPEN:
                self._refuse(NO_NUMBER, index)
            else:
                self._join(index)
        elif RULE.fullmatch(row):
            self._note(index)
        elif not self.prose and not self._invents_name(f" {row}"):
            self._join(index)
        elif judge.is_wordy(row):
            goes_on = ending is Ending.OPEN or row.split()[0] in ("AND", "OR", "THEN")
            if not above or not goes_on or is_prose(row):
                self._note(index)
            elif is_indented:
                self._join(index)
            else:
                self._refuse(LOOSE_WORDS, index)
        elif not above and not SYNTAX.search(row) and ending is Ending.CLOSED:
            self._note(index)
        elif self.prose or (ending is Ending.CLOSED and not _is_operator(row, judge)):
            self._refuse(LOOSE_WORDS, index)
        else:
            self._join(index)

    def _ending(self) -> Ending:
        text = self.lines[-1].text.translate(TYPOGRAPHY)
        *_, last = None, *STRING_OR_REMARK.finditer(text)
        if last and last["remark"]:
            return Ending.IN_REMARK
        if last and last[0].count('"') == 1:
            return Ending.IN_STRING
        code = text[last.start() if last else 0 :].rstrip()[-LONGEST_WORD:]
        for word in self.judge.keyword.finditer(code):
            if word.end() == len(code):
                is_whole = word[0].upper() in TAKE_NOTHING + CONSTANTS
                return Ending.CLOSED if is_whole else Ending.OPEN
        is_operand = code[-1:].isalnum() or code.endswith(("$", ")", '"', "."))
        return Ending.CLOSED if is_operand else Ending.OPEN

    def _invents_name(self, more: str) -> bool:
        statement = bare_code(self.lines[-1].text).rpartition(":")[2]
        return self.judge.invents_name(statement[-2 * SCREEN_WIDTH :], more)

    def _is_in_order(self, index: int) -> bool:
        """Whether the row's number lies between those of the lines around it."""
        rank = bisect.bisect(self._openings, index)
        below = self._openings[rank : rank + 1]
        number = _number(self.rows[index])
        return self._number < number and all(
            number < _number(self.rows[each]) for each in below
        )

    def _is_like_line(self, index: int) -> bool:
        """Whether it may be a line whose keyword is mistyped."""
        is_worded = re.match(r"\s*\d{1,4} +[^-+*/^=<>,;:)\d\s]", self.rows[index])
        return bool(is_worded) and self._is_in_order(index)

    def _open(self, index: int) -> None:
        self.lines.append(TextLine(comments=self.prose))
        self.prose, self._row_count = [], 0
        if NUMBERED.match(self.rows[index]):
            self._number = _number(self.rows[index])
            self._numbers.add(self._number)
        self._glue(index)

    def _glue(self, index: int, indent: int = 0) -> None:
        self._last_row = index
        self._row_count += 1
        if self._row_count > MOST_ROWS:
            cause = f"a line may take up at most {MOST_ROWS:,} rows"
            raise self.source.error(cause, index + 1)
        self.lines[-1].extend(self.written[index][indent:], index + 1, indent + 1)

    def _join(self, index: int) -> None:
        """Word wrap drops one space, and an editor all that end a cut row."""
        above, indent = self.rows[self._last_row], _indent(self.rows[index])
        spaces = int(not above.endswith(" "))
        if self._width > len(above) and self._ending() is Ending.IN_STRING:
            spaces = self._width - len(above) + indent
        self.lines[-1].extend(" " * spaces, index + 1, max(indent, 1))
        self._glue(index, indent)

    def _note(self, index: int) -> None:
        self.prose.append(self.written[index].strip())

    def _refuse(self, cause: str, index: int) -> None:
        column = _indent(self.rows[index]) + 1
        if len(self.errors) < MOST_SLIPS:
            self.errors.append(self.source.error(cause, index + 1, column))


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip())


def _number(row: str) -> int:
    return int(NUMBERED.findall(row)[0].lstrip("0")[:9] or 0)


def _has_syntax(row: str) -> bool:
    is_note = COMMENT.match(row) or is_prose(row)
    return not is_note and bool(SYNTAX.search(row) or '"' in row)


def _is_operator(row: str, judge: ProseJudge) -> bool:
    """Whether it starts as only the rest of an expression can."""
    text = row.lstrip()
    return not text[0].isalnum() or bool(judge.keyword.match(text))
