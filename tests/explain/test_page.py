"""The page in a real browser. Needs the `browser` extra, and Chromium on the PATH."""

import pytest

import transpile
from tests.browsers import chromium, clipboard, expect

GAME = """\
10 INPUT a: PRINT "first"
20 IF a THEN GO TO 5
30 PRINT "last": STOP
40 PRINT "never"
"""
CALLS = '10 GO SUB 30: GO SUB 30\n20 STOP\n30 PRINT "a": PRINT "b": RETURN\n'
LONG = "".join(f'{line} PRINT "row {line}"\n' for line in range(1, 301))


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, explain, tmp_path):
    """Opens a listing's page, which must fetch nothing and raise no error."""
    page, address = browser.new_page(), (tmp_path / "page.html").as_uri()
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("console", lambda message: complaints.append(message.text))

    def open_page(text, *arguments, name="game.bas"):
        explain(name, text, "--html", "page.html", *arguments)
        page.goto(address)
        return page

    yield open_page
    page.close()
    assert (requests, complaints) == ([address], [])


def item(page, pane, text):
    return page.locator(f"#{pane} .item", has_text=text)


def lit(page, pane, how="lit"):
    return [text.strip() for text in page.locator(f"#{pane} .{how}").all_inner_texts()]


def background(locator):
    return locator.evaluate("node => getComputedStyle(node).backgroundColor")


def test_pointing_at_a_step_lights_up_its_python(visit):
    page = visit(GAME)
    line = item(page, "python", "first")
    unlit = background(line)
    item(page, "listing", "first").hover()
    assert lit(page, "python") == ['zx.print("first")']
    assert background(line) != unlit
    assert page.inner_text("#status").startswith("line 10:2: Python line ")
    page.hover("h1")
    assert not lit(page, "python")


def test_pointing_at_python_lights_up_its_steps(visit):
    page = visit(
        "01 STO 1\n02 R/S\n03 f SIN\n04 STO 3\n05 CLx\n06 R/S\n", name="a.hp25"
    )
    item(page, "python", "m.r3").hover()
    assert lit(page, "listing") == ["03 f SIN", "04 STO 3"]


def test_a_line_without_a_step_marks_those_of_its_neighbours(visit):
    page = visit(GAME)
    item(page, "python", "def run").hover()
    assert not lit(page, "listing")
    assert lit(page, "listing", "near") == ["GO TO 5"]


def test_the_keyboard_does_what_the_pointer_does(visit):
    page = visit(GAME)
    page.get_by_role("button", name="Copy").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    assert lit(page, "python") == ['zx.print("first")']
    page.keyboard.press("ArrowRight")
    expect(item(page, "python", "first")).to_be_focused()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowLeft")
    expect(item(page, "listing", "INPUT")).to_be_focused()
    page.keyboard.press("Escape")
    assert not lit(page, "listing")


def test_the_other_side_scrolls_into_view(visit):
    page = visit(LONG)
    item(page, "listing", "row 250").hover()
    expect(item(page, "python", "row 250")).to_be_in_viewport()


def test_findings_lead_to_their_steps(visit):
    page = visit(GAME)
    page.get_by_role("link", name="line 20:2").click()
    assert lit(page, "listing") == ["GO TO 5"]
    page.get_by_role("link", name="line 40").click()
    assert page.inner_text("#status") == "line 40: unreachable, so it has no Python"


def test_listing_text_stays_text(visit):
    markup = "</span></pre><img src=x><b>{{ 6*7 }}&amp;<!--"
    page = visit(f'10 REM {markup}\n20 PRINT "{markup}"\n', "--ir", name="a&amp;.bas")
    assert page.locator("img, b").count() == 0
    assert page.title() == "a&amp;.bas in Python"
    assert page.inner_text("#listing").count(markup) == 2
    assert markup in page.inner_text("#python")
    page.get_by_text("IR after lower").click()
    assert markup in page.locator("details pre").first.inner_text()


def test_it_follows_the_colour_scheme_and_fits_a_phone(visit):
    page = visit(GAME)
    light = background(page.locator("body"))
    page.emulate_media(color_scheme="dark")
    assert background(page.locator("body")) != light
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_match_comes_into_view_whole_and_nothing_scrolls_sideways(visit):
    items = ";".join(f'"item number {n} of the long line"' for n in range(3))
    page = visit(LONG.replace('"row 9"', f"a;{items.replace(';', ';a;')}"))
    page.set_viewport_size({"width": 360, "height": 640})
    item(page, "listing", "item number").hover()
    assert page.locator("#python .lit").count() > 1
    for line in page.locator("#python .lit").all():
        expect(line).to_be_in_viewport(ratio=0.99)
    assert page.locator("#python").evaluate("p => p.scrollWidth <= p.clientWidth")


def test_a_clicked_step_stays_lit_until_it_is_clicked_again(visit):
    page = visit(GAME)
    item(page, "listing", "first").click()
    item(page, "python", "last").hover()
    assert lit(page, "python") == ['zx.print("first")']
    item(page, "listing", "first").click()
    item(page, "python", "last").hover()
    assert lit(page, "listing") == ['30 PRINT "last":']


def test_copying_keeps_blank_lines_and_takes_nothing_else(visit):
    page = visit(CALLS)
    module = transpile.to_python(transpile.parse(CALLS, "spectrum"))
    assert "An excerpt" in page.inner_text(".side:has(#python) .side-title")
    page.get_by_role("button", name="Copy").last.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    whole = clipboard(page)
    assert "\n\n\ndef " in whole
    assert whole in module

    start, end = (page.locator(s).bounding_box() for s in ("#python", "footer"))
    first = item(page, "python", "def run").bounding_box()
    page.mouse.move(first["x"] + 1, first["y"] + 5)
    page.mouse.down()
    page.mouse.move(start["x"] + 200, end["y"] + 30)
    page.mouse.up()
    page.keyboard.press("ControlOrMeta+c")
    assert clipboard(page) == whole[whole.index("def run") :].rstrip()
