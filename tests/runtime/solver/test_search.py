from decimal import Decimal
from random import Random

import pytest

import transpile
from transpile import compiler
from transpile.listing import Options


def solve(text, guesses=""):
    """The last frame, after storing the guesses in X and solving for it."""
    inputs = [f"X={guess}" for guess in guesses.split()]
    return transpile.interpret(transpile.parse(text, "hp17b"), [*inputs, "X"])[-1]


@pytest.mark.parametrize(
    ("text", "guesses", "root"),
    [
        ("X×X=2", "", 2**0.5),
        ("X×X=2", "-9 -1", -(2**0.5)),
        ("X×X=1E300", "", 1e150),
        ("X×X=1E-300", "0 1", 1e-150),
        ("X^3+0×X", "-1 2", 0),
        ("SQ(X×X-2)", "1", 2**0.5),
        ("LN(X-1000)+0×X=0", "", 1001),
        ("SQRT(X-5)+0×X", "", 5),
        ("MAX(X:5)=7", "", 7),
        ("X×EXP(-X)=EXP(-3)×3", "2 700", 3),
        ("TAN(X)+0×X", "80 100", 180),
        ("(X-1)×(X-1.0001)", "50", 1.0001),
        ("FACT(X)=3628800", "", 10),
        ("FACT(X)=120", "2.7", 5),
        ("COMB(X:2)=4999950000", "", 100_000),
        ("COMB(20:X)=184756", "", 10),
        ("ASIN(X-50)+0×X=30", "", 50.5),
        ("SQRT(X-1234)+SQRT(1236-X)=2", "1200 1300", 1235),
        ("LN(X-5)-LN(6-X)=LN(3)", "1 10", 5.75),
    ],
)
def test_the_root_is_found(text, guesses, root):
    assert float(solve(text, guesses)["value"]) == pytest.approx(root, 1e-10, 0)


@pytest.mark.parametrize(
    "text",
    ["X×X=-1", "X×X+1E-30", "1÷(X-2)+0×X", "X+1=X", "RAN#+1+0×X×X", "X×X+1÷0"],
)
def test_without_a_root_the_unknown_keeps_its_value(text):
    frame = solve(text, "1 3")
    assert (frame["error"], frame["variables"]["X"]) == ("SOLUTION NOT FOUND", "3E+0")


@pytest.mark.parametrize("guesses", ["", "1 5"])
@pytest.mark.parametrize(
    "text",
    ["IP(X)=2.5", "IF(X<3:X-5:X-1)", "MOD(X:7)=8", "Σ(I:1:X:1:I)=5", "FACT(X)=100"],
)
def test_a_jump_across_zero_is_no_root(text, guesses):
    assert solve(text, guesses)["display"] == "SOLUTION NOT FOUND"


@pytest.mark.parametrize(
    "text",
    [
        "100012=10×X+IF(X>10000:25:0)",
        "1E10+12=10×X+IF(X>1E9:25:0)",
        "IP(X)=2500.5",
        "IP(X)=250000000.5",
        "IP(X)÷1000=2.5005",
        "RND(X:0)=2500.5",
        "1000×RND(X:2)=25005",
        "X+SGN(X-1E4)÷2+ABS(X-1E4)÷(X-1E4)=1E4+.5",
        "RND(10×X:2)+IF(X>1E7:25:0)=1E8+12",
        "ABS(X-1E4)+IF(X=1E4:1:2)",
    ],
)
def test_a_jump_is_no_root_however_large_the_unknown(text):
    assert solve(text, "1E4")["display"] == "SOLUTION NOT FOUND"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("RND(X×1.07:2)=100", "X=93.46"),
        ("X+RND(X×.1:2)=11.06", "X=10.05"),
        ("X+IP(X×10+.5)÷100=1.16", "X=1.05"),
        ("RND(1E5÷USPV(X÷12:360):2)=733.764", "X=8.00"),
        ("L(B:1E5)×0+Σ(M:1:360:1:0×L(B:B+RND(B×X÷1200:2)-733.76))+B", "X=8.00"),
        ("IF(X=0:360:(1-(1+X÷1200)^-360)÷(X÷1200))×733760000-1E11", "X=8.00"),
    ],
)
def test_rounding_to_cents_or_to_twelve_digits_still_solves(text, shown):
    assert solve(text, "5")["display"] == shown


@pytest.mark.parametrize("seed", range(60))
def test_a_reported_root_satisfies_its_equation(seed):
    draw = Random(seed)
    edge, fee = 10 ** draw.randrange(7), draw.choice([1, 25])
    side = draw.choice(
        [
            f"3×X+IF(X>{edge}:{fee}:0)",
            f"3×IP(X)+{fee}×FP(X)÷100",
            f"X+2×{edge}×SGN(X)+{fee}×IDIV(X:{edge})",
            f"2×X+RND(X÷1.01:2)+{fee}×SGN(X-{edge})",
            "X×LN(X+2)",
        ]
    )
    target = 3 * edge + Decimal(draw.randrange(-100, 300)) / 100 * fee
    listing = transpile.parse(f"Y={side}+0×X", "hp17b")
    module = compiler.load(listing, Options())
    inputs = [f"Y={target}", "X", "Y"]
    _, root, back = frames = module.replay(inputs)
    assert frames == transpile.interpret(listing, inputs)
    room = Decimal("0.01") if "RND" in side else abs(target) / 10**9
    assert "error" in root or abs(Decimal(back["value"]) - target) <= room
    assert "error" not in root or "LN" not in side or target < 0


def test_a_pole_is_no_root_even_between_neighbouring_guesses():
    frame = solve("1÷(X×X-2)", "1.41421356237 1.41421356238")
    assert frame["display"] == "SOLUTION NOT FOUND"


@pytest.mark.parametrize("guesses", ["", "5", "-1 20"])
@pytest.mark.parametrize(
    ("rate", "root"), [("X", 0.00666661199), ("(X÷1200)", 7.9999344)]
)
def test_rounding_noise_near_a_rate_of_zero_is_no_root(rate, root, guesses):
    frame = solve(f"1E5=733.76×(1-(1+{rate})^-360)÷{rate}", guesses)
    assert float(frame["value"]) == pytest.approx(root, 1e-7)


def test_steps_that_only_rounding_makes_are_no_jumps():
    frame = solve("(1+X÷1E6)^1E6+0×X=2")
    assert float(frame["value"]) == pytest.approx(0.693147, 1e-5)


def test_an_unknown_in_the_limit_of_a_sum_cannot_run_away():
    module = compiler.load(transpile.parse("Σ(I:1:X:1:I)=-1", "hp17b"), Options())
    with pytest.raises(module.SolutionNotFound):
        module.solve("X")


def test_what_is_stored_on_the_way_belongs_to_the_root():
    variables = solve("L(T:X)×X=2", "1 2")["variables"]
    assert variables["T"] == variables["X"]
