"""Answering a BASIC program's waits."""

from __future__ import annotations

from random import Random
from typing import Any

from transpile.fuzz.actions import NUMBER, PLAIN_CHARACTERS, Blank, Form
from transpile.fuzz.tangles import Events
from transpile.listing import Options
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import statements_of, walk


def draw_setup(random: Random) -> dict[str, int]:
    return {"seed": random.randrange(65536), "frames": random.randrange(100_000)}


class BasicPlayer:
    key, text = Blank(PLAIN_CHARACTERS, 1), Blank(PLAIN_CHARACTERS, 28)

    def __init__(self, listing: s.BasicListing, options: Options) -> None:
        self._questions = {
            place: [
                self.text if s.is_string(node.target) else NUMBER
                for node in walk(statement)
                if isinstance(node, s.Ask)
            ]
            for program in listing.programs
            for place, statement in statements_of(program)
            if isinstance(statement, s.Input)
        }

    def begin(self, random: Random) -> tuple[dict[str, Any], list[Form]]:
        return draw_setup(random), []

    def act(self, random: Random, events: Events) -> Form:
        answered = 0
        for event in reversed(events):
            if event is None:
                answered += 1
            elif event[0] not in self._questions:
                break
            elif event[1] == "INPUT":
                return self._questions[event[0]][answered:][:1] or [self.key]
        return [self.key]
