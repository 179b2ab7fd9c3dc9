import functools
import json
import os
import signal
import sys
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import ModuleType

import pytest
from click.testing import CliRunner

import transpile
from transpile.cli import main
from transpile.explain import explain
from transpile.web.browser.link import Link, LinkedPage, Superseded
from transpile.web.playbill import playbill

SOURCES = Path(__file__).parents[2] / "sources"
GAMES = "mastermind.hp25", "masd.hp41", "hidden_path_17b.hp17b", "electric_brain.bas"


class PlainestHost(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        is_known = path.endswith((".html", ".css", ".js", ".png"))
        return super().guess_type(path) if is_known else "application/octet-stream"

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The address of a site with a game for each kind of machine."""
    if not (pyodide := os.environ.get("TRANSPILE_PYODIDE")):
        pytest.skip("TRANSPILE_PYODIDE names no folder")
    folder = tmp_path_factory.mktemp("web")
    listings = [str(SOURCES / game) for game in GAMES]
    arguments = ["web", *listings, "-o", str(folder / "below"), "--pyodide", pyodide]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    handler = functools.partial(PlainestHost, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/below/"
        server.shutdown()


class Visitor:
    """Plays a listing's module as a page would, but in this process."""

    def __init__(self, text, language, memory=None, **switches):
        self.listing = transpile.parse(text, language)
        explanation = explain(self.listing, transpile.Options())
        self.playbill = playbill(self.listing, explanation)
        self.module = sys.modules["visited"] = ModuleType("visited")
        exec(explanation.translation.text, vars(self.module))  # noqa: S102
        self.memory, self.switches = memory, switches
        rows = self.playbill["face"]["rows"]
        self.names = {key["label"]: key["name"] for row in rows for key in row}

    def press(self, keys, fast=True, when=bool):
        """Switches on, and presses keys by their labels whenever the machine waits.

        `[TEXT]` is a typed line, and `!KEY` does not wait for the program to stop.
        Such a key waits only for `when` to hold of what is shown.
        Gives all that the page then shows.
        """
        words, shown = keys.split(), {"paper": []}

        def post(text):
            message = json.loads(text)
            shown.update(message, paper=shown["paper"] + message.get("paper", []))

        def collect(seconds):
            is_early = words and words[0].startswith("!")
            waits = seconds > 1 or self.playbill["face"]["has_screen"]
            is_at_rest = waits and shown.get("running") is False
            if not (shown.get("running") and when(shown) if is_early else is_at_rest):
                time.sleep(min(seconds, 0.01))
                return "[]"
            if not words:
                return '[{"request": "leave"}]'
            return json.dumps([self._event(words.pop(0).lstrip("!"))])

        request = {"fast": fast, "switches": self.switches, "memory": self.memory}
        page = LinkedPage(
            Link(post, collect), request | self.playbill, vars(self.module)
        )
        exhibitor = transpile.MACHINES[self.listing.language].exhibitor()
        before = signal.signal(signal.SIGVTALRM, lambda *_: page.on_timer())
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.03, 0.03)
        try:
            with pytest.raises(Superseded):
                exhibitor.play(self.module, page)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, before)
        self.shown = shown
        return shown

    def _event(self, word):
        if word == "break":
            return {"kind": "break"}
        if word.startswith("["):
            return {"kind": "line", "text": word.strip("[]").replace("_", " ")}
        return {"kind": "down", "key": self.names[word]}


@pytest.fixture(scope="session")
def visitor():
    if not hasattr(signal, "setitimer"):
        pytest.skip("there is no interval timer")
    return Visitor
