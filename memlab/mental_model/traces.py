"""Turns as a model is shown them, within a limit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memlab.builtin.masking import MASK, masked_turns
from memlab.conversation.context import Exchange, cut

MAX_TOOL_LOG_CHARACTERS = 20_000
MAX_SAID_CHARACTERS = 40_000
_SHORTEST_PART = 60


@dataclass(frozen=True)
class Trace:
    exchanges: list[Exchange]
    cut: str = ""
    """What was left out, if anything."""

    @property
    def text(self) -> str:
        return "".join(f"[Turn {turn.position + 1}]\n{turn.body}" for turn in self.exchanges)


def trace_of(exchanges: Sequence[Exchange]) -> Trace:
    """Long results are cut before any call is dropped, since arguments and errors teach more than data."""
    kept, notes = without_credentials(exchanges), []
    if (size := _tool_characters(kept)) > MAX_TOOL_LOG_CHARACTERS:
        length = MAX_TOOL_LOG_CHARACTERS
        while _tool_characters(kept) > MAX_TOOL_LOG_CHARACTERS and length > _SHORTEST_PART:
            length = length * 2 // 3
            kept = [_results_cut(turn, length) for turn in kept]
        kept = _first_calls(kept)
        notes.append(f"its tool log was cut from {size:,} to {_tool_characters(kept):,} characters")
    if (size := _said_characters(kept)) > MAX_SAID_CHARACTERS:
        length = MAX_SAID_CHARACTERS
        while _said_characters(kept) > MAX_SAID_CHARACTERS and length > _SHORTEST_PART:
            length = length * 2 // 3
            kept = [replace(t, user=cut(t.user, 4 * length), assistant=cut(t.assistant, length)) for t in kept]
        notes.append(f"its messages were cut from {size:,} to {_said_characters(kept):,} characters")
    return Trace(kept, " and ".join(notes))


def without_credentials(exchanges: Sequence[Exchange]) -> list[Exchange]:
    """Mask secrets. A failed call that had one goes, since the mask hides how the next call differed."""
    return [
        replace(turn, tools=tuple(c for c in turn.tools if not (c.failed and MASK in str(c.args))))
        if MASK in turn.body
        else turn
        for turn in masked_turns(exchanges)
    ]


def _tool_characters(exchanges: Sequence[Exchange]) -> int:
    return sum(len(turn.body) - len(turn.user_line) - len(turn.assistant_line) for turn in exchanges)


def _said_characters(exchanges: Sequence[Exchange]) -> int:
    return sum(len(turn.user) + len(turn.assistant) for turn in exchanges)


def _results_cut(turn: Exchange, length: int) -> Exchange:
    return replace(turn, tools=tuple(c.model_copy(update={"result": cut(c.result, length)}) for c in turn.tools))


def _first_calls(exchanges: list[Exchange]) -> list[Exchange]:
    """The calls that fit, those of turns with a failure first."""
    room, kept = MAX_TOOL_LOG_CHARACTERS, {}
    for number, turn in sorted(enumerate(exchanges), key=lambda pair: not any(c.failed for c in pair[1].tools)):
        calls = []
        for call in turn.tools:
            if (size := _tool_characters([Exchange(0, tools=(call,))])) <= room:
                room -= size
                calls.append(call)
        kept[number] = replace(turn, tools=tuple(calls))
    return [kept[number] for number in range(len(exchanges))]
