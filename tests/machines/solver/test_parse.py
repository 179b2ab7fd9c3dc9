import pytest

import transpile
from transpile import ListingError
from transpile.machines.solver.syntax.parse import MOST_TOKENS, MOST_VARIABLES, parse
from transpile.source import Source


def read(text):
    return transpile.parse(text, "hp17b")


def prefix(node):
    """The tree as text: (+ A 1)."""
    if node.kind == "NUMBER":
        return str(node.value)
    if node.kind in ("VARIABLE", "COUNTER"):
        return node.name
    return f"({' '.join([node.kind + node.name, *map(prefix, node.args)])})"


def tree(text):
    equation = read(text)
    return f"{prefix(equation.left)} = {prefix(equation.right)}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-A^2×B", "(NEGATE (× (^ A 2) B))"),
        ("2^3^-2", "(^ (^ 2 3) (NEGATE 2))"),
        ("3×-2^2", "(× 3 (NEGATE (^ 2 2)))"),
        ("0XL(N:2)", "(× 0 (LN 2))"),
        ("X X X", "(× X X)"),
        ("2XX", "(× 2 X)"),
        ("AxB", "(× A B)"),
        ("AXB", "AXB"),
        ("tax", "TAX"),
        ("Vx+1", "(+ VX 1)"),
        ("Ax(B)", "(× A B)"),
        ("PIxR", "(× (PI) R)"),
        ("TAXXMAX(A:B)", "(× TAX (MAX A B))"),
        ("AXΣ(I:1:2:1:I)", "(× A (ΣI 1 2 1 I))"),
        ("P/YD÷9", "(÷ P/YD 9)"),
        ("P/YD", "(÷ P YD)"),
        ("P/(A)÷2/B", "(÷ (÷ (÷ P A) 2) B)"),
        ("NOT+AND", "(+ NOT AND)"),
        ("IF(NOT -A<1:1:0)", "(IF (NOT (< (NEGATE A) 1)) 1 0)"),
        ("Σ(N:1:N:1:G(N))", "(ΣN 1 N 1 N)"),
        ("1.2345678901250", "1.23456789012"),
    ],
)
def test_the_tree(text, expected):
    assert tree(text) == f"{expected} = 0"


def test_the_menu_leaves_out_hidden_variables_counters_and_lists():
    equation = read("NAME: L(H:B)+Σ(I:1:2:1:I×ITEM(OBS:I))+IF(S(Z):G(K):A)=H")
    assert equation.menu == ("B", "Z", "A", "H")
    assert equation.variables == ("H", "B", "Z", "K", "A")


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("", (1, 1), "no equation"),
        ("; only a remark", (1, 1), "no equation"),
        ("Y=(A+\nSQ(B)", (1, 3), "never closed"),
        ("2×(A+B=C", (1, 3), "not closed before '='"),
        ("Y=IF(A>0:(B+1:C)", (1, 10), "not closed before ':'"),
        ("Y=A)", (1, 4), "closes none"),
        ("Y=2(A)", (1, 4), "nothing multiplies by implication"),
        ("Y=2A", (1, 4), "nothing multiplies by implication"),
        ("Y=2X+1", (1, 4), "nothing multiplies by implication"),
        ("Y=SQR(A)", (1, 3), "unknown function 'SQR'; did you mean SQRT?"),
        ("Y=RATE2(A)", (1, 3), "To multiply, write RATE2×("),
        ("Y=PI(2)", (1, 3), "takes no brackets"),
        ("Y=1+\n  MOD(A)", (2, 3), "MOD takes 2 arguments, not 1"),
        ("Y=MAX(A,B)", (1, 3), "colons separate"),
        ("Y=ITEM(OBS)", (1, 3), "ITEM takes 2 arguments, not 1"),
        ("Y=IF(A>1:2)", (1, 11), "IF takes 3 arguments"),
        ("Y=Σ(I:1:9:I)", (1, 12), "Σ takes 5 arguments"),
        ("Y=L(1:2)", (1, 5), "L takes 2 arguments"),
        ("Y=IF(A:1:0)", (1, 7), "is a condition"),
        ("Y=A>1", (1, 4), "only as the first argument of IF"),
        ("Y=S(A)", (1, 3), "only as the first argument of IF"),
        ("A=B=C", (1, 4), "one equals sign"),
        ("Y=1,000", (1, 4), "no commas"),
        ("Y=A+", (1, 4), "ends after '+'"),
        ("Y=A××B", (1, 5), "missing before '×'"),
        ("Y=1E500", (1, 3), "out of range"),
        ("Y=1E99999999999999999999", (1, 3), "out of range"),
        ("Y=ABCDEFGHIJK", (1, 3), "more than 10 characters"),
        ("Y=A\u200b+A", (1, 3), "invisible character"),
        ("Y=R²", (1, 4), "write ^2"),
        ("Y=R⁻¹", (1, 4), "write ^ for a power"),
        ("Y=½×A", (1, 3), "write a fraction"),
        ("Y=A＋B", (1, 4), "plain sign"),
        ("Y=|A|", (1, 3), "write ABS"),
        ("Y=A&times;B", (1, 4), "the sign itself"),
        ("Y=IF(A!=B:1:2)", (1, 6), "write <> for !="),
        ("Y=B+A×B.", (1, 7), "would not be the variable B"),
        ("Y=A+B\n\n- cost\n- price", (3, 1), "could be a note"),
        ("Y=A+B\n- Don", (2, 1), "could be a note"),
        ("Y=A+B\n\nXavier", (3, 1), "could be a note"),
        ("A-B\nC=Y", (1, 1), "could be a title"),
        ("A ∕\nB=Y", (1, 3), "write ÷"),
        ("Y＝\nA+B", (1, 2), "plain sign"),
        ("Y=AÃ—B", (1, 4), "encoding"),
        ("Y=2 Ã· B", (1, 5), "encoding"),
        ("Aâˆ’B\n+C=Y", (1, 2), "encoding"),
        ("Y=Î£(I:1:2:1:I)", (1, 3), "encoding"),
        ("Y=AÂ\xa0+B", (1, 4), "encoding"),
        ("Y=A\ufffdB", (1, 4), "encoding"),
        ("Y=L(K,RND(A,2))", (1, 5), "not commas"),
        ("Y=A·B", (1, 4), "write ×"),
        ("Y=[A+B]×2", (1, 3), "round brackets"),
        ("Y=Σ(I:1:2:1:L(I:5))", (1, 15), "cannot store in the counter"),
        ("Y=" + "-" * 101 + "A", (1, 3), "nested more than 100 deep"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, place, cause):
    with pytest.raises(ListingError) as caught:
        read(text)
    diagnostic = caught.value.diagnostic
    assert cause in diagnostic.cause
    assert (diagnostic.line, diagnostic.column) == place


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Y=2A\n+SQR(B)\n+MOD(C)\n+D××E\n+R²", "1:4 2:2 3:2 4:4 5:3"),
        ("Y=IF(A:2B:3)+IFF(A>1 AND S(Y):1E999:2)", "1:7 1:9 1:14 1:31"),
        ("Y=(2A\n+3B", "1:3 1:5 2:3"),
        ("Y=A)+ABCDEFGHIJK+", "1:4 1:6 1:17"),
        ("Y=IF(A>0:(B+1:C)+MOD(A:2)", "1:10"),
        ("Y=MAX(A B)+IF(A>0 1:2)", "1:9 1:19"),
        ("Y=A\nnow so on to the end", "2:1"),
        ("Y=√(A) · B", "1:3 1:8"),
        ("Y=Î£(I:1:2:1:I)", "1:3"),
    ],
)
def test_every_slip_is_reported_once_and_in_order(text, places):
    with pytest.raises(ListingError) as caught:
        read(text)
    assert [f"{d.line}:{d.column}" for d in caught.value.diagnostics] == places.split()


def test_size_is_limited():
    with pytest.raises(ListingError, match="names, numbers and signs"):
        read("1+" * MOST_TOKENS + "1")
    with pytest.raises(ListingError, match="variables"):
        read("+".join(f"V{n}" for n in range(MOST_VARIABLES + 1)))


@pytest.mark.parametrize("equation", ["X1=A+B", "A+B=Y", "(A+B)=Y", "y = a + b"])
@pytest.mark.parametrize(
    ("above", "notes"),
    [
        ("Quadratic\n", "Quadratic"),
        ("SUMS\n\n", "SUMS"),
        ("Loan (monthly)\n=====\n\n", "Loan (monthly)"),
        ("Sums for the HP-17B/19B\n", "Sums for the HP-17B/19B"),
        ("Usage:\n1) Store A.\n2) Solve.\n\n", "Usage:\n1) Store A.\n2) Solve."),
        ("99 = the point is found\n\n", "99 = the point is found"),
        ("; A = area\n// B = base\n# C = cost\n", "A = area\nB = base\nC = cost"),
        ("```\n", ""),
    ],
)
def test_what_stands_above_becomes_the_notes(above, notes, equation):
    assert tree(above + equation) == tree(equation)
    assert read(above + equation).notes == notes


@pytest.mark.parametrize(
    "text",
    [
        "`Y=A*B`",
        "“Y=A*B”",
        "Y=A\\*B",
        "Y=A*B\n-- \nDon",
        "Y=A*B\n\nEnjoy!",
        "Y=A*B\n\nwhere\nA = cost",
        "Y=A*B\n\nA: cost\nB: units",
        "Y=A*B\n\nExample: A=2, B=3",
    ],
)
def test_marks_and_closing_words_are_no_part_of_the_equation(text):
    assert tree(text) == "Y = (× A B)"


def test_a_name_may_end_in_punctuation():
    assert read("N!=IF(N!=0:N:QTY.)").menu == ("N!", "N", "QTY.")


def test_notes_may_follow_after_a_blank_line():
    equation = parse(Source("t", "Y=A\n\nStore A first.\nThen solve.\n"), "From a post")
    assert equation.notes == "From a post\n\nStore A first.\nThen solve."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A\n+B=Y", "(+ A B) = Y"),
        ("A\n-B=Y", "(- A B) = Y"),
        ("A\n—B=Y", "(- A B) = Y"),
        ("A—\nB=Y", "(- A B) = Y"),
        ("A\n\n=Y", "A = Y"),
        ("A X\nB=Y", "(× A B) = Y"),
        ("A-\n\nB=Y", "(- A B) = Y"),
        ("SQ\n(A)=Y", "(SQ A) = Y"),
        ("a x b\n- c = y", "(- (× A B) C) = Y"),
        ("(A-B)\n-C=Y", "(- (- A B) C) = Y"),
        ("NAME:\n\n-C=Y", "(NEGATE C) = Y"),
        ("Net cost\n-C=Y", "(NEGATE C) = Y"),
        ("Y=A\n\n-B", "Y = (- A B)"),
        ("Y=A\n\nX B", "Y = (× A B)"),
        ("Y=\n# + 1", "Y = (+ # 1)"),
        ("Y=A+\n#PMTS", "Y = (+ A #PMTS)"),
    ],
)
def test_a_line_that_can_belong_to_the_equation_does(text, expected):
    assert tree(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "y = net sales tax\n+ b",
        "y = net sales tax\n- b",
        "Y=A\nand now the rest\n+B",
        "Price\n-Cost=Profit",
        "A X B\n\n-C=Y",
        "Y=A\nB",
        "Y=A\n\nZ=B",
    ],
)
def test_a_doubtful_line_is_refused_and_not_dropped(text):
    with pytest.raises(ListingError):
        read(text)


def test_comments_inside_go_with_their_line():
    equation = read("Y=A ; first\n; second\n+B // more\n+C")
    assert {place.line: text for place, text in equation.remarks.items()} == {
        1: "first",
        3: "second more",
    }
    assert equation.menu == ("Y", "A", "B", "C")
