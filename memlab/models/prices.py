"""What a request costs on a model, with and without prompt caching."""

import re
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

DEFAULT_PRICE_MODEL = "claude-haiku-4-5"

# genai-prices does not list the shortest prefix that a provider caches. The first match holds.
_CACHE_MINIMUMS = (("claude-(haiku-4|opus-4-[5-9])", 4096), ("claude.*haiku", 2048), ("gemini.*pro", 4096))
_USUAL_CACHE_MINIMUM = 1024


class Rates(BaseModel):
    """US dollars per million tokens."""

    model_config = ConfigDict(frozen=True)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)


class Price(BaseModel):
    model_config = ConfigDict(frozen=True)

    model: str
    rates: Rates
    long_rates: tuple[tuple[int, Rates], ...] = ()
    """Rates for the whole of a request whose input is above this many tokens."""
    cache_minimum: int = _USUAL_CACHE_MINIMUM
    context_window: int | None = None

    def cost(self, input_tokens: int, output_tokens: int, unchanged_prefix: int | None = None) -> float:
        """One request. With `unchanged_prefix`, prompt caching is on: that much is read, and the rest written."""
        rates = self.rates
        for start, higher in self.long_rates:
            rates = higher if input_tokens > start else rates
        paid = input_tokens * rates.input
        if unchanged_prefix is not None and rates.cache_read is not None and input_tokens >= self.cache_minimum:
            read = unchanged_prefix if unchanged_prefix >= self.cache_minimum else 0
            paid = read * rates.cache_read + (input_tokens - read) * (rates.cache_write or rates.input)
        return (paid + output_tokens * rates.output) / 1e6


@lru_cache(maxsize=256)
def find_price(model: str) -> Price | None:
    """The price of a model by its name, or typed as `INPUT/OUTPUT` dollars per million tokens."""
    if typed := re.fullmatch(r"\$?(\d*\.?\d+)\s*/\s*\$?(\d*\.?\d+)", model.strip()):
        rates = Rates(input=float(typed[1]), output=float(typed[2]))
        return Price(model=f"${rates.input:g} in, ${rates.output:g} out", rates=rates)
    from genai_prices import Usage, calc_price

    provider, _, name = model.strip().partition(":")
    bare = (name or provider).rpartition("/")[2]
    for reference, provider_id in ((name, provider), (bare, None)):
        try:
            found = calc_price(Usage(input_tokens=1), reference, provider_id=provider_id)
        except LookupError:
            continue
        listed: Any = found.model_price
        if listed.input_mtok is None:
            return None
        starts = [tier.start for tier in getattr(listed.input_mtok, "tiers", [])]
        minimum = next((n for pattern, n in _CACHE_MINIMUMS if re.search(pattern, found.model.id)), None)
        return Price(
            model=model,
            rates=_rates(listed, -1),
            long_rates=tuple((start, _rates(listed, start)) for start in sorted(starts)),
            cache_minimum=minimum or _USUAL_CACHE_MINIMUM,
            context_window=found.model.context_window,
        )
    return None


def _rates(listed: Any, start: int) -> Rates:
    def rate(price: Any) -> float | None:
        tiers = [tier for tier in getattr(price, "tiers", []) if tier.start <= start]
        value = max(tiers, key=lambda tier: tier.start).price if tiers else getattr(price, "base", price)
        return None if value is None else float(value)

    return Rates(
        input=rate(listed.input_mtok) or 0,
        output=rate(listed.output_mtok) or 0,
        cache_read=rate(listed.cache_read_mtok),
        cache_write=rate(listed.cache_write_mtok),
    )
