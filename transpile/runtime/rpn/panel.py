"""The person's side of a calculator, as a running program meets it."""

from __future__ import annotations


class Panel:
    """This one shows nothing. `text` is for frames; `display` is what the LCD holds."""

    def view(self, text: str, display: str) -> None:
        """Shows something, and runs on."""

    def pause(self, text: str | None, display: str) -> None:
        """Shows something for a second. There is no text if a message is up."""

    def beep(self) -> None:
        """Sounds a tone."""

    def key(self) -> str:
        """The name of the key that is pressed for a running program, or nothing."""
        return ""

    def wait(self) -> None:
        """Returns when the person has set the program going."""
        raise NotImplementedError
