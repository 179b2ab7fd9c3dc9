"""Reading a terminal's keys as they are pressed."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

DELETE, END_OF_INPUT = "\x0c", "\x04"
SPECIAL_KEYS = {"\n": "\r", "\r": "\r", "\x7f": DELETE, "\b": DELETE, "\x04": "\x04"}
# By the last letter of their escape sequences.
ARROW_KEYS = {"D": "\x08", "C": "\x09", "B": "\x0a", "A": "\x0b"}
WINDOWS_ARROWS = {"K": "\x1b[D", "M": "\x1b[C", "P": "\x1b[B", "H": "\x1b[A"}


def keys_in(received: str, is_typable: Callable[[str], bool]) -> list[str]:
    """The keys in what a terminal sent. Those that the machine lacks are left out."""
    keys: list[str] = []
    for key in re.findall(r"(?s)\x1b[\[O][0-?]*[@-~]|.", received):
        if len(key) > 1:
            keys += ARROW_KEYS.get(key[-1], "")
        else:
            keys += key if is_typable(key) else SPECIAL_KEYS.get(key, "")
    return keys


def _receive(seconds: float) -> str:
    """What the terminal sends within this time."""
    if sys.platform == "win32":
        import msvcrt

        time.sleep(0 if msvcrt.kbhit() else seconds)
        key = msvcrt.getwch() if msvcrt.kbhit() else ""
        is_prefix = key in ("\x00", "\xe0")
        return WINDOWS_ARROWS.get(msvcrt.getwch(), "") if is_prefix else key
    import select

    if not select.select([sys.stdin], [], [], seconds)[0]:
        return ""
    received = os.read(sys.stdin.fileno(), 4096)
    return received.decode(sys.stdin.encoding, "ignore") if received else END_OF_INPUT


@contextmanager
def live_keys() -> Iterator[Callable[[float], str]]:
    """Switches off echo and line buffering, however the program then ends."""
    if sys.platform == "win32":
        os.system("")  # makes older consoles obey escape sequences
        yield _receive
        return
    import signal
    import termios

    saved, mode = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    mode[3] &= ~(termios.ECHO | termios.ICANON)
    mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
    # Ctrl-Z and Ctrl-\ would leave the terminal as it is now.
    disabled = os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")
    mode[6][termios.VSUSP] = mode[6][termios.VQUIT] = disabled
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)
        yield _receive
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, saved)
        signal.signal(signal.SIGTERM, previous)
