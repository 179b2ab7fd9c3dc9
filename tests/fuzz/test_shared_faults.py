from pathlib import Path

import pytest

from transpile.fuzz.case import read_records
from transpile.fuzz.faults import all_faults
from transpile.fuzz.planting import CannotPlant, Fault
from transpile.fuzz.shared_faults import Witnesses, faulty_text

FAULTS = [fault for fault in all_faults() if fault.is_shared]
BY_EFFECT = {fault.effect: fault for fault in FAULTS}
CASES = Path(__file__).parents[1] / "cases"
SUM = {"language": "hp25", "listing": "+", "inputs": ["1 ENTER 2 R/S"]}


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.effect)
def test_every_fault_can_be_planted(fault):
    """If this fails, the code has moved: bring its faults.py up to date."""
    assert fault.wrong in faulty_text(fault)


@pytest.mark.parametrize("effect", ["% drops the stack", "2^3^2 is 512"])
def test_the_kept_cases_catch_a_fault_in_a_table_and_in_a_grammar(effect):
    records = [r for path in sorted(CASES.glob("*.jsonl")) for r in read_records(path)]
    objection = Witnesses(records, None, 1, 0).first_objection(BY_EFFECT[effect])
    assert objection.witness == "saved cases"


def test_the_firmware_catches_a_fault():
    pytest.importorskip("skoolkit")
    fault = Fault("runtime/basic/arithmetic.py", "", "small = a + b", "small = a - b")
    assert Witnesses([], (), 1, 20).first_objection(fault).witness == "firmware"


def test_a_case_that_fails_anyway_catches_nothing():
    witnesses = Witnesses([SUM | {"expect": [{"display": "7.00"}]}], None, 1, 0)
    assert witnesses.first_objection(BY_EFFECT["% drops the stack"]) is None


def test_text_that_is_gone_is_named():
    with pytest.raises(CannotPlant, match="should hold `no such text` once"):
        faulty_text(Fault("grammars/hp25.lark", "", "no such text", ""))
