"""Reading a terminal's keys as they are pressed."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

DELETE, END_OF_INPUT = "\x0c", "\x04"
SPECIAL_KEYS = {"\n": "\r", "\r": "\r", "\x7f": DELETE, "\b": DELETE, "\x04": "\x04"}
# By the last letter of their escape sequences.
ARROW_KEYS = {"D": "\x08", "C": "\x09", "B": "\x0a", "A": "\x0b"}
WINDOWS_ARROWS = {"K": "\x1b[D", "M": "\x1b[C", "P": "\x1b[B", "H": "\x1b[A"}

# Kitty's keyboard protocol: the question whether a terminal has it; the request for
# releases and text, and for news of the focus; and the end of both.
ASK_FOR_RELEASES = "\x1b[?u"
SEND_RELEASES, SEND_NO_RELEASES = "\x1b[>27u\x1b[?1004h", "\x1b[?1004l\x1b[<u"
PRESSED, REPEATED, RELEASED, FOCUS_LOST, HAS_RELEASES, INTERRUPTED = range(1, 7)
CONTROL_HELD, OTHERS_HELD, KEYPAD_ENTER = 4, 0b111110, 57414
KEY_SEQUENCE = r"(?s)\x1b[\[O]([0-?]*)([@-~])|."
UNFINISHED_SEQUENCE = r"\x1b\[[0-?]*\Z|\x1b\Z"


class KeyEvent(NamedTuple):
    key: str
    action: int = PRESSED
    name: str = ""
    """Of the key itself, with or without a shift, if a release of it can follow."""


def events_in(received: str, is_typable: Callable[[str], bool]) -> Iterator[KeyEvent]:
    """What a terminal sent. Presses of keys that the machine lacks are left out."""
    for found in re.finditer(KEY_SEQUENCE, received):
        event = _event_of(found[1], found[2]) if found[2] else KeyEvent(found[0])
        if not (found[2] in ARROW_KEYS or (event.key and is_typable(event.key))):
            event = event._replace(key=SPECIAL_KEYS.get(event.key, ""))
        if event.key or event.action > REPEATED:
            yield event


def _event_of(parameters: str, final: str) -> KeyEvent:
    """`code;modifiers:action;text`, where all may be left out."""
    if final == "O" or (final == "u" and parameters.startswith("?")):
        return KeyEvent("", FOCUS_LOST if final == "O" else HAS_RELEASES)
    fields = re.fullmatch(
        r"(\d{0,7})[:\d]*;?(\d{0,3}):?([123]?);?(\d{0,6})", parameters
    )
    if not fields:
        return KeyEvent("")
    code, modifiers, action, text = (int(field or 0) for field in fields.groups())
    action, modifiers = action or PRESSED, max(0, modifiers - 1)
    if final != "u":
        return KeyEvent(ARROW_KEYS.get(final, ""), action, final)
    if modifiers & CONTROL_HELD and action == PRESSED and code in map(ord, "cd"):
        return KeyEvent("", INTERRUPTED) if code == ord("c") else KeyEvent(END_OF_INPUT)
    plain = ord("\r") if code == KEYPAD_ENTER else code * (code < 128)
    key = chr(text or plain * (not modifiers & OTHERS_HELD))
    return KeyEvent(key, action, str(code))


def _windows_key(console: Any) -> str:
    """A special key comes as two, of which the first may also be the letter à."""
    key: str = console.getwch()
    if key not in ("\x00", "\xe0"):
        return key
    try:
        console.ungetwch(key)  # has room only if no second half waits
    except OSError:
        return WINDOWS_ARROWS.get(console.getwch(), "")
    return str(console.getwch())


def _receive(seconds: float) -> str:
    """What the terminal sends within this time."""
    if sys.platform == "win32":
        import msvcrt

        time.sleep(0 if msvcrt.kbhit() else seconds)
        return _windows_key(msvcrt) if msvcrt.kbhit() else ""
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
