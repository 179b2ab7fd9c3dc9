"""The worker's end of the line to its page, and the page as a running program meets it.

Messages are JSON. A request asks for a new piece of work, and ends the one before. All
other messages are events for the machine that is playing.
"""

from __future__ import annotations

import base64
import json
import sys
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from types import FrameType
from typing import Any, Unpack

from transpile.machines.exhibit import Event, State

Message = dict[str, Any]
REFRESH_SECONDS = 0.035
# A loop at full speed makes more of both than a person could hear or read.
MOST_NOTES, MOST_PRINTED_LINES = 64, 2000


class Superseded(BaseException):
    """A request has come. This is no Exception, so that no program can trap it."""


class Link:
    def __init__(
        self, post: Callable[[str], object], collect: Callable[[float], str]
    ) -> None:
        """`collect` gives a list of messages, and waits so many seconds for a first."""
        self.post, self.collect = post, collect
        self.inbox: deque[Message] = deque()
        self.request_number = 0

    def send(self, message: Mapping[str, Any]) -> None:
        self.post(json.dumps({**message, "number": self.request_number}))

    def receive(self, seconds: float) -> None:
        if not self.inbox:
            self.inbox += json.loads(self.collect(max(seconds, 0)))

    def next_request(self) -> Message:
        """The latest. Events for a machine that has gone are dropped."""
        while not any("request" in message for message in self.inbox):
            self.inbox.clear()
            self.receive(10)
        while any("request" in message for message in self.inbox):
            request = self.inbox.popleft()
        self.request_number = request["number"]
        return request


class LinkedPage:
    """The `Page` of one play."""

    def __init__(self, link: Link, request: Message, module: dict[str, Any]) -> None:
        self.fast: bool = request["fast"]
        self.switches: Mapping[str, bool] = request["switches"]
        self.memory: str | None = request["memory"]
        self._link, self._module = link, module
        self._program_lines = range(*request["lines"])
        self._on_event: Callable[[Event], None] = lambda event: None
        self._refresh: Callable[[], None] = lambda: None
        self._shown: Message = {}
        self._unsent: Message = {}
        self._refresh_at = 0.0
        self._may_interrupt = False

    def listen(
        self, on_event: Callable[[Event], None], refresh: Callable[[], None]
    ) -> None:
        self._on_event, self._refresh, self._may_interrupt = on_event, refresh, True

    def on_timer(self) -> None:
        if self._may_interrupt:
            self.wait(0)

    def wait(self, seconds: float) -> None:
        inbox, self._may_interrupt = self._link.inbox, False
        try:
            start = time.monotonic()
            if start >= self._refresh_at:
                self._refresh()
                self._refresh_at = time.monotonic() + REFRESH_SECONDS
            self._send_changes()
            self._link.receive(start + seconds - time.monotonic())
            while inbox and "request" not in inbox[0]:
                event = inbox.popleft()
                self.fast = event.pop("fast", self.fast)
                self._on_event(Event(**event))
        finally:
            is_over = bool(inbox) and "request" in inbox[0]
            self._may_interrupt = not is_over
        if is_over:
            raise Superseded

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.wait(min(left, REFRESH_SECONDS))

    def show(self, **state: Unpack[State]) -> None:
        self._unsent |= state

    def sound(self, notes: Sequence[tuple[float, float]]) -> None:
        self._unsent["notes"] = [*self._unsent.get("notes", ()), *notes][:MOST_NOTES]

    def stream(self, samples: bytes, rate: int) -> None:
        self._link.send({"samples": [base64.b64encode(samples).decode(), rate]})

    def print(self, lines: Sequence[str]) -> None:
        paper = [*self._unsent.get("paper", ()), *lines]
        self._unsent["paper"] = paper[-MOST_PRINTED_LINES:]

    def running_line(self) -> int | None:
        frame: FrameType | None = sys._getframe()
        while frame:
            is_ours = frame.f_globals is self._module
            if is_ours and frame.f_lineno in self._program_lines:
                return frame.f_lineno
            frame = frame.f_back
        return None

    def _send_changes(self) -> None:
        unsent, self._unsent = self._unsent, {}
        news = {key: more for key in ("notes", "paper") if (more := unsent.pop(key, 0))}
        changes = {k: now for k, now in unsent.items() if self._shown.get(k) != now}
        self._shown |= changes
        if changes or news:
            self._link.send(changes | news)
