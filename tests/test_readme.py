"""The README's examples are what the compiler writes, and links lead to files."""

import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import transpile

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(number):
    blocks = re.findall(r"```text\n(.*?)\n```", PAGES[0].read_text("utf-8"), re.DOTALL)
    rows = [line.split("│") for line in blocks[number].split("\n")]
    listing = "\n".join(left.rstrip() for left, _ in rows)
    return listing, "\n".join(right[1:] for _, right in rows).rstrip()


def test_the_first_listing_becomes_the_port_beside_it(tmp_path):
    listing, python = example(0)
    (tmp_path / "hail.hp41").write_text(listing, encoding="utf-8")
    run = partial(subprocess.run, cwd=tmp_path, check=True, capture_output=True)
    run([sys.executable, "-m", "transpile", "port", "hail.hp41", "--sessions", "1"])
    assert f"\n{python}\n" in (tmp_path / "hail.py").read_text("utf-8")
    call = re.search(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)
    (tmp_path / "call.txt").write_text(call[1], encoding="utf-8")
    run([sys.executable, "-m", "doctest", "call.txt"])


def test_the_second_listing_becomes_the_module_beside_it():
    listing, python = example(1)
    module = transpile.to_python(transpile.parse(listing, "spectrum"))
    assert f"\n{python}\n\n" in module


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\(([\w/.]+\.(?:md|png))", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
