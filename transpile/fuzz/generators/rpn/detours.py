"""Keys that lead a calculator off the beaten path, between a session's lines."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

# The other sessions test the translation alone, unless they meet an error.
SHARE = 0.3
STEPPING = "SST", "SST SST SST", "BST", "BST SST", "R/S"


def with_detours(
    lines: Sequence[str], keys: Sequence[str], random: Random
) -> list[str]:
    """The first line stays first: it sets up what makes the program end."""
    session = list(lines)
    if random.random() < SHARE:
        for _ in range(random.randint(1, 4)):
            detour = random.choice((*STEPPING, *keys))
            session.insert(random.randint(1, len(session)), detour)
    return session
