"""What a run on a real model really spent, as against what its conversation would cost."""

from dataclasses import dataclass

from memlab.base.formatting import counted, money
from memlab.lab.play.record import RunRecord
from memlab.models.prices import find_price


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


def calls_made(record: RunRecord) -> str:
    """Say what a run on a real model has really spent."""
    spent, model = spent_on(record), record.settings.model
    price = find_price(model)
    cached = f" ({spent.cache_read_tokens:,} from the cache)" if spent.cache_read_tokens else ""
    paid = f"{money(spent.usd)} at {price.vendor}'s rates" if price and spent.usd is not None else "unpriced"
    text = (
        f"This run made {counted(spent.calls, 'call')} to {model}: {spent.input_tokens:,} tokens in{cached} and "
        f"{spent.output_tokens:,} out by the provider's count ({paid})."
    )
    if spent.resumed_calls:
        text += f" {counted(spent.resumed_calls, 'call')} came from an earlier run."
    if record.spent_earlier:
        text += f" With its earlier attempts, it has cost {money(spent.total_usd)}."
    return text
