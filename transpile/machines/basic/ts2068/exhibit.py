"""The Timex on a web page, where its sound chip is heard as it plays."""

from __future__ import annotations

import time
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from transpile.machines.basic.exhibit import face, picture
from transpile.machines.basic.spectrum.exhibit import SpectrumScreen
from transpile.machines.exhibit import Page
from transpile.runtime.basic.sound import SAMPLE_RATE

if TYPE_CHECKING:
    from transpile.runtime.basic.ts2068.board import TimexBoard

__all__ = ["face", "picture", "play"]

SILENCE = 128
# If making the samples falls behind the clock, those before this are left out.
MOST_SAMPLES = SAMPLE_RATE // 8


def play(module: ModuleType, page: Page) -> NoReturn:
    TimexScreen(module, page).play()


class TimexScreen(SpectrumScreen):
    board: TimexBoard
    language = "ts2068"
    played_to = 0
    silent_from = 0.0

    def pass_on_sound(self) -> None:
        super().pass_on_sound()
        chip, settings, now = self.board.chip, self.board.settings, time.monotonic()
        stop = round(now * SAMPLE_RATE)
        start, self.played_to = max(self.played_to, stop - MOST_SAMPLES), stop
        if any(register == self.module.ENVELOPE_SHAPE for _, register, _ in settings):
            chip.envelope_started = start
        settings.clear()
        if self.running:
            self.silent_from = now + self.module.LAST_SECONDS
        if chip.may_be_heard() and now < self.silent_from:
            samples: Any = dict.fromkeys(range(start, stop), SILENCE)
            chip.add_to(samples, start, stop)
            self.page.stream(bytes(samples.values()), SAMPLE_RATE)
