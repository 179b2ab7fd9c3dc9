"""What tells solver equations from prose and from other languages.

A long equation is often posted as a skeleton, `IF(S(GO): A below : B below)`, whose
lettered sections follow it. They are set in here, character for character.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from transpile.machines.finding.lines import (
    FRAGMENT,
    PLAIN,
    SHORT,
    WHOLE,
    Find,
    Line,
    is_prose,
)
from transpile.machines.solver.syntax.layout import SIGNATURE
from transpile.machines.solver.syntax.parse import parse
from transpile.source import ListingError, Source

WHOLE_LINES = 5
MOST_SECTIONS = 200
_SIGNS = r"-+−–*×/÷^=<>≠≤≥:"
_WORD_OPERATOR = re.compile(r"(?<![^\s(])(?:X|AND|OR|XOR|NOT)(?!\S)", re.IGNORECASE)
_TWO_WORDS = re.compile(r"[^\W\d]\w*[,.;]?\s+(?![xX][^a-z])[^\W\d]|[\"•;]|\w\.\s*$")
_OPENS = re.compile(rf"\s*(?:[{_SIGNS})]|X[\s(]|(?:AND|OR|XOR)\s)", re.IGNORECASE)
_DANGLES = re.compile(rf"(?:[{_SIGNS}(]|\s(?:X|AND|OR|XOR))\s*$", re.IGNORECASE)
_LABEL = re.compile(r"\s*[^\sa-z:()=]{1,10}\s*:\s*")
_NAME = re.compile(r"(?<![\w.])[^\W\d]")
_ARITHMETIC = re.compile(r"[\w)%$#]\s*[-+−–*×/÷^xX]\s*[-\w(.%$#]|\w\(")
_OWN_FUNCTION = re.compile(
    r"(?:IF|L|Σ|∑|SIGMA|[SU][SP][PF]V)\s*\([^;,:]{0,200}:", re.IGNORECASE
)
_PLACEHOLDER = re.compile(
    r"""(?<![\w#%$])(?:
        (?i:(?:see\s+)?(?:section|part)|see)\s+(?P<named>[A-Z])(?i:\s+(?:below|here))?
        | (?P<below>[A-Z])\s+(?i:below|here)
    )(?!\w)
    | [\[{<]\s*(?i:(?:section|part)\s+)?(?P<bracketed>[A-Z])(?i:\s+below)?\s*[\]}>]""",
    re.VERBOSE,
)
_HEADING = re.compile(
    r"""[\s#*]*(?i:(?:section|part)\s+)?[\[{<(]?(?P<letter>[A-Z])
    (?:[\]}>).:*]+(?:\s+|$)|\s+[-–=]\s+|\s+|$)""",
    re.VERBOSE,
)


def find(lines: Sequence[Line]) -> list[Find]:
    finder = _Finder(lines)
    finds = []
    for index, line in enumerate(lines):
        if index not in finder.used and _can_start(line.text):
            finder.fault = None
            equation = tuple(finder.equation(index, line))
            if (weight := _weight(equation, bool(finder.fault))) is not None:
                score = len({line.number for line in equation if not line.is_blank})
                fault = finder.fault or _bullet(line) or finder.loose_term()
                finds.append(Find(equation, score, weight, fault))
    return finds


@dataclass
class _Finder:
    lines: Sequence[Line]
    used: set[int] = field(default_factory=set)
    fault: tuple[str, Line] | None = None
    sections: int = 0
    end: int = 0
    """The index of the line after the formula that was read last."""

    def equation(self, index: int, first: Line, open_: str = "") -> Iterator[Line]:
        """The formula that starts here, with its sections set in."""
        end = self.end = self._end(index, first)
        self.used.update(range(index, end))
        for line in [first, *self.lines[index + 1 : end]]:
            start = 0
            for placeholder in _PLACEHOLDER.finditer(line.text):
                yield line.cut(start, placeholder.start())
                yield from self._section(placeholder, line, end, open_)
                start = placeholder.end()
            yield line.cut(start)

    def loose_term(self) -> tuple[str, Line] | None:
        """A term that a little prose has cut off from the formula above."""
        below = (
            line for line in self.lines[self.end : self.end + 6] if not line.is_blank
        )
        line = next((line for line in below if not is_prose(_plain(line.text))), None)
        if (
            line
            and re.match(r"\s*[+×÷]\s*[(A-ZΣ0-9]", line.text)
            and _is_formula(line.text)
        ):
            return (
                "this carries on the equation above: start the prose between with ;",
                line,
            )
        return None

    def _end(self, index: int, first: Line) -> int:
        """A formula goes on while a bracket is open or an operator joins two lines."""
        last, depth, end = first.text, _depth(first.text), index + 1
        for at in range(end, len(self.lines)):
            line = self.lines[at]
            if line.is_blank:
                continue
            is_term = at == end and line.text.lstrip().startswith(("+", "×", "÷"))
            if depth <= 0 and SIGNATURE.fullmatch(line.text):
                break
            if line.block != first.block or (
                is_prose(_plain(line.text)) and not is_term
            ):
                break
            is_joined = _DANGLES.search(last) or _OPENS.match(line.text)
            is_wrapped = at == end and _is_rest_of_a_line(line.text)
            if not (depth > 0 or is_joined or is_wrapped):
                break
            last, depth, end = line.text, depth + _depth(line.text), at + 1
        return end

    def _section(
        self, placeholder: re.Match[str], line: Line, after: int, open_: str
    ) -> Iterator[Line]:
        letter = placeholder[placeholder.lastgroup or 0]
        cause = f"the equation refers to a section {letter}, but none follows it"
        start = None
        self.sections += 1
        if self.sections > MOST_SECTIONS:
            cause = f"an article may refer to sections at most {MOST_SECTIONS} times"
        elif letter not in open_:
            start = self._section_start(letter, after)
        if start is None:
            self.fault = self.fault or (cause, line.cut(placeholder.start()))
            return
        brackets = "()" if placeholder["bracketed"] else ""
        at = line.offset + placeholder.start()
        yield from (Line(sign, line.number, at, line.block) for sign in brackets[:1])
        yield from self.equation(*start, open_ + letter)
        yield from (Line(sign, line.number, at, line.block) for sign in brackets[1:])

    def _section_start(self, letter: str, after: int) -> tuple[int, Line] | None:
        """The first formula on or under the next heading that has this letter."""
        is_headed = False
        for index in range(after, len(self.lines)):
            line = self.lines[index]
            heading = _HEADING.match(line.text)
            if heading and not _OPENS.match(line.text, heading.end()):
                if heading["letter"] == letter:
                    is_headed, line = True, line.cut(heading.end())
                elif not is_prose(line.text) or "  " in heading[0].lstrip():
                    is_headed = False
            if is_headed and _is_formula(line.text) and _ARITHMETIC.search(line.text):
                return index, line
        return None


def _bullet(first: Line) -> tuple[str, Line] | None:
    cause = "this could be a bullet or a minus: remove it, or the blank after it"
    return (cause, first) if re.match(r"\s*[-–]\s", first.text) else None


def _depth(text: str) -> int:
    return text.count("(") - text.count(")")


def _plain(text: str) -> str:
    return _WORD_OPERATOR.sub("*", _PLACEHOLDER.sub("0", text))


def _is_formula(text: str) -> bool:
    return not (_TWO_WORDS.search(_plain(text)) or is_prose(_plain(text)))


def _can_start(text: str) -> bool:
    if _OPENS.match(text.lstrip("-")) or is_prose(_plain(text)):
        return False
    # A first line with a slip in it must not leave the rest to pass as the equation.
    if "=" in text and re.search(r"[+×÷^(]\s*$", text):
        return True
    return bool(re.search("[=(×÷^]", text) or _LABEL.fullmatch(text)) and _is_formula(
        text
    )


def _is_rest_of_a_line(text: str) -> bool:
    return "=" not in text and bool(re.search(r"[+*×÷^()]", text)) and _is_formula(text)


def _weight(lines: Sequence[Line], is_faulty: bool) -> int | None:
    """How surely this is an equation for the solver. None if it is no equation."""
    written = "\n".join(line.text for line in lines)
    text = _WORD_OPERATOR.sub("*", written)
    if _OWN_FUNCTION.search(text):
        return WHOLE if len(lines) >= WHOLE_LINES or is_faulty else PLAIN
    names, has_arithmetic = _NAME.findall(text), _ARITHMETIC.search(text)
    relates_names = "=" in text and has_arithmetic and len(names) > 1
    in_capitals = text.partition("\n\n")[0].replace("x", "").isupper()
    is_plain = relates_names and (in_capitals or re.search("[×÷]", text))
    if is_plain or (is_faulty and "=" in text):
        return PLAIN
    # Anything else could be in any language, so it must at least be a sound equation.
    if not (names and ("=" in text or has_arithmetic) and _is_sound(written)):
        return None
    return SHORT if relates_names else FRAGMENT


def _is_sound(text: str) -> bool:
    try:
        parse(Source("", text), most_errors=1)
    except ListingError:
        return False
    return True
