"""The worker's main loop: it plays or compiles, as its page requests."""

from __future__ import annotations

import functools
import gc
import signal
import sys
import time
import traceback
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import NoReturn

from transpile.machines.exhibit import free_traceback
from transpile.machines.registry import MACHINES
from transpile.web.browser.link import Link, LinkedPage, Message, Superseded

MODULE_NAME = "listing"


def serve(
    post: Callable[[str], object], collect: Callable[[float], str], timer_signal: int
) -> NoReturn:
    """The signal comes many times a second, so that an endless loop hears the page."""
    link = Link(post, collect)
    while True:
        signal.signal(timer_signal, lambda *_: None)
        request = link.next_request()
        # The last machine goes now, and not at some depth of the next piece of work.
        gc.collect()
        try:
            if request["request"] == "play":
                _play(link, request, timer_signal)
            # Imported here, because a listing's page does not load the libraries.
            from transpile.web.browser.workbench import compiled

            link.send(compiled(request))
        except Superseded as ending:
            free_traceback(ending)
        except Exception:  # noqa: BLE001
            signal.signal(timer_signal, lambda *_: None)
            link.send({"failure": traceback.format_exc(limit=-6)})


def _play(link: Link, request: Message, timer_signal: int) -> NoReturn:
    exhibitor = MACHINES[request["language"]].exhibitor()
    # Dataclasses look for their module as they are defined.
    module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
    exec(_code(request["module"]), vars(module))  # noqa: S102
    page = LinkedPage(link, request, vars(module))
    signal.signal(timer_signal, lambda *_: page.on_timer())
    # A worker has no second thread, so the page is attended to while a module sleeps.
    vars(time)["sleep"] = page.sleep
    exhibitor.play(module, page)


@functools.lru_cache(maxsize=1)
def _code(module: str) -> CodeType:
    return compile(module, f"<{MODULE_NAME}>", "exec", dont_inherit=True)
