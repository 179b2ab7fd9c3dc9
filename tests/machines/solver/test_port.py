import decimal
from decimal import Decimal

import pytest

from tests.ports import code_of, port_of

BREAK_EVEN = "PROFIT=UNITS×(PRICE-COST)-FIXED"


def loaded(text, **options):
    return port_of(text, "hp17b", **options).load()


def test_each_unknown_has_a_function_with_the_machines_digits():
    port = loaded(BREAK_EVEN)
    with decimal.localcontext(prec=3):
        units = port.solve_units(profit=0, price="8", cost=5.0, fixed=Decimal(100))
        assert decimal.getcontext().prec == 3
    assert str(units) == "33.3333333333"


def test_no_solution_is_a_machine_error():
    with pytest.raises(ArithmeticError, match="SOLUTION NOT FOUND") as error:
        loaded(BREAK_EVEN).solve_units(profit=0, price=5, cost=5, fixed=1)
    assert error.typename == "MachineError"


def test_the_unknowns_own_value_is_a_guess():
    solve_x = loaded("X×X=A").solve_x
    assert (solve_x(a=9, x=-1), solve_x(a=9, x=(1, 5))) == (-3, 3)


def test_only_what_outlasts_a_solve_is_a_field():
    port = port_of("Y=L(TOTAL:G(TOTAL)+X)+0×L(T:X×X)+G(T)", "hp17b")
    assert "total: Decimal = ZERO" in code_of(port)
    assert "t = x * x" in code_of(port)
    module = port.load()
    state = module.State(total=10)
    assert [module.solve_y(state, x=2) for _ in range(2)] == [16, 18]


def test_floats_need_no_other_file():
    port = port_of(BREAK_EVEN, "hp17b", floats=True)
    assert port.runtime is None
    assert "return (profit + fixed) / (price - cost)" in code_of(port)


@pytest.mark.parametrize(
    ("formula", "a"),
    [
        ("SIN(A)+ATAN(A)+ANGLE(A:-1)+XCOORD(2:A)", 30),
        ("IDIV(-A:2)+MOD(-A:2)+IP(-A÷2)+FP(-A÷2)+INT(-A÷2)", 7),
        ("RND(A:1)+TRN(A:-2)+HMS(A)+HRS(A)", 12.3456),
        ("FACT(A)+COMB(A:2)+PERM(A:2)+Σ(I:1:A:.5:I)", 5),
        ("SPFV(A:3)+USPV(A:3)+PMT(12:A:100:0:12:1)+N(A:100:-9:0:12:0)", 6),
        ("I%YR(12:100:-A:0:12:0)", 9),
        ("DATE(A:40)+DDAYS(A:3.012001:3)", 1.312000),
    ],
)
def test_functions_on_floats_are_the_machines(formula, a):
    listing = f"IF(S(Y):Y-({formula}):A-1)=0"
    exact = loaded(listing).solve_y(a=a)
    port = port_of(listing, "hp17b", floats=True, checked=False).load()
    assert port.solve_y(a=a) == pytest.approx(float(exact), rel=1e-9)


def test_a_list_on_floats_is_a_parameter():
    port = loaded("MEAN=Σ(I:1:SIZES(OBS):1:ITEM(OBS:I))÷SIZES(OBS)", floats=True)
    assert port.solve_mean(obs_list=[1, 2, 6]) == 3


def test_a_long_menu_is_one_dataclass():
    port = loaded("T=" + "+".join(f"A{n}" for n in range(20)))
    assert port.solve_a3(port.State(t=10, a19=4)) == 6
