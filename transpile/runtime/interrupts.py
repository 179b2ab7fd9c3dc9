"""Ctrl-C between two steps, so that going on neither skips a step nor repeats one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType


class Interrupts:
    """An interpreter sets `can_wait`, and calls `take` between steps if `is_due`.

    Ctrl-C comes at once the second time, and inside the console, which may be waiting.
    """

    can_wait = is_due = False

    def take(self) -> None:
        self.is_due = False
        raise KeyboardInterrupt

    @contextmanager
    def listening(self, console: object) -> Iterator[None]:
        """Leaves alone a host that has a use of its own for the signal."""
        import signal

        def on_signal(number: int, frame: FrameType | None) -> None:
            while frame and frame.f_locals.get("self") is not console:
                frame = frame.f_back
            if frame or self.is_due or not self.can_wait:
                self.take()
            self.is_due = True

        usual, is_ours = signal.default_int_handler, False
        if signal.getsignal(signal.SIGINT) is usual:
            with suppress(ValueError):  # only the main thread may listen
                signal.signal(signal.SIGINT, on_signal)
                is_ours = True
        try:
            yield
        finally:
            self.can_wait = self.is_due = False
            if is_ours:
                signal.signal(signal.SIGINT, usual)
