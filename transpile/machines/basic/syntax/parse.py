"""Reading a text listing, in any of the forms that people and their tools write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.assemble import assemble, with_warnings
from transpile.machines.basic.syntax.coded import LINE_HEAD, CodedLine, Refusal
from transpile.machines.basic.syntax.labels import Numbering
from transpile.machines.basic.syntax.notation import Escapes, Notation, Preamble
from transpile.machines.basic.syntax.prose import ProseJudge
from transpile.machines.basic.syntax.rows import MOST_SLIPS, Joiner, TextLine
from transpile.machines.basic.syntax.statements import LineParser
from transpile.machines.basic.syntax.tokenise import Tokeniser
from transpile.machines.basic.syntax.words import NUMBERED, assigned_words, opens_line
from transpile.source import Diagnostic, ListingError, Source, raise_all

LAST_LINE = 9999
MOST_TEXT_ROWS = 30_000
# The characters that `\{0x10}` takes for one byte.
LONGEST_ESCAPE = 7
# As zmakebas and BASin number a listing that has no numbers.
USUAL_STEP, BASIN_STEP = 2, 10


@dataclass(frozen=True)
class TextParser:
    dialect: Dialect

    def parse(self, source: Source, notes: str = "") -> s.BasicListing:
        notation = self.dialect.notation
        rows = source.text.rstrip("\x1a\n").split("\n")
        if len(rows) > MOST_TEXT_ROWS:
            raise source.error(f"a listing may have at most {MOST_TEXT_ROWS:,} rows")
        longest = max(rows, key=len)
        if len(longest) > LONGEST_ESCAPE * notation.room:
            raise _too_big(source, notation, rows.index(longest) + 1)
        if sum(map(opens_line, rows)) * (LINE_HEAD + 2) > notation.room:
            raise _too_big(source, notation, 1)
        escapes = self._escapes(source)
        preamble = notation.preamble(source, notation)
        rows = ["" if n in preamble.rows else row for n, row in enumerate(rows, 1)]
        tokeniser = Tokeniser(notation, escapes, assigned_words("\n".join(rows)))
        judge = ProseJudge(rows, notation, partial(_parses, source, tokeniser))
        joiner = Joiner(source, rows, judge)
        step = BASIN_STEP if preamble.rows else USUAL_STEP
        step = min(step, max(1, LAST_LINE // (len(joiner.lines) + 10)))
        numbering = Numbering(
            source, joiner.lines, None if joiner.is_numbered else step
        )
        editor = Editor(source, tokeniser)
        coded = list(editor.enter(numbering.lines))
        parser = LineParser(source, notation)
        lines = tuple(parser.typed_lines(coded))
        stages = preamble, joiner, numbering, editor, parser
        raise_all(error for stage in stages for error in stage.errors)
        if not lines:
            raise source.error("there is no line of BASIC")
        program = s.BasicProgram(
            lines,
            variables=preamble.variables,
            auto_start=_start(source, preamble, numbering),
            stored=b"".join(line.stored for line in coded),
            stored_variables=preamble.stored_variables,
            address=notation.program_address,
        )
        around = [notes, "\n".join(joiner.heading), "\n".join(joiner.prose)]
        listing = assemble(
            source,
            self.dialect,
            program,
            heading="\n\n".join(filter(None, map(str.strip, around))),
            comments={line.places[0]: editor.comments[line.number] for line in lines},
        )
        return with_warnings(listing, [*joiner.warnings, *editor.warnings])

    def _escapes(self, source: Source) -> Escapes:
        known = {each.name: each for each in self.dialect.notation.escapes}
        if source.escapes is None:
            return self.dialect.notation.settle_escapes(source)
        if source.escapes not in known:
            raise source.error(
                f"{source.escapes} writes no {self.dialect.notation.title} listings; "
                f"choose the escapes from {', '.join(known)}"
            )
        return known[source.escapes]


class Editor:
    """As at the keyboard, a line replaces an earlier one, and a number deletes it."""

    def __init__(self, source: Source, tokeniser: Tokeniser) -> None:
        self.source, self.tokeniser = source, tokeniser
        self.comments: dict[int, str] = {}
        self.errors: list[ListingError] = []
        self.warnings: list[Diagnostic] = []

    def enter(self, texts: Iterable[TextLine]) -> Iterator[CodedLine]:
        notation = self.tokeniser.notation
        typed: dict[int, CodedLine] = {}
        size = 0
        for text in texts:
            row = text.origins[0][0]
            try:
                line = self._encode(text)
            except ListingError as error:
                self.errors.append(error)
                if len(self.errors) == MOST_SLIPS:
                    break
                continue
            is_deletion = line.codes == notation.line_end
            if replaced := typed.pop(line.number, None):
                size -= LINE_HEAD + len(replaced.codes)
                verb = "deletes" if is_deletion else "replaces"
                cause = f"this {verb} the line {line.number} above, as at the keyboard"
                self.warnings.append(self.source.warning(cause, row))
            if not is_deletion:
                typed[line.number] = line
                self.comments[line.number] = "\n".join(text.comments).strip()
                size += LINE_HEAD + len(line.codes)
            if size > notation.room:
                raise _too_big(self.source, notation, row)
        offset = 0
        for _, line in sorted(typed.items()):
            yield replace(line, offset=offset)
            offset += LINE_HEAD + len(line.codes)

    def _encode(self, line: TextLine) -> CodedLine:
        numbered = NUMBERED.match(line.text)
        assert numbered
        digits = numbered[1].lstrip("0") or "0"
        if len(digits) > len(str(LAST_LINE)):
            cause = f"line numbers run from 0 to {LAST_LINE}"
            raise self.source.error(cause, *line.origins[numbered.start(1)])
        origins = line.origins[numbered.end() :]
        try:
            codes, offsets, remark = self.tokeniser.stored(line.text[numbered.end() :])
        except Refusal as refusal:
            cause = f"line {digits}: {refusal.cause}"
            raise self.source.error(cause, *origins[refusal.offset]) from None
        row, column = line.origins[len(line.text.rstrip()) - 1]
        places = [*(origins[offset] for offset in offsets), (row, column + 1)]
        ending = self.tokeniser.notation.line_end
        return CodedLine(int(digits), codes + ending, places, remark)


def _parses(source: Source, tokeniser: Tokeniser, text: str) -> bool:
    """Whether the text is statements, and more than a remark."""
    notation = tokeniser.notation
    try:
        codes = tokeniser.stored(text).codes + notation.line_end
        statements, _ = LineParser(source, notation).statements(CodedLine(0, codes, ()))
    except Refusal:
        return False
    return not isinstance(statements[0], s.Rem)


def _start(source: Source, preamble: Preamble, numbering: Numbering) -> int | None:
    start = preamble.start
    if start.startswith("@"):
        if start[1:] not in numbering.labels:
            raise source.error(f"there is no label {start}", min(preamble.rows))
        start = numbering.labels[start[1:]]
    return int(start) if start else None


def _too_big(source: Source, notation: Notation, row: int) -> ListingError:
    return source.error(
        f"the program does not fit: the {notation.title} has room for "
        f"{notation.room:,} bytes",
        row,
    )
