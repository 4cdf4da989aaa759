"""The tokens of each turn's requests, and its context in the record's compact form."""

from collections.abc import Sequence
from dataclasses import dataclass

from memlab.context import (
    Context,
    Count,
    Exchange,
    History,
    Note,
    call_line,
    history_tokens,
    line,
    notes_tokens,
    result_line,
)
from memlab.lab.record import RunRecord, StoredNote, StrategyResult, TurnResult
from memlab.sent import Ranges, Sent


@dataclass(frozen=True)
class _Earlier:
    context: Context
    sent: Sent
    exchange: Exchange
    turn: TurnResult


class Accountant:
    """Keeps one strategy's books."""

    def __init__(self, record: RunRecord, result: StrategyResult, count: Count) -> None:
        self._record, self._result, self._count = record, result, count
        self._notes: dict[Note, int] = {}
        self._shortened: dict[tuple[int, str], int] = {}
        self._earlier: _Earlier | None = None

    def turn(self, exchange: Exchange, context: Context, tool_schemas: int = 0) -> TurnResult:
        """A turn as it would be sent: a request for each round of tool calls, and one for the reply."""
        count, search = self._count, context.search
        retrieved = notes_tokens(context.retrieved, count)
        turn = TurnResult(
            instructions=count(line(self._record.scenario.instructions))
            + tool_schemas
            + (count(search.schema) if search else 0),
            memory=notes_tokens(context.stable, count) + (0 if search else retrieved),
            history=history_tokens(context.history, count),
            message=count(exchange.date_line) + count(exchange.user_line),
            requests=[],
            unchanged_prefix=0,
            sent=self.sent(context),
        )
        rounds = [(count(search.call), retrieved)] if search else []
        for calls in exchange.rounds:
            written = sum(count(call_line(call.name, call.args)) for call in calls)
            rounds.append((written, sum(count(result_line(call.result, call.failed)) for call in calls)))
        size = turn.input_tokens
        for written, returned in rounds:
            turn.requests.append((size, written))
            size += written + returned
        turn.requests.append((size, count(exchange.assistant)))
        if self._earlier and not exchange.opens_session:  # the cache expires between sessions
            turn.unchanged_prefix = min(self._unchanged(self._earlier, context, turn), turn.input_tokens)
        self._earlier = _Earlier(context, turn.sent, exchange, turn)
        return turn

    def sent(self, context: Context) -> Sent:
        return Sent(
            stable=[self._reference(note) for note in context.stable],
            history=self._history(context.history),
            retrieved=[self._reference(note) for note in context.retrieved],
        )

    def _unchanged(self, earlier: _Earlier, context: Context, turn: TurnResult) -> int:
        count, before = self._count, earlier.context
        tokens = turn.instructions
        for old, new in zip(before.stable, context.stable, strict=False):
            if old.text != new.text:
                return tokens
            tokens += count(line(new.text))
        if len(before.stable) != len(context.stable):
            return tokens
        shared = _shared_start(earlier.sent.history, turn.sent.history)
        tokens += history_tokens(context.history[:shared], count)
        following = context.history[shared] if shared == len(before.history) < len(context.history) else None
        if following and following.position == earlier.exchange.position and not (before.retrieved or before.search):
            # The last turn now stands in the history, where its own requests had it.
            if following.text == earlier.exchange.text:
                return earlier.turn.requests[-1][0]
            return tokens + (earlier.turn.message if following.user == earlier.exchange.user else 0)
        return tokens

    def _reference(self, note: Note) -> int:
        if note not in self._notes:
            self._notes[note] = len(self._result.notes)
            self._result.notes.append(StoredNote(text=note.text, turns=as_ranges(note.turns)))
        return self._notes[note]

    def _history(self, history: Sequence[Exchange]) -> Ranges:
        if isinstance(history, History) and history:
            first, last = history[0].position, history[-1].position
            if last - first + 1 == len(history) and history.as_remembered:
                return [(first, last + 1)]
        return as_ranges([self._address(exchange) for exchange in history])

    def _address(self, exchange: Exchange) -> int:
        if exchange.text == self._record.exchange(self._result, exchange.position).text:
            return exchange.position
        key = (exchange.position, exchange.text)
        if key not in self._shortened:
            self._shortened[key] = len(self._record.exchanges) + len(self._result.shortened)
            self._result.shortened.append((exchange.position, exchange.turn()))
        return self._shortened[key]


def as_ranges(positions: Sequence[int]) -> Ranges:
    if isinstance(positions, range) and positions.step == 1:
        return [(positions.start, positions.stop)] if positions else []
    ranges: Ranges = []
    for position in positions:
        if ranges and ranges[-1][1] == position:
            ranges[-1] = (ranges[-1][0], position + 1)
        else:
            ranges.append((position, position + 1))
    return ranges


def _shared_start(old: Ranges, new: Ranges) -> int:
    shared = 0
    for (start, stop), (other_start, other_stop) in zip(old, new, strict=False):
        if start == other_start:
            shared += min(stop, other_stop) - start
        if (start, stop) != (other_start, other_stop):
            break
    return shared
