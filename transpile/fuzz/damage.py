"""Damaged files: each must give listings that compile, or a ListingError, and soon."""

from __future__ import annotations

import functools
import tempfile
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

from transpile import compiler
from transpile.fuzz.case import draw_program
from transpile.fuzz.difference import Difference, crash
from transpile.fuzz.edits import gaps
from transpile.fuzz.images import binary_image, text_image
from transpile.fuzz.judge import Verdict
from transpile.fuzz.limits import Endless, timed
from transpile.listing import Options
from transpile.machines.registry import MACHINES
from transpile.reading import read_all
from transpile.source import ListingError

MOST_SECONDS = 10
LARGEST = 30_000
MOST_TRIES = 500
# A suffix that names no language, so that the file is searched like an article.
UNNAMED = ".txt"
INTRUDERS = (
    *'()"\\:;,.#{}-=\n\r\t \0\x0e\x1a\xa0\u2028\ufeff²٣Σ×ßİ“9E',
    *("9" * 30, "1E99999", "((", "\\{999}", "\\x", " IND ", " THEN ", " NOT ", "-("),
)


class File(NamedTuple):
    suffix: str
    data: bytes


@dataclass(frozen=True)
class DamagedFiles:
    language: str
    seed: int

    def draw(self, number: int) -> File:
        random, machine = Random(f"{self.seed} {number}"), MACHINES[self.language]
        listing = draw_program(self.language, random).listing
        text = machine.text_suffixes[0]
        suffix = random.choice((text, text, UNNAMED, *machine.binary_suffixes * 2))
        image = (
            binary_image(machine.generator().IMAGES, suffix, random)
            if suffix in machine.binary_suffixes
            else text_image
        )
        harm = functools.partial(damaged, random=random)
        if random.random() < 0.3:
            return File(suffix, harm(image(listing, random, bytes)))
        return File(suffix, image(listing, random, harm))

    def try_number(self, number: int) -> Verdict:
        return try_file(self.draw(number))


def damaged(data: bytes, random: Random) -> bytes:
    for _ in range(random.choice((1, 1, 1, 2, 3, 8))):
        start = random.randint(0, len(data))
        end = start + random.choice((0, 1, 1, 2, 5, 40))
        elsewhere = random.randint(0, len(data))
        intruder = random.choice(INTRUDERS).encode()
        replacements = {
            b"": 4,
            intruder: 6,
            data[elsewhere : elsewhere + random.randint(1, 12)]: 4,
            random.randbytes(end - start): 3,
            bytes(byte ^ 1 << random.randrange(8) for byte in data[start:end]): 4,
            random.choice((intruder, data[start:end])) * random.choice((3, 30, 600)): 2,
        }
        [new] = random.choices(list(replacements), list(replacements.values()))
        rest = b"" if random.random() < 0.05 else data[end:]
        data = (data[:start] + new + rest)[:LARGEST]
    return data


def try_file(file: File) -> Verdict:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"damaged{file.suffix}")
        path.write_bytes(file.data)
        party = "reader"
        try:
            with timed(MOST_SECONDS):
                listings = read_all(path)
                party = "compiler"
                for listing in listings:
                    compiler.load(listing, Options())
        except ListingError as error:
            return Verdict(ends_in_error=bool(str(error)))
        except Endless:
            account = f"the {party} took more than {MOST_SECONDS} seconds"
            return Verdict(difference=Difference(party, "endless", account))
        except Exception as error:  # noqa: BLE001
            return Verdict(difference=crash(party, error))
    return Verdict()


def shrunk(file: File, difference: Difference) -> File:
    """A slow file is left as it is: each try would be slow too."""
    tries = 0 if difference.kind == "endless" else MOST_TRIES
    while True:
        for gap in gaps(len(file.data)):
            if (tries := tries - 1) < 0:
                return file
            smaller = file._replace(data=file.data[: gap.start] + file.data[gap.stop :])
            if difference.is_like(try_file(smaller).difference):
                file = smaller
                break
        else:
            return file
