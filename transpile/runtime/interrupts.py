"""Ctrl-C between two steps, so that going on neither skips a step nor repeats one."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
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

        usual = signal.default_int_handler
        is_main = threading.current_thread() is threading.main_thread()
        if is_ours := is_main and signal.getsignal(signal.SIGINT) is usual:
            signal.signal(signal.SIGINT, on_signal)
        try:
            yield
        finally:
            self.can_wait = self.is_due = False
            if is_ours:
                signal.signal(signal.SIGINT, usual)
