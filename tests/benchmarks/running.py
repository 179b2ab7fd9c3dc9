"""Generated modules beside the reference interpreter, SkoolKit and the machine."""

import json
import runpy
import statistics
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest import mock

import click

import transpile
from tests.benchmarks import floats
from tests.benchmarks.tables import duration, markdown, ratio
from transpile.fuzz.simulators import z80 as firmware_z80
from transpile.fuzz.simulators.opinions import NoFirmware
from transpile.fuzz.simulators.spectrum import firmware
from transpile.machines.registry import MACHINES

LISTINGS = Path(__file__).parent / "listings"
# A dialect may do without listings: it runs on the code of another machine.
LANGUAGES = [
    name
    for name, machine in MACHINES.items()
    if not machine.dialect_of or (LISTINGS / name).is_dir()
]
# The fuzzer gives up on the ROM much sooner.
ONE_HOUR_OF_CYCLES = 3600 * 3_500_000


@dataclass(frozen=True)
class Benchmark:
    path: Path
    inputs: list[str]
    expect: list[dict]
    machine_seconds: float
    estimated: bool = False

    def seconds(self, engine, replay):
        """How long one run takes. It must give the machine's own frames."""
        start = time.process_time()
        frames = replay(self.inputs)
        elapsed = time.process_time() - start
        shown = [
            {key: frame.get(key) for key in expected}
            for frame, expected in zip(frames, self.expect, strict=False)
        ]
        if len(frames) != len(self.expect) or shown != self.expect:
            raise click.ClickException(f"{self.path}: the {engine} gave {frames}")
        return elapsed


def benchmarks(language):
    suffix = MACHINES[language].text_suffixes[0]
    return [
        Benchmark(path, **json.loads(path.with_suffix(".json").read_bytes()))
        for path in sorted((LISTINGS / language).glob(f"*{suffix}"))
    ]


def table(language, repeat):
    engines = {"interpreter": transpile.interpret}
    if language == "spectrum" and (skoolkit := _skoolkit()):
        engines["SkoolKit"] = skoolkit
    rows, gains = [], []
    for benchmark in benchmarks(language):
        listing = transpile.read(benchmark.path, language=language)
        ours, *theirs = _timings(benchmark, listing, engines, repeat)
        on_floats, agrees = floats.timing(listing, benchmark.inputs, repeat)
        theirs.insert(0, on_floats)
        gains.append([seconds / ours for seconds in theirs])
        cells = [f"{duration(s)} ({ratio(s / ours)})" for s in theirs]
        if not agrees:
            cells[0] = f"differs, {cells[0]}"
        if benchmark.estimated:
            cells[-1] = f"about {cells[-1]}"
        rows.append([benchmark.path.stem, duration(ours), *cells])
    means = map(statistics.geometric_mean, zip(*gains, strict=True))
    rows.append(["geometric mean", "", *map(ratio, means)])
    headings = ["listing", "module", "`--floats`", *engines, "real machine"]
    return markdown(MACHINES[language].title, headings, rows)


def _timings(benchmark, listing, engines, repeat):
    """Of the module, each engine and the machine. Taking turns evens out other load."""
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "benchmark.py")
        module.write_text(transpile.to_python(listing), encoding="utf-8")
        rounds = []
        for _ in range(repeat):
            # Loaded afresh, so that no cache of its runtime outlives a run.
            replays = {"module": runpy.run_path(str(module))["replay"]}
            replays |= {name: partial(run, listing) for name, run in engines.items()}
            rounds.append([benchmark.seconds(*each) for each in replays.items()])
    return [*map(min, zip(*rounds, strict=True)), benchmark.machine_seconds]


def _skoolkit():
    try:
        run = firmware.load(())
    except NoFirmware as lack:
        click.echo(f"SkoolKit is left out: {lack}", err=True)
        return None
    # The first run also starts the machine up, which is no part of a benchmark.
    run(transpile.parse("10 STOP", "spectrum"), [])
    return mock.patch.object(firmware_z80, "MOST_CYCLES", ONE_HOUR_OF_CYCLES)(run)
