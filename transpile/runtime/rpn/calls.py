"""Calling a program from Python: what `new_machine` gives."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from transpile.runtime.rpn.calculator import Calculator, Stopped
from transpile.runtime.rpn.numbers import Value
from transpile.runtime.rpn.panel import Panel

if TYPE_CHECKING:
    from queue import SimpleQueue
    from threading import Thread

C = TypeVar("C", bound=Calculator[Any])


class Dialogue(Panel):
    """Lets a translation wait for R/S while its caller goes on, in a thread.

    Most calls are never resumed, so a wait first just ends the run. Only `resume` makes
    the thread, which comes to that wait again from the checkpoint. Where there can be
    no thread, as in a browser or after a fork, the stepper goes on from the wait.
    """

    orders: SimpleQueue[bool]
    outcomes: SimpleQueue[BaseException | bool]
    """True at a wait, False at the end of the run, or what was raised."""

    def __init__(self, m: Calculator[Any]) -> None:
        self.m, m.panel = m, self
        self.views: list[str] = []
        self.cut_short = False
        self.thread: Thread | None = None

    def view(self, text: str, display: str) -> None:
        self.views.append(text)

    def pause(self, text: str | None, display: str) -> None:
        if text is not None:
            self.views.append(text)

    def wait(self) -> None:
        if not self.thread:
            self.cut_short = True
            raise Stopped
        self.outcomes.put(True)
        if not self.orders.get():
            raise Stopped

    def go_on(self) -> None:
        if self.cut_short:
            self.cut_short = False
            self._return_to_wait()
        if not self._tell_thread(True):
            self.m.run_program()

    def close(self) -> None:
        """Lets go of a run that waits."""
        self.cut_short = False
        self._tell_thread(False)

    def _return_to_wait(self) -> None:
        import queue
        import threading

        m, now = self.m, self.m.snapshot()
        self.orders, self.outcomes = queue.SimpleQueue(), queue.SimpleQueue()
        self.thread = threading.Thread(target=self._work, daemon=True)
        try:
            self.thread.start()
        except RuntimeError:
            self.thread = None
            return
        self._await()
        m.restore(now)

    def _tell_thread(self, to_go_on: bool) -> bool:
        """False if no thread waits."""
        if not (self.thread and self.thread.is_alive()):
            self.thread = None
            return False
        self.orders.put(to_go_on)
        self._await()
        return True

    def _work(self) -> None:
        self.m.replies = deque(self.m.journal)
        self.m.restore(self.m.checkpoint)
        try:
            self.m.run_program()
        except BaseException as error:  # noqa: BLE001
            self.outcomes.put(error)
        else:
            self.outcomes.put(False)

    def _await(self) -> None:
        try:
            outcome = self.outcomes.get()
        except KeyboardInterrupt:
            self._interrupt()
            raise
        if outcome is not True:
            self.thread = None
        if isinstance(outcome, BaseException):
            raise outcome

    def _interrupt(self) -> None:
        """Python gives Ctrl-C to the main thread only."""
        import ctypes

        assert self.thread and self.thread.ident
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self.thread.ident), ctypes.py_object(KeyboardInterrupt)
        )
        self.orders.put(False)
        self.thread.join()
        self.thread = None


class RegisterView(Sequence[float | str]):
    def __init__(self, m: Calculator[Any]) -> None:
        self._m = m

    def __len__(self) -> int:
        return self._m.register_count()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        return self._m.as_python(self._m.rcl(self._number(index)))

    def __setitem__(self, index: int, value: Value) -> None:
        self._m.sto(self._number(index), self._m.as_number(value))

    def _number(self, index: int) -> int:
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no register {index}, in {len(self)} registers")
        return range(len(self))[index]

    def __repr__(self) -> str:
        return repr(list(self))


class Caller(Generic[C]):
    """A calculator that keeps its state from call to call.

    Values go in as int, float, Decimal or a string of digits, and come out as float, or
    as str if they are text. An error raises MachineError, and the calculator can go on.
    """

    # So that `machine.x = 3` is an error, and is not silently lost.
    __slots__ = ("__weakref__", "_dialogue", "_m", "registers")

    def __init__(self, m: C) -> None:
        import weakref

        self._m, self._dialogue = m, Dialogue(m)
        self.registers = RegisterView(m)
        weakref.finalize(self, self._dialogue.close).atexit = False

    def __repr__(self) -> str:
        return f"<calculator showing {self.display!r}, stack {self.stack}>"

    def run(self, start: int | str, *values: Value) -> float | str:
        """Keys in the values, runs from the step or label, and gives X at the stop."""
        m, dialogue = self._m, self._dialogue
        m.prepare_start(start, values)
        if dialogue.cut_short or dialogue.thread:
            dialogue.close()
        dialogue.views = []
        m.run_program()
        return m.as_python(m.x)

    def resume(self, *values: Value) -> float | str:
        """Keys in the values, presses R/S, and gives X at the next stop."""
        self._m.prepare_start(None, values)
        self._dialogue.views = []
        self._dialogue.go_on()
        return self._m.as_python(self._m.x)

    @property
    def stack(self) -> tuple[float | str, ...]:
        """X, Y, Z and T."""
        m = self._m
        return tuple(map(m.as_python, (m.x, m.y, m.z, m.t)))

    @property
    def display(self) -> str:
        return self._m.display_text()

    @property
    def views(self) -> list[str]:
        """What the last call showed on its way."""
        return self._dialogue.views

    # Naming these keeps them in a module, whose own code never calls them.
    interface = run, resume, stack, display, views
