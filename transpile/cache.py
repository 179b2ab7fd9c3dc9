"""The person's cache folder. All that is in it can be deleted at any time."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path

import platformdirs

KEPT_SECONDS = 30 * 24 * 3600


def cache_file(name: str) -> Path:
    """Where to keep it. Whoever uses the path must bear with failure to write there.

    As a new file is asked for, those that were written a month ago are deleted.
    """
    folder = platformdirs.user_cache_path("transpile", appauthor=False)
    file = folder / f"{name}.cache"
    with contextlib.suppress(OSError):
        if not file.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for old in folder.glob("*.cache"):
                if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                    old.unlink()
    return file
