import pytest

from transpile.fuzz.campaign import RandomPrograms
from transpile.fuzz.faults import all_faults
from transpile.fuzz.judge import Judge
from transpile.fuzz.planting import CannotPlant, Fault, hunt, planted
from transpile.fuzz.shrink import investigate
from transpile.ir.nodes import Const
from transpile.ir.spelling import width

FAULTS = [fault for fault in all_faults() if not fault.is_shared]
BY_EFFECT = {fault.effect: fault for fault in FAULTS}


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.effect)
def test_every_fault_can_be_planted(fault):
    """If this fails, the code has moved: bring its faults.py up to date."""
    assert fault.right != fault.wrong
    with planted(fault):
        pass


def test_faults_lie_in_every_stage():
    stages = {fault.module.split(".")[0] for fault in FAULTS}
    assert stages >= {"machines", "passes", "structure", "emit"}
    assert len(BY_EFFECT) >= 20


def test_a_fault_reaches_those_who_imported_its_function_and_then_goes():
    with planted(Fault("ir.spelling", "", "len(Speller().spell(expr))", "-1")):
        assert width(Const(100)) == -1
    assert width(Const(100)) == 3


@pytest.mark.parametrize("right", ["no such code", "return", "import annotations"])
def test_code_that_is_not_there_exactly_once_is_named(right):
    with pytest.raises(CannotPlant, match=f"ir.spelling should hold `{right}` once"):
        hunt(Fault("ir.spelling", "", right, "pass"), seed=1)


def test_a_harmless_change_is_not_found():
    harmless = Fault("ir.spelling", "", "len(Speller().spell(expr))", "1")
    assert hunt(harmless, seed=1, most=4) is None


@pytest.mark.parametrize(
    ("effect", "language", "culprit", "longest"),
    [
        ("a test skips two steps", "hp25", "lowering", 80),
        ("two live values share a name", "hp41", 'the pass "coalesce"', 160),
        ("a - (b - c) loses its brackets", "hp17b", "structuring or emission", 60),
        ("break becomes continue", "spectrum", "structuring or emission", 250),
    ],
)
def test_a_fault_is_shrunk_and_blamed(effect, language, culprit, longest):
    judge = Judge()
    cases = map(RandomPrograms(language, 1, judge).draw, range(200))
    with planted(BY_EFFECT[effect]):
        tried = ((case, judge.try_case(case)) for case in cases)
        case, verdict = next(pair for pair in tried if pair[1].difference)
        finding = investigate(case, verdict, judge)
        assert Judge().try_case(finding.case).difference == finding.difference
    assert finding.culprit == culprit
    assert len(finding.case.listing.source.text) <= longest
    assert Judge().try_case(finding.case).difference is None
