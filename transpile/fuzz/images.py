"""Drawn listings as the files that people have, for `damage` to work on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from transpile.listing import Listing

Harm = Callable[[bytes], bytes]
"""Applied to the data inside a checksum, where a reader cannot see it at once."""
Image = Callable[[Any, Random, Harm], bytes]
"""Saves a listing in one format."""


def text_image(listing: Listing, random: Random, harm: Harm) -> bytes:
    encoding = random.choices(("utf-8", "utf-8-sig", "utf-16"), (8, 1, 1))[0]
    return harm(listing.source.text.encode(encoding))


def binary_image(images: Mapping[str, Image], suffix: str, random: Random) -> Image:
    """Where a format cannot be written, another stands under its name."""
    return images.get(suffix) or random.choice([text_image, *images.values()])
