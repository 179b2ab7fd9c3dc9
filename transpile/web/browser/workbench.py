"""Compiling what was pasted or dropped on the workbench."""

from __future__ import annotations

import base64
import contextlib
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from transpile.build.modules import module_names
from transpile.explain import explain
from transpile.explain.page import templates
from transpile.listing import Listing, Options
from transpile.machines.registry import MACHINES
from transpile.port.draft import Numbers
from transpile.port.porting import make_port
from transpile.reading import ARTICLE_SUFFIX, Reading, attempt
from transpile.reading.files import ARCHIVE_SUFFIXES
from transpile.reading.text import decode
from transpile.source import Diagnostic, ListingError
from transpile.web.browser.link import Message
from transpile.web.playbill import playbill

PORTS = {"port": Numbers.MACHINE, "floats": Numbers.FLOATS}
ESCAPES_ASKED_FOR = re.compile(r"--escapes (\w+(?: or \w+)*)$")


def compiled(request: Message) -> Message:
    """The request has a file's name and bytes, and which listing to show, and how."""
    language, data = request["language"] or None, base64.b64decode(request["data"])
    escapes = request["escapes"] or None
    suffix = MACHINES[language].text_suffixes[0] if language else ARTICLE_SUFFIX
    path = Path(Path(request["name"] or f"pasted{suffix}").name)
    answer: Message = {"listings": [], "chosen": 0, "diagnostics": [], "text": None}
    try:
        if not _is_binary(path, data):
            answer["text"] = decode(data)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            path.write_bytes(data)
            readings = attempt(path, language, escapes=escapes, loaded=False)
        chosen = min(request["listing"], len(readings) - 1)
        answer |= {"listings": [*map(_label, readings)], "chosen": chosen}
        if isinstance(listing := readings[chosen], ListingError):
            raise listing
        if answer["text"] is None:
            own_suffix = MACHINES[listing.language].text_suffixes[0]
            answer |= {"text": listing.source.text, "name": f"{path.stem}{own_suffix}"}
        name = module_names(path, len(readings))[chosen]
        _translate(listing, name, request["view"], answer)
    except ListingError as error:
        answer["diagnostics"][:0] = _described(error.diagnostics)
        if asked := ESCAPES_ASKED_FOR.search(error.diagnostic.cause):
            answer["escapes"] = asked[1].split(" or ")
    return answer


def _translate(listing: Listing, name: str, view: str, answer: Message) -> None:
    """The answer grows, so that a module can be played even if its port is refused."""
    explanation = explain(listing, Options())
    module = explanation.translation.text
    views: Any = templates().get_template("sides.html.jinja").module
    answer |= {
        "diagnostics": _described(explanation.translation.warnings),
        "playbill": playbill(listing, explanation) | {"module": module},
    }
    if view not in PORTS:
        answer["html"] = views.side_by_side(explanation)
        answer["files"] = [(f"{name}.py", module)]
        return
    port = make_port(listing, Options(), PORTS[view])
    answer["html"] = views.whole_file("Port", port.text)
    answer["files"] = [(f"{name}.py", port.text)]
    if port.runtime:
        answer["files"].append((f"{port.runtime.name}.py", port.runtime.text))


def _is_binary(path: Path, data: bytes) -> bool:
    suffixes = {suffix for m in MACHINES.values() for suffix in m.binary_suffixes}
    is_named_so = path.suffix.lower() in {*suffixes, *ARCHIVE_SUFFIXES}
    return is_named_so or "\0" in decode(data)


def _label(reading: Reading) -> str:
    if isinstance(reading, ListingError):
        return f"faulty, at line {reading.diagnostic.line}"
    start = f", from line {reading.places[0].line}" if reading.places else ""
    return f"{MACHINES[reading.language].title}{start}"


def _described(diagnostics: Iterable[Diagnostic]) -> list[Message]:
    return [
        {"severity": d.severity, "line": d.line, "column": d.column, "text": str(d)}
        for d in diagnostics
    ]
