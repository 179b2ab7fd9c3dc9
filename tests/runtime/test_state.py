import json
import os

import pytest

from transpile.runtime.state import (
    UnusableState,
    continuous_memory,
    restore_state_text,
    state_text,
    stored_as,
)


class Counter:
    def __init__(self, count=0):
        self.count = count

    def dump_state(self):
        return {"count": self.count}

    def restore_state(self, memory):
        self.count = stored_as(int, memory.get("count"), "the count")


def saved(**changes):
    return json.dumps(json.loads(state_text("abacus", Counter(7))) | changes)


def count_in(path):
    return json.loads(path.read_text())["memory"]["count"]


def test_a_state_needs_no_file():
    restore_state_text("abacus", counter := Counter(), saved())
    assert counter.count == 7


def test_the_memory_lasts_from_run_to_run_also_after_ctrl_c(tmp_path):
    path = tmp_path / "state.json"
    for _ in range(2):
        counter = Counter()
        memory = continuous_memory(str(path), "abacus", counter)
        with pytest.raises(KeyboardInterrupt), memory:
            counter.count += 1
            raise KeyboardInterrupt
    assert count_in(path) == 2
    assert os.listdir(tmp_path) == ["state.json"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (saved()[:-9], "damaged"),
        ("", "damaged"),
        ("[1]", "no saved state"),
        ('{"name": "my settings"}', "no saved state"),
        (saved(version=2), "newer release"),
        (saved(version="1"), "damaged"),
        (saved(machine="slide rule"), "slide rule, not the abacus"),
        (saved(memory=None), "damaged"),
        (saved(memory={"count": True}), "damaged: the count"),
    ],
)
def test_an_unusable_file_is_refused_and_left(tmp_path, text, cause):
    path = tmp_path / "state.json"
    path.write_text(text)
    with pytest.raises(UnusableState, match=cause):
        continuous_memory(str(path), "abacus", Counter()).__enter__()
    assert path.read_text() == text


def test_a_place_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    memory = continuous_memory(str(tmp_path / "no" / "s.json"), "abacus", Counter())
    with pytest.raises(UnusableState, match="cannot use .*s.json"):
        memory.__enter__()


def test_a_file_keeps_its_link_and_mode_and_may_have_an_editors_mark(tmp_path):
    path, link = tmp_path / "state.json", tmp_path / "link.json"
    path.write_text(saved(), encoding="utf-8-sig")
    path.chmod(0o600)
    link.symlink_to(path)
    with continuous_memory(str(link), "abacus", counter := Counter()) as save:
        counter.count += 1
        save()
        assert count_in(path) == 8
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
