"""The form in which faults to plant are listed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

Plants = Mapping[str, Sequence[tuple[str, str, str]]]
"""For each module: what goes wrong, the right code, and the wrong code."""
