"""Play, copying and focus in Firefox, which selects and focuses in its own way."""

import contextlib
import shutil

import pytest

from tests.browsers import PATIENCE_MILLISECONDS

driver = pytest.importorskip("marionette_driver")
Keys = driver.keys.Keys


class Firefox:
    def __init__(self, marionette):
        self.marionette = marionette

    def find(self, selector):
        return self.marionette.find_element("css selector", selector)

    def value(self, expression):
        return self.marionette.execute_script(f"return {expression}")

    def wait_for_text(self, selector, text):
        found = f"document.querySelector({selector!r})?.textContent ?? ''"
        waiting = driver.Wait(self.marionette, timeout=PATIENCE_MILLISECONDS / 1000)
        waiting.until(lambda _: text in self.value(found), message=text)

    def type(self, keys, holding=None):
        actions = self.marionette.actions.sequence("key", "keyboard")
        actions = actions.key_down(holding) if holding else actions
        actions = actions.send_keys(keys)
        (actions.key_up(holding) if holding else actions).perform()

    def mouse(self):
        return self.marionette.actions.sequence("pointer", "mouse")

    def clipboard(self):
        self.value("document.body.append(document.createElement('textarea'))")
        self.value("document.body.lastChild.focus({preventScroll: true})")
        self.type("v", holding=Keys.CONTROL)
        return self.value("document.body.removeChild(document.body.lastChild).value")


@pytest.fixture(scope="module")
def firefox(site, tmp_path_factory):
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        pytest.skip("no Firefox on the PATH")
    folder = tmp_path_factory.mktemp("firefox")
    marionette = driver.marionette.Marionette(
        app="fxdesktop",
        bin=program,
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        startup_timeout=PATIENCE_MILLISECONDS / 1000,
    )
    with contextlib.ExitStack() as leaving:
        leaving.callback(marionette.cleanup)
        marionette.start_session()
        marionette.set_window_rect(width=1500, height=1000)
        marionette.navigate(f"{site}listings/electric_brain.html")
        yield Firefox(marionette)


def test_the_machine_has_the_focus_and_gets_it_back_from_a_control(firefox):
    firefox.wait_for_text(".screen-text pre", "123?")
    firefox.type(f"0{Keys.ENTER}0{Keys.ENTER}")
    firefox.wait_for_text(".screen-text pre", "456?")
    firefox.find(".controls input").click()
    firefox.type(f"3{Keys.ENTER}")
    firefox.wait_for_text(".report", "9 STOP statement")
    firefox.type(Keys.TAB)
    assert firefox.value("document.activeElement.textContent") == "Break"


def test_each_side_is_one_stop_for_tab(firefox):
    firefox.value("document.querySelector('.copy').focus()")
    firefox.type(Keys.TAB + Keys.END)
    firefox.wait_for_text("#python .lit", "zx.stop()")
    firefox.type(Keys.TAB)
    assert firefox.value("document.activeElement.textContent") == "Copy"
    firefox.type(Keys.TAB)
    assert firefox.value("document.activeElement.closest('.pane').id") == "python"
    firefox.type(Keys.ESCAPE)
    assert firefox.value("document.querySelectorAll('.lit').length") == 0


def test_copying_keeps_blank_lines_and_drops_the_numbers(firefox):
    firefox.find(".side:has(#python) .copy").click()
    firefox.wait_for_text(".side:has(#python) .copy", "Copied")
    whole = firefox.clipboard()
    assert "\n\n\ndef run(" in whole

    firefox.find("#python .item").click()
    firefox.value("document.querySelector('#python').scrollTop = 0")
    first, status = firefox.find("#python .item").rect, firefox.find("#status").rect
    scrolled = firefox.value("scrollY")
    start = int(first["x"]) + 1, int(first["y"] - scrolled) + 5
    end = start[0] + 200, int(status["y"] - scrolled) + 5
    dragging = firefox.mouse().pointer_move(*start).pointer_down()
    dragging.pointer_move(start[0] + 50, start[1] + 50).pointer_move(*end)
    dragging.pointer_up().perform()
    firefox.type("c", holding=Keys.CONTROL)
    selected = firefox.clipboard()
    assert "\n\n\ndef run(" in selected
    assert selected != whole
    assert whole.startswith(selected)
