"""Trying one case: the interpreter against the module, and against the firmware."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from transpile.fuzz.case import Case
from transpile.fuzz.difference import (
    FIRMWARE,
    INTERPRETER,
    MODULE,
    PORT,
    SAVED,
    Difference,
    compare,
    crash,
    hold,
)
from transpile.fuzz.limits import MOST_STEPS, Endless, traced
from transpile.fuzz.modules import Module
from transpile.fuzz.ports import LoadedPort
from transpile.fuzz.simulators.opinions import NoFirmware, NoOpinion
from transpile.fuzz.tangles import Event
from transpile.listing import Listing, Options
from transpile.machines.protocol import Firmware
from transpile.machines.registry import MACHINES
from transpile.port.draft import Numbers
from transpile.port.porting import make_port
from transpile.runtime.frames import Frame
from transpile.source import ListingError

ENDLESS, REFUSED = "did not end", "refused by the compiler"
BEYOND_PORT = "nothing that a port keeps"
AGREES = "agrees"


@dataclass(frozen=True, kw_only=True)
class Verdict:
    difference: Difference | None = None
    passed_over: str = ""
    """Why nothing was compared, if so."""
    firmware: str = ""
    """If it was asked: AGREES, or what kept it from having an opinion."""
    steps: int = 0
    ends_in_error: bool = False
    stepped: bool | None = None
    """Whether the module touched its stepper, if it has one."""
    names: frozenset[str] = frozenset()
    places: frozenset[int] = frozenset()
    """The indexes of those that were reached."""
    tangles: frozenset[str] = frozenset()


@dataclass(kw_only=True)
class Judge:
    roms: tuple[bytes, ...] | None = None
    """The user's ROM files. None leaves the firmware out."""
    most_steps: int = MOST_STEPS
    standalone: bool = False
    port: Numbers | None = None
    """The kind of port to hold against the interpreter, in place of the module."""
    _port: tuple[Listing, Options, LoadedPort] | None = field(default=None, init=False)
    _listing: Listing | None = field(default=None, init=False)
    _modules: dict[str, Module] = field(default_factory=dict, init=False)
    """Those of the latest listing, by their options."""

    def try_case(self, case: Case) -> Verdict:
        try:
            frames, events = traced(case, self.most_steps)
        except Endless:
            return Verdict(passed_over=ENDLESS)
        except Exception as error:  # noqa: BLE001
            return Verdict(difference=crash(INTERPRETER, error))
        return self.try_run(case, frames, events)

    def try_run(
        self, case: Case, frames: list[Frame], events: Sequence[Event]
    ) -> Verdict:
        """For a case that the interpreter has already run."""
        verdict = _summary(case, frames, events)
        try:
            if self.port:
                return self._hold_port(case, frames, events, verdict)
            difference = self._hold_module(case, frames, verdict.steps)
        except ListingError:
            return Verdict(passed_over=REFUSED)
        if not difference:
            runs = self.module_of(case.listing, case.options).stepper_runs
            verdict = replace(verdict, stepped=None if runs is None else runs > 0)
        if case.expect is not None:
            difference = compare(SAVED, case.expect, frames) or difference
        if difference or self.roms is None:
            return replace(verdict, difference=difference)
        return self._with_firmware(case, frames, verdict)

    def true_frames(self, case: Case, difference: Difference) -> list[Frame] | None:
        """What a saved case should expect."""
        if difference.party == FIRMWARE and difference.kind == "frames":
            return self._ask_firmware(case)
        is_ours = difference.party in (MODULE, PORT)
        return traced(case, self.most_steps)[0] if is_ours else None

    def module_of(self, listing: Listing, options: Options) -> Module:
        if listing is not self._listing:
            self._listing, self._modules = listing, {}
        key = repr(options)
        if key not in self._modules:
            self._modules[key] = Module.of(listing, options, standalone=self.standalone)
        return self._modules[key]

    def raise_any_refusal(self, listing: Listing, options: Options) -> None:
        """Any other failure of the compiler is left for a trial to show."""
        try:
            self.module_of(listing, options)
            if self.port:
                self._port_of(listing, options)
        except ListingError:
            raise
        except Exception:  # noqa: BLE001
            return

    def _port_of(self, listing: Listing, options: Options) -> LoadedPort:
        assert self.port
        if not self._port or self._port[0] is not listing or self._port[1] != options:
            port = LoadedPort(make_port(listing, options, self.port))
            self._port = listing, options, port
        return self._port[2]

    def _hold_port(
        self, case: Case, frames: list[Frame], events: Sequence[Event], verdict: Verdict
    ) -> Verdict:
        try:
            port = self._port_of(case.listing, case.options)
        except ListingError:
            raise
        except Exception as error:  # noqa: BLE001
            return replace(verdict, difference=crash(PORT, error))
        difference = port.hold(case, frames, events)
        passed_over = "" if port.has_compared else BEYOND_PORT
        return replace(verdict, difference=difference, passed_over=passed_over)

    def _hold_module(
        self, case: Case, frames: list[Frame], steps: int
    ) -> Difference | None:
        def replay() -> list[Frame]:
            module = self.module_of(case.listing, case.options)
            return module.replay(case.inputs, case.setup, steps)

        return hold(MODULE, replay, frames)

    def _with_firmware(
        self, case: Case, frames: list[Frame], verdict: Verdict
    ) -> Verdict:
        if any("not supported" in _failure(frame).lower() for frame in frames):
            return replace(verdict, firmware="something that is not supported")
        try:
            difference = compare(FIRMWARE, self._ask_firmware(case), frames)
        except NoFirmware:
            return verdict
        except NoOpinion as lack:
            return replace(verdict, firmware=str(lack))
        except Exception as error:  # noqa: BLE001
            difference = crash(FIRMWARE, error)
        opinion = "" if difference else AGREES
        return replace(verdict, difference=difference, firmware=opinion)

    def _ask_firmware(self, case: Case) -> list[Frame]:
        firmware = firmware_of(case.listing.language, self.roms or ())
        return firmware(case.listing, case.inputs, **case.setup)


@functools.cache
def firmware_of(language: str, roms: tuple[bytes, ...]) -> Firmware:
    machine = MACHINES[language]
    if not (simulator := machine.simulator()):
        raise NoFirmware(f"there is no simulator of the {machine.title}'s firmware")
    return simulator.load(roms)


def is_known_rom(data: bytes) -> bool:
    simulators = (machine.simulator() for machine in MACHINES.values())
    return any(simulator.is_rom(data) for simulator in simulators if simulator)


def _summary(case: Case, frames: list[Frame], events: Sequence[Event]) -> Verdict:
    executed = set(filter(None, events))
    tests = MACHINES[case.listing.language].generator().TANGLES
    return Verdict(
        steps=len(events),
        ends_in_error=bool(frames and _failure(frames[-1])),
        names=frozenset(name for _, name in executed),
        places=frozenset(place.index for place, _ in executed),
        tangles=frozenset(name for name in tests if tests[name](case.listing, events)),
    )


def _failure(frame: Frame) -> str:
    """A calculator's error, or a report other than OK and STOP."""
    report: str = frame.get("report", "0")
    return frame.get("error") or ("" if report[0] in "09" else report)
