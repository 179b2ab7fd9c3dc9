"""The AY-3-8912 sound chip: three square waves, noise and an envelope."""

from __future__ import annotations

from transpile.runtime.basic.sound import SAMPLE_RATE

CHIP_HERTZ = 1_764_750
NOISE_PERIOD, MIXER, FIRST_VOLUME, ENVELOPE_PERIOD, ENVELOPE_SHAPE = 6, 7, 8, 11, 13
FOLLOWS_ENVELOPE = 16
HOLD, ALTERNATE, ATTACK, GOES_ON = 1, 2, 4, 8
# Each step of volume is three decibels. All three channels fit beside the beeper.
LEVELS = [0] + [round(26 * 2 ** ((volume - 15) / 2)) for volume in range(1, 16)]


class SoundChip:
    def __init__(self) -> None:
        self.registers = bytearray(16)
        self.registers[MIXER] = 0xFF
        self.envelope_started = 0

    def set_register(self, register: int, value: int, sample: int = 0) -> None:
        if register < 16:
            self.registers[register] = value
        if register == ENVELOPE_SHAPE:
            self.envelope_started = sample

    def may_be_heard(self) -> bool:
        return any(map(self._may_sound, range(3)))

    def _may_sound(self, channel: int) -> bool:
        is_mixed = ~self.registers[MIXER] >> channel & 0b1001
        return bool(is_mixed and self.registers[FIRST_VOLUME + channel] & 31)

    def add_to(self, samples: bytearray, start: int, stop: int) -> None:
        """Mixes in what its registers make it play between these samples."""
        for channel in filter(self._may_sound, range(3)):
            off = self.registers[MIXER] >> channel
            volume = self.registers[FIRST_VOLUME + channel]
            flips = 2 * self._rate(2 * channel, 0xFFF)
            shifts = self._rate(NOISE_PERIOD, 31)
            steps = self._rate(ENVELOPE_PERIOD, 0xFFFF)
            for n in range(start, stop):
                is_high = (off & 1 or int(n * flips) & 1) and (
                    off & 8 or _noise(int(n * shifts))
                )
                loudness = volume & 15
                if volume & FOLLOWS_ENVELOPE:
                    loudness = self._envelope(int((n - self.envelope_started) * steps))
                samples[n] += LEVELS[loudness] if is_high else -LEVELS[loudness]

    def _rate(self, register: int, bits: int) -> float:
        """The periods in one sample, of the counter that starts at this register."""
        period = (
            int.from_bytes(self.registers[register : register + 2], "little") & bits
        )
        return CHIP_HERTZ / (16 * (period or 1) * SAMPLE_RATE)

    def _envelope(self, step: int) -> int:
        shape, (ramp, level) = self.registers[ENVELOPE_SHAPE], divmod(step, 16)
        rises, turns = bool(shape & ATTACK), bool(shape & ALTERNATE)
        if ramp and not shape & GOES_ON:
            return 0
        if ramp and shape & HOLD:
            return 15 * (rises != turns)
        return level if rises != (turns and ramp % 2 == 1) else 15 - level


def _noise(count: int) -> int:
    """A bit that seems random, and is the same in every recording."""
    return (count * count * 0x9E3779B1 + count) * 0x85EBCA6B >> 37 & 1
