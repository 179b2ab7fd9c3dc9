"""Which lines of Python each step lights."""

import transpile
from transpile.explain import explain


def lit(text, language):
    found = explain(transpile.parse(text, language), transpile.Options()).sides
    texts = {line.number: line.text.strip() for line in found.code}
    return {
        step.name: [texts[number] for number in step.code]
        for step in found.steps.values()
    }


def test_a_remark_lights_its_comment_and_a_definition_its_function():
    lines = lit("10 CLS\n20 REM ask\n30 DEF FN f(x)=2*x\n40 PRINT FN f(1)", "spectrum")
    assert lines["20"] == ["# 20: ask"]
    assert [text[:8] for text in lines["30"]] == ["def fn_f", "return 2"]


def test_a_return_lights_its_return_or_else_its_function():
    text = "10 GO SUB 20: STOP\n20 FOR i=1 TO 9: IF RND<.5 THEN RETURN\n30 NEXT i\n"
    lines = lit(f"{text}40 CLS: RETURN", "spectrum")
    assert "return" in lines["20:3"]
    assert lines["40:2"][0].startswith("def sub_20(")


def test_a_jump_lights_its_break_or_else_its_loop():
    steps = "RCL 1,f PAUSE,g x=0,GTO 08,g FRAC,STO 1,GTO 01,f SIN,STO 2,f COS,STO 3"
    lines = lit(steps.replace(",", "\n"), "hp25")
    assert "break  # 04" in lines["04"]
    assert "while True:" in lines["07"]
