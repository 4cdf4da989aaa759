"""Past sessions as they are learned from: in order, without what was to be forgotten, and within a model's limits."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memlab.builtin.masking import MASK, masked_turns
from memlab.builtin.redact import topics_asked_for, turns_without, without_requests
from memlab.conversation.context import Exchange, cut, exchanges_of
from memlab.conversation.scenario import Scenario

MAX_TOOL_LOG_CHARACTERS = 20_000
MAX_SAID_CHARACTERS = 40_000
_SHORTEST_PART = 60


@dataclass(frozen=True)
class PastSession:
    title: str
    exchanges: list[Exchange]
    warning: str = ""
    """What could not be read of its file."""

    @property
    def text(self) -> str:
        return "".join(f"[Turn {turn.position + 1}]\n{turn.body}" for turn in self.exchanges)


def sessions_in(scenarios: Sequence[Scenario]) -> list[PastSession]:
    found = []
    for scenario in scenarios:
        grouped = defaultdict(list)
        for exchange in exchanges_of(scenario):
            grouped[exchange.session].append(exchange)
        for number, exchanges in grouped.items():
            title = f"{scenario.title}, session {number + 1}" if len(grouped) > 1 else scenario.title
            found.append(PastSession(title, exchanges))
    return found


def for_learning(sessions: Sequence[PastSession]) -> list[PastSession]:
    """Put the dated sessions oldest first, which exports often are not, and honour each request to forget."""
    dated = {n: one.exchanges[0].when for n, one in enumerate(sessions) if one.exchanges and one.exchanges[0].when}
    moved = dict(zip(dated, sorted(dated, key=lambda n: dated[n] or datetime.min), strict=True))
    sessions = [sessions[moved.get(number, number)] for number in range(len(sessions))]
    kept: list[list[Exchange]] = []
    for session in sessions:
        kept.append([])
        for turn in session.exchanges:
            for topic in topics_asked_for(turn.user, lambda: [old.body for turns in kept for old in turns]):
                kept[:] = [turns_without(turns, topic) for turns in kept]
            kept[-1].append(without_requests(turn))
    return [replace(session, exchanges=turns) for session, turns in zip(sessions, kept, strict=True)]


def without_credentials(exchanges: Sequence[Exchange]) -> list[Exchange]:
    """Mask secrets. A failed call that had one goes, since the mask hides how the next call differed."""
    return [
        replace(turn, tools=tuple(call for call in turn.tools if not (call.failed and MASK in str(call.args))))
        for turn in masked_turns(exchanges)
    ]


def shortened(session: PastSession) -> tuple[PastSession, str]:
    """Fit a session into a prompt, without its secrets, and say what was cut.

    Long results are cut before any call is dropped, since arguments and errors teach more than data.
    """
    kept, notes = without_credentials(session.exchanges), []
    if (size := _tool_characters(kept)) > MAX_TOOL_LOG_CHARACTERS:
        kept = _first_calls(_cut_to_fit(kept, _tool_characters, MAX_TOOL_LOG_CHARACTERS, _results_cut))
        notes.append(f"its tool log was cut from {size:,} to {_tool_characters(kept):,} characters")
    if (size := _said_characters(kept)) > MAX_SAID_CHARACTERS:
        kept = _cut_to_fit(kept, _said_characters, MAX_SAID_CHARACTERS, _messages_cut)
        notes.append(f"its messages were cut from {size:,} to {_said_characters(kept):,} characters")
    return replace(session, exchanges=kept), " and ".join(notes)


def _cut_to_fit(
    turns: list[Exchange],
    size: Callable[[list[Exchange]], int],
    limit: int,
    cut_to: Callable[[Exchange, int], Exchange],
) -> list[Exchange]:
    length = limit
    while size(turns) > limit and length > _SHORTEST_PART:
        length = length * 2 // 3
        turns = [cut_to(turn, length) for turn in turns]
    return turns


def _tool_characters(exchanges: list[Exchange]) -> int:
    return sum(len(turn.body) - len(turn.user_line) - len(turn.assistant_line) for turn in exchanges)


def _said_characters(exchanges: list[Exchange]) -> int:
    return sum(len(turn.user) + len(turn.assistant) for turn in exchanges)


def _results_cut(turn: Exchange, length: int) -> Exchange:
    return replace(turn, tools=tuple(c.model_copy(update={"result": cut(c.result, length)}) for c in turn.tools))


def _messages_cut(turn: Exchange, length: int) -> Exchange:
    return replace(turn, user=cut(turn.user, 4 * length), assistant=cut(turn.assistant, length))


def _first_calls(exchanges: list[Exchange]) -> list[Exchange]:
    """Keep the calls that fit, beginning with the turns in which one failed."""
    room, kept = MAX_TOOL_LOG_CHARACTERS, list(exchanges)
    for number, turn in sorted(enumerate(exchanges), key=lambda pair: not any(c.failed for c in pair[1].tools)):
        calls = []
        for call in turn.tools:
            if (size := _tool_characters([Exchange(0, tools=(call,))])) <= room:
                room -= size
                calls.append(call)
        kept[number] = replace(turn, tools=tuple(calls))
    return kept
