"""The tokens of each request, and its context in the record's compact form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memlab.conversation.context import Context, Count, Exchange, History, Note, history_tokens, line, notes_tokens
from memlab.conversation.sent import Ranges, Sent, as_ranges
from memlab.conversation.steps import Request
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import RequestResult, StoredNote, StrategyResult, TurnResult
from memlab.models.messages import schema_line


@dataclass(frozen=True)
class _Before:
    request: Request
    sent: Sent
    tokens: int
    time: datetime | None


class Accountant:
    """Counts the tokens of one strategy's requests, and records their contexts."""

    def __init__(self, record: RunRecord, result: StrategyResult, count: Count) -> None:
        self._record, self._result, self._count = record, result, count
        scenario = record.scenario
        self.instructions = count(line(scenario.instructions))
        self.tools = sum(count(schema_line(**dict(tool))) for tool in scenario.tool_definitions)
        self._notes: dict[Note, int] = {}
        self._altered: dict[tuple[int, str], int] = {}
        self._given: list[Exchange] = []
        self._as_given = True
        self._before: _Before | None = None

    def opening(self, request: Request) -> TurnResult:
        """Give a turn's figures before its first request."""
        count, context, message = self._count, request.context, request.turn
        return TurnResult(
            instructions=self._always_sent(context),
            memory=notes_tokens(context.stable + ([] if context.search else context.retrieved), count),
            history=history_tokens(context.history, count),
            message=count(message.date_line) + count(message.user_line),
            requests=[],
            sent=self.sent(context),
        )

    def book(
        self,
        turn: TurnResult,
        request: Request,
        step: int,
        output: int,
        time: datetime | None,
        measured: int | None = None,
    ) -> None:
        """Add a request to the turn. A search that a replay stands in for is a request of its own, before it."""
        count, context, before = self._count, request.context, self._before
        anew = step > 1 and self._result.by_step
        sent = self.sent(context) if anew else turn.sent
        if context.search and not turn.requests:
            searching = replace(request, context=replace(context, retrieved=[]))
            self._book(turn, searching, sent, RequestResult(step=0, output=count(context.search.call)), time)
            before = self._before
        found = RequestResult(step=step, input=measured or 0, output=output, sent=sent if anew else None)
        if before and turn.requests and not anew:  # it only adds to the request before
            found.unchanged = min(before.tokens, measured or before.tokens)
        self._book(turn, request, sent, found, time)

    def given(self, exchange: Exchange, kept: Exchange) -> None:
        """Note that the strategy took in a turn or a step as `kept`, which the record will know as `exchange`."""
        self._given.append(exchange)
        self._as_given &= kept is exchange or kept.text == exchange.text

    def finished(self, turn: Exchange) -> None:
        """Let the next request find a finished turn in the cache, though its text has another order."""
        before = self._before
        if before and not self._result.by_step and before.request.whole and self._given[-1].text == turn.text:
            trim = before.request.context.trim
            self._before = replace(before, request=replace(before.request, whole=[trim(turn) if trim else turn]))

    def sent(self, context: Context) -> Sent:
        return Sent(
            stable=[self._reference(note) for note in context.stable],
            history=self._history(context.history),
            retrieved=[self._reference(note) for note in context.retrieved],
        )

    def _always_sent(self, context: Context) -> int:
        return self.instructions + self.tools + (self._count(context.search.schema) if context.search else 0)

    def _book(
        self, turn: TurnResult, request: Request, sent: Sent, found: RequestResult, time: datetime | None
    ) -> None:
        before, search = self._before, request.context.search
        if not found.input:
            found.input = self._always_sent(request.context) + request.tokens(self._count)
            found.input += self._count(search.call) if search and found.step else 0
        if before and before.time and time:
            found.pause = max((time - before.time).total_seconds(), 0)
        expired = request.turn.opens_session and not turn.requests and found.pause is None
        if before and not (expired or found.unchanged):
            # Turns are compared by their addresses, or a long history would be read for every request.
            same = _shared_start(before.sent.history, sent.history)
            same = min(same, len(before.request.earlier), len(request.earlier))
            shared, found.unmarked = request.shared_with(before.request, self._count, same)
            found.unchanged = min(self._always_sent(request.context) + shared, before.tokens, found.input)
        self._before = _Before(request, sent, found.input, time)
        if scale := self._record.scale:
            found.counted, found.output = found.input, scale.of_output(found.output)
            found.input, found.unchanged = scale.of_input(found.input), scale.of_input(found.unchanged)
            found.unmarked = round(scale.input * found.unmarked)
        turn.requests.append(found)

    def _reference(self, note: Note) -> int:
        if note not in self._notes:
            self._notes[note] = len(self._result.notes)
            self._result.notes.append(StoredNote(text=note.text, turns=as_ranges(note.turns)))
        return self._notes[note]

    def _history(self, history: Sequence[Exchange]) -> Ranges:
        if isinstance(history, History) and history:
            first, last = history[0].position, history[-1].position
            if last - first + 1 == len(history) and history.as_remembered and self._as_given:
                return [(first, last + 1)]
        exchanges = list(history)
        altered = (n for n in reversed(range(len(exchanges))) if self._differs(exchanges[n]))
        # All before the last altered one are copied too, so that a cleared history is two ranges and not hundreds.
        copied = next(altered, -1) + 1
        return as_ranges([*map(self._copy, exchanges[:copied]), *(found.position for found in exchanges[copied:])])

    def _differs(self, exchange: Exchange) -> bool:
        return exchange.text != self._given[exchange.position].text

    def _copy(self, exchange: Exchange) -> int:
        key = (exchange.position, exchange.text)
        if key not in self._altered:
            self._altered[key] = self._record.first_copy(self._result) + len(self._result.shortened)
            self._result.shortened.append((exchange.position, exchange.turn()))
        return self._altered[key]


def _shared_start(old: Ranges, new: Ranges) -> int:
    shared = 0
    for (start, stop), (other_start, other_stop) in zip(old, new, strict=False):
        if start == other_start:
            shared += min(stop, other_stop) - start
        if (start, stop) != (other_start, other_stop):
            break
    return shared
