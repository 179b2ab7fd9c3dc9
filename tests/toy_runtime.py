"""The runtime of a toy machine, on which the back end is tested by itself."""

from collections.abc import Callable
from typing import Any, NoReturn


class Stopped(Exception):
    pass


class Toy:
    __slots__ = ("a", "b", "c", "fuel", "log")

    def __init__(self, seed: int) -> None:
        self.a, self.b, self.c = seed, seed // 3, 1
        self.fuel = 150
        self.log: list[int] = []

    def note(self, value: int) -> None:
        self.log.append(value)

    def coin(self) -> bool:
        """Ends the program when the fuel runs out, so that every loop is finite."""
        self.fuel -= 1
        if self.fuel < 0:
            raise Stopped("out of fuel")
        self.c = (self.c * 75 + self.a + 74) % 65537
        return self.c % 5 < 2

    def put(self, a: int | None = None, b: int | None = None) -> None:
        self.a, self.b = self.a if a is None else a, self.b if b is None else b

    def stop(self, *values: int) -> NoReturn:
        raise Stopped(values)

    def never_called(self) -> None:
        self.log.clear()


def mix(one: int, other: int) -> int:
    return (one * 3 + other) % 101


def risky(value: int, name: int) -> int:
    if value % 53 == 7:
        raise Stopped(f"failed in {name}")
    return value + 1


class Driver:
    def __init__(self, *entries: Callable[[Toy], None]) -> None:
        self.entries = entries

    def replay(self, inputs: list[str]) -> list[dict[str, Any]]:
        return [self.run(entry, Toy(int(n))) for n in inputs for entry in self.entries]

    def run(self, entry: Callable[[Toy], None], toy: Toy) -> dict[str, Any]:
        ending = None
        try:
            entry(toy)
        except Stopped as stop:
            ending = stop.args
        return {"cells": (toy.a, toy.b, toy.c), "log": toy.log, "ending": ending}
