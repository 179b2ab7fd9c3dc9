"""A real browser for tests. It needs the `browser` extra, and Chromium on the PATH."""

import contextlib
import os
import shutil

import pytest

CHROMIUMS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
# Tests wait for conditions, so this only bounds a failure on a busy computer.
PATIENCE_MILLISECONDS = 180_000


def expect(subject):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    return expect(subject)


@contextlib.contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not program:
        pytest.skip("no Chromium on the PATH")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(
            executable_path=program, args=OFFLINE, chromium_sandbox=not is_root
        )
        yield launched
        launched.close()


def clipboard(page):
    page.context.grant_permissions(["clipboard-read"])
    return page.evaluate("navigator.clipboard.readText()")
