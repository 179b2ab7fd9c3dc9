"""`transpile build` as a whole command, and the start of what it writes."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import click

from tests.benchmarks import long_equations
from tests.benchmarks.long_programs import SHAPES, program
from tests.benchmarks.tables import duration, markdown, ratio, rounded
from transpile.reading import machine_of_suffix

SOURCES = Path(__file__).parents[2] / "sources"
SHORT, LONG = 100, 1000
FOLDER_SIZE = 300
# The unit of `ru_maxrss`.
UNITS_IN_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def tables(repeat):
    """Bytecode is cached as in an installed package, whatever the environment says."""
    with tempfile.TemporaryDirectory() as cache:
        caching = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        caching["XDG_CACHE_HOME"] = cache
        with mock.patch.dict(os.environ, caching):
            _games_table(repeat=1)  # fills the cache
            yield _games_table(repeat)
            yield _growth_table(repeat)
            yield equations_table(repeat)
            yield folder_table()


def _games_table(repeat):
    rows = []
    for path in filter(machine_of_suffix, sorted(SOURCES.iterdir())):
        with tempfile.TemporaryDirectory() as folder:
            build = _build(path, folder, repeat)
            (module,) = Path(folder).glob("*.py")
            start = cost([module], repeat)
        rows.append([path.name, duration(build.seconds), duration(start.seconds)])
    rows.append(["Python alone", "", duration(cost(["-c", ""], repeat).seconds)])
    return markdown("Games", ["listing", "whole command", "module starts"], rows)


def _growth_table(repeat):
    floor = _build_text("10 PRINT 1\n", repeat)
    rows = [["one line", *_cells(floor), "", "", ""]]
    for shape in SHAPES:
        short, long = (_build_text(program(shape, n), repeat) for n in (SHORT, LONG))
        growth = [ratio(more / less) for more, less in zip(long, short, strict=True)]
        own = ratio((long.seconds - floor.seconds) / (short.seconds - floor.seconds))
        rows.append([f"{shape}, {SHORT} lines", *_cells(short), "", "", ""])
        rows.append([f"{shape}, {LONG:,} lines", *_cells(long), *growth, own])
    headings = ["BASIC program", "time", "memory"]
    headings += ["growth in time", "in memory", "in time beyond one line's"]
    return markdown("Long listings", headings, rows)


def equations_table(repeat):
    floor, rows = _build_text("Y=X", repeat, ".hp17b").seconds, []
    for shape in long_equations.SHAPES:
        texts = (long_equations.equation(shape, terms) for terms in (100, 1000))
        short, long = (_build_text(text, repeat, ".hp17b").seconds for text in texts)
        own = ratio((long - floor) / (short - floor))
        rows.append([shape, duration(short), duration(long), ratio(long / short), own])
    headings = ["equation", "100 terms", "1,000 terms", "growth", "beyond one term's"]
    return markdown("Long equations", headings, rows)


def folder_table(count=FOLDER_SIZE):
    """Copies of the games, built once each way."""
    games = itertools.cycle(filter(machine_of_suffix, sorted(SOURCES.iterdir())))
    with tempfile.TemporaryDirectory() as folder:
        sources = Path(folder, "sources")
        sources.mkdir()
        for number, game in enumerate(itertools.islice(games, count)):
            (sources / f"n{number}_{game.name}").write_bytes(game.read_bytes())

        def timed(output, *options):
            start = time.perf_counter()
            arguments = ["build", sources, "-o", Path(folder, output), *options]
            seconds = cost(["-m", "transpile", *arguments], repeat=1).seconds
            return seconds, time.perf_counter() - start

        builds = {
            "first, in one process": timed("alone", "--jobs=1"),
            "first, on all cores": timed("shared"),
            "again, unchanged": timed("shared"),
        }
    first = builds["first, in one process"][1]
    rows = [
        [name, duration(seconds), duration(elapsed), ratio(first / elapsed)]
        for name, (seconds, elapsed) in builds.items()
    ]
    headings = ["build", "processor time", "elapsed", "speed"]
    return markdown(f"A folder of {count} listings", headings, rows)


def cost(arguments, repeat):
    """The least that Python needs for these arguments, with no input."""
    runs = [_run([sys.executable, *arguments]) for _ in range(repeat)]
    return Cost(*map(min, zip(*runs, strict=True)))


def _run(command):
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE, text=True
    ) as process:
        complaint = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{' '.join(map(str, command))}:\n{complaint}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / UNITS_IN_MEGABYTE)


def _build(listing, folder, repeat):
    """The module is deleted before each run, which would otherwise compile nothing."""
    runs = []
    for _ in range(repeat):
        for module in Path(folder).glob("*.py"):
            module.unlink()
        runs.append(cost(["-m", "transpile", "build", listing, "-o", folder], 1))
    return Cost(*map(min, zip(*runs, strict=True)))


def _build_text(text, repeat, suffix=".bas"):
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, f"long{suffix}")
        listing.write_text(text, encoding="utf-8")
        return _build(listing, folder, repeat)


def _cells(cost):
    return duration(cost.seconds), f"{rounded(cost.megabytes)} MB"
