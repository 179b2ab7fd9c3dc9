"""A number while it is being keyed in, by the person or by program steps."""

from __future__ import annotations

from decimal import Decimal

NUMBER_KEYS = frozenset([*"0123456789.", "EEX"])


class Entry:
    def __init__(self) -> None:
        self.mantissa = ""
        self.negative = False
        self.minus_zero = False
        self.exponent = ""
        """Two digits, once EEX has been pressed."""
        self.negative_exponent = False

    def duplicate(self) -> Entry:
        twin = Entry()
        vars(twin).update(vars(self))
        return twin

    def takes(self, key: str) -> bool:
        """Whether the key goes on with this number. A point after EEX does not."""
        return key == "CHS" or key in NUMBER_KEYS and not (key == "." and self.exponent)

    def add_key(self, key: str) -> None:
        if key == "EEX":
            self._start_exponent()
        elif self.exponent and key == "CHS":
            self.negative_exponent = not self.negative_exponent
        elif self.exponent:
            self.exponent = self.exponent[1] + key
        elif key == "CHS":
            self.negative = not (self.minus_zero or self.keyed() < 0)
            self.minus_zero = self.negative and not self.keyed()
        elif key == ".":
            if "." not in self.mantissa:
                self.mantissa = f"{self.mantissa or 0}."
        else:
            self.minus_zero = False
            if len(self.mantissa.replace(".", "")) < 10:
                self.mantissa += key

    def keyed(self) -> Decimal:
        """The value so far, which may be out of range."""
        exponent = f"{'-' * self.negative_exponent}{self.exponent or 0}"
        return Decimal(f"{'-' * self.negative}{self.mantissa}E{exponent}")

    def __str__(self) -> str:
        text = self.mantissa if "." in self.mantissa else f"{self.mantissa}."
        if self.exponent:
            text = f"{text[:9]}{'-' if self.negative_exponent else ' '}{self.exponent}"
        return "-" * self.negative + text

    def _start_exponent(self) -> None:
        digits = self.mantissa.replace(".", "")
        if digits.strip("0") and len(self.mantissa.partition(".")[0]) > 8:
            return
        if not digits[:8].strip("0"):
            self.mantissa, self.negative, self.minus_zero = "1", False, False
        self.exponent, self.negative_exponent = "00", False
