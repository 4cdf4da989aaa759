"""What a conversation would cost on a chosen model, and what a run really spent."""

from dataclasses import dataclass

from memlab.lab.record import RunRecord, StrategyResult, TurnResult
from memlab.models.prices import Price, find_price
from memlab.models.reader import READERS


@dataclass(frozen=True)
class Cost:
    conversation: float
    upkeep: float

    @property
    def total(self) -> float:
        return self.conversation + self.upkeep


def turn_cost(turn: TurnResult, price: Price, caching: bool = False) -> Cost:
    conversation = sum(price.cost(r.input, r.output, r.unchanged if caching else None) for r in turn.requests)
    return Cost(conversation, sum(price.cost(call.input_tokens, call.output_tokens) for call in turn.upkeep))


def cost_of(result: StrategyResult, price: Price, caching: bool = False) -> Cost:
    """Upkeep is included and probes are not."""
    turns = [turn_cost(turn, price, caching) for turn in result.turns]
    return Cost(sum(turn.conversation for turn in turns), sum(turn.upkeep for turn in turns))


@dataclass(frozen=True)
class Spent:
    """The calls that were really made, by the provider's own figures where it gave them."""

    calls: int
    input_tokens: int
    output_tokens: int
    usd: float | None
    resumed_calls: int


def spent_on(record: RunRecord) -> Spent:
    made = record.probe_calls + [call for result in record.results for call in result.calls if not call.stand_in]
    sizes = [
        (call.reported_input, call.reported_output or 0)
        if call.reported_input
        else (call.input_tokens, call.output_tokens)
        for call in made
        if not call.resumed
    ]
    usd: float | None = 0.0
    if record.settings.model not in READERS:
        price = find_price(record.settings.model)
        usd = sum(price.cost(*size) for size in sizes) if price else None
    return Spent(
        len(sizes), sum(size[0] for size in sizes), sum(size[1] for size in sizes), usd, len(made) - len(sizes)
    )
