"""A generated module at a pseudo-terminal."""

import os
import select
import signal
import subprocess
import sys

import pytest

import transpile
from transpile.runtime.basic.keyboard import (
    ASK_FOR_RELEASES,
    SEND_NO_RELEASES,
    SEND_RELEASES,
    events_in,
)
from transpile.runtime.basic.spectrum.charset import is_typable
from transpile.runtime.basic.terminal import USUAL_SCREEN

termios = pytest.importorskip("termios")

GAME = """\
10 INPUT "Number? ";n: PRINT INK 2;"got ";n
20 IF INKEY$="" THEN GO TO 20
30 PRINT "key ";CODE INKEY$
40 IF IN 32766<>190 THEN GO TO 40
50 LET t=PEEK 23672: BEEP .01,0: PRINT "space"
60 IF PEEK 23672=t THEN GO TO 60
70 PRINT "ticked": PAUSE 0: PRINT "spinning"
80 LET n=-n: GO TO 80
"""


class Session:
    def __init__(self, module, *arguments, **environment):
        self.keyboard, self.line = os.openpty()
        self.mode, self.shown = termios.tcgetattr(self.line), ""
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-Xutf8", module, *arguments],
            stdin=self.line,
            stdout=self.line,
            stderr=self.line,
            env={"TERM": "xterm", **environment},
        )

    def expect(self, text, then_type=""):
        for _ in range(5000):
            if text in self.shown:
                os.write(self.keyboard, then_type.encode())
                return
            assert select.select([self.keyboard], [], [], 30)[0], self.shown[-2000:]
            self.shown += os.read(self.keyboard, 65536).decode(errors="ignore")
        pytest.fail(f"{text!r} was never shown")

    def play_to_the_loop(self):
        self.expect("Number?", "2*x\x7f(\r")
        self.expect("2*(", "3)\r")
        self.expect("got 6", "\x1b[D")
        self.expect("key 8", " ")
        self.expect("ticked", "a")
        self.expect("spinning")

    def status(self):
        """Once it has left the terminal as it found it."""
        self.expect(USUAL_SCREEN)
        while self.process.poll() is None:
            if select.select([self.keyboard], [], [], 0.05)[0]:
                self.shown += os.read(self.keyboard, 65536).decode(errors="ignore")
        assert termios.tcgetattr(self.line) == self.mode
        assert "Traceback" not in self.shown
        return self.process.returncode


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    path = tmp_path_factory.mktemp("game") / "game.py"
    path.write_text(transpile.to_python(transpile.parse(GAME, "spectrum")), "utf-8")
    return path


@pytest.fixture
def start(module):
    sessions = []
    # A test run in the background ignores Ctrl-C, and so would its children.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)

    def start(*arguments, module=module, **environment):
        sessions.append(Session(module, *arguments, **environment))
        return sessions[-1]

    yield start
    signal.signal(signal.SIGINT, previous)
    for session in sessions:
        session.process.kill()
        session.process.wait()
        os.close(session.keyboard)
        os.close(session.line)


@pytest.mark.parametrize("arguments", [(), ("--fast",)])
def test_live_keys_and_clock_and_then_break(start, arguments):
    session = start(*arguments)
    session.play_to_the_loop()
    session.process.send_signal(signal.SIGINT)
    session.expect("L BREAK into program")
    assert session.status() == 130
    assert "38;5;160" in session.shown


def test_a_terminal_that_tells_of_releases_has_several_keys_down(start, module):
    keys = """10 IF IN 64510<>188 THEN GO TO 10
        20 PRINT "both"
        25 IF IN 31<>1 THEN GO TO 25
        30 PRINT "right"
        40 IF INKEY$<>"" THEN GO TO 40
        50 PRINT "none"
        60 GO TO 60"""
    other = module.with_name("keys.py")
    other.write_text(transpile.to_python(transpile.parse(keys, "spectrum")), "utf-8")
    session = start("--kempston", module=other)
    session.expect(ASK_FOR_RELEASES, "\x1b[?0u")
    session.expect(SEND_RELEASES, "\x1b[113;;113u\x1b[119;;119u")
    session.expect("both", "\x1b[C")
    session.expect("right", "\x1b[113;1:3u\x1b[119;1:3u\x1b[1;1:3C")
    session.expect("none", "\x1b[99;5u")
    assert session.status() == 130
    assert SEND_NO_RELEASES in session.shown


def test_too_small_a_terminal_is_told_so(start):
    session = start()
    termios.tcsetwinsize(session.line, (20, 80))
    session.expect("Too small: needs 36x24", "\x04")
    assert session.status() == 0


def test_no_color_and_the_end_of_input(start):
    session = start(NO_COLOR="1")
    session.expect("Number?", "\x04")
    assert session.status() == 0
    assert "38;5" not in session.shown


def test_the_terminal_is_restored_on_termination(start):
    session = start()
    session.expect("Number?")
    session.process.terminate()
    assert session.status() == 128 + signal.SIGTERM


def test_a_module_imports_without_termios(module):
    blocked = "import sys; sys.modules.update(termios=None, select=None); import game"
    command = [sys.executable, "-c", f"{blocked}; print(game.replay([])[0]['prompt'])"]
    assert subprocess.check_output(command, cwd=module.parent, text=True) == "Number?\n"


def test_keys_that_the_machine_lacks_are_left_out():
    events = events_in("a\x1b[15~é\t£\x1bOA\n", is_typable)
    assert [event.key for event in events] == ["a", "£", "\x0b", "\r"]
