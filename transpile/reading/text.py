"""From bytes to text."""

from __future__ import annotations

import math
import re

from transpile.listing import Listing
from transpile.source import ListingError, Source

# Latin-1 fits any bytes, so that a stray one in a remark refuses no file.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# CP/M and DOS editors close a file with Ctrl-Z, and transfer programs pad it.
PADDING = "\x1a\0"
_LINE_END = re.compile("\r\n?|[\u2028\u2029]")
# What the signs of a listing become when UTF-8 is read as Windows-1252: `Ã—` for `×`.
_TRAILING = f"[\x80-\xbf{bytes(range(0x80, 0xA0)).decode('cp1252', 'ignore')}]"
_MOJIBAKE = re.compile(f"[ÂÃÎÏ]{_TRAILING}|[áâï]{_TRAILING}{{2}}")


def decode(data: bytes) -> str:
    # Imported here so that `transpile --help` and `parse` go without it.
    from charset_normalizer import from_bytes

    # Listings are too unlike prose for its statistics: "A×B" scores better as "AÃ—B".
    # With a sample of one character, the first encoding that fits the bytes wins.
    matches = from_bytes(
        data,
        cp_isolation=ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    return str(matches.best())


def source_of(text: str, name: str, escapes: str | None = None) -> Source:
    plain = text.removeprefix("\ufeff").rstrip(PADDING)
    return Source(name, _LINE_END.sub("\n", plain), escapes=escapes)


def garbled(source: Source, reading: Listing | ListingError) -> ListingError | None:
    """Mojibake must not become a name or a text. In a remark it does no harm."""
    if source.text.isascii():
        return None
    if isinstance(reading, Listing):
        prose = "\n".join([reading.notes, *reading.remarks.values()])
        lines = {place.line for place in reading.places}
    for number, line in enumerate(source.text.split("\n"), 1):
        for found in _MOJIBAKE.finditer(line):
            if isinstance(reading, ListingError):
                is_code = line.strip() in reading.diagnostic.quoted
            else:
                rest = line[found.start() :].split()[0].rstrip(")")
                is_code = rest not in prose or (
                    number in lines and source.text.count(rest) > prose.count(rest)
                )
            if is_code:
                cause = (
                    f"'{found[0]}' is UTF-8 that was read in another encoding: "
                    "mend it, and save the whole file as UTF-8"
                )
                return source.error(cause, number, found.start() + 1)
    return None
