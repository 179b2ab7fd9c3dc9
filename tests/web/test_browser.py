"""A site in Chromium. TRANSPILE_PYODIDE must name the folder of Pyodide's npm package.

Python is slow to start there, so most tests share one workbench.
"""

import contextlib
import re
from random import Random

import pytest

import transpile
from tests.browsers import PATIENCE_MILLISECONDS, chromium, clipboard, expect
from transpile.machines.basic.machine import BasicMachine

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 700}
BASICS = [name for name, m in transpile.MACHINES.items() if isinstance(m, BasicMachine)]
GUESSING = """\
10 PRINT "GUESS"
20 INPUT G
30 IF G<42 THEN PRINT "HIGHER"
40 IF G<>42 THEN GOTO 20
50 PRINT "RIGHT"
"""
ARTICLE = """\
Two small programs

The first is for the ZX Spectrum, and counts to three.

10 FOR i=1 TO 3
20 PRINT "count ";i
30 NEXT i

The second is for the HP-41, and doubles a number.

01 LBL "TWICE"
02 2
03 *
04 END
"""
MARKUP = "</script></div><img src=x><b>{{ 6*7 }}&amp;<!--"


@pytest.fixture(scope="module")
def visit(site):
    """Opens a page, which must fetch nothing from elsewhere and raise no error."""

    @contextlib.contextmanager
    def visit(path, first_script=""):
        context = browser.new_context(viewport=DESKTOP, has_touch=True)
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        context.add_init_script(first_script)
        page, requests, complaints = context.new_page(), [], []
        context.on("request", lambda sent: requests.append((sent.method, sent.url)))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(site + path)
        with contextlib.closing(context):
            yield page
        assert complaints == []
        assert all(how == "GET" and url.startswith(site) for how, url in requests)

    with chromium() as browser:
        yield visit


@pytest.fixture(scope="module")
def open_bench(visit):
    notes_heard = """{
        const start = OscillatorNode.prototype.start;
        window.heard = [];
        OscillatorNode.prototype.start = function (when) {
            heard.push(Math.round(this.frequency.value));
            start.call(this, when);
        };
        const copy = AudioBuffer.prototype.copyToChannel;
        AudioBuffer.prototype.copyToChannel = function (samples, channel) {
            const rises = samples.filter((each, n) => each > samples[n - 1]).length;
            window.streamedHertz = rises / this.duration;
            copy.call(this, samples, channel);
        };
    }"""
    with visit("workbench.html", notes_heard) as page:
        yield page


@pytest.fixture
def bench(open_bench):
    open_bench.set_viewport_size(DESKTOP)
    return open_bench


def compile_text(page, text, language="", view="module"):
    page.fill("#source", text)
    choose = "(list, value) => list.value = value"
    page.locator("#language").evaluate(choose, language)
    page.locator("#view").evaluate(choose, view)
    return compiled(page, page.get_by_role("button", name="Compile", exact=True).click)


def compiled(page, action):
    outcome = page.locator("#outcome")
    outcome.evaluate("node => node.textContent = ''")
    action()
    expect(outcome).to_have_text(re.compile(r"\.$"))
    return outcome.inner_text()


def play_text(page, text, language):
    assert compile_text(page, text, language).startswith("Compiled")
    page.click("#play")
    page.wait_for_selector("[data-running]")


def press(page, *labels):
    """By touch on a phone, and otherwise by mouse."""
    for label in labels:
        key = (
            page.locator("#player").get_by_role("button", name=label, exact=True).first
        )
        key.tap() if page.viewport_size == PHONE else key.click()


def shows(page, text):
    expect(page.locator(".display")).to_have_text(text)


def screen(page):
    return expect(page.locator(".screen-text pre"))


def report(page):
    return expect(page.locator(".report"))


def table(page, name):
    rows = page.locator(f"[data-table={name}] tr").all_inner_texts()
    return dict(row.split("\t") for row in rows)


def fits(page):
    width = page.evaluate("document.documentElement.scrollWidth")
    return width <= page.viewport_size["width"]


def pixel(page, x, y):
    """A wait for a pixel of the screen to have a colour."""
    is_so = """([x, y, colour]) => {
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy.drawImage(document.querySelector("canvas"), -x, -y);
        return copy.getImageData(0, 0, 1, 1).data.join() == colour;
    }"""
    return lambda *colour: page.wait_for_function(is_so, arg=[x, y, [*colour, 255]])


# Each machine's game, on its own page


def test_the_index_leads_to_mastermind_which_is_won_and_remembered(visit):
    watch_progress = """window.shares = [];
        new MutationObserver(changes => shares.push(changes[0].target.value))
            .observe(document, { attributeFilter: ["value"], subtree: true });"""
    with visit("index.html", watch_progress) as page:
        assert page.locator(".cards :is(img, svg[role=img])").count() == 4
        assert page.locator(".cards img").evaluate("image => image.naturalWidth") > 0
        page.get_by_role("link", name="mastermind HP-25").click()
        assert "Hide:" in page.inner_text("#notes")
        shows(page, "0.00")
        expect(page.locator("#loading")).to_be_hidden()
        assert any(0 < share < 1 for share in page.evaluate("shares"))
        press(page, "f", "SST", *"010", "STO", "1")
        page.keyboard.type("4711n 7813 ")
        shows(page, "11.")
        page.keyboard.type("4711 0s2")
        shows(page, "0.")
        page.set_viewport_size(PHONE)
        press(page, *"123", "CHS", "R/S", *"132", "R/S")
        shows(page, "12.")
        press(page, *"123", "R/S", "ENTER", "+")
        shows(page, "246.")
        assert fits(page)

        page.reload()
        shows(page, "246.")
        assert table(page, "registers")["R0 secret"] == "123"
        press(page, "Clear memory")
        shows(page, "0.00")


def test_masd_is_won(visit):
    with visit("listings/masd.html") as page:
        for size in DESKTOP, PHONE:
            page.set_viewport_size(size)
            if size == DESKTOP:
                press(page, "XEQ", "ALPHA", "RCL", "Σ+", "8", "LOG", "ALPHA")
            else:
                press(page, "MASD")
            shows(page, "4 OR 5?")
            press(page, "4", "R/S")
            shows(page, "0000 0.0 0")
            lit = page.locator("#python .running")
            expect(lit).to_contain_text("r[REST] = int_part(abs(m.x))")
            places = {v: n for n, v in table(page, "registers").items() if n < "09"}
            code = "".join(places[f" {place}".strip()][1] for place in "1234")
            press(page, *code, "R/S")
            shows(page, f"{code} 4.4 1")
            assert fits(page)


def test_hidden_path_is_found(visit):
    memory = "JSON.parse(Object.values(localStorage)[0]).memory.variables.PATH"
    with visit("listings/hidden_path_17b.html") as page:
        for size in DESKTOP, PHONE:
            page.set_viewport_size(size)
            press(page, "INIT")
            shows(page, "INIT=0.00")
            for column, row in enumerate(f"{float(page.evaluate(memory)):.0f}", 1):
                press(page, row, ".", str(column), "GUESS", "EVAL")
                shows(page, "EVAL=99.00" if column < 8 else "SOLUTION NOT FOUND")
            press(page, "RCL", "GUESS")
            shows(page, "GUESS=8.00")
            assert fits(page)


@pytest.mark.parametrize("suspends", [True, False], ids=["suspending", "by mailbox"])
def test_electric_brain_finds_the_secret(visit, suspends):
    older_browser = "" if suspends else "delete WebAssembly.Suspending"
    with visit("listings/electric_brain.html", older_browser) as page:
        page.get_by_label("Fast").check()
        screen(page).to_contain_text("123?")
        expect(page.locator("#listing .running")).to_contain_text("INPUT")
        page.keyboard.type("2\n0\n0\n0\n1\n3\n")
        report(page).to_have_text("9 STOP statement, 630:1")
        screen(page).to_contain_text("Cracked it in 4")
        page.set_viewport_size(PHONE)
        page.get_by_label("Keys").and_(page.locator("input")).check()
        press(page, "Restart")
        screen(page).not_to_contain_text("Cracked")
        press(page, "7", "Delete", "3", "Enter")
        screen(page).to_contain_text("Cracked it in 1")
        assert fits(page)
        count = "navigator.serviceWorker.getRegistrations().then(all => all.length)"
        assert page.evaluate(count) == (not suspends)


# The workbench


def test_a_pasted_article_gives_the_modules_that_build_writes(bench, tmp_path):
    (tmp_path / "pasted.txt").write_text(ARTICLE, encoding="utf-8")
    first, second = map(
        transpile.to_python, transpile.read_all(tmp_path / "pasted.txt")
    )
    assert compile_text(bench, ARTICLE) == "Compiled for the ZX Spectrum."
    bench.click("#copy")
    expect(bench.locator("#copy")).to_have_text("Copied")
    assert clipboard(bench) == first
    compiled(bench, lambda: bench.select_option("#chosen", index=1))
    with bench.expect_download() as download:
        bench.get_by_role("link", name="Download pasted_2.py").click()
    assert download.value.path().read_text(encoding="utf-8") == second
    bench.click("#play")
    bench.get_by_label("A line of actions").fill('21 XEQ "TWICE"')
    bench.keyboard.press("Enter")
    shows(bench, "42.0000")
    bench.set_viewport_size(PHONE)
    assert fits(bench)


def test_an_error_is_shown_at_its_place(bench):
    text = '10 PRINT "a"\n20 LET =3\n'
    assert compile_text(bench, text, "spectrum") == "Not compiled."
    bench.get_by_role("button", name="pasted.bas:2:8: error").click()
    assert bench.locator("#source").evaluate("t => t.selectionStart") == text.index("=")
    assert bench.locator("#marks .error").count() == 1
    expect(bench.locator("#play")).to_be_hidden()


def test_escapes_that_the_text_leaves_open_can_be_chosen(bench):
    assert compile_text(bench, '10 PRINT "Press {A}"\n', "spectrum") == "Not compiled."
    compiled(bench, lambda: bench.select_option("#escapes", "none"))
    assert 'print("Press {A}")' in bench.inner_text("#python")


def test_a_port_is_shown_with_its_runtime(bench):
    compile_text(bench, "PROFIT=UNITS*(PRICE-COST)", "hp17b", "port")
    assert "def solve_units(" in bench.inner_text("#python")
    assert bench.locator("#downloads a").count() == 2
    compiled(bench, lambda: bench.select_option("#view", "floats"))
    assert "-> float:" in bench.inner_text("#python")


def test_a_dropped_tape_is_listed_and_played(bench):
    listing = transpile.parse('10 PRINT "from tape"\n', "spectrum")
    tape = (
        transpile.MACHINES["spectrum"]
        .generator()
        .IMAGES[".tap"](listing, Random(0), bytes)
    )
    compile_text(bench, "no listing")
    drop = """bytes => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "game.tap"));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    compiled(bench, lambda: bench.evaluate(drop, list(tape)))
    assert 'PRINT "from tape"' in bench.input_value("#source")
    bench.click("#play")
    screen(bench).to_have_text("from tape")


def test_a_listings_text_stays_text(bench):
    play_text(bench, f'# {MARKUP}\n10 LPRINT "<b>"\n20 PRINT "{MARKUP}"\n', "spectrum")
    report(bench).to_have_text("0 OK, 20:1")
    expect(bench.locator(".paper pre")).to_have_text("<b>")
    assert bench.inner_text(".notes") == MARKUP
    assert MARKUP in bench.inner_text("#python")
    assert bench.locator("img, b").count() == 0


@pytest.mark.parametrize("language", BASICS)
def test_each_basic_plays_a_game_to_its_end(bench, language):
    play_text(bench, GUESSING, language)
    bench.keyboard.type("7\n42\n")
    screen(bench).to_have_text("GUESS HIGHER RIGHT")
    report(bench).to_contain_text("50")
    bench.set_viewport_size(PHONE)
    bench.click("#play")
    screen(bench).to_contain_text("GUESS")
    press(bench, "6", "Sym", "B", "7", "Enter")
    screen(bench).to_have_text("GUESS RIGHT")


def test_pixels_border_flash_and_sound(bench):
    text = '10 BORDER 1: PRINT FLASH 1;INK 2;" ": PLOT 9,175: PAUSE 0: BEEP .1,9\n'
    play_text(bench, text, "spectrum")
    pixel(bench, 0, 0)(0, 0, 205)
    pixel(bench, 25, 16)(0, 0, 0)
    pixel(bench, 26, 16)(205, 205, 205)
    bench.evaluate("heard.length = 0")
    bench.keyboard.press("a")
    bench.wait_for_function("() => heard.join() == '440'")
    for colour in [(205, 0, 0), (205, 205, 205)] * 2:
        pixel(bench, 16, 16)(*colour)


def test_a_save_outlasts_a_restart_until_the_tape_is_cleared(bench):
    text = """\
10 DIM s(1): INPUT "score";n
20 IF n THEN LET s(1)=n: SAVE "s" DATA s(): STOP
30 LOAD "s" DATA s(): PRINT s(1)
"""

    def answer(number):
        screen(bench).to_contain_text("score")
        bench.keyboard.type(f"{number}\n")

    play_text(bench, text, "spectrum")
    answer(77)
    report(bench).to_have_text("9 STOP statement, 20:4")
    press(bench, "Restart")
    answer(0)
    screen(bench).to_contain_text("77")
    press(bench, "Clear tape")
    answer(0)
    report(bench).to_contain_text("not on the tape")


def test_the_sound_chip_is_heard(bench):
    play_text(bench, "10 PAUSE 0: SOUND 0,110;7,62;8,15: PAUSE 0\n", "ts2068")
    bench.keyboard.press("a")
    bench.wait_for_function("() => Math.abs(window.streamedHertz - 1003) < 40")


def test_several_keys_are_down_at_once(bench):
    play_text(bench, '10 PRINT AT 0,0;IN 64510;" ";IN 57342: GO TO 10\n', "spectrum")
    bench.keyboard.down("q")
    bench.keyboard.down("p")
    screen(bench).to_have_text("190 190")
    bench.keyboard.up("q")
    screen(bench).to_have_text("191 190")
    bench.focus("#source")
    screen(bench).to_have_text("191 191")
    bench.keyboard.up("p")


@pytest.mark.parametrize("fast", [False, True])
def test_an_endless_loop_can_be_broken(bench, fast):
    play_text(bench, '10 LET n=0: PRINT "on"\n20 LET n=1-n: GO TO 20\n', "spectrum")
    bench.get_by_label("Fast").set_checked(fast)
    screen(bench).to_have_text("on")
    expect(bench.locator("#python .running")).to_have_count(1)
    bench.keyboard.press("Escape")
    report(bench).to_contain_text("L BREAK into program")


def test_fast_can_be_switched_on_and_off_during_a_run(bench):
    """At the machine's pace the first loop would outlast the test's patience."""
    text = """\
10 FOR i=1 TO 65000: LET a=i: NEXT i
20 PRINT "through": PAUSE 0
30 POKE 23672,0: POKE 23673,0: FOR i=1 TO 50: LET a=i: NEXT i
40 PRINT "paced" AND PEEK 23672+256*PEEK 23673>=15
"""
    play_text(bench, text, "spectrum")
    bench.get_by_label("Fast").check()
    screen(bench).to_have_text("through")
    bench.get_by_label("Fast").uncheck()
    bench.keyboard.press("a")
    screen(bench).to_have_text("through paced")


@pytest.mark.parametrize(
    "text",
    [
        "10 GO SUB 10",
        "10 LET n=10: GO SUB n",
        "10 DEF FN f(x)=FN f(x)+1: PRINT FN f(1)",
        '10 LET a$=CHR$ 176+"a$": PRINT VAL a$',
    ],
)
def test_runaway_recursion_ends_in_report_4(bench, text):
    play_text(bench, text, "spectrum")
    bench.get_by_label("Fast").check()
    report(bench).not_to_be_empty()
    assert bench.inner_text(".report").startswith("4 Out of memory")


def test_a_calculator_prints_and_its_endless_loop_is_stopped(bench):
    text = 'LBL "SPIN"\n"HELLO"\nPRA\nLBL 01\n1\nST+ 01\nGTO 01\nEND\n'
    play_text(bench, text, "hp41")
    press(bench, "SPIN")
    expect(bench.locator(".paper pre")).to_have_text("HELLO")
    expect(bench.locator(".busy")).to_be_visible()
    press(bench, "Stop")
    expect(bench.locator(".busy")).to_be_hidden()
    assert bench.inner_text(".paper pre").split() == ["HELLO"]


def test_a_calculators_keys_are_reached_by_tab_and_arrows(bench):
    play_text(bench, "01 2\n02 *\n03 GTO 00\n", "hp25")
    for key in "Tab", *["ArrowDown"] * 3, "ArrowRight", "Enter", "Space":
        bench.keyboard.press(key)
    shows(bench, "77.")
    bench.keyboard.press("Tab")
    expect(bench.get_by_label("A line of actions")).to_be_focused()
