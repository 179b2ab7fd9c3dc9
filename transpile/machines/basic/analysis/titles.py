"""Names for routines, from the REMs that head them."""

from __future__ import annotations

import itertools
import re

from transpile.ir.names import identifier
from transpile.machines.basic.analysis.steps import Step, Unit
from transpile.machines.basic.syntax import nodes as s

MOST_WORDS = 4
# A heading's title ends where an explanation starts.
EXPLANATION = re.compile(r"(?<=\w)\s*(?:[:(,;=]|\s-+\s|\.\s).*\w.*")
FILLER = re.compile(r"(?i)\b(?:sub-?routine|routine|sub|gosub)\b(?: (?:to|for)\b)?")
ARTICLE = re.compile("(?i)an?|the")
# No title starts or ends with one of these.
LINK = re.compile("(?i)and|as|at|but|by|for|from|if|in|of|on|or|so|then|to|when|with")
# Nor has it any of these, which make a sentence.
SENTENCE = re.compile(
    "(?i)is|are|was|were|be|been|has|have|will|must|can|should|"
    "it|its|this|that|these|there|here|we|you|which"
)


def titles(unit: Unit) -> dict[Step, str]:
    """Names for the lines that open with a REM, or follow lines that only have REMs."""
    headings: dict[Step, str] = {}
    heading = ""
    pairs = list(zip(unit.program.lines, unit.line_starts, strict=True))
    for line, start in pairs:
        first, last = line.statements[0], line.statements[-1]
        remark = first if isinstance(first, s.Rem) else last
        # The later REMs of a heading only go on with what the first says.
        if isinstance(remark, s.Rem) and not heading and re.search(r"\w", remark.text):
            heading = FILLER.sub("", remark.text).strip(" :-*=")
        if heading:
            headings[start] = heading
        if not isinstance(first, s.Rem):
            heading = ""
    # A heading may open with a row of stars.
    for line, start in reversed(pairs):
        if isinstance(line.statements[0], s.Rem) and start.following in headings:
            headings.setdefault(start, headings[start.following])
    return {start: name for start, text in headings.items() if (name := _title(text))}


def _title(heading: str) -> str:
    """The whole of a short heading. A part of a longer one would only mislead."""
    words = re.findall(r"\w+", EXPLANATION.sub("", heading).replace("'", ""))
    if len(words) > MOST_WORDS:
        # Before a link or at the end, "a" is a variable: "gcd of a and b".
        words = [
            word
            for word, following in itertools.pairwise([*words, "and"])
            if not ARTICLE.fullmatch(word) or LINK.fullmatch(following)
        ]
    if not 0 < len(words) <= MOST_WORDS or any(map(SENTENCE.fullmatch, words)):
        return ""
    if LINK.fullmatch(words[0]) or LINK.fullmatch(words[-1]) or words[-1] == "the":
        return ""
    name = identifier(" ".join(words), "sub")
    return "" if name == "sub" else name
