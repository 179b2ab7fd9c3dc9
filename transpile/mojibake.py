"""Mojibake: UTF-8 that some program read in an older encoding, such as `Ã—` for `×`.

It does no harm in a remark, but must not become a name or a text.
"""

from __future__ import annotations

import re

_MEANT = {
    sign.encode().decode(encoding, "ignore").rstrip("\xa0"): sign
    for sign in "×÷Σ∑π−–≠≤≥£©↑"
    for encoding in ("cp1252", "latin_1", "cp1250", "cp1251", "cp437", "mac_roman")
}
# In Windows-1252 and Latin-1, a byte of UTF-8 that is not its character's first.
_TRAILING = f"[\x80-\xbf{bytes(range(0x80, 0xA0)).decode('cp1252', 'ignore')}]"
MOJIBAKE = re.compile(
    "|".join(re.escape(text) for text in sorted(_MEANT, key=len)[::-1] if text[1:])
    + f"|[ÂÃÎÏ]{_TRAILING}|[áâï]{_TRAILING}{{2}}|Â(?=\\s)|â€.|\ufffd+"
)
# A reader may point at the start of the step, as in `f âˆšx`.
_REACH = 4
_ORIGIN = "is UTF-8 that was read in another encoding"


def advice_on(garbled: str) -> str:
    mend = f"write {_MEANT[garbled]}" if garbled in _MEANT else "type the sign again"
    return f"'{garbled}' {_ORIGIN}: {mend}, and save the whole file as UTF-8"


def with_advice(cause: str, line: str, offset: int) -> str:
    """The cause of an error at that place, and any mojibake that may lie behind it."""
    if _ORIGIN not in cause and not line.isascii():
        for found in MOJIBAKE.finditer(line):
            if found.start() - _REACH <= offset < found.end():
                return f"{cause}; {advice_on(found[0])}"
    return cause
