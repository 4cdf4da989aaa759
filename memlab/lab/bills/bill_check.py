"""A log's bill beside memlab's own replay of what the log sent, which is the check on every other replay."""

from dataclasses import dataclass

from memlab.base.formatting import counted, listed, money, percent
from memlab.lab.bills.log_bill import Bill, Scale
from memlab.models.prices import find_price

_AGREES_WITHIN = 0.1


@dataclass(frozen=True)
class Checked:
    """Each request is priced on its own model. A cost is None where one of the models has no known price."""

    model: str
    models: dict[str, int]
    requests: int
    billed_input_tokens: int
    replayed_input_tokens: int
    billed_usd: float | None
    replayed_usd: float | None
    cache_minutes: int | None
    misses: int
    miss_rate: float | None
    """Of the tokens that could have been read from the cache, the share that the misses lost."""
    compactions: int
    outputs_counted_from_text: int
    """How many requests have a placeholder for their output count."""
    scale: dict[str, float] | None
    replay_agrees: bool
    """False means that the log's agent was sent something else than the log shows, so savings are unreliable."""


def check(bill: Bill) -> Checked:
    scale = bill.scale or Scale()
    billed_input = sum(request.usage.input for request in bill.requests)
    replayed_input = sum(scale.of_input(request.input) for request in bill.requests)
    billed_usd, replayed_usd = _billed_usd(bill), _replayed_usd(bill, scale)
    agreement = replayed_usd / billed_usd if billed_usd and replayed_usd else replayed_input / (billed_input or 1)
    return Checked(
        model=bill.model,
        models=bill.models,
        requests=len(bill.requests),
        billed_input_tokens=billed_input,
        replayed_input_tokens=replayed_input,
        billed_usd=billed_usd,
        replayed_usd=replayed_usd,
        cache_minutes=bill.cache_minutes if bill.caching else None,
        misses=sum(terms.miss is not None for terms in bill.terms),
        miss_rate=_miss_rate(bill) if bill.caching else None,
        compactions=sum(request.compacted for request in bill.requests),
        outputs_counted_from_text=sum(request.output_is_placeholder for request in bill.requests),
        scale=bill.scale.model_dump() if bill.scale else None,
        replay_agrees=abs(agreement - 1) <= _AGREES_WITHIN,
    )


def _billed_usd(bill: Bill) -> float | None:
    """Price each request at its model's rates, or take the log's own figure where those are not known."""
    total = 0.0
    for request, terms in zip(bill.requests, bill.terms, strict=True):
        price = find_price(terms.model)
        usd = price.paid(request.tokens) if price else request.usage.usd
        if usd is None:
            return None
        total += usd
    return total


def _replayed_usd(bill: Bill, scale: Scale) -> float | None:
    """Price memlab's own counts by the cache rules. Only the scale, a warm start and the misses come from the bill."""
    total, before = 0.0, 0
    for number, (request, terms) in enumerate(zip(bill.requests, bill.terms, strict=True)):
        if not (price := find_price(terms.model)):
            return None
        size, output = scale.of_input(request.input), scale.of_output(request.output)
        unchanged = before if request.unchanged is None else scale.of_input(request.unchanged)
        unchanged = max(unchanged, bill.stays_cached(number))
        readable = terms.readable(unchanged, request.pause, terms.cache_minutes) if terms.caching else None
        total += price.paid(price.lasting(terms.cache_minutes).tokens(size, output, readable))
        before = size
    return total


def _miss_rate(bill: Bill) -> float:
    lost = readable = 0
    for before, request, terms in zip(bill.requests, bill.requests[1:], bill.terms[1:], strict=False):
        could_be_read = min(before.usage.input, request.usage.input)
        readable += could_be_read
        if terms.miss:
            lost += max(could_be_read - request.usage.cache_read, 0)
    return lost / (readable or 1)


def bill_sentences(bill: Bill) -> list[str]:
    """Say what was billed, how near the replay comes, and what both rest on."""
    found = check(bill)
    models = listed([name for name in found.models if name] or ["its model"])
    cache = f" with a {found.cache_minutes}-minute cache" if found.cache_minutes else " without caching"
    sentences = [
        f"The log's {counted(found.requests, 'request')} to {models}{cache} came to "
        f"{_figures(found.billed_input_tokens, found.billed_usd)}. memlab's replay of what was sent gives "
        f"{_figures(found.replayed_input_tokens, found.replayed_usd)}."
    ]
    if not found.replay_agrees:
        sentences.append(
            "The two are far apart, so the agent was sent something else than the log shows, "
            "and savings against this bill are not reliable."
        )
    if found.outputs_counted_from_text:
        sentences.append(
            f"For {counted(found.outputs_counted_from_text, 'request')} the log's output count is a placeholder, "
            "so the output was counted from the text."
        )
    if found.misses:
        sentences.append(
            f"The cache was lost {counted(found.misses, 'time')} for reasons that no memory could change "
            f"({percent(found.miss_rate)} of what could have been read). Every strategy loses it at the same requests."
        )
    if found.compactions:
        sentences.append(
            f"The agent shrank its own history {counted(found.compactions, 'time')}. "
            "A call that wrote a summary is in the bill only if the log records it."
        )
    if scale := bill.scale:
        sentences.append(
            f"Every request is scaled to this bill: input times {scale.input:.2f}, plus {scale.unlogged:,} tokens that "
            f"the log does not show, and output times {scale.output:.2f}. Budgets stay in memlab's own tokens."
        )
    return sentences


def _figures(input_tokens: int, usd: float | None) -> str:
    return f"{input_tokens:,} input tokens" if usd is None else f"{money(usd)} ({input_tokens:,} input tokens)"
