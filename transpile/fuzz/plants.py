"""The form in which faults to plant are listed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

Plants = Mapping[str, Sequence[tuple[str, str, str]]]
"""What goes wrong, the right code, and the wrong code.

A dotted key is a module of the compiler: see `planting`. A key with slashes is a file
that the interpreter uses too, in which text is matched as it stands.
See `shared_faults`.
"""
