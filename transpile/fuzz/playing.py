"""One session of a listing: a script is followed, and then inputs are improvised."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from transpile.fuzz.actions import Action, Form, Player, Value
from transpile.fuzz.case import Case
from transpile.fuzz.limits import MOST_STEPS, Endless, Recorder
from transpile.fuzz.values import Values
from transpile.listing import Listing, Options
from transpile.machines.registry import MACHINES
from transpile.runtime.frames import Frame

MOST_TURNS = 600


@dataclass(frozen=True, kw_only=True)
class Plan:
    script: tuple[Action, ...] = ()
    """Followed for as long as the listing waits where it did before."""
    setup: Mapping[str, Any] | None = None
    """None for a new one."""
    idle_turns: int = 10
    """The session ends when so many inputs in a row have reached nothing new."""
    turn_steps: int = MOST_STEPS
    """The most for one input, once something has run."""
    reached: frozenset[int] = frozenset()
    sought: Mapping[int, Sequence[Value]] = field(default_factory=dict)
    """For each wait, what its answers have been compared with."""


@dataclass(frozen=True)
class Stage:
    """A listing, and what is worked out once for all its sessions."""

    listing: Listing
    options: Options
    most_steps: int = MOST_STEPS

    @functools.cached_property
    def player(self) -> Player:
        generator = MACHINES[self.listing.language].generator()
        return generator.player(self.listing, self.options)

    @functools.cached_property
    def values(self) -> Values:
        return Values(self.listing)

    def draw_session(self, random: Random) -> Case:
        return Session(self, Plan(), random).case


class Session:
    """Plays the plan on the interpreter."""

    def __init__(self, stage: Stage, plan: Plan, random: Random) -> None:
        self._stage, self._plan, self._random = stage, plan, random
        setup, self._opening = stage.player.begin(random)
        self.setup = setup if plan.setup is None else plan.setup
        self._recorder = Recorder(stage.most_steps)
        self.events = self._recorder.events
        self._noted = 0
        self.actions: list[Action] = []
        self.places: dict[int, int] = {}
        """The turn in which each was first reached."""
        self.longest_turn = 0
        self.frames: list[Frame] | None = None
        """None if the run broke off. The case must then be run again."""
        self.is_endless = False
        try:
            self.frames = self._recorder.run(stage.listing, self._inputs(), self.setup)
        except Endless:
            # What ran before the last input can still be compared.
            self.is_endless = not self.places
            if self.places:
                self.actions.pop()
        except Exception:  # noqa: BLE001
            return
        else:
            self._take_note()

    @property
    def case(self) -> Case:
        inputs = tuple(map(str, self.actions))
        return Case(self._stage.listing, inputs, self.setup, self._stage.options)

    def _inputs(self) -> Iterator[str]:
        plan, most_steps = self._plan, self._stage.most_steps
        script, busy_until = plan.script, max(len(plan.script), len(self._opening))
        wait = -1
        for turn in range(MOST_TURNS):
            if self._take_note():
                busy_until = max(busy_until, turn)
            if self.events and (last := self.events[-1]):
                wait = last[0].index
            if turn < len(script) and script[turn].wait != wait:
                script, busy_until = (), turn
            is_long = turn >= len(script) and len(self.events) > most_steps * 0.8
            if is_long or turn >= busy_until + plan.idle_turns:
                return
            self.actions.append(
                script[turn] if turn < len(script) else self._draw(wait)
            )
            if self.places:
                limit = min(most_steps, len(self.events) + plan.turn_steps)
                self._recorder.most_steps = limit
            yield str(self.actions[-1])

    def _draw(self, wait: int) -> Action:
        stage, random, turn = self._stage, self._random, len(self.actions)
        form: Form = (
            self._opening[turn]
            if turn < len(self._opening)
            else stage.player.act(random, self.events)
        )
        action, sought = Action(wait, form, ()), self._plan.sought.get(wait, ())
        values = (stage.values.draw(blank, random, sought) for blank in action.blanks)
        return replace(action, values=tuple(values))

    def _take_note(self) -> bool:
        """Of the turn that has just ended. Says whether it reached something new."""
        events, self._noted = self.events[self._noted :], len(self.events)
        self.longest_turn = max(self.longest_turn, len(events))
        fresh = {event[0].index for event in events if event} - self.places.keys()
        self.places |= dict.fromkeys(sorted(fresh), len(self.actions))
        return not fresh <= self._plan.reached
