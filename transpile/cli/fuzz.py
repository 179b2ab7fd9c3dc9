"""`transpile fuzz`."""

from __future__ import annotations

import contextlib
import random
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from transpile.build import FileError, Settings, build, find_project
from transpile.build.modules import read_module, write
from transpile.cli.common import (
    DIFFERENT,
    PATH,
    number_option,
    open_listing,
    settings_options,
)
from transpile.fuzz.case import Case
from transpile.fuzz.judge import Judge, firmware_of, is_known_rom
from transpile.fuzz.limits import MOST_STEPS
from transpile.fuzz.runner import Runner
from transpile.fuzz.simulators.opinions import NoFirmware
from transpile.machines.registry import MACHINES
from transpile.port.draft import Numbers
from transpile.port.porting import Port, make_port
from transpile.port.text import GAME
from transpile.reading.files import load
from transpile.runtime.text import printable

EXAMPLES = 200
COUNT = click.IntRange(min=1)


@click.command("fuzz")
@click.argument("paths", nargs=-1, type=PATH, metavar="[LISTING]...")
@click.option("--seed", type=int, metavar="N", help="Draw the same examples again.")
@click.option(
    "--examples",
    type=COUNT,
    metavar="N",
    help=f"How many for each language or listing. {EXAMPLES} by default.",
)
@click.option(
    "--time",
    "seconds",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Go on for this long in all, or until --examples are done.",
)
@click.option("--jobs", type=COUNT, default=1, metavar="N", help="Use N processes.")
@click.option(
    "--steps",
    type=COUNT,
    default=MOST_STEPS,
    metavar="N",
    help=f"Pass over a run that takes more steps. {MOST_STEPS:,} by default.",
)
@click.option("--firmware", is_flag=True, help="Also ask the machines' own firmware.")
@click.option(
    "--rom",
    "rom_files",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A machine's ROM. Implies --firmware. Repeatable.",
)
@click.option(
    "--standalone",
    is_flag=True,
    help="Format random programs' modules and copy their runtime. Much slower.",
)
@click.option("--port", is_flag=True, help="Test ports instead, in what they show.")
@click.option("--floats", is_flag=True, help="Those on plain floats. Implies --port.")
@click.option("--keep-going", is_flag=True, help="Go on after a difference.")
@click.option(
    "--save",
    type=PATH,
    default="differences.jsonl",
    metavar="FILE",
    help="Add shrunk cases to this file. differences.jsonl by default.",
)
@click.option(
    "--save-tests",
    "tests",
    type=PATH,
    metavar="FILE",
    help="Write the few sessions that reach it all as a new pytest file.",
)
@click.option(
    "--target",
    type=PATH,
    metavar="FILE",
    help="What those tests guard. By default the listing's module, built if missing.",
)
@click.option(
    "--replay",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Run the saved cases of this file instead. Repeatable.",
)
@click.option(
    "--damage", is_flag=True, help="Feed damaged files to the readers instead."
)
@click.option(
    "--planted",
    is_flag=True,
    help="Plant faults in the compiler, and find them. With --replay or --firmware, "
    "in what both engines share.",
)
@number_option
@settings_options
def command(
    paths: tuple[Path, ...],
    seed: int | None,
    examples: int | None,
    seconds: float | None,
    jobs: int,
    steps: int,
    firmware: bool,
    rom_files: tuple[Path, ...],
    standalone: bool,
    port: bool,
    floats: bool,
    keep_going: bool,
    save: Path,
    tests: Path | None,
    target: Path | None,
    replay: tuple[Path, ...],
    damage: bool,
    planted: bool,
    number: int,
    settings: Settings,
) -> None:
    """Hold generated code against the reference interpreter, frame by frame.

    With no LISTING it draws random programs; with one, inputs that fit it. A difference
    is shrunk, blamed on a stage of the compiler, shown and saved.
    """
    if sum(map(bool, (paths, replay or planted, damage))) > 1:
        raise click.UsageError(
            "Choose one of LISTING, --replay, --damage and --planted."
        )
    if not paths and replace(settings, language=None) != Settings():
        raise click.UsageError("--entry, --name and --with need a LISTING.")
    if (replay or planted) and (seconds or settings.language):
        raise click.UsageError("--replay and --planted take no --time or --language.")
    if damage and (firmware or rom_files):
        raise click.UsageError("Damaged files ask no firmware.")
    numbers = Numbers.FLOATS if floats else Numbers.MACHINE
    is_port = port or floats or bool(target and _is_port(target))
    if is_port and (damage or planted or firmware or rom_files):
        raise click.UsageError("--port takes no --damage, --planted or --firmware.")
    if is_port and tests and not target:
        raise click.UsageError("Name the port that the tests guard, with --target.")
    if not save.parent.is_dir():
        raise FileError(save.parent, "there is no such folder for --save")
    if (tests and len(paths) != 1) or (target and not tests):
        raise click.UsageError("--save-tests needs one LISTING, and --target needs it.")
    listings = [open_listing(path, settings, number) for path in paths]
    keep = None
    if tests and target and is_port:
        keep = _port_test_saver(tests, target, make_port(*listings[0], numbers), steps)
    elif tests:
        keep = _test_saver(tests, target, paths[0], settings, number)
    languages = [listing.language for listing, _ in listings] or (
        [settings.language] if settings.language else list(MACHINES)
    )
    roms = _roms(rom_files, languages) if firmware or rom_files else None
    judge = Judge(
        roms=roms,
        most_steps=steps,
        standalone=standalone or bool(paths or replay),
        port=numbers if is_port else None,
    )
    runner = Runner(
        judge=judge,
        seed=random.randrange(10**6) if seed is None else seed,
        examples=examples or (None if seconds or planted else EXAMPLES),
        seconds=seconds and seconds / len(languages),
        jobs=jobs,
        keep_going=keep_going,
        save=save,
    )
    has_witness = bool(replay) or roms is not None
    of_language = runner.damaged_files if damage else runner.programs
    tasks: list[Callable[[], bool]] = (
        [partial(runner.sessions, *opened, keep) for opened in listings]
        or [partial(runner.shared_faults, replay)] * (planted and has_witness)
        or [runner.planted_faults] * planted
        or [partial(runner.saved_cases, path) for path in replay]
        or [partial(of_language, language) for language in languages]
    )
    if planted or not replay:
        click.echo(f"seed {runner.seed}")
    with _interruptible():
        outcomes = [task() for task in tasks]
    if not all(outcomes):
        sys.exit(DIFFERENT)


def _test_saver(
    tests: Path, target: Path | None, listing: Path, settings: Settings, number: int
) -> Callable[[list[Case]], None]:
    """Whatever stands in the way is reported now, before the campaign."""
    # Imported here since it loads black.
    from transpile.fuzz.saved_tests import check_unused, recorded, save_tests

    check_unused(tests)
    modules = (
        []
        if target
        else build(find_project(), [listing], settings=settings, check=True).modules
    )

    def save(cases: list[Case]) -> None:
        if not cases:
            raise FileError(listing, "no session ended, so there is no test to save")
        guarded = target or modules[number - 1].path
        if not target and (module := modules[number - 1]).found is None and module.text:
            write(guarded, module.text)
            click.echo(printable(f"wrote {guarded}"))
        save_tests(tests, guarded, list(map(recorded, cases)))
        _say_saved(tests, guarded, len(cases))

    return save


def _is_port(path: Path) -> bool:
    """A module has a `replay` of its own, however it has been edited."""
    text = read_module(path) if path.is_file() else ""
    return f"\n{GAME} = " in text and "\ndef replay(" not in text


def _port_test_saver(
    tests: Path, target: Path, port: Port, steps: int
) -> Callable[[list[Case]], None]:
    from transpile.fuzz import saved_tests

    saved_tests.check_unused(tests)
    if not hasattr(port.load(), GAME):
        cause = (
            f"this port has no {GAME} to replay sessions: call its functions instead"
        )
        raise FileError(target, cause)

    def save(cases: list[Case]) -> None:
        if not cases:
            raise FileError(target, "no session ended, so there is no test to save")
        recordings = [
            saved_tests.recorded_for_port(port, case, steps) for case in cases
        ]
        shown = [each for each in recordings if each.frames]
        saved_tests.save_tests(tests, target, shown, saved_tests.REPLAY_PORT)
        _say_saved(tests, target, len(shown))

    return save


def _say_saved(tests: Path, guarded: Path, sessions: int) -> None:
    count = f"{sessions} session{'s' * (sessions != 1)}"
    click.echo(printable(f"wrote {tests}, which guards {guarded} with {count}"))


def _roms(files: Sequence[Path], languages: Sequence[str]) -> tuple[bytes, ...]:
    """Says which languages go without firmware. It is a fault if all do."""
    roms = tuple(map(load, files))
    for file, rom in zip(files, roms, strict=True):
        if not is_known_rom(rom):
            raise FileError(file, "this is none of the ROM files that can be simulated")
    lacks = {}
    for language in languages:
        try:
            firmware_of(language, roms)
        except NoFirmware as lack:
            lacks[language] = str(lack)
    if lacks.keys() == set(languages):
        raise click.UsageError(f"No firmware: {'; '.join(lacks.values())}")
    for language, why in lacks.items():
        click.echo(f"{language} goes without firmware: {why}", err=True)
    return roms


class _Interrupt(BaseException):
    """A game would take a KeyboardInterrupt for its BREAK key, and play on."""


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise _Interrupt

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except _Interrupt:
        raise KeyboardInterrupt from None
    finally:
        signal.signal(signal.SIGINT, before)
