"""Serving a site to this computer alone."""

from __future__ import annotations

import contextlib
import functools
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"


class Handler(SimpleHTTPRequestHandler):
    # The registry of Windows may call scripts plain text, which browsers will not run.
    extensions_map = {".js": "text/javascript"}  # noqa: RUF012

    def handle(self) -> None:
        # A browser hangs up whenever a page is left while it loads.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a rebuilt site is seen
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        return


def open_server(folder: Path, port: int) -> ThreadingHTTPServer:
    """Port 0 is any free one."""
    handler = functools.partial(Handler, directory=str(folder))
    return ThreadingHTTPServer((LOOPBACK, port), handler)
