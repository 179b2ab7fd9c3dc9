"""A guided campaign on one listing. Its sessions depend on the seed alone."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from transpile.fuzz.aiming import sought_values
from transpile.fuzz.campaign import mapper
from transpile.fuzz.case import Case
from transpile.fuzz.comparisons import Comparison, Probe
from transpile.fuzz.guide import Feature, Guide, Order, Trial
from transpile.fuzz.judge import ENDLESS, Judge, Verdict
from transpile.fuzz.playing import Session, Stage
from transpile.listing import Listing, Options

# The guide learns between rounds, so that the number of processes makes no difference.
SMALLEST_ROUND, LARGEST_ROUND, SESSIONS_TO_GROW = 4, 64, 25


@dataclass(frozen=True)
class _Trier:
    stage: Stage
    seed: int
    judge: Judge

    def __call__(self, task: tuple[int, Order]) -> tuple[Verdict, Trial]:
        number, (plan, shot) = task
        session = Session(self.stage, plan, Random(f"{self.seed} {number}"))
        case = session.case
        trial = Trial(setup=session.setup, actions=tuple(session.actions))
        if session.frames is not None:
            verdict = self.judge.try_run(case, session.frames, session.events)
        elif session.is_endless:
            verdict = Verdict(passed_over=ENDLESS)
        else:
            verdict = self.judge.try_case(case)
        if verdict.difference or verdict.passed_over:
            return verdict, trial
        outcomes, samples = self._probe.watch(case, verdict.steps)
        features: dict[Feature, int] = dict(
            [*session.places.items(), *outcomes.items()]
        )
        nearest: dict[int, Comparison] = {}
        for sample in samples:
            if sample.distance < nearest.setdefault(sample.site, sample).distance:
                nearest[sample.site] = sample
        return verdict, replace(
            trial,
            steps=verdict.steps,
            longest_turn=session.longest_turn,
            features=features,
            nearest=nearest,
            hit=shot.result_among(samples) if shot else None,
            sought=tuple(dict.fromkeys(sought_values(session.actions, samples))),
        )

    @functools.cached_property
    def _probe(self) -> Probe:
        module = self.judge.module_of(self.stage.listing, self.stage.options)
        assert module.translation
        return Probe(module.translation)


class Exploration:
    def __init__(
        self, listing: Listing, options: Options, seed: int, judge: Judge
    ) -> None:
        self._stage = Stage(listing, options, judge.most_steps)
        self._guide, self._seed = Guide(self._stage), seed
        self._judge = judge if judge.standalone else replace(judge, standalone=True)
        self.latest = Case(listing, (), options=options)
        """The session of the verdict that was given last."""

    def verdicts(self, count: int | None, jobs: int = 1) -> Iterator[Verdict]:
        guide, random = self._guide, Random(self._seed)
        # A copy has no module, which could not be sent to another process.
        judge = self._judge if jobs == 1 else replace(self._judge)
        numbers, size = itertools.islice(itertools.count(), count), SMALLEST_ROUND
        with mapper(_Trier(self._stage, self._seed, judge), jobs) as try_all:
            while batch := list(itertools.islice(numbers, size)):
                orders = [guide.next_order(random) for _ in batch]
                tasks = zip(batch, orders, strict=True)
                for order, (verdict, trial) in zip(orders, try_all(tasks), strict=True):
                    guide.learn(order, trial)
                    self.latest = self._case(trial, len(trial.actions))
                    yield verdict
                size = min(
                    LARGEST_ROUND, SMALLEST_ROUND + batch[-1] // SESSIONS_TO_GROW
                )

    def covering_cases(self) -> list[Case]:
        """A few sessions that reach all that was reached, each cut where it is done."""
        trials, cases = self._guide.kept, []
        left = {feature for trial in trials for feature in trial.features}
        while left:
            best = max(trials, key=lambda trial: len(left & trial.features.keys()))
            turns = max(best.features[f] for f in left & best.features.keys())
            cases.append(self._case(best, turns))
            left -= best.features.keys()
        return cases

    def _case(self, trial: Trial, turns: int) -> Case:
        inputs = tuple(map(str, trial.actions[:turns]))
        return replace(self.latest, inputs=inputs, setup=trial.setup)
