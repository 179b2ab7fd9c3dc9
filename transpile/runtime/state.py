"""Continuous memory: what a calculator keeps from one run to the next, as JSON."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar

STATE_FORMAT = "transpile state"
STATE_VERSION = 1
MOST_STATE_BYTES = 16_000_000

Stored = TypeVar("Stored")


class UnusableState(ValueError):
    """A saved state that is damaged, newer, another machine's, or out of reach."""


class ContinuousMemory(Protocol):
    def dump_state(self) -> dict[str, Any]:
        """All that is kept, as values that JSON can hold."""

    def restore_state(self, memory: dict[str, Any]) -> None:
        """Raises ValueError for what `dump_state` could not have given."""


def stored_as(kind: type[Stored], value: object, what: str) -> Stored:
    """A value from a saved state, if it has the right type. A bool is no int here."""
    if type(value) is not kind:
        raise ValueError(f"{what} is missing or of the wrong kind")
    return value


def state_text(machine: str, memory: ContinuousMemory) -> str:
    import json

    state = {"format": STATE_FORMAT, "version": STATE_VERSION, "machine": machine}
    whole = state | {"memory": memory.dump_state()}
    return json.dumps(whole, indent=2, ensure_ascii=False) + "\n"


def restore_state_text(
    machine: str, memory: ContinuousMemory, text: str | bytes
) -> None:
    """Puts back what `state_text` gave, or raises UnusableState."""
    import json

    try:
        state = json.loads(text)
    except (ValueError, RecursionError) as problem:
        raise UnusableState(f"it is damaged, or no saved state: {problem}") from None
    if not isinstance(state, dict) or state.get("format") != STATE_FORMAT:
        raise UnusableState("it is no saved state")
    version, owner = state.get("version"), state.get("machine")
    if type(version) is not int or version < 1 or not isinstance(owner, str):
        raise UnusableState("it is damaged: its version or machine is missing")
    if version > STATE_VERSION:
        raise UnusableState(f"a newer release wrote it, in format version {version}")
    if owner != machine:
        raise UnusableState(f"it is the memory of the {owner[:40]}, not the {machine}")
    try:
        memory.restore_state(stored_as(dict, state.get("memory"), "the memory"))
    except ValueError as problem:
        raise UnusableState(f"it is damaged: {problem}") from None


@contextlib.contextmanager
def continuous_memory(
    path: str | None, machine: str, memory: ContinuousMemory
) -> Iterator[Callable[[], None]]:
    """Restores the memory from a file, if there is one, and saves it on any way out.

    Gives a function that saves at once. Call it after each action, so that a closed
    terminal loses nothing. With no path, nothing is read or written.
    """
    if path is None:
        yield lambda: None
        return
    with naming_state_file(path), contextlib.suppress(FileNotFoundError):
        with open(path, "rb") as file:
            data = file.read(MOST_STATE_BYTES + 1)
        if len(data) > MOST_STATE_BYTES:
            raise UnusableState("it is too large for a saved state")
        restore_state_text(machine, memory, data)
    written = ""

    def save() -> None:
        nonlocal written
        if (text := state_text(machine, memory)) != written:
            with naming_state_file(path):
                replace_file(path, text)
            written = text

    save()  # a file that cannot be written is better found before the work
    try:
        yield save
    finally:
        save()


@contextlib.contextmanager
def naming_state_file(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        raise UnusableState(f"cannot use {path}: {problem.strerror}") from None
    except UnusableState as problem:
        raise UnusableState(f"{path} is left as it is: {problem}") from None


def replace_file(path: str, text: str) -> None:
    """Writes in one step: whatever happens, the file is the old one or the new one."""
    import shutil

    path = os.path.realpath(path)
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "x", encoding="utf-8", errors="backslashreplace") as file:
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)
