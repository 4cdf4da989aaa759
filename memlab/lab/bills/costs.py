"""What a conversation would cost with one setup. Every total, table and projection prices through `Play`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from memlab.lab.bills.log_bill import Scale
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.record import AS_LOGGED, RunRecord
from memlab.lab.play.strategy_result import RequestResult, StrategyResult, TurnResult
from memlab.models.prices import Price, Tokens

_ITEMS = ("uncached input", "cache read", "cache write", "one-hour cache write", "output")
_UPKEEP_ITEMS = ("upkeep input", "", "", "", "upkeep output")


@dataclass(frozen=True)
class Setup:
    """A strategy with its options, at one budget."""

    name: str
    budget: int | None = None
    cache_minutes: int | None = None
    """Another lifetime for the cache, where that is the change being tried."""

    def __str__(self) -> str:
        if self.cache_minutes:
            return f"a {self.cache_minutes}-minute cache"
        return f"{self.name} with a budget of {self.budget:,} tokens" if self.budget else self.name


@dataclass(frozen=True)
class Cost:
    conversation: float
    upkeep: float

    @property
    def total(self) -> float:
        return self.conversation + self.upkeep


@dataclass(frozen=True)
class Oversized:
    """The requests of a strategy that the model would refuse, so that their cost is of something that cannot run."""

    limit: int
    requests: int
    first_turn: int
    first_step: int
    first_tokens: int


class Play:
    """One setup on one conversation, at the user's prices."""

    def __init__(
        self, record: RunRecord, result: StrategyResult, pricing: Pricing, cache_minutes: int | None = None
    ) -> None:
        self.record, self.result = record, result
        self.setup = Setup(result.name, record.settings.budget, cache_minutes)
        self.pricing = replace(pricing, cache_minutes=cache_minutes) if cache_minutes else pricing
        self.price = self.pricing.price(record.bill)
        """That of the conversation's main model, which also prices the upkeep. Without one, every cost is None."""
        self.caching = self.pricing.caches(record.bill)

    def repriced(self, **choices: Any) -> "Play":
        return Play(self.record, self.result, replace(self.pricing, **choices))

    def drop_requests(self) -> None:
        """Keep only the sums, so that hundreds of long conversations fit in memory."""
        for name, member in vars(Play).items():
            if isinstance(member, cached_property):
                getattr(self, name)
        self.result.turns = []

    def charge(self, request: RequestResult) -> tuple[Price, Tokens]:
        assert self.price
        return self.pricing.charge(request, self.price, self.record.bill)

    def turn_cost(self, turn: TurnResult) -> Cost:
        assert self.price
        upkeep = sum(self.price.cost(call.input_tokens, call.output_tokens) for call in turn.upkeep)
        return Cost(sum(price.paid(tokens) for price, tokens in map(self.charge, turn.requests)), upkeep)

    def turn_costs(self) -> list[Cost]:
        return [self.turn_cost(turn) for turn in self.result.turns] if self.price else []

    @cached_property
    def cost(self) -> Cost | None:
        """Give the cost of the conversation. Upkeep is included and probes are not."""
        if self.price is None:
            return None
        turns = self.turn_costs()
        return Cost(sum(turn.conversation for turn in turns), sum(turn.upkeep for turn in turns))

    @cached_property
    def input_tokens(self) -> int:
        return sum(request.input for request in self.result.requests)

    @cached_property
    def upkeep_tokens(self) -> int:
        return sum(call.input_tokens + call.output_tokens for call in self.result.upkeep_calls)

    @cached_property
    def extractive(self) -> bool:
        """Say whether its upkeep picked sentences where a real model would have been called."""
        return any(call.stand_in for call in self.result.upkeep_calls)

    @cached_property
    def longest_prompt(self) -> int:
        """Give the size of the longest request, or of the longest prompt that a question was asked with."""
        sizes = [request.input for request in self.result.requests]
        for last in self.result.turns[-1:]:
            marks = zip(self.record.scenario.probes, self.result.probes, strict=False)
            sizes += [mark.context_tokens + last.instructions + last.message for probe, mark in marks if not probe.need]
        return max(sizes, default=0)

    @cached_property
    def oversized(self) -> Oversized | None:
        """Check against the run's context limit or the priced model's input limit, whichever is less."""
        limits = self.record.settings.context_limit, self.pricing.input_limit(self.record.bill)
        limit, turns = min(filter(None, limits), default=0), enumerate(self.result.turns, 1)
        over = [(n, r.step, r.input) for n, turn in turns for r in turn.requests if limit and r.input > limit]
        return Oversized(limit, len(over), *over[0]) if over else None

    @cached_property
    def refetch_usd(self) -> float | None:
        """Estimate the cost of getting dropped results again: one more request for each, then carrying the result."""
        result, scale = self.result, self.record.scale or Scale()
        if self.price is None or result.risk is None:
            return None
        if result.id == AS_LOGGED:  # whatever the agent did fetch again is in its bill already
            return 0.0
        total = 0.0
        for refetch in result.risk.refetches:
            request = next(found for found in result.turns[refetch.turn].requests if found.step == refetch.step)
            price, tokens = self.charge(request)
            caches = bool(tokens.read or tokens.written or tokens.written_1h)
            fetched = round(scale.input * (refetch.call_tokens + refetch.result_tokens))
            # The added request sends what this one does, which then finds all of that in the cache.
            output = scale.of_output(refetch.call_tokens)
            total += price.cost(request.input + fetched, output, request.input if caches else None)
            _, rates = price.tier(request.input)
            total += refetch.carried * fetched * (rates.read if caches else rates.input) / 1e6
        return total

    @cached_property
    def why_uncached(self) -> str:
        """Say why nothing is read from the cache although caching is on, or give nothing if something is."""
        price, requests = self.price, self.result.requests
        if price is None or not self.caching:
            return ""
        if price.rates.cache_read is None:
            return "this price has no cache rate" + ("" if price.vendor else " (type one as IN/OUT/READ)")
        if any(tokens.read for _, tokens in map(self.charge, requests)):
            return ""
        if all(request.input < price.cache_minimum for request in requests):
            return f"no request reaches the minimum of {price.cache_minimum:,} tokens"
        if all(request.unchanged < price.cache_minimum for request in requests):
            return f"no request repeats the first {price.cache_minimum:,} tokens of the one before"
        return f"the pauses outlast the cache's {price.cache_minutes} minutes"

    def itemised(self) -> Counter[tuple[str, float]]:
        """Count the tokens of each item of the cost, by its name and its dollars per million.

        Another model's requests, and long ones at a higher rate, are items apart.
        """
        items: Counter[tuple[str, float]] = Counter()
        if (usual := self.price) is None:
            return items

        def book(names: Sequence[str], price: Price, tokens: Tokens) -> None:
            above, rates = price.tier(tokens.input)
            apart = f" over {above}" if above else ""
            apart += f" on {price.model}" if price.model != usual.model else ""
            for name, rate, count in zip(names, rates.in_order, tokens, strict=True):
                if name:
                    items[name + apart, rate] += count

        for names in (_ITEMS, _UPKEEP_ITEMS):
            book(names, usual, Tokens())
        for request in self.result.requests:
            book(_ITEMS, *self.charge(request))
        for call in self.result.upkeep_calls:
            book(_UPKEEP_ITEMS, usual, Tokens(uncached=call.input_tokens, output=call.output_tokens))
        return items
