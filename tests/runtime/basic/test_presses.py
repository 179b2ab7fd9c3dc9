"""Held keys, with and without a terminal that tells of releases."""

import pytest

from transpile.runtime.basic import keyboard
from transpile.runtime.basic.keyboard import KeyEvent, events_in
from transpile.runtime.basic.presses import Presses


def events(received):
    return list(events_in(received, lambda key: " " <= key <= "~"))


def taken(presses, now, typing=False):
    keys = ""
    while presses.next_press(now, typing):
        keys += presses.waiting.popleft().key
    return keys


@pytest.mark.parametrize("gap", [0.03, 0.09, 0.15, 0.4])
def test_repeats_do_not_run_on_after_the_key_is_let_go(gap):
    presses = Presses()
    for time in 1, *(1.5 + gap * n for n in range(20)):
        presses.add(KeyEvent("p"), time)
    assert presses.hold_seconds() > gap
    assert taken(presses, time + 0.3) == "p"


@pytest.mark.parametrize("gap", [0, 0.12])
def test_double_letters_that_are_typed_ahead_or_pasted_are_kept(gap):
    presses = Presses()
    for n, key in enumerate("hello 100"):
        presses.add(KeyEvent(key), 1 + gap * n)
    assert taken(presses, 9, typing=True) == "hello 100"


def test_keys_are_down_until_their_release_or_the_loss_of_focus():
    presses = Presses()
    presses.sees_releases = True

    def send(received):
        for event in events(received):
            presses.add(event, 1)
        return sorted(presses.down.values())

    assert send("\x1b[97;2;65u\x1b[D\x1b[97;2:2;65u") == ["\x08", "A"]
    assert send("\x1b[97;1:3u") == ["\x08"]
    assert send("\x1b[O") == []
    assert taken(presses, 1) == "A\x08"


def test_a_key_that_a_port_has_shown_ends_no_later_pause():
    presses = Presses()
    presses.sees_releases = True
    presses.add(KeyEvent("q", name="113"), 1)
    assert (presses.take_down(), presses.next_press(1)) == ("q", None)


def test_the_protocol_keeps_enter_delete_and_the_control_keys():
    sent = "\x1b[13u\x1b[127u\x1b[100;5u\x1b[57441;2u\x1b[97;3u\x1b[99999999;1u"
    assert [event.key for event in events(sent)] == ["\r", "\x0c", "\x04"]
    actions = [event.action for event in events("\x1b[?0u\x1b[99;5u")]
    assert actions == [keyboard.HAS_RELEASES, keyboard.INTERRUPTED]


class WindowsConsole:
    """Its C library has room for one character, pushed back or a key's second half."""

    def __init__(self, first, second=None):
        self.next, self.kept = [first, second], None

    def getwch(self):
        key, self.kept = (self.kept, None) if self.kept else self.next
        return key

    def ungetwch(self, key):
        if self.kept:
            raise OSError
        self.kept = key


def test_on_windows_a_grave_is_no_prefix():
    assert keyboard._windows_key(WindowsConsole("à")) == "à"
    assert keyboard._windows_key(WindowsConsole("à", "K")) == "\x1b[D"
