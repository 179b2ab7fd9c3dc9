"""The benchmark command's own workings. Nothing here depends on a time."""

import sys
from dataclasses import replace

import click
import pytest

import transpile
from tests.benchmarks import compiling, floats, running
from tests.benchmarks.long_programs import SHAPES, program
from tests.benchmarks.tables import duration, markdown, ratio
from transpile import compiler


@pytest.fixture
def doubling(tmp_path):
    path = tmp_path / "double.hp25"
    path.write_text("01 ENTER\n02 +\n")
    return running.Benchmark(path, ["4 R/S"], [{"display": "8.00"}], 0.25, True)


@pytest.mark.parametrize("language", running.LANGUAGES)
def test_every_machine_has_listings_that_parse(language):
    listings = [each.path for each in running.benchmarks(language)]
    read = [transpile.read(path, language=language) for path in listings]
    assert {listing.language for listing in read} == {language}


def test_a_table_has_a_row_for_each_listing_and_the_means(doubling, monkeypatch):
    monkeypatch.setattr(running, "benchmarks", lambda language: [doubling])
    *_, row, means = running.table("hp25", repeat=1).split("\n")
    assert row.startswith("| double ")
    assert "about 250 ms (" in row
    assert means.count("×") == 3


@pytest.mark.parametrize(("formula", "agrees"), [("1/4", True), ("1+1e-12-1", False)])
def test_a_port_on_floats_is_timed_and_compared(formula, agrees):
    listing = transpile.parse(f"10 PRINT {formula}", "spectrum")
    assert floats.timing(listing, [], repeat=1)[1] is agrees


@pytest.mark.parametrize("expect", [[{"display": "9.00"}], [], [{}, {}]])
def test_a_wrong_result_fails_the_run(doubling, monkeypatch, expect):
    wrong = replace(doubling, expect=expect)
    monkeypatch.setattr(running, "benchmarks", lambda language: [wrong])
    with pytest.raises(click.ClickException, match="the module gave"):
        running.table("hp25", repeat=1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs wait4")
def test_a_failed_command_is_not_timed():
    with pytest.raises(click.ClickException, match="no good"):
        compiling.cost(["-c", "raise SystemExit('no good')"], repeat=1)


@pytest.mark.parametrize("shape", SHAPES)
def test_long_programs_have_their_length_and_run(shape):
    assert program(shape, 1000).count("\n") == 1000
    listing, inputs = transpile.parse(program(shape, 60), "spectrum"), ["9"] * 3
    frames = compiler.load(listing, transpile.Options()).replay(inputs)
    assert frames == transpile.interpret(listing, inputs)
    assert frames[0]["wait"] == "number"


def test_figures_are_markdown():
    rows = [["a", duration(0.012345), ratio(123456)], ["b", duration(5881), ratio(1.5)]]
    assert markdown("T", ["name", "time", "gain"], rows).split("\n")[3:] == [
        "| name |    time |     gain |",
        "| ---- | ------: | -------: |",
        "| a    | 12.3 ms | 123,000× |",
        "| b    | 5,880 s |     1.5× |",
    ]
