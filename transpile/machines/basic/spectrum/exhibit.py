"""The Spectrum on a web page, which keeps what is saved on its tape."""

from __future__ import annotations

import base64
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn, cast

from transpile.machines.basic.exhibit import Screen, face, picture
from transpile.machines.exhibit import Page, remembered
from transpile.runtime.state import stored_as

if TYPE_CHECKING:
    from transpile.runtime.basic.spectrum.board import SpectrumBoard
    from transpile.runtime.basic.spectrum.cassette import Cassette

__all__ = ["face", "picture", "play"]


def play(module: ModuleType, page: Page) -> NoReturn:
    SpectrumScreen(module, page).play()


class SavedBlocks:
    """The part of a tape that follows the program's own files."""

    def __init__(self, cassette: Cassette) -> None:
        self.cassette = cassette

    def dump_state(self) -> dict[str, Any]:
        saved = self.cassette.blocks[self.cassette.original :]
        return {"tape": [base64.b64encode(block).decode() for block in saved]}

    def restore_state(self, memory: dict[str, Any]) -> None:
        texts = stored_as(list, memory.get("tape"), "the tape")
        blocks = [base64.b64decode(stored_as(str, text, "a block")) for text in texts]
        if not all(blocks):
            raise ValueError("a block is empty")
        self.cassette.blocks += blocks


class SpectrumScreen(Screen):
    board: SpectrumBoard
    language = "spectrum"

    def __init__(self, module: ModuleType, page: Page) -> None:
        super().__init__(module, page)
        self.cassette = cassette = cast("Cassette | None", self.board.recorder)
        if cassette:
            _, self.save = remembered(
                page, self.language, lambda: SavedBlocks(cassette)
            )

    def refresh(self) -> None:
        super().refresh()
        if self.cassette and self.cassette.has_unkept:
            self.cassette.has_unkept = False
            self.save()
