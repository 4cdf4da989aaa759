"""What had become of every earlier turn when a strategy built one context."""

from dataclasses import dataclass

from memlab.conversation.context import notes_tokens
from memlab.conversation.sent import Sent
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import RequestResult, StrategyResult
from memlab.models.tokens import TokenCounter

KEPT, SHORTENED, SUMMARISED, RETRIEVED, NOT_SENT = "kept", "shortened", "summarised", "retrieved", "not sent"
MEANINGS = {
    KEPT: "sent word for word, as history",
    SHORTENED: "sent with a part cut out, such as a tool's result",
    SUMMARISED: "stands behind a summary, a fact or a lesson",
    RETRIEVED: "fetched for this message",
    NOT_SENT: "left out of this prompt, though it may be stored",
}


@dataclass(frozen=True)
class Choosing:
    """One time that a strategy chose what to send: at each turn, or at each request if it is given steps."""

    position: int
    request: RequestResult
    sent: Sent
    earlier: int
    """How many turns or steps it had to choose from."""


def choosings(record: RunRecord, result: StrategyResult) -> list[Choosing]:
    found, earlier = [], 0
    for position, turn in enumerate(result.turns):
        requests = [request for request in turn.requests if request.step] if result.by_step else turn.requests[:1]
        for request in requests:
            # The step just before a request is its message, and no part of its history.
            found.append(Choosing(position, request, request.sent or turn.sent, earlier + max(request.step - 2, 0)))
        earlier += len(record.steps_at(result, position)) if result.by_step else 1
    return found


def statuses(record: RunRecord, result: StrategyResult, sent: Sent) -> list[str]:
    """Give the status of each turn, or of each step if the strategy is given steps."""
    found, first_copy = [NOT_SENT] * len(record.given(result)), record.first_copy(result)
    for status, notes in ((SUMMARISED, sent.stable), (RETRIEVED, sent.retrieved)):
        for start, stop in (pair for number in notes for pair in result.notes[number].turns):
            found[start:stop] = [status] * (stop - start)
    for address in (address for pair in sent.history for address in range(*pair)):
        if address < first_copy:
            found[address] = KEPT
        else:
            found[result.shortened[address - first_copy][0]] = SHORTENED
    return found


def telling_choosing(record: RunRecord, result: StrategyResult) -> int:
    """Give the number of the choosing that shows most of what the strategy does, near two thirds of the way."""
    found = choosings(record, result)
    sampled = range(0, len(found), len(found) // 200 + 1)

    def rank(number: int) -> tuple[int, bool, int]:
        at = found[number]
        kinds = set(statuses(record, result, at.sent)[: at.earlier]) - {KEPT, NOT_SENT}
        only_saving_shows = result.ignores_budget and result.survives_restart
        after_restart = only_saving_shows and any(restart <= at.position for restart in record.restarts)
        return len(kinds), after_restart, -abs(number - (len(found) - 1) * 2 // 3)

    return max(sampled, key=rank)


def tokens_sent(record: RunRecord, result: StrategyResult, at: Choosing) -> str:
    """Say what a request holds. What a search tool fetches comes with the next one."""
    turn = result.turns[at.position]
    if result.by_step:
        return f"{at.request.input:,} tokens"
    if not result.searches:
        return f"{turn.input_tokens:,} tokens: {turn.memory:,} of memory, {turn.history:,} of history"
    fetched = notes_tokens(record.context(result, turn.sent).retrieved, TokenCounter())
    return f"{turn.input_tokens:,} tokens, {turn.history:,} of them history; its search then fetches {fetched:,} more"


def send_the_same(record: RunRecord, one: StrategyResult, other: StrategyResult) -> bool:
    """Tell whether two strategies sent the same with every request and every probe, and so cannot be told apart."""

    def sizes(result: StrategyResult) -> tuple[object, ...]:
        probes = [(probe.context_tokens, probe.delivered) for probe in result.probes]
        return [request.input for request in result.requests], probes, result.upkeep_calls

    def last_text(result: StrategyResult) -> str:
        return record.request(result, len(result.turns) - 1, result.requests[-1]).text

    return sizes(one) == sizes(other) and last_text(one) == last_text(other)
