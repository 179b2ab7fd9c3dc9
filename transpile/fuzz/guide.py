"""Choosing a listing's next session from what the earlier ones reached.

A session that reaches a new place, or a new outcome of a comparison, is kept, to be
continued or varied. A comparison that has only come out one way is a goal: the session
that came nearest is kept too, and aimed at it.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from transpile.fuzz.actions import Action, Value
from transpile.fuzz.aiming import Shot, aim
from transpile.fuzz.comparisons import Comparison, Outcome
from transpile.fuzz.playing import Plan, Stage

Feature = int | Outcome
"""The index of a place, or an outcome."""

# Taking an input and comparing its frame costs about as much as this many steps.
STEPS_A_TURN = 100
IDLE_TURNS = 1, 2, 2, 4, 4, 8, 8, 16, 40, 100
# One unlucky answer can keep a listing busy for long, so most turns are cut early.
SHARES_OF_STEPS = 0.02, 0.02, 0.02, 0.02, 0.1, 0.1, 0.1, 1
MOST_SOUGHT = 100


@dataclass(frozen=True, kw_only=True)
class Trial:
    """What the guide learns of a session. It has no features unless the runs agreed."""

    setup: Mapping[str, Any]
    actions: tuple[Action, ...]
    steps: int = 0
    longest_turn: int = 0
    features: Mapping[Feature, int] = field(default_factory=dict)
    """The turn in which each was first reached."""
    nearest: Mapping[int, Comparison] = field(default_factory=dict)
    """For each site, the comparison whose operands lay closest."""
    hit: Comparison | None = None
    """What became of the comparison that it was aimed at."""
    sought: tuple[tuple[int, Value], ...] = ()


@dataclass
class Lead:
    """The start of a session, up to something of interest."""

    trial: Trial
    turns: int
    comparison: Comparison | None = None
    uses: int = 0

    @property
    def script(self) -> tuple[Action, ...]:
        return self.trial.actions[: self.turns]

    @property
    def promise(self) -> float:
        share = (self.turns + 1) / (len(self.trial.actions) + 1)
        cost = self.trial.steps * share + STEPS_A_TURN * (self.turns + 5)
        return 1 / (1 + self.uses) / math.sqrt(cost)


Order = tuple[Plan, Shot | None]


class Guide:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.kept: list[Trial] = []
        self._features: set[Feature] = set()
        self._leads: list[Lead] = []
        self._goals: dict[int, Lead] = {}
        self._latest: dict[int, Lead] = {}
        """For each goal, the last session that met it without being aimed."""
        self._sought: dict[int, tuple[Value, ...]] = {}
        self._corrections: deque[Order] = deque()

    def next_order(self, random: Random) -> Order:
        if self._corrections:
            return self._corrections.popleft()
        plan = Plan(
            idle_turns=random.choice(IDLE_TURNS),
            turn_steps=round(random.choice(SHARES_OF_STEPS) * self._stage.most_steps),
            reached=frozenset(f for f in self._features if isinstance(f, int)),
            sought=dict(self._sought),
        )
        choice = random.random()
        leads = list(self._goals.values()) if choice < 0.45 else self._leads
        if choice > 0.85 or not leads:
            return plan, None
        lead = random.choices(leads, [lead.promise for lead in leads])[0]
        lead.uses += 1
        # The nearest session may have no answer that moves the operands.
        if lead.comparison and lead.uses > 2 and random.random() < 0.5:
            lead = self._latest.get(lead.comparison.site, lead)
        plan = replace(
            plan,
            script=lead.script,
            setup=lead.trial.setup,
            turn_steps=max(plan.turn_steps, 2 * lead.trial.longest_turn),
        )
        goal = lead.comparison if random.random() < 0.75 else None
        if goal and (shot := aim(lead.script, goal, random)):
            return replace(plan, script=shot.changed, idle_turns=2), shot
        return self._varied(plan, random), None

    def learn(self, order: Order, trial: Trial) -> None:
        plan, shot = order
        new = [t for f, t in trial.features.items() if f not in self._features]
        if new:
            self.kept.append(trial)
            self._features.update(trial.features)
            self._leads += (Lead(trial, turn) for turn in sorted(set(new))[-3:])
        for site, comparison in trial.nearest.items():
            self._weigh(site, Lead(trial, comparison.turn, comparison))
            if not shot:
                self._latest[site] = Lead(trial, comparison.turn, comparison)
        for wait, value in trial.sought:
            if value not in (known := self._sought.get(wait, ())):
                self._sought[wait] = (*known, value)[-MOST_SOUGHT:]
        is_miss = shot and shot.comparison.site in self._goals
        if shot and is_miss and trial.hit and (shot := shot.corrected(trial.hit)):
            self._corrections.append((replace(plan, script=shot.changed), shot))

    def _weigh(self, site: int, lead: Lead) -> None:
        """Makes it the site's goal if it is nearer, or as near and shorter."""
        if {(site, True), (site, False)} <= self._features:
            self._goals.pop(site, None)
            return
        best = self._goals.setdefault(site, lead)
        assert best.comparison and lead.comparison
        ours, theirs = lead.comparison.distance, best.comparison.distance
        if (ours, lead.turns) < (theirs, best.turns):
            lead.uses = best.uses // 2 if ours < theirs else best.uses
            self._goals[site] = lead

    def _varied(self, plan: Plan, random: Random) -> Plan:
        """As it is, to be continued; or cut short, with another seed, or changed."""
        script, choice = list(plan.script), random.random()
        if choice < 0.12:
            return replace(plan, setup=None)
        if choice < 0.5 or not script:
            return plan
        turn = len(script) - 1 - int(len(script) * random.random() ** 3)
        action = script[turn]
        if choice < 0.7 or not action.values:
            del script[turn:]
        elif choice < 0.8:
            script += script[turn:] * random.choice((1, 3, 10))
        else:
            rank = random.randrange(len(action.values))
            sought = self._sought.get(action.wait, ())
            value = self._stage.values.draw(action.blanks[rank], random, sought)
            script[turn] = action.with_value(rank, value)
        return replace(plan, script=tuple(script))
