"""What a calculator listing's notes call the registers."""

from __future__ import annotations

import re

REGISTER = r"R(?:EG(?:ISTER)?)? ?0?([0-9]{1,3})"
REGISTER_NOTE = re.compile(
    rf"{REGISTER}(?:\s*[:=]|\s+[-–—]\s|\s\s)\s*(\S.*)", re.IGNORECASE
)
NEXT_NOTE = re.compile(rf"(?:[,;]|\s)\s(?={REGISTER}\s?[:=])", re.IGNORECASE)
# What people write for a register when they have no name for it.
NO_NAMES = frozenset(
    {"free", "unused", "not used", "used", "in use", "occupied", "empty", "none"}
    | {"frei", "belegt"}
)
# A name neither starts nor ends with one of these, and holds none of the verbs.
LINKS = frozenset(
    {"on", "at", "of", "to", "for", "from", "with", "by", "and", "or", "then", "else"}
    | {"if", "when", "the", "this", "that", "it", "now", "here", "there", "as", "so"}
)
VERBS = frozenset(
    {"is", "are", "was", "were", "be", "has", "have", "will", "must", "should", "does"}
    | {"holds", "contains"}
)
MOST_WORDS = 4


def is_register_note(line: str) -> bool:
    return REGISTER_NOTE.match(line.strip()) is not None


def register_names(notes: str) -> dict[str, str]:
    """From `R2: score`, `REG 0 = Sum` or `R5: used (GOAL)`. The first name counts."""
    names: dict[str, str] = {}
    for line in notes.replace("\t", "  ").replace("\xa0", " ").split("\n"):
        for part in NEXT_NOTE.split(line.strip("#;*•| "))[::2]:
            note = REGISTER_NOTE.match(part.strip())
            if note and (name := name_in(note[2])):
                names.setdefault(f"R{int(note[1])}", name)
    return names


def name_in(description: str) -> str | None:
    """The words before a bracket, else those in it; never a formula or a sentence."""
    for part in re.split(r"[(\[]", description)[:2]:
        name = re.split(r"[,;:)\]]|\.(?: |$)|  | [-–—] ", part)[0].strip(" -–—\"'")
        is_words = re.fullmatch(r"[^\W\d_][\w '’/-]*", name)
        if is_words and name.lower() not in NO_NAMES and not _is_fragment(name):
            return name
    return None


def _is_fragment(name: str) -> bool:
    words = name.lower().split()
    if len(words) == 1:
        return words[0] in ("then", "else", "now", "here")
    is_cut = not LINKS.isdisjoint((words[0], words[-1]))
    return is_cut or len(words) > MOST_WORDS or not VERBS.isdisjoint(words)
