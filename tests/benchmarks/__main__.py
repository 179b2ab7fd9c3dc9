"""`python -m tests.benchmarks`: how fast listings compile, and how fast they run."""

import os
import platform

import click

from tests.benchmarks import calling, compiling, machine_code, running


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument(
    "parts",
    nargs=-1,
    type=click.Choice(["compile", "calls", "z80", *running.LANGUAGES]),
)
@click.option(
    "--repeat",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    help="Take the best of this many runs.",
)
def main(parts, repeat):
    """Print the figures of docs/speed.md as Markdown: all, or the parts named.

    The exit status is 1 if any result is wrong. No time is a failure.
    """
    click.echo(
        f"{platform.python_implementation()} {platform.python_version()} on "
        f"{platform.system()}, {platform.machine()}, {os.cpu_count()} cores. "
        f"Processor time, best of {repeat}."
    )
    # First, while this process is small: Linux counts its peak memory as a child's.
    if not parts or "compile" in parts:
        for table in compiling.tables(repeat):
            click.echo(table)
    for language in running.LANGUAGES:
        if not parts or language in parts:
            click.echo(running.table(language, repeat))
    if not parts or "calls" in parts:
        click.echo(calling.table(repeat))
    if not parts or "z80" in parts:
        click.echo(machine_code.table(repeat))


if __name__ == "__main__":
    main()
