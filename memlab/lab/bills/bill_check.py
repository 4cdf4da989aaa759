"""A log's bill beside memlab's own replay of what the log sent, which is the check on every other replay."""

from collections.abc import Iterator, Sequence

from memlab.base.formatting import counted, listed, money, percent
from memlab.lab.bills.log_bill import Bill, Scale
from memlab.models.prices import find_price

_AGREES_WITHIN = 0.1


class BillCheck:
    """One log's bill beside its replay, under the keys of `bill` in `--json`. An unknown price makes a cost None."""

    def __init__(self, bill: Bill) -> None:
        scale = bill.scale or Scale()
        self.model, self.models, self.requests = bill.model, bill.models, len(bill.requests)
        self.billed_input_tokens = sum(request.usage.input for request in bill.requests)
        self.replayed_input_tokens = sum(scale.of_input(request.input) for request in bill.requests)
        self.billed_usd, self.replayed_usd = _billed_usd(bill), _replayed_usd(bill, scale)
        self.cache_minutes = bill.cache_minutes if bill.caching else None
        self.misses = sum(terms.miss is not None for terms in bill.terms)
        self.miss_rate = _miss_rate(bill) if bill.caching else None
        """Of the tokens that could have been read from the cache, the share that the misses lost."""
        self.compactions = sum(request.compacted for request in bill.requests)
        self.outputs_counted_from_text = sum(request.output_is_placeholder for request in bill.requests)
        self.scale = bill.scale.model_dump() if bill.scale else None
        self.replay_agrees = replay_gap([self]) <= _AGREES_WITHIN
        """False means that the log's agent was sent something else than the log shows, so savings are unreliable."""


def replay_gap(checks: Sequence[BillCheck]) -> float:
    """Give how far the replays are from the bills, as a share of their dollars, or else of their tokens."""
    if all(found.billed_usd and found.replayed_usd for found in checks):
        pairs = [(found.replayed_usd or 0, found.billed_usd or 0) for found in checks]
    else:
        pairs = [(found.replayed_input_tokens, found.billed_input_tokens) for found in checks]
    replayed, billed = sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs)
    return abs(replayed - billed) / (billed or 1)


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


def bill_sentences(*bills: Bill) -> Iterator[str]:
    """Say what one log or several were billed, how near the replay comes, and what both rest on."""
    checks, alone = [BillCheck(bill) for bill in bills], len(bills) == 1
    first, gap, requests = checks[0], replay_gap(checks), counted(sum(found.requests for found in checks), "request")
    if alone:
        models = listed([name for name in first.models if name] or ["its model"])
        cache = f"with a {first.cache_minutes}-minute cache" if first.cache_minutes else "without caching"
        yield (
            f"The log's {requests} to {models} {cache} came to {_figures(first.billed_input_tokens, first.billed_usd)}."
            f" memlab's replay of what was sent gives {_figures(first.replayed_input_tokens, first.replayed_usd)}."
        )
    else:
        yield f"{len(bills):,} logs record their usage, for {requests}. memlab's replay is {gap:.1%} from their bills."
    if gap > _AGREES_WITHIN:
        yield (
            "The two are far apart, so the agent was sent something else than the log shows, "
            "and savings against this bill are not reliable."
        )
    if placeholders := sum(found.outputs_counted_from_text for found in checks):
        yield (
            f"For {counted(placeholders, 'request')} the log's output count is a placeholder, "
            "so the output was counted from the text."
        )
    if misses := sum(found.misses for found in checks):
        share = f" ({percent(first.miss_rate)} of what could have been read)" if alone else ""
        yield (
            f"The cache was lost {counted(misses, 'time')} for reasons that no memory could change{share}. "
            "Every strategy loses it at the same requests."
        )
    if compactions := sum(found.compactions for found in checks):
        yield (
            f"The agent shrank its own history {counted(compactions, 'time')}. "
            "A call that wrote a summary is in the bill only if the log records it."
        )
    if alone and (scale := bills[0].scale):
        yield (
            f"Every request is scaled to this bill: input times {scale.input:.2f}, plus {scale.unlogged:,} tokens that "
            f"the log does not show, and output times {scale.output:.2f}. Budgets stay in memlab's own tokens."
        )


def _figures(input_tokens: int, usd: float | None) -> str:
    return f"{input_tokens:,} input tokens" if usd is None else f"{money(usd)} ({input_tokens:,} input tokens)"
