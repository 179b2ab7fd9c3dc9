"""Compiled equations against the interpreter, and against results worked out here."""

import ast
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import transpile
from tests.benchmarks import long_equations
from transpile import ListingError, compiler
from transpile.analysis.graphs import all_blocks
from transpile.fuzz.generators.solver import programs as strategies
from transpile.ir.walk import nodes_of, operands, subexpressions
from transpile.listing import Options
from transpile.machines.solver import interpreter
from transpile.machines.solver.lower import unknowns
from transpile.machines.solver.lower.wholes import whole_variables
from transpile.machines.solver.syntax.parse import DEEPEST
from transpile.structure.pieces import DEEPEST as DEEPEST_BLOCK

FAILED = "SOLUTION NOT FOUND"


def both(text, inputs, **setup):
    """The frames, which must be the same from both engines."""
    listing = transpile.parse(text, "hp17b")
    frames = transpile.interpret(listing, inputs, **setup)
    assert compiler.load(listing, Options()).replay(inputs, **setup) == frames
    return frames


def program(text, **options):
    module = transpile.to_python(transpile.parse(text, "hp17b"), **options)
    return module[module.index("VARIABLES =") : module.index("# ----")]


@settings(
    max_examples=100,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.randoms(use_true_random=True))
def test_random_equations_agree_with_the_interpreter(random):
    case = strategies.draw_case(random)
    frames = both(case["listing"], case["inputs"], **case["setup"])
    assert len(frames) == len(case["inputs"])


@pytest.mark.parametrize("seed", range(60))
def test_the_sharing_that_large_equations_get_is_exact(seed, monkeypatch):
    monkeypatch.setattr(unknowns, "FEW_UNKNOWNS", 0)
    monkeypatch.setattr(unknowns, "MOST_COPIES", -(10**6) * (seed % 2))
    case = strategies.draw_case(Random(seed))
    frames = both(case["listing"], case["inputs"], **case["setup"])
    assert len(frames) == len(case["inputs"])


@pytest.mark.parametrize("shape", long_equations.SHAPES)
def test_the_code_grows_in_step_with_the_unknowns(shape):
    def size(terms):
        listing = transpile.parse(long_equations.equation(shape, terms), "hp17b")
        blocks = all_blocks(compiler.lower(listing, Options()))
        return sum(
            len(list(subexpressions(operands(node))))
            for block in blocks
            for node in nodes_of(block)
        )

    assert size(600) < 4 * size(200)
    both(long_equations.equation(shape, 100), ["Y=7", "V3=2", "V0", "V9", "V17", "Y"])


@pytest.mark.parametrize(
    "form",
    [
        "Y=DDAYS(1.01199:{}:1)",
        "Y=IF(K=0:{}:0)+0×DDAYS(1.01199:2.01199:C+2)",
        "Y=L(T:G(T)+1)×0+{}+0×DDAYS(1.01199:D+2.01199:C+2)",
    ],
)
def test_many_unknowns_share_their_steps_with_any_calendar(form):
    def text(count):
        return form.format("+".join(f"V{rank}" for rank in range(count)))

    assert len(program(text(90))) < 4 * len(program(text(30)))
    frames = both(text(30), ["Y=31", "V3=1", "V7"])
    assert frames[-1]["display"] == ("V7=1.01" if "{}:1" in form else "V7=30.00")


def test_a_store_before_many_unknowns_is_handed_to_their_shared_steps():
    terms = long_equations.equation("a store in every term", 100).removeprefix("Y=")
    other = "-".join(f"V{rank}" for rank in range(18))
    text = f"L(U:G(T)+Y)=L(W:G(U)+2)×IF(A=0:{terms}:IF(A=1:{other}:V0×V0))"
    both(text, ["Y=7", "V3=2", "V0", "V9", "V17", "A=1", "V4", "V0", "A=2", "V0"])
    assert program(text).count("v.t + 50") + program(text).count("v.t += 50") <= 3


def test_what_is_the_same_at_every_pass_goes_before_the_loop():
    text = program("Y=Σ(I:1:9:1:L(B:G(B)×(1+R÷12))+.5×I+A÷C+G(B)÷2)")
    before, loop = text.split("for i in")[:2]
    assert "1 + v.r / 12" in before and "half = num(0.5)" in before
    assert "v.a / v.c" in loop and "v.b / 2" in loop


def test_the_trace_names_instructions_and_their_lines():
    seen = []
    listing = transpile.parse("Y=IF(A>0:\nSIN(A):\nL(B:1))", "hp17b")
    interpreter.interpret(listing, ["Y"], trace=lambda *step: seen.append(step))
    assert {name for _, name in seen} <= strategies.INSTRUCTIONS
    assert [(place.line, name) for place, name in seen[-2:]] == [
        (3, "L"),
        (3, "NUMBER"),
    ]


@pytest.mark.parametrize(
    ("text", "inputs", "shown"),
    [
        ("Y=A×A÷A", "A=1E300 Y", "9.99999999999E199"),
        ("Y=-(A×A)", "A=1E300 Y", "-9.99999999999E499"),
        ("Y=A×A÷A", "A=1E-300 Y", "0"),
        ("Y=A÷10", "A=1.23456789012E-498 Y", "1.23456789012E-499"),
        ("Y=1E400×1E400÷1E400", "Y", "9.99999999999E99"),
        ("Y=SQ(EXP(A))÷ALOG(400)", "A=1000 Y", "9.99999999999E99"),
        ("Y=L(C:G(C)+1)+0×L(T:A×A)", "A=1E300 Y Y", "2"),
        ("Y=999999999999+7-999999999999", "Y", "11"),
        ("Y=Σ(I:1:3:1:999999999997)-3E12", "Y", "-10"),
        ("Y=Σ(I:-7:-7:1:IDIV(I:2)+10×MOD(I:3))", "Y", "17"),
        ("Y=Σ(I:3:A:-1:I)", "A=.5 Y", "6"),
        ("Y=Σ(I:1:1E20:1:IF(I=3:1÷0:0))", "Y", FAILED),
        ("Y=Σ(I:1:2:A:1)", "Y", FAILED),
        ("Y=Σ(I:1E12:1E12:1:1)", "Y", FAILED),
        ("Y=IP(A÷100)", "A=-299.999999999 Y", "-2"),
        ("Y=IP(A÷10)", "A=1.23456789012E20 Y", "1.23456789012E19"),
        ("Y=MOD(A:7)", "A=1E20 Y", "2"),
        ("Y=MOD(A:7)", "A=-1.5 Y", "5.5"),
        ("Y=MOD(A:-7)", "A=1.5 Y", "-5.5"),
        ("Y=Σ(I:19:19:1:IP(I÷10)+IP(-I÷10)×5)", "Y", "-4"),
        ("Y=IF(MOD(A:7)=0:1:2)", "A=-7E20 Y", "1"),
        ("Y=IF(MOD(A:7)<>0:1:2)", "A=-8 Y", "1"),
        ("Y=IF(MOD(7:A)=0:1:2)", "Y", FAILED),
        ("Y=IDIV(A:3)", "A=2E20 Y", "6.66666666667E19"),
        ("IDIV(1E20:3)÷1E19+0×U=U", "U", "3.33333333333"),
        ("Y=0×MOD(1:A)", "Y", FAILED),
        ("Y=0×A^A", "Y", FAILED),
        ("SQRT(U)=-1", "U", FAILED),
        ("0÷U=1", "U", FAILED),
        ("L(T:2)×U+G(T)×L(T:3)=G(T)×10", "U", "12"),
        ("IF(K=0:U^2:U×U)=4", "U=-3 U=-1 U", "2"),
        ("IF(K=0:U^2:U×U)=4", "K=1 U=-3 U=-1 U", "-2"),
        ("1÷G(U)+IF(K=0:U×U:U)=4", "U", FAILED),
        ("DDAYS(1.012000:U:C)=60", "C=1 U", "3.012"),
    ],
)
def test_the_result(text, inputs, shown):
    display = both(text, ["ALL", *inputs.split()])[-1]["display"]
    assert display.rpartition("=")[2] == shown


def test_a_rerun_after_overflow_draws_the_same_random_number():
    frames = both("Y=RAN#+0×L(T:A×A)", ["A=1E300", "Y", "Y"], random=["0.25", "0.5"])
    assert [frame["display"] for frame in frames[1:]] == ["Y=0.25", "Y=0.50"]


def test_stores_read_as_assignments_and_sums_as_loops():
    text = program("Y=0×L(A:1)×L(B:G(B)+2)+Σ(I:1:9:1:IF(MOD(I:2)=0:I:0))")
    lines = [line.split("  #")[0].strip() for line in text.split("\n")]
    assert {"v.b += 2", "for i in range(1, 10):", "if i % 2 == 0:"} <= set(lines)
    assert "0 *" not in text


def test_a_part_that_two_solutions_need_is_written_once():
    text = program("IF(S(GO):0×L(N:G(N)+1)+IF(A>0:99:1)-GO:A-1)+0×G(N)=0×A")
    assert text.count("v.n += 1") == 1


@pytest.mark.parametrize(
    ("text", "ints"),
    [
        ("0×L(C:0)+Σ(I:1:A:1:0×L(C:G(C)+1))+G(C)", "c"),
        ("0×L(C:9)+Σ(I:1:50:1:L(C:IF(I>A:G(C)-I:G(C))))", "c"),
        ("0×L(C:987654321098)+Σ(I:1:20:1:MOD(G(C):10)+0×L(C:IP(G(C)÷10)))", "c"),
        ("0×L(C:1)×L(D:2)+Σ(I:1:A:1:L(C:MOD(G(C)×75+G(D):65537))+L(D:G(C)))", "c d"),
        ("IF(A>0:L(C:1):L(C:2))+G(C)", "c"),
        ("IF(A>0:L(C:1):0)+G(C)", ""),
        ("Σ(I:1:A:1:L(C:I))+G(C)", ""),
        ("L(C:G(C)+1)", ""),
        ("L(C:1)+G(C)+C", ""),
        ("L(C:A)+L(D:G(C))+G(D)", ""),
        ("0×L(C:1)+Σ(I:1:50:1:L(C:G(C)×3))", ""),
        ("0×L(C:1)+Σ(I:1:50:1:L(C:G(C)+G(C)))", ""),
        ("0×L(C:0)+Σ(I:1:3:1:Σ(J:1:4:1:L(C:G(C)+99999999999)))", ""),
        ("0×L(C:0)+Σ(I:.5:A:1:L(C:G(C)+1))", ""),
    ],
)
def test_the_variables_that_are_proved_ints(text, ints):
    listing = transpile.parse(f"Y={text}", "hp17b")
    assert sorted(whole_variables(listing)) == ints.upper().split()
    both(f"Y={text}+0×A", ["ALL", "A=7", "Y", "A=-1", "Y"])


def counting_equation(random):
    def value(depth, counters):
        leaves = ["G(C)", "G(D)", "G(C)", "1", "7", "10", "99999", *counters]
        if not depth:
            return random.choice(leaves)
        counter, name = f"I{depth}", random.choice("CD")
        forms = [
            *("(@+@)", "(@-@)", "(@×@)", "MOD(@:@)", "IP(@÷10)", "IF(@>A:@:@)"),
            *("(@÷@)", "L(#:@)", "L(#:G(#)+@)", "L(#:G(#)-@)", "L(#:MOD(@:97))"),
            *("Σ($:1:4:1:%)", "Σ($:0:MOD(@:5):2:%)", "IF(S(A):@:@)"),
        ]
        return "".join(
            {"#": name, "$": counter}.get(sign, sign)
            if sign not in "@%"
            else value(random.randrange(depth), counters + [counter] * (sign == "%"))
            for sign in random.choice(forms)
        )

    return f"0×L(C:3)×L(D:1234)+{value(4, [])}+B+{value(4, [])}=Y+0×A+G(C)-G(D)"


@pytest.mark.parametrize("seed", range(40))
def test_ints_agree_with_the_interpreter(seed):
    inputs = ["ALL", "A=5", "Y", "Y=1", "B", "A=-1", "Y"]
    both(counting_equation(Random(seed)), inputs)


def test_a_proved_int_needs_no_decimal():
    listing = transpile.parse("Y=0×L(W:1234)+Σ(I:1:4:1:L(W:IP(G(W)÷10)))", "hp17b")
    module = transpile.to_python(listing)
    assert "v.w //= 10" in module and "\n    w: int\n" in module


def test_a_proved_int_is_recalled_as_a_decimal_even_after_an_error():
    listing = transpile.parse("Y=0×L(W:0)+Σ(I:1:9:1:1÷(3-L(W:G(W)+1)))", "hp17b")
    solver = compiler.load(listing, Options()).new_solver()
    with pytest.raises(ArithmeticError, match=FAILED):
        solver("Y")
    assert repr(solver["W"]) == "Decimal('3')"


def test_names_become_distinct_attributes():
    text = "IF=CLASS+A.+A+I%YR+\"'\\+é"
    inputs = ["CLASS=1", "A.=2", "A=4", "I%YR=8", "\"'\\=16", "é=32", "IF"]
    assert both(text, inputs)[-1]["display"] == "IF=63.00"
    assert "v.class_ + v.a_2 + v.a + v.i_pct_yr" in program(text)


def test_a_variable_can_be_renamed():
    assert "v.guesses + 1" in program("Y=NG+1", names={"ng": "guesses"})
    with pytest.raises(ListingError, match="no variable GN"):
        program("Y=NG+1", names={"GN": "guesses"})
    with pytest.raises(ListingError, match="no entries"):
        program("Y=NG+1", entries=[3])


def nested(template, levels):
    text = "A"
    for level in range(levels):
        text = template.replace("@", text).replace("#", str(level + 1))
    return text


@pytest.mark.parametrize(
    ("right", "value"),
    [
        ("A" + "+1.5" * 1100, "1,651"),
        ("A" + "+0×L(B:G(B)+1)" * 1100 + "+G(B)", "1,101"),
        ("IF(A=1" + " AND A<2" * 1100 + ":5:0)", "5"),
        (nested("(@)", 2000), "1"),
        (nested("2-(@)", DEEPEST), "1"),
        (nested("SQRT(@)", DEEPEST), "1"),
        (nested("IF(B=#:#×A:@)", DEEPEST - 1), "1"),
        (nested("IF(@>0:A:2)", DEEPEST - 1), "1"),
        (nested("Σ(I#:1:1:1:@)", DEEPEST), "1"),
    ],
    ids=range(9),
)
def test_long_and_deep_equations_compile(right, value):
    frames = both(f"Y={right}", ["ALL", "A=1", "Y", "A"])
    assert frames[2]["display"] == f"Y={value}"


def test_deep_loops_are_cut_into_functions_by_the_back_end():
    def depth(node):
        inner = max(map(depth, ast.iter_child_nodes(node)), default=0)
        return inner + isinstance(node, ast.For | ast.If)

    text = "Y=" + nested("Σ(I#:1:2:1:IF(I#>B:@:0))", 9)
    assert depth(ast.parse(program(text))) <= DEEPEST_BLOCK + 1  # and a guard clause
    lowered = compiler.lower(transpile.parse(text, "hp17b"), Options()).functions
    assert {each.name for each in lowered if not (each.public or each.fragment)} == {
        "difference"
    }
    assert both(text, ["A=1", "Y"])[-1]["display"] == "Y=512.00"


def test_a_local_is_named_after_its_use():
    listing = transpile.parse("Y=A×(1+IF(B=1:L(C:2):3))+A^Σ(I:1:B:1:I)^2", "hp17b")
    source = transpile.to_python(listing).partition("- runtime -")[0]
    assert "term = " in source
    assert "value = " not in source
