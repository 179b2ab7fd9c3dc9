"""The `transpile` command. A subcommand's module is imported only when it is used."""

from __future__ import annotations

import gc
import importlib
import io
import sys
from typing import Any

import click

from transpile.cli.common import reported_errors

# Each has a module of its name here, which defines `command`.
COMMANDS = {
    "build": "Write a Python module for each listing.",
    "port": "Write Python to keep and edit.",
    "run": "Play a listing on the reference interpreter.",
    "web": "Write a static site that plays listings.",
    "explain": "Show a listing beside its Python.",
    "fuzz": "Test translations on random programs and inputs.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(
            f"{__name__}.{cmd_name}"
        ).command
        return command

    def format_commands(
        self, ctx: click.Context, formatter: click.HelpFormatter
    ) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A listing may hold characters that the terminal's encoding lacks.
            sys.stdout.reconfigure(errors="backslashreplace")
        # Compiling makes many objects and few cycles, so frequent collection is waste.
        gc.set_threshold(100_000)
        with reported_errors():
            return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="transpile", message="transpile %(version)s")
def main() -> None:
    """Compile the listings of historic calculators and home computers to Python.

    Exit status: 0 success, 1 a stale file or a difference, 2 a faulty listing or call.
    """
