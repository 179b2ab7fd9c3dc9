"""The reference interpreter: a driver with no translation, so its stepper runs all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic

from transpile.machines.debugger import ConsoleDebugger, Debugger
from transpile.machines.protocol import L, Trace
from transpile.runtime.console import Console
from transpile.runtime.frames import Frame
from transpile.runtime.rpn.driver import Driver


class Interpreter(Generic[L]):
    def __init__(self, driver_of: Callable[[L], Driver[Any]]) -> None:
        self.driver_of = driver_of

    def driver(self, listing: L, trace: Trace | None = None) -> Driver[Any]:
        driver, places = self.driver_of(listing), listing.places
        if trace:
            # Empty memory has no place in the listing.
            driver.on_step = lambda n, name: (
                n > len(places) or trace(places[n - 1], name)
            )
        return driver

    def interpret(
        self,
        listing: L,
        inputs: Iterable[str],
        *,
        trace: Trace | None = None,
        **setup: Any,
    ) -> list[Frame]:
        return self.driver(listing, trace).replay(inputs, **setup)

    def play(
        self,
        listing: L,
        arguments: Sequence[str],
        console: Console | None = None,
        *,
        debugger: Debugger | None = None,
    ) -> int:
        watch = ConsoleDebugger(debugger or Debugger(listing), run_key="R/S")
        driver = self.driver(listing, watch.trace)
        driver.on_line = watch.on_line
        return driver.play(arguments, console)
