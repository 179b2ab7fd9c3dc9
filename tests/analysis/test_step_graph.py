"""The step graph and the call analysis, on listings of one word a step."""

from transpile.analysis.calls import Calls
from transpile.analysis.steps import Edge, EdgeKind, StepGraph


def graph_of(text):
    steps = dict(enumerate((step.split() for step in text.split(";")), 1))

    def edges(step):
        match steps[step]:
            case ["goto", target]:
                yield Edge(step, EdgeKind.NEXT, int(target))
            case ["if"]:
                yield Edge(step, EdgeKind.NEXT, step + 1)
                yield Edge(step, EdgeKind.FALSE, step + 2)
            case ["call", target]:
                yield Edge(step, EdgeKind.CALL, int(target))
                yield Edge(step, EdgeKind.AFTER_CALL, step + 1, int(target))
            case ["restart"]:
                yield Edge(step, EdgeKind.RESTART, 1)

    return StepGraph([1], edges, lambda step: steps[step] == ["return"])


def test_nothing_follows_a_call_that_cannot_return():
    graph = graph_of("call 3; stop; call 5; return; goto 5")
    assert graph.steps == [1, 3, 5]
    assert graph.returning == set()


def test_local_edges_pass_over_a_call():
    graph = graph_of("call 3; stop; call 5; return; return")
    assert graph.ahead([1]) == {1, 2}
    assert graph.behind([4]) == {3, 4}
    assert graph.onward(3) == [5, 4]


def test_routines_that_share_a_return():
    calls = Calls(graph_of("call 4; call 5; stop; goto 5; return"))
    assert calls.routines == [4, 5]
    assert calls.returns_of(4) == {5}
    assert calls.return_points == {5: [2, 3]}
    assert (calls.depth(7), calls.recursive) == (1, set())


def test_recursion_has_no_greatest_depth():
    calls = Calls(graph_of("call 3; stop; if; call 3; return"))
    assert (calls.depth(7), calls.recursive) == (7, {3})
    assert calls.is_recursive(4, 3)
    assert not calls.is_recursive(1, 3)


def test_a_restart_is_no_recursion():
    assert Calls(graph_of("call 3; stop; if; restart; return")).recursive == set()
