"""Which registers stay in the list, and which labels an indirect jump chooses from."""

import contextlib
from random import Random

import pytest

import transpile
from tests.ports import code_of, port_of
from transpile.listing import Options
from transpile.machines.rpn.hp41.interpreter import INTERPRETER
from transpile.machines.rpn.hp41.port.lowering import HP41PortLowering
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.number import ind

FILL = "1.005; STO 10; LBL 01; STO IND 10; ISG 10; GTO 01"
SUM = "RCL 05; RCL 06; +"


def hp41(steps, **options):
    return port_of(steps.replace("; ", "\n"), "hp41", **options)


def listed(steps):
    listing = transpile.parse(steps.replace("; ", "\n"), "hp41")
    return sorted(HP41PortLowering(listing, Options()).instructions.listed)


@pytest.mark.parametrize(
    ("steps", "registers"),
    [
        (FILL, [1, 2, 3, 4, 5]),
        ("20.017; STO 00; LBL 01; STOP; STO IND 00; DSE 00; GTO 01", [18, 19, 20]),
        ("3; XEQ 01; 9; XEQ 01; RTN; LBL 01; RCL IND X", [3, 9]),
        ("INT; 3; MOD; 20; +; RCL IND X", [20, 21, 22]),
        ("INT; ABS; 2; X<Y?; RTN; RCL IND Y", [0, 1, 2]),
        ("STO 01; 7; -; ABS; 1; X≠Y?; RTN; RCL IND 01", [6, 8]),
        ('"AC"; ATOX; 60; -; RCL IND X', [5, 7, 60]),
        ("ΣREG 02; Σ+", [2, 3, 4, 5, 6, 7]),
        ("MEAN", [11, 12, 13, 14, 15, 16]),
        ("4.006; CLRGX", [4, 5, 6]),
        ("1.011002; REGMOVE", [1, 2, 11, 12]),
        ("8; X<>Y; X=NN?; BEEP", [8]),
    ],
)  # fmt: skip
def test_only_what_can_be_reached_is_listed(steps, registers):
    assert listed(f'LBL "F"; {steps}; END') == registers


@pytest.mark.parametrize(
    "steps",
    [
        "RCL IND X",
        # R00 is an input of "G", so the keyboard can change it at the stop.
        '5; STO 00; STOP; RCL IND 00; RTN; LBL "G"; RCL 00',
        "SF 25; 5; X<>Y; 1/X; CLX; RDN; CF 25; RCL IND Y",
        "REGSWAP",
    ],
)
def test_a_pointer_that_is_not_known_reaches_everything(steps):
    assert listed(f'LBL "F"; {steps}; END')[:100] == [*range(100)]


def test_the_other_registers_are_variables():
    port = hp41(f'LBL "F"; STO 06; {FILL}; {SUM}; END')
    assert "return r[5] + x" in code_of(port)
    assert float(port.load().f(2)) == 3.005


def test_clrg_clears_the_list_and_the_variables():
    module = hp41(f'LBL "F"; STO 06; {FILL}; CLRG; {SUM}; END').load()
    assert module.f(2) == 0


def test_an_indirect_jump_has_the_labels_that_it_can_reach():
    cases = "LBL 00; 1; RTN; LBL 01; 2; RTN; LBL 02; 3; RTN; LBL 03; 4; END"
    code = code_of(hp41(f'LBL "F"; INT; 2; MOD; 1; +; GTO IND X; {cases}'))
    assert [n for n in code if n.startswith("case")] == [
        "case 1:",
        "case 2:",
        "case _:",
    ]


def test_isg_of_a_whole_number_adds_one():
    steps = 'LBL "F"; 0; STO 00; LBL 01; ISG 00; STOP; RCL 00; PSE; 9; X>Y?; GTO 01'
    assert "r0 += 1" in code_of(hp41(steps))


RECIPES = """\
{n}; STO {r}|{n}.00{d}; STO {r}|{n}.00{d}0{d}; STO {r}|RCL {r}; {n}; {op}; STO {r}
RCL {r}; RCL {r}; {op}; STO {r}|RCL {r}; {fn}; STO {r}|{fn}|{op}|{n}|-{n}|{d}.5|RCL {r}
ISG {r}; GTO {l}|DSE {r}; GTO {l}|ISG {r}; ENTER|DSE X; CLX|{n}; ST+ {r}|X<> {r}|X<>Y
RCL {r}; {n}; {test}; GTO {l}|RCL {r}; {d}; -; ABS; {d}; X≠Y?; GTO {l}|X>0?; GTO {l}
RCL IND {r}|STO IND {r}|RCL IND {r}|RCL IND X|ISG IND {r}; RDN|XEQ 09|XEQ 09|LASTX
CLA; ARCL {r}; ATOX; 48; -; STO {r}|ALENG|SF 25; {op}; CF 25|{test}; STO {r}"""


def draw_listing(random):
    words = {
        "n": range(12),
        "d": range(1, 10),
        "r": ["01", "02", "07"],
        "l": ["01", "02", "03"],
        "op": ["+", "-", "*", "/", "MOD"],
        "fn": ["INT", "ABS", "CHS", "FRC", "X^2", "SIGN"],
        "test": ["X<Y?", "X<=Y?", "X>Y?", "X=Y?", "X≠Y?"],
    }

    def steps(count, recipes=RECIPES):
        for recipe in random.choices(recipes.replace("\n", "|").split("|"), k=count):
            while "{" in recipe:
                key = recipe.partition("{")[2].partition("}")[0]
                recipe = recipe.replace(f"{{{key}}}", str(random.choice(words[key])), 1)
            yield from recipe.split("; ")

    lines = ['LBL "F"', "CLST", "SIGN"]
    for register in words["r"]:
        lines += *steps(1, "{n}|{d}.00{d}"), f"STO {register}"
    for label in words["l"]:
        lines += f"LBL {label}", *steps(random.randrange(1, 5))
    lines += "RTN", "LBL 09", *steps(2, "{fn}|{op}|{n}; ST+ {r}|RCL IND {r}"), "END"
    return transpile.parse("\n".join(lines), "hp41")


def addresses_on_the_machine(listing, most_steps=400):
    m, found, steps = INTERPRETER.driver(listing).switch_on(), set(), []

    def note(line, name):
        steps.append(step := listing.steps[line - 1].instruction)
        if len(steps) > most_steps:
            raise MachineError("enough")
        if step.indirect and (address := ind(m.rcl(step.operand))) < 100:
            found.add(address)

    m.on_step = note
    with contextlib.suppress(MachineError):
        m.press(INTERPRETER.driver(listing).read_keys('XEQ "F"')[0])
        m.run_program()
    return found


def test_the_machine_reaches_no_other_register(count=40):
    narrow = 0
    for seed in range(count):
        listing = draw_listing(Random(seed))
        reached = HP41PortLowering(listing, Options()).instructions.listed
        found = addresses_on_the_machine(listing)
        assert found <= reached, seed
        narrow += bool(found) and len(reached) < 100
    assert narrow > count // 5


def test_a_test_of_an_old_copy_tells_nothing_of_a_register_that_ind_has_set():
    steps = "77; STO 20; 1; STO 02; RCL 01; 20; STO IND 02; RDN; X≠0?; RTN"
    module = hp41(f'LBL "F"; {steps}; RCL IND 01; RCL 20; +; END').load()
    module.r[1] = module.num(0)
    assert module.f() == 154
