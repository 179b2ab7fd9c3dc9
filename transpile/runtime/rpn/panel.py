"""The person's side of a calculator, as a running program meets it."""

from __future__ import annotations

from collections.abc import Sequence

from transpile.runtime.rpn.instructions import Instruction

IN_PAUSE = "IN PAUSE"
"""Names an action whose operand is keyed in during the program's next pause."""


class Panel:
    """This one shows nothing. `text` is for frames; `display` is what the LCD holds."""

    def view(self, text: str, display: str) -> None:
        """Shows something, and runs on."""

    def pause(self, text: str | None, display: str) -> None:
        """Shows something for a second. There is no text if a message is up."""

    def keyed_in_pause(self) -> Sequence[Instruction]:
        """The keys that were pressed during the pause that has just been shown."""
        return ()

    def beep(self) -> None:
        """Sounds a tone."""

    def key(self, seconds: float) -> str:
        """The name of a key that is pressed within that time, or nothing."""
        return ""

    def wait(self) -> None:
        """Returns when the person has set the program going."""
        raise NotImplementedError
