"""What a running program can do to the person, short of stopping."""

from __future__ import annotations

from typing import Protocol


class Panel(Protocol):
    """`text` is what frames record; `display` is what the LCD has room for."""

    def view(self, text: str, display: str) -> None: ...

    def pause(self, text: str | None, display: str) -> None:
        """There is no text if a message is up."""

    def beep(self) -> None: ...

    def key(self) -> str:
        """The key that is pressed for GETKEY, or nothing."""
