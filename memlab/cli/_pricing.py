"""The flags that say how to price. Without them, a log is priced as it ran."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memlab.cli._shared import positive

if TYPE_CHECKING:
    from memlab.conversation.scenario import Scenario
    from memlab.lab.bills.pricing import Pricing


def add_pricing_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--price", metavar="MODEL", help="the model to price on, or IN/OUT dollars per million (default: the log's)")
    add("--caching", action=argparse.BooleanOptionalAction, help="price with prompt caching (default: as the log)")
    add("--cache-minutes", type=positive, metavar="N", help="the cache's lifetime, where the vendor offers a choice")


def chosen_pricing(args: argparse.Namespace, scenarios: "Sequence[Scenario]") -> "Pricing":
    """Refuse, before anything is played, a lifetime that the vendor does not offer."""
    from memlab.base.errors import MemlabError
    from memlab.lab.bills.log_bill import bill_of
    from memlab.lab.bills.pricing import Pricing
    from memlab.models.tokens import TokenCounter

    if args.cache_minutes and args.caching is False:
        raise MemlabError("--cache-minutes turns caching on, so it cannot go with --no-caching.")
    pricing = Pricing(args.price or "", args.caching, args.cache_minutes)
    for scenario in scenarios if args.cache_minutes else []:
        pricing.check(bill_of(scenario, TokenCounter()))
    return pricing
