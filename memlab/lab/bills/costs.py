"""What a conversation would cost on a chosen model, and what a run really spent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from memlab.base.language import ENGLISH
from memlab.lab.bills.log_bill import Bill, Scale
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.record import AS_LOGGED, RunRecord
from memlab.lab.play.strategy_result import StrategyResult, TurnResult
from memlab.models.prices import Price, Tokens, find_price


@dataclass(frozen=True)
class Cost:
    conversation: float
    upkeep: float

    @property
    def total(self) -> float:
        return self.conversation + self.upkeep


def turn_cost(turn: TurnResult, pricing: Pricing, usual: Price) -> Cost:
    """Price one turn. `usual` is the price of its conversation's main model, which also prices the upkeep."""
    charges = (pricing.charge(request, usual) for request in turn.requests)
    upkeep = sum(usual.cost(call.input_tokens, call.output_tokens) for call in turn.upkeep)
    return Cost(sum(price.paid(tokens) for price, tokens in charges), upkeep)


def turn_costs(record: RunRecord, result: StrategyResult, pricing: Pricing) -> list[Cost]:
    """Give the cost of each turn, or nothing if the chosen model has no known price."""
    usual, pricing = pricing.price(record.bill), pricing.on(record.bill)
    return [turn_cost(turn, pricing, usual) for turn in result.turns] if usual else []


def cost_of(record: RunRecord, result: StrategyResult, pricing: Pricing) -> Cost | None:
    """Give the cost of the conversation. Upkeep is included and probes are not."""
    if pricing.price(record.bill) is None:
        return None
    turns = turn_costs(record, result, pricing)
    return Cost(sum(turn.conversation for turn in turns), sum(turn.upkeep for turn in turns))


def refetch_cost(record: RunRecord, result: StrategyResult, pricing: Pricing) -> float | None:
    """Estimate the cost of getting dropped results again: one more request for each, then carrying the result."""
    usual, scale = pricing.price(record.bill), record.scale or Scale()
    if usual is None or result.risk is None:
        return None
    if result.id == AS_LOGGED:  # whatever the agent did fetch again is in its bill already
        return 0.0
    total = 0.0
    for refetch in result.risk.refetches:
        request = next(found for found in result.turns[refetch.turn].requests if found.step == refetch.step)
        price, tokens = pricing.on(record.bill).charge(request, usual)
        caches = bool(tokens.read or tokens.written or tokens.written_1h)
        fetched = round(scale.input * (refetch.call_tokens + refetch.result_tokens))
        # The added request sends what this one does, which then finds all of that in the cache.
        output = scale.of_output(refetch.call_tokens)
        total += price.cost(request.input + fetched, output, request.input if caches else None)
        _, rates = price.tier(request.input)
        total += refetch.carried * fetched * (rates.read if caches else rates.input) / 1e6
    return total


def why_uncached(record: RunRecord, result: StrategyResult, pricing: Pricing) -> str:
    """Say why nothing is read from the cache although caching is on, or give nothing if something is."""
    price, requests = pricing.price(record.bill), result.requests
    if price is None or not pricing.caches(record.bill):
        return ""
    if price.rates.cache_read is None:
        return "this price has no cache rate" + ("" if price.vendor else " (type one as IN/OUT/READ)")
    if any(pricing.on(record.bill).charge(request, price)[1].read for request in requests):
        return ""
    if all(request.input < price.cache_minimum for request in requests):
        return f"no request reaches the minimum of {price.cache_minimum:,} tokens"
    if all(request.unchanged < price.cache_minimum for request in requests):
        return f"no request repeats the first {price.cache_minimum:,} tokens of the one before"
    return f"the pauses outlast the cache's {price.cache_minutes} minutes"


@dataclass(frozen=True)
class Oversized:
    """The requests of a strategy that the model would refuse, so that their cost is of something that cannot run."""

    limit: int
    requests: int
    first_turn: int
    first_step: int
    first_tokens: int


def input_limit(bill: Bill | None, pricing: Pricing) -> int | None:
    """Give the priced model's limit, unless the log shows that its own model took longer requests than that."""
    price = pricing.price(bill)
    window = price.context_window if price else None
    if window and bill and not pricing.model and any(request.usage.input > window for request in bill.requests):
        return None
    return window


def oversized(record: RunRecord, result: StrategyResult, pricing: Pricing) -> Oversized | None:
    """Check against the run's context limit or the priced model's input limit, whichever is less."""
    limit = min(filter(None, (record.settings.context_limit, input_limit(record.bill, pricing))), default=0)
    over = [(n, r) for n, turn in enumerate(result.turns, 1) for r in turn.requests if limit and r.input > limit]
    return Oversized(limit, len(over), over[0][0], over[0][1].step, over[0][1].input) if over else None


@dataclass(frozen=True)
class Spent:
    """The calls that were really made, by the provider's own figures where it gave them."""

    calls: int
    input_tokens: int
    output_tokens: int
    usd: float | None
    resumed_calls: int
    cache_read_tokens: int
    total_usd: float | None
    """With what the earlier, unfinished attempts at this run spent."""


def spent_on(record: RunRecord) -> Spent:
    made = [call for result in record.results for call in result.calls if not call.stand_in]
    made += record.probe_calls + record.other_calls
    paid = [call for call in made if not call.resumed]
    usd: float | None = 0.0
    if not record.settings.builtin:
        price = find_price(record.settings.model, record.started)
        usd = sum(call.paid(price) for call in paid) if price and not price.borrowed else None
    return Spent(
        calls=len(paid),
        input_tokens=sum(call.billed[0] for call in paid),
        output_tokens=sum(call.billed[1] for call in paid),
        usd=usd,
        resumed_calls=len(made) - len(paid),
        cache_read_tokens=sum(call.cache_read for call in paid),
        total_usd=None if usd is None else usd + record.spent_earlier,
    )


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
class Consumption:
    """What the requests and the upkeep of one play add up to."""

    input_tokens: int
    upkeep_tokens: int
    longest_prompt: int
    cost: Cost | None
    refetch_usd: float | None
    oversized: Oversized | None
    extractive: bool
    """Its upkeep picked sentences where a real model would have been called."""
    why_uncached: str


class Play:
    def __init__(
        self, record: RunRecord, result: StrategyResult, pricing: Pricing, cache_minutes: int | None = None
    ) -> None:
        self.record, self.result = record, result
        self.setup = Setup(result.name, record.settings.budget, cache_minutes)
        self.pricing = replace(pricing, cache_minutes=cache_minutes) if cache_minutes else pricing

    @cached_property
    def used(self) -> Consumption:
        record, result, pricing = self.record, self.result, self.pricing
        inputs = [request.input for request in result.requests]
        return Consumption(
            input_tokens=sum(inputs),
            upkeep_tokens=sum(call.input_tokens + call.output_tokens for call in result.upkeep_calls),
            longest_prompt=max([*inputs, *self._question_prompts()], default=0),
            cost=cost_of(record, result, pricing),
            refetch_usd=refetch_cost(record, result, pricing),
            oversized=oversized(record, result, pricing),
            extractive=any(call.stand_in for call in result.upkeep_calls),
            why_uncached=why_uncached(record, result, pricing),
        )

    @property
    def rests_on_english(self) -> bool:
        """English rules wrote its memory of a conversation that they cannot read."""
        return self.used.extractive and self.record.language != ENGLISH

    def drop_requests(self) -> None:
        """Keep only the sums, so that hundreds of long conversations fit in memory."""
        self.used = self.used
        self.result.turns = []

    def _question_prompts(self) -> list[int]:
        if not self.result.turns:
            return []
        last = self.result.turns[-1]
        marks = zip(self.record.scenario.probes, self.result.probes, strict=False)
        return [mark.context_tokens + last.instructions + last.message for probe, mark in marks if not probe.need]


def plays_of(record: RunRecord, pricing: Pricing) -> list[Play]:
    return [Play(record, result, pricing) for result in record.results]


_ITEMS = ("uncached input", "cache read", "cache write", "one-hour cache write", "output")


_UPKEEP_ITEMS = ("upkeep input", "", "", "", "upkeep output")


@dataclass(frozen=True)
class BillItem:
    name: str
    usd_per_million: float


def items_of(play: Play) -> dict[BillItem, int]:
    """Give the tokens of every item. Another model's requests, and long ones at a higher rate, are items apart."""
    usual = play.pricing.price(play.record.bill)
    if usual is None:
        return {}
    items: Counter[BillItem] = Counter()

    def book(names: Sequence[str], price: Price, tokens: Tokens) -> None:
        above, rates = price.tier(tokens.input)
        apart = f" over {above}" if above else ""
        apart += f" on {price.model}" if price.model != usual.model else ""
        for name, rate, count in zip(names, rates.in_order, tokens, strict=True):
            if name:
                items[BillItem(name + apart, rate)] += count

    for names in (_ITEMS, _UPKEEP_ITEMS):
        book(names, usual, Tokens())
    for request in play.result.requests:
        book(_ITEMS, *play.pricing.on(play.record.bill).charge(request, usual))
    for call in play.result.upkeep_calls:
        book(_UPKEEP_ITEMS, usual, Tokens(uncached=call.input_tokens, output=call.output_tokens))
    return items
