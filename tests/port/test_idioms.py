import pytest

from tests.ports import code_of, port_of


@pytest.mark.parametrize(
    ("statement", "python"),
    [
        ("IF a>b THEN LET b=a", "b = max(b, a)"),
        ("IF b>=a THEN LET b=a", "b = min(a, b)"),
        ("IF b<4 THEN LET b=4", "b = max(b, num(4))"),
        ("IF a>=1 AND a<9 THEN PRINT", "if 1 <= a < 9:"),
        ("INPUT c: IF c>a AND c<b THEN PRINT", "if a < c < b:"),
        ('IF k$="n" THEN CLS\n25 IF k$="s" THEN PRINT', 'elif k_s == "s":'),
        ("IF a=1 OR a=2 THEN CLS\n25 IF a=2 THEN PRINT", "if a == 2:"),
        ("IF a=1 THEN LET a=2\n25 IF a=2 THEN PRINT", "if a == 2:"),
        ("FOR i=1 TO a: NEXT i", "sleep(zx, 0.0046 * float(a))"),
        ("PRINT (a>1 AND a<9)=b", "zx.print(num(1 < a < 9) == b)"),
        ('IF k$="y" OR k$="Y" OR k$="" THEN PRINT', 'if k_s in ("y", "Y", ""):'),
        ("LET b=a AND a>0", "b = max(num(0), a)"),
        ("DIM c(1): LET c(1)=a: IF c(1)<0 THEN LET c(1)=0", "c[1] = max(c[1], num(0))"),
        ("FOR i=2 TO 6: PRINT: NEXT i", "for _ in range(5):"),
    ],
)
def test_python_has_its_own_way(statement, python):
    assert python in code_of(port_of(f"10 INPUT a,b,k$\n20 {statement}\n30 PRINT b"))
