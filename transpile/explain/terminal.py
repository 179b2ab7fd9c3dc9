"""The explanation as text. All goes through `Text`, so a listing is never markup."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console
from rich.text import Text

from transpile.explain import Explanation
from transpile.explain.colours import tokens
from transpile.explain.correspondence import Code, Correspondence, Piece
from transpile.explain.findings import Section

STYLES = {
    "comment": "dim",
    "keyword": "magenta",
    "connective": "magenta",
    "function": "bold blue",
    "number": "cyan",
    "string": "green",
}
# In columns. A longer step is folded, and a narrower terminal gets one column.
WIDEST_LISTING = 88
NARROWEST_TERMINAL = 72
# So wide that no line of Python is folded on its way into a pipe.
PIPE_WIDTH = 10_000
HANG = 2


def show(explanation: Explanation, console: Console) -> None:
    width = console.width if console.is_terminal else PIPE_WIDTH
    view = View(explanation.sides, console, width)
    heading = f"{explanation.name} ({explanation.machine})"
    lines = itertools.chain(
        view.columns(heading) if width >= NARROWEST_TERMINAL else view.stack(heading),
        [Text()],
        *map(view.section, explanation.report),
    )
    _write(lines, console)


def show_passes(passes: Iterable[tuple[str, list[str]]], console: Console) -> None:
    for heading, lines in passes:
        title = Text(f"==== {heading} ====", "bold")
        _write([title, *map(Text, lines), Text()], console)


def _write(lines: Iterable[Text], console: Console) -> None:
    for line in lines:
        line.rstrip()
        console.print(line, soft_wrap=True)


class View:
    def __init__(self, sides: Correspondence, console: Console, width: int) -> None:
        self.sides, self.console, self.width = sides, console, width
        self.box = box.ASCII2 if console.options.ascii_only else box.SQUARE
        self.stretches = list(sides.stretches())
        self.adds_labels = not sides.has_labels()
        longest_label = max(len(place.label) for place in sides.steps)
        self.margin = 3 + longest_label if self.adds_labels else 2
        pieces = (piece for pieces, _ in self.stretches for piece in pieces)
        self.widest = self.margin + max(_listed(piece).cell_len for piece in pieces)

    def columns(self, heading: str) -> Iterator[Text]:
        longest = max(len(line.text) for line in self.sides.code)
        room = max(self.width - longest - 3, self.width * 2 // 5)
        left = min(self.widest, WIDEST_LISTING, room)
        right = self.width - left - 3
        yield from self.fold(Text(heading, "bold"), self.width)
        yield Text(self.box.get_top([left + 1, min(longest, right) + 1])[1:-1], "dim")
        for pieces, code in self.stretches:
            steps = [row for p in pieces for row in self.step(p, left)]
            python = [row for line in code for row in self.fold(_python(line), right)]
            for step, line in itertools.zip_longest(steps, python, fillvalue=Text()):
                gap = " " * (left - step.cell_len)
                yield Text.assemble(
                    step, gap, (f" {self.box.mid_vertical} ", "dim"), line
                )

    def stack(self, heading: str) -> Iterator[Text]:
        """Each stretch of the listing above its Python."""
        yield from self.fold(Text(heading, "bold"), self.width)
        for pieces, code in self.stretches:
            for piece in pieces:
                yield from self.step(piece, self.width)
            for line in code:
                for row in self.fold(_python(line), self.width - 2):
                    yield Text.assemble((f"{self.box.mid_vertical} ", "dim"), row)

    def section(self, section: Section) -> Iterator[Text]:
        none = "" if section.findings else " none"
        title = Text.assemble((f"{section.title}:", "bold"), none)
        yield from self.fold(title, self.width)
        for finding in section.findings:
            line = Text.assemble(
                "  ", (finding.subject, "yellow"), f": {finding.cause}"
            )
            yield from self.fold(line, self.width)
            for detail in finding.details:
                yield from self.fold(Text(f"    {detail}"), self.width)

    def step(self, piece: Piece, width: int) -> Iterator[Text]:
        mark = "?" if piece.misses_target else "-" if piece.unreachable else " "
        label = piece.place.label if piece.place and self.adds_labels else ""
        margin = Text.assemble((mark, "bold yellow"), " ", (label, "dim"))
        for row in self.fold(_listed(piece), width - self.margin):
            yield Text.assemble(margin, " " * (self.margin - len(margin)), row)
            margin = Text()

    def fold(self, text: Text, width: int) -> Sequence[Text]:
        """Further rows hang below the first, which keeps Python's blocks in sight."""
        if text.cell_len <= width:
            return [text]
        depth = len(text) - len(text.plain.lstrip())
        indent = min(depth, width // 2)
        rows = text[depth:].wrap(self.console, max(width - indent - HANG, 1))
        for number, row in enumerate(rows):
            row.rstrip()
            row.pad_left(indent + HANG * bool(number))
        return list(rows)


def _listed(piece: Piece) -> Text:
    """Further statements of a line are set in from its number."""
    is_further = ":" in piece.name and not piece.name.endswith(":1")
    text = f"    {piece.text.strip()}" if is_further else piece.text.rstrip()
    return Text(text, "dim" if piece.unreachable or not piece.place else "")


def _python(line: Code) -> Text:
    parts = ((text, STYLES.get(kind, "")) for kind, text in tokens(line.text))
    return Text.assemble(*parts)
