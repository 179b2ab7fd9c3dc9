import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from transpile import MACHINES
from transpile.cli import main
from transpile.fuzz.campaign import RandomPrograms, verdicts
from transpile.fuzz.judge import Judge
from transpile.fuzz.planting import Fault, planted

FUZZ = [sys.executable, "-m", "transpile", "fuzz"]
WRONG_LASTX = Fault(
    "machines.rpn.lower.stack",
    "wrong",
    "values[source] != level",
    "level.name != 'lastx'",
)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fuzz(arguments, status=0):
    words = ["fuzz", "--seed", "1", *arguments.split()]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_all_languages_by_default():
    output = fuzz("--examples 3")
    for language in MACHINES:
        assert f"{language}: 3 of 3 programs agree\n" in output
    assert "never executed" in output
    assert list(Path().iterdir()) == []


def test_the_seed_alone_decides_the_programs():
    def output(jobs, hash_seed):
        command = [*FUZZ, "--seed=5", "--examples=9", f"--jobs={jobs}"]
        return subprocess.check_output(
            command, env={**os.environ, "PYTHONHASHSEED": hash_seed}
        )

    assert output(1, "1") == output(2, "2")


def test_verdicts_come_in_order_from_many_jobs():
    subject = RandomPrograms("hp25", 1, Judge())
    assert list(verdicts(subject, 50, jobs=2)) == list(verdicts(subject, 50))


def test_time_ends_a_campaign_that_has_no_count():
    assert "hp25: 1 of 1 programs agree" in fuzz("--language hp25 --time 1e-9")


def test_a_listing_s_unreached_places_are_named():
    Path("a.bas").write_text("10 INPUT n: STOP: CLS\n20 CLS\n30 CLS\n")
    output = fuzz("a.bas --examples 5")
    assert "a.bas: 5 of 5 sessions agree" in output
    assert "never reached    10:3-30\n" in output


def test_saved_tests_guard_the_module():
    def pytest_says():
        command = [sys.executable, "-B", "-m", "pytest", "-q", "checks"]
        plain = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, capture_output=True, env=plain, check=False)
        return done.stdout.decode()

    Path("checks").mkdir()
    Path("a.bas").write_text('10 INPUT w$: IF w$="sesame" THEN PRINT "open"\n')
    output = fuzz("a.bas --examples 30 --save-tests checks/test_a.py")
    assert "guards generated/a.py with 2 sessions" in output
    assert "2 passed" in pytest_says()
    module = Path("generated/a.py")
    module.write_text(module.read_text("utf-8").replace('"open"', '"shut"'), "utf-8")
    assert "1 failed, 1 passed" in pytest_says()


def test_saved_tests_can_guard_another_file():
    Path("a.hp25").write_text("2\n*\n")
    fuzz("a.hp25 --examples 3 --save-tests test_a.py --target mine.py")
    assert '/ "mine.py"' in Path("test_a.py").read_text("utf-8")
    assert not Path("generated").exists()


def test_an_endless_listing_is_counted_and_left():
    Path("a.hp25").write_text("01 GTO 01\n")
    output = fuzz("a.hp25 --steps 50")
    assert "0 of 20 sessions agree\n  passed over      did not end (20)\n" in output


def test_a_difference_is_shown_saved_once_and_replayed():
    Path("differences.jsonl").write_text('{"language": "hp25", "inputs": []}')
    with planted(WRONG_LASTX):
        output = fuzz("--language hp25", status=1)
        assert fuzz("--language hp25", status=1) == output
        assert "lowering" in fuzz("--replay differences.jsonl", status=1)
    for part in "listing:", "inputs:", "frame 1, lastx", "blamed on:\n    lowering":
        assert part in output
    _, saved = Path("differences.jsonl").read_text().splitlines()
    assert json.loads(saved).keys() >= {"id", "language", "listing", "inputs", "expect"}
    assert "1 of 2 cases agree" in fuzz("--replay differences.jsonl")


def test_keep_going():
    Path("a.hp25").write_text("01 1\n02 +\n")
    with planted(WRONG_LASTX):
        output = fuzz("a.hp25 --examples 3 --keep-going --save b.jsonl", status=1)
    assert output.count("saved in b.jsonl") > 1


def test_planted_faults(monkeypatch):
    harmless = Fault("ir.spelling", "harmless", "len(Speller().spell(expr))", "1")
    monkeypatch.setattr(
        "transpile.fuzz.runner.all_faults", lambda: [WRONG_LASTX, harmless]
    )
    *_, found, missed, total = fuzz("--planted --examples 5", status=1).splitlines()
    assert found.split()[1:] == ["machines.rpn.lower.stack", "lowering", "wrong"]
    assert missed.split() == ["MISSED", "ir.spelling", "harmless"]
    assert total == "1 of 2 faults are found within 5 programs"


def test_planted_faults_in_shared_code(monkeypatch):
    table = "runtime/rpn/hp25/catalog.py"
    faults = [
        Fault(table, "seen", 'operator.add, "y x"', 'operator.sub, "y x"', ("hp25",)),
        Fault(table, "unseen", 'operator.mul, "y x"', 'operator.sub, "y x"', ("hp25",)),
        Fault("grammars/hp41.lark", "unjudged", "", "", ("hp41",)),
    ]
    monkeypatch.setattr("transpile.fuzz.runner.all_faults", lambda: faults)
    case = {"language": "hp25", "listing": "+", "inputs": ["1 ENTER 2 R/S"]}
    Path("a").write_text(json.dumps(case | {"expect": [{"display": "3.00"}]}))
    *_, seen, unseen, total, rest = fuzz("--planted --replay a", status=1).splitlines()
    assert seen.split() == ["1", table, "saved", "cases", "seen"]
    assert unseen.split() == ["MISSED", table, "unseen"]
    assert total.startswith("1 of 2 faults") and rest.startswith("1 more")


def test_a_damaged_file_that_crashes_is_saved(monkeypatch):
    assert "hp25: 4 of 4 damaged" in fuzz("--damage --language hp25 --examples 4")
    monkeypatch.setattr("transpile.fuzz.damage.read_all", lambda path: 1 / 0)
    output = fuzz("--damage --language hp25", status=1)
    (saved,) = Path().glob("damaged-*")
    assert f"saved as {saved}" in output


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("--rom a", "no ROM", "a: error: this is none of the ROM files"),
        ("--rom b", "", "b: error: cannot"),
        ("--firmware --language hp41", "", "--rom: 41cx.mod"),
        ("--firmware --language hp17b", "", "no simulator"),
        ("--replay a", "\n{", "a:2: error: a case is one JSON object"),
        ("--replay a", '{"language": "hp25"}', 'has no "inputs"'),
        ("--replay a", '{"language": "c", "inputs": []}', "one of hp25"),
        ("--replay a", '{"language": "hp25", "inputs": [1]}', "a list of str"),
        ("--replay a", "", "a: error: there is no case"),
        ("--replay a --damage", "", "Choose one"),
        ("a --language hp25", "01 GTO 73", "a:1:"),
        ("a --language hp25 --entry 77", "01 SIN", "step 77"),
        ("--planted --time 1", "", "take no --time"),
        ("--damage --firmware", "", "ask no firmware"),
        ("--replay a", '{"language": "hp25", "listing": "?", "inputs": []}', "a:1:1"),
        ("a --language hp25 --save-tests a", "01 SIN", "a: error: this file is there"),
        ("a --language hp25 --save-tests b --steps 9", "01 GTO 01", "no session ended"),
        ("--save-tests b", "", "needs one LISTING"),
        ("--entry 7", "", "need a LISTING"),
        ("--save b/c", "", "b: error: there is no such folder"),
    ],
)
def test_faulty_calls(arguments, content, message):
    Path("a").write_text(content)
    assert message in fuzz(arguments, status=2)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_is_not_taken_for_a_game_s_break_key():
    Path("a.hp41").write_text("LBL 01\nGTO 01\n")
    command = [*FUZZ, "a.hp41", "--steps=10000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("seed")
        process.send_signal(signal.SIGINT)
        try:
            output, _ = process.communicate(timeout=60)
        finally:
            process.kill()
    assert "difference" not in output
    assert process.returncode == 130
