"""The Timex's memory, clock and sound, as a console uses them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from transpile.runtime.basic.sound import SAMPLE_RATE, beeper_samples, wav_of
from transpile.runtime.basic.spectrum.board import SpectrumBoard
from transpile.runtime.basic.ts2068.chip import SoundChip

TIMEX_CHANNELS, TIMEX_PROGRAM = 26688, 26710
# The chip plays on after the program has ended.
LAST_SECONDS = 1.0


class TimexBoard(SpectrumBoard):
    name = "Timex 2068"
    frames_a_second = 60
    program_address = TIMEX_PROGRAM
    idle_port = 31
    has_sound_chip = True

    @cached_property
    def chip(self) -> SoundChip:
        return SoundChip()

    @cached_property
    def settings(self) -> list[tuple[int, int, int]]:
        """After so many of the console's sounds, a register was given a value."""
        return []

    def recording(self, sounds: Sequence[tuple[float, float]]) -> bytes:
        samples = beeper_samples(
            [*sounds, (LAST_SECONDS * self.chip.may_be_heard(), 0)]
        )
        times = [0, *accumulate(round(seconds * SAMPLE_RATE) for seconds, _ in sounds)]
        chip, played = SoundChip(), 0
        for count, register, value in self.settings:
            now = min(times[count], len(samples))
            chip.add_to(samples, played, now)
            chip.set_register(register, value, now)
            played = now
        chip.add_to(samples, played, len(samples))
        return wav_of(samples)
