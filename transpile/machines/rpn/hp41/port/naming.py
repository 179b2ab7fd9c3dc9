"""Names for registers, from the texts that ask for them or show them.

"RATE?"  PROMPT  STO 02             rate = ask("RATE?")
"PV="  ARCL 03                      show("PV=", pv)
"""

from __future__ import annotations

from collections import Counter, defaultdict

from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.port.variables import name_in_caption


def names_in_texts(flow: HP41Flow) -> dict[str, str]:
    """Of the registers that are stored in one place, and so hold one thing."""
    steps = [step for step in flow.steps if not step.indirect]
    stores = Counter(s.operand for s in steps if s.name in ("STO", "ASTO", "X<>"))
    captions: dict[int, set[str]] = defaultdict(set)
    for line, (name, register, indirect) in enumerate(flow.steps, 1):
        if indirect or not isinstance(register, int) or line < 3:
            continue
        is_answer = name == "STO" and flow.at(line - 1).name == "PROMPT"
        text = flow.at(line - 1 - is_answer)
        if (is_answer or name == "ARCL") and text.name in ("TEXT", "APPEND"):
            captions[register].update(
                filter(None, [name_in_caption(str(text.operand))])
            )
    uses = Counter(word for words in captions.values() for word in words)
    return {
        f"R{register}": word
        for register, words in captions.items()
        for word in words
        if len(words) == 1 and stores[register] <= 1 and uses[word] == 1
    }
