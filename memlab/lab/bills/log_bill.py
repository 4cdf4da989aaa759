"""What a log says was billed, request by request, and the terms on which every strategy is then priced."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile, zip_longest
from statistics import mode
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from memlab.conversation.context import Context, Count, Exchange, exchanges_of, line, notes_tokens
from memlab.conversation.logged_history import LoggedHistory
from memlab.conversation.scenario import Compaction, LoggedRequest, Scenario, Usage
from memlab.conversation.steps import requests_in, steps_of, written
from memlab.models.messages import schema_line
from memlab.models.prices import ONE_HOUR, Tokens, find_price
from memlab.models.vendors import CacheRule

CHARACTERS_PER_TOKEN = 4
_LEAST_REQUESTS, _LEAST_GROWTH = 5, 1000
_PLAUSIBLE = (0.6, 2.5)
"""Vocabularies differ by less than this. Beyond it, the log's agent was not sent the history that the log shows."""
_SHRUNK_TO, _CUT_SHORT = 0.6, 0.1
_CACHE_BLOCK = 256
"""Caches work in blocks and leave a request's last tokens out, so a shortfall below this is no miss."""

Miss = Literal["pause", "other model", "changed prefix", "no visible cause"]


class Scale(BaseModel):
    """From memlab's tokens to the provider's."""

    input: float = Field(1, gt=0, le=100)
    unlogged: int = Field(0, ge=0)
    """Tokens in every request that the log does not show, such as its system prompt."""
    output: float = Field(1, gt=0, le=10_000)

    def of_input(self, tokens: int) -> int:
        return round(self.unlogged + self.input * tokens) if tokens else 0

    def of_output(self, tokens: int) -> int:
        return round(self.output * tokens)


class Terms(BaseModel):
    """How a logged request was served. The request that a strategy makes in its place is served in the same way."""

    model_config = ConfigDict(frozen=True)

    model: str = ""
    caching: bool = False
    cache_minutes: int = CacheRule.minutes
    miss: Miss | None = None
    """Why the cache was lost here, where no strategy could have changed that."""
    survived: int = Field(0, ge=0)
    """The tokens that were still read from the cache at a miss, usually the start of the system prompt."""

    def readable(self, unchanged: int, pause: float | None, cache_minutes: int) -> int:
        """Give how much of an unchanged prefix a cache with this lifetime would still hold."""
        expired = pause is not None and pause > 60 * cache_minutes
        if self.miss == "pause" and not expired:
            return unchanged
        if self.miss:
            return min(unchanged, self.survived)
        return 0 if expired and cache_minutes < self.cache_minutes else unchanged


class Billed(BaseModel):
    """One request: what the provider billed, and what memlab counts for what the log shows it was sent."""

    usage: Usage
    input: int = Field(ge=0)
    output: int = Field(ge=0)
    pause: float | None = None
    turn: int = Field(0, ge=0)
    step: int = Field(0, ge=0)
    """Its place in the turn, from 1. The records of earlier releases do not say, and have 0."""
    reasoning: int = Field(0, ge=0)
    output_is_placeholder: bool = False
    unchanged: int | None = Field(None, ge=0)
    """Where the agent shrank its history just before this request: how much of the start of `input` stayed."""

    @property
    def compacted(self) -> bool:
        return self.unchanged is not None

    @property
    def tokens(self) -> Tokens:
        """Give the billed tokens by rate, with the output counted from the text where the log has a placeholder."""
        usage = self.usage
        output = self.output + self.reasoning if self.output_is_placeholder else usage.output
        uncached = max(usage.input - usage.cache_read - usage.cache_write, 0)
        return Tokens(
            uncached, usage.cache_read, usage.cache_write - usage.cache_write_1h, usage.cache_write_1h, output
        )


class Bill(BaseModel):
    requests: list[Billed] = Field(min_length=1)
    scale: Scale | None = None
    """None in the records of earlier releases, where they could fit none."""

    @cached_property
    def models(self) -> dict[str, int]:
        """Count the requests to each model, the commonest first."""
        return dict(Counter(request.usage.model for request in self.requests).most_common())

    @cached_property
    def model(self) -> str:
        return mode([request.usage.model for request in self.requests if request.usage.model] or [""])

    @cached_property
    def caching(self) -> bool:
        return any(request.usage.cache_read or request.usage.cache_write for request in self.requests)

    @cached_property
    def cache_minutes(self) -> int:
        """Give the lifetime of the cache that most requests used."""
        return mode(terms.cache_minutes for terms in self.terms)

    def stays_cached(self, number: int) -> int:
        """Give the tokens that a request finds in the cache, whatever a strategy has changed.

        No strategy changes the prefix that the log does not show. An earlier session may have left it there for the
        first request.
        """
        return (self.scale or Scale()).unlogged if number else self.requests[0].usage.cache_read

    @cached_property
    def numbers(self) -> dict[tuple[int, int], int]:
        """Give each request's number by its turn and step."""
        return {(request.turn, request.step): number for number, request in enumerate(self.requests)}

    @cached_property
    def terms(self) -> list[Terms]:
        """Give the terms of each request."""
        found, in_the_hour_cache = [], False
        for before, request in zip([None, *self.requests], self.requests, strict=False):
            usage = request.usage
            if usage.cache_write:
                in_the_hour_cache = usage.cache_write_1h > usage.cache_write / 2
            model = usage.model or self.model
            minutes = ONE_HOUR if in_the_hour_cache else _usual_minutes(model)
            miss = _miss(before, request, minutes) if before and self.caching else None
            survived = usage.cache_read if miss else 0
            found.append(Terms(model=model, caching=self.caching, cache_minutes=minutes, miss=miss, survived=survived))
        return found


class LoggedStep(NamedTuple):
    """One request of a log, with the step or reply that answered it. A log may show either without the other."""

    turn: Exchange
    number: int
    """Its place in the turn, from 0."""
    steps_before: int
    """How many steps of the whole conversation were done before it."""
    compaction: Compaction | None
    """How the agent shrank its history just before it."""
    request: LoggedRequest | None
    step: Exchange | None


def logged_steps(scenario: Scenario) -> Iterator[LoggedStep]:
    """Walk a log in order. The bill, the as-logged row and the picture of the money all follow this one walk."""
    done = 0
    for scripted, turn in zip(scenario.turns, exchanges_of(scenario), strict=True):
        steps = steps_of(turn, scripted.requests)
        made = requests_in(steps, scripted.requests)
        for number, (step, logged) in enumerate(zip_longest(steps, scripted.requests)):
            compaction = logged.compaction if logged else None
            yield LoggedStep(turn, number, done, compaction, logged if number < made else None, step)
            done += step is not None


def has_usage(scenario: Scenario) -> bool:
    return any(logged.usage for turn in scenario.turns for logged in turn.requests)


def bill_of(scenario: Scenario, count: Count) -> Bill | None:
    """Give the bill of a log that records its usage."""
    if not has_usage(scenario):
        return None
    requests = list(_billed(scenario, count))
    _mark_placeholders(requests)
    return Bill(requests=requests, scale=fit(requests)) if requests else None


def _mark_placeholders(requests: list[Billed]) -> None:
    """Mark output counts that were logged before the reply was written. A few low ones are only replies cut short."""
    too_low = [request for request in requests if request.usage.output < (request.output + request.reasoning) / 2]
    if len(too_low) > _CUT_SHORT * len(requests):
        for request in too_low:
            request.output_is_placeholder = True


def fit(requests: Sequence[Billed]) -> Scale:
    """Fit the least-squares line through the first request. A log too short to show a slope gets a slope of 1."""
    first, *later = _until_it_shrinks_unseen(requests)
    growth = [(request.input - first.input, request.usage.input - first.usage.input) for request in later]
    ratio = 1.0
    if len(later) + 1 >= _LEAST_REQUESTS and max(counted for counted, _ in growth) >= _LEAST_GROWTH:
        slope = sum(counted * billed for counted, billed in growth) / sum(counted**2 for counted, _ in growth)
        ratio = slope if _PLAUSIBLE[0] <= slope <= _PLAUSIBLE[1] else ratio
    output = sum(request.tokens.output for request in requests) / (sum(request.output for request in requests) or 1)
    unlogged = max(round(first.usage.input - ratio * first.input), 0)
    return Scale(input=ratio, unlogged=unlogged, output=min(output, 10_000) or 1)


def _until_it_shrinks_unseen(requests: Sequence[Billed]) -> Sequence[Billed]:
    """Stop where the agent compacted its history and the log does not say how."""
    for number in range(2, len(requests)):
        earlier, request = requests[number - 2 : number], requests[number]
        shrank = request.usage.input < _SHRUNK_TO * min(before.usage.input for before in earlier)
        if shrank and not (request.compacted or earlier[-1].compacted):
            return requests[:number]
    return requests


def _usual_minutes(model: str) -> int:
    price = find_price(model)
    return price.cache_minutes if price else CacheRule.minutes


def _miss(before: Billed, request: Billed, cache_minutes: int) -> Miss | None:
    """Say why a request read less from the cache than the one before had left there, if it did."""
    was, now = before.usage, request.usage
    price = find_price(now.model)
    left_there = was.cache_read + was.cache_write if was.cache_write else was.input
    too_small = left_there < (price.cache_minimum if price else CacheRule.minimum)
    if too_small or now.cache_read >= min(left_there, now.input) - _CACHE_BLOCK:
        return None
    if now.model != was.model:
        return "other model"
    if request.pause is not None and request.pause > 60 * cache_minutes:
        return "pause"
    if request.compacted:
        return None  # the agent's own doing, which another strategy need not share
    return "changed prefix" if now.input < was.input else "no visible cause"


def _billed(scenario: Scenario, count: Count) -> Iterator[Billed]:
    always = count(line(scenario.instructions)) + sum(count(schema_line(**dict(t))) for t in scenario.tool_definitions)
    history, last_time, before_compacting = LoggedHistory(count), None, None
    for at in logged_steps(scenario):
        if at.compaction:
            before_compacting = before_compacting or history.context
            history.compact(at.compaction, at.steps_before)
        if (logged := at.request) and logged.usage:
            message = 0 if at.number else count(at.turn.date_line) + count(at.turn.user_line)
            yield Billed(
                usage=logged.usage,
                input=always + history.context.tokens(count) + message,
                output=written(at.step, count) if at.step else 0,
                pause=(logged.time - last_time).total_seconds() if logged.time and last_time else None,
                turn=at.turn.position,
                step=at.number + 1,
                reasoning=logged.reasoning_chars // CHARACTERS_PER_TOKEN,
                unchanged=before_compacting and always + _common_start(before_compacting, history.context, count),
            )
            last_time, before_compacting = logged.time, None
        if at.step:
            history.add(at.step)


def _common_start(before: Context, after: Context, count: Count) -> int:
    same = takewhile(lambda pair: pair[0].text == pair[1].text, zip(before.pieces(), after.pieces(), strict=False))
    return notes_tokens([piece for piece, _ in same], count)
