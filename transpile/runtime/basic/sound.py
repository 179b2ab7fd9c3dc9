"""The speaker, as a WAV file."""

from __future__ import annotations

from collections.abc import Iterable

SAMPLE_RATE = 44100
# A program at full speed can ask for hours of sound in a moment.
LONGEST_RECORDING = 1800 * SAMPLE_RATE
# A last chunk, with the maker's name.
WAV_ENDING = b"LIST\x16\0\0\0INFOISFT\x0a\0\0\0transpile\0"


def wav(sounds: Iterable[tuple[float, float]]) -> bytes:
    return wav_of(beeper_samples(sounds))


def beeper_samples(sounds: Iterable[tuple[float, float]]) -> bytearray:
    """Square waves of so many seconds and hertz. 0 hertz is silence."""
    samples = bytearray()
    for seconds, hertz in sounds:
        count = min(round(seconds * SAMPLE_RATE), LONGEST_RECORDING - len(samples))
        levels, flips = (b"\xb0\x50" if hertz else b"\x80"), 2 * hertz / SAMPLE_RATE
        samples += bytes(levels[int(n * flips) & 1] for n in range(count))
    return samples


def wav_of(samples: bytearray) -> bytes:
    import io
    import wave

    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 1, SAMPLE_RATE, 0, "NONE", ""))
        writer.writeframes(samples)
    # Chunks start at even offsets, and the first length counts them all.
    chunks = file.getvalue()[8:] + bytes(len(samples) % 2) + WAV_ENDING
    return b"RIFF" + len(chunks).to_bytes(4, "little") + chunks
