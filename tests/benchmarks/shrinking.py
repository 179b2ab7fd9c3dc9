"""`python -m tests.benchmarks.shrinking`: our shrinker against Hypothesis's.

Both get the same planted faults and the same generators. Hypothesis drives them through
`strategies.randoms()`, so that it can shrink each of their choices.
"""

import contextlib
import itertools
import time

import click
import hypothesis
from hypothesis import strategies

from tests.benchmarks.tables import duration, markdown
from transpile.fuzz.campaign import RandomPrograms
from transpile.fuzz.case import draw_program
from transpile.fuzz.faults import all_faults
from transpile.fuzz.judge import Judge
from transpile.fuzz.planting import MOST_PROGRAMS, planted
from transpile.fuzz.shrink import Shrinker

FAULTS = [
    ("hp25", "a test skips two steps"),
    ("hp41", "two live values share a name"),
    ("hp17b", "a - (b - c) loses its brackets"),
    ("spectrum", "break becomes continue"),
]


class OutOfTime(BaseException):
    pass


def size(case):
    return len(case.listing.source.text) + sum(map(len, case.inputs))


def ours(language, seed, seconds):
    judge, programs = Judge(), RandomPrograms(language, seed, Judge())
    for number in range(MOST_PROGRAMS):
        verdict = judge.try_case(case := programs.draw(number))
        if verdict.difference:
            start, shrinker = time.process_time(), Shrinker(case, verdict, judge)
            shrinker.run()
            return number + 1, time.process_time() - start, size(shrinker.case)
    return None


def theirs(language, seed, seconds):
    judge, counter, found = Judge(), itertools.count(1), []
    start = time.process_time()

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=MOST_PROGRAMS,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.randoms(use_true_random=False))
    def agrees(random):
        if time.process_time() > (found[0][1] if found else start) + seconds:
            raise OutOfTime
        case, count = draw_program(language, random), next(counter)
        if difference := judge.try_case(case).difference:
            found.append((count, time.process_time(), size(case)))
        assert not difference

    # Hypothesis calls a test flaky if it is broken off.
    with contextlib.suppress(AssertionError, OutOfTime, hypothesis.errors.Flaky):
        agrees()
    if not found:
        return None
    return found[0][0], time.process_time() - found[0][1], min(f[2] for f in found)


def cells(result):
    if result is None:
        return "missed", "", ""
    return str(result[0]), duration(result[1]), str(result[2])


@click.command()
@click.option("--seed", default=1)
@click.option("--seconds", default=20.0, help="For Hypothesis to find, and to shrink.")
def main(seed, seconds):
    faults, rows = {fault.effect: fault for fault in all_faults()}, []
    for language, effect in FAULTS:
        fault = faults[effect]
        with planted(fault):
            results = [way(language, seed, seconds) for way in (ours, theirs)]
        rows.append([f"{language}: {fault.effect}", *sum(map(cells, results), ())])
    figures = ["programs", "shrinking", "characters"]
    headings = ["fault", "ours: programs", *figures[1:]]
    headings += ["Hypothesis: programs", *figures[1:]]
    click.echo(markdown("Shrinking", headings, rows))


if __name__ == "__main__":
    main()
