"""From bytes to text."""

from __future__ import annotations

import math
import re

from transpile.source import Source

# Latin-1 fits any bytes, so that a stray one in a remark refuses no file.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# CP/M and DOS editors close a file with Ctrl-Z, and transfer programs pad it.
PADDING = "\x1a\0"
# Joined files have one at the start of each, and a paste may have garbled it.
_BYTE_ORDER_MARK = re.compile("^(?:\ufeff|ï»¿)", re.MULTILINE)
_LINE_END = re.compile("\r\n?|[\u2028\u2029]")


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
    plain = _BYTE_ORDER_MARK.sub("", text).rstrip(PADDING)
    return Source(name, _LINE_END.sub("\n", plain), escapes=escapes)
