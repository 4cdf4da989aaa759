"""Which prices apply to a request: the user's choice where there is one, else the log's own, else the default."""

from dataclasses import dataclass

from memlab.lab.bills.log_bill import Bill
from memlab.lab.play.strategy_result import RequestResult
from memlab.models.prices import DEFAULT_PRICE_MODEL, Price, Tokens, find_price


@dataclass(frozen=True)
class Pricing:
    """What the user chose. `Pricing()` prices a log as it ran, and any other conversation on the default model."""

    model: str = ""
    caching: bool | None = None
    cache_minutes: int | None = None
    """Choosing a lifetime switches caching on."""

    def model_for(self, bill: Bill | None) -> str:
        """Name the model that prices upkeep, and every request for which the log names no priced model."""
        if self.model:
            return self.model
        return bill.model if bill and find_price(bill.model) else DEFAULT_PRICE_MODEL

    def price(self, bill: Bill | None = None) -> Price | None:
        """Give the price of that model, or None if the user chose one that has no known price."""
        price = find_price(self.model_for(bill))
        return price and price.lasting(self.cache_minutes or (bill.cache_minutes if bill else None))

    def caches(self, bill: Bill | None) -> bool:
        """Say whether prompt caching is on for this conversation."""
        if self.cache_minutes or self.caching is not None:
            return bool(self.cache_minutes or self.caching)
        return bool(bill and bill.caching)

    def input_limit(self, bill: Bill | None) -> int | None:
        """Give the priced model's limit, unless the log shows that its own model took longer requests than that."""
        price = self.price(bill)
        window = price.context_window if price else None
        if window and bill and not self.model and any(request.usage.input > window for request in bill.requests):
            return None
        return window

    def check(self, bill: Bill | None = None) -> None:
        """Raise if the chosen lifetime is not one that the model's vendor offers."""
        price = find_price(self.model_for(bill))
        if price and self.cache_minutes:
            price.check_lifetime(self.cache_minutes)

    def charge(self, request: RequestResult, usual: Price, bill: Bill | None = None) -> tuple[Price, Tokens]:
        """Give the price of one request, and its tokens by rate. `usual` is what `price` gave for its conversation."""
        price, terms = usual, request.terms
        if terms:
            price = (None if self.model else find_price(terms.model)) or usual
            price = price.lasting(self.cache_minutes or terms.cache_minutes)
        if not self.caches(bill):
            return price, price.tokens(request.input, request.output)
        if not (terms and terms.caching):  # the log shows nothing of the cache, so the vendor's rules decide
            return price, price.tokens(request.input, request.output, _unchanged(request, price), request.pause)
        same_lifetime = price.cache_minutes == terms.cache_minutes
        if request.billed and same_lifetime and not self.model:
            return price, request.billed
        readable = terms.readable(_unchanged(request, price), request.pause, price.cache_minutes)
        return price, price.tokens(request.input, request.output, readable)


def _unchanged(request: RequestResult, price: Price) -> int:
    """Give the prefix that a cache could hold. Claude reads only up to a mark, and others any prefix they have seen."""
    return max(request.unchanged - request.unmarked, 0) if "claude" in price.model.lower() else request.unchanged
