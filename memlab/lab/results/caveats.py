"""What is said after the figures: how they were priced, and what one must know to read them rightly."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from memlab.base.formatting import clipped, counted, listed
from memlab.base.statistics import MANY_CONVERSATIONS
from memlab.lab.bills.bill_check import bill_sentences
from memlab.lab.bills.costs import Play
from memlab.lab.bills.spent import calls_made
from memlab.lab.play.record import RunRecord
from memlab.lab.probes.delivery import evidence_for, lacks_answer
from memlab.lab.probes.generated import bias_of, made_up_of
from memlab.lab.results.totals import Results, leading
from memlab.models.hosted_embeddings import about_embedding
from memlab.models.prices import Price, find_price
from memlab.models.tokens import CAVEATS
from memlab.models.vendors import CHECKED

_MODELS_NAMED = 3


def caveats(results: Results) -> list[str]:
    tokenizer = results.records[0].tokenizer
    return [
        CAVEATS.get(tokenizer, f"Tokens are counted with {tokenizer}."),
        *_about_the_bills(results),
        *dict.fromkeys(_about_the_price(results)),
        *_about_the_probes(results),
        *_about_the_scores(results),
        *_about_the_strategies(results),
        *_about_the_spending(results),
    ]


def ranked_by(results: Results) -> str:
    """Say which probes decide."""
    probes = [scored.probe for scored in results.scored if scored.deliverable]
    leads = leading(results.probes)
    text = f"It goes by {made_up_of(filter(leads, probes))}."
    if any(probe.need for probe in probes):
        text += " A need is a value from further back in the log that the agent went on to use."
    if aside := [probe for probe in probes if probe.answers and not leads(probe)]:
        text += f" Reported apart, and deciding nothing: {made_up_of(aside)}."
    return text


def _about_the_bills(results: Results) -> Iterator[str]:
    if bills := [bill for bill in results.bills if bill]:
        if len(bills) < len(results.bills):
            yield f"Usage is on record for only {len(bills):,} of the {len(results.bills):,} conversations."
        yield from bill_sentences(*bills)


def _about_the_price(results: Results) -> Iterator[str]:
    record, price = results.records[0], results.price
    if price is None:
        yield "No price is known for that model. Name another, or type dollars per million tokens as IN/OUT."
        return
    for bill in [] if results.pricing.model else results.bills:
        for model in (model for model in (bill.models if bill else ()) if model and not find_price(model)):
            yield f"No price is known for {model}, so its requests are priced as {results.pricing.model_for(bill)}'s."
    if not results.pricing.caches(record.bill):
        return
    if price.rates.cache_read is not None and not (record.bill and record.bill.caching):
        minimum, lifetime = (" (a guess)" if part in price.cache_guesses else "" for part in ("minimum", "lifetime"))
        yield (
            f"The cache holds a prefix from {price.cache_minimum:,} tokens{minimum} for {price.cache_minutes} "
            f"minutes{lifetime}, as of {CHECKED}. Where a conversation has no times, it is taken to last for a session."
        )
    by_reason: dict[str, dict[str, None]] = defaultdict(dict)
    for setup, plays in results.plays.items():
        if all(play.why_uncached for play in plays):
            by_reason[plays[0].why_uncached][setup.name] = None
    for reason, names in by_reason.items():
        yield f"Caching saves nothing for {listed(names)}, since {reason}."


def _about_the_probes(results: Results) -> Iterator[str]:
    records, probes = results.records, results.probes
    yield from dict.fromkeys(record.probe_note for record in records if record.probe_note)
    if bias := bias_of(filter(leading(probes), probes)):
        yield f"{bias} Write a few of your own before you decide."
    if len(records) > 1 and (without := sum(not record.scenario.probes for record in records)):
        yield f"No probe could be made for {counted(without, 'conversation')}, which count only for the cost."
    if inferred := [name for record in records for name in _inferred(record)]:
        yield (
            f"The answer is not in the evidence of {counted(len(inferred), 'probe')} "
            f"({clipped(listed(inferred), 40)}), so a reply must infer it, or the probe is mistaken."
        )
    if results.settings.answers and (rubrics := sum(probe.match == "rubric" for probe in probes)):
        yield f"Answered leaves out {counted(rubrics, 'probe')} with a rubric, which only a model judge can grade."
    if results.unscored:
        yield f"{counted(results.unscored, 'probe')} failed or could not be scored, and counted for no strategy."


def _inferred(record: RunRecord) -> list[str]:
    turns, questions = record.scenario.turns, [probe for probe in record.scenario.probes if not probe.need]
    return [probe.id for probe in questions if lacks_answer(evidence_for(probe, turns, record.positions), probe)]


def _about_the_scores(results: Results) -> Iterator[str]:
    settings, count = results.settings, len(results.records)
    if settings.builtin and settings.answers and any(not probe.need for probe in results.probes):
        yield "The built-in reader is small and misreads some, so strategies are ranked by what they delivered."
    if _names(results, lambda play: bool(play.result.risk and play.result.risk.actions)):
        yield (
            "An action is a call that used earlier values, and it is whole when its request held them all. "
            "Fetching again is an estimate. A replay cannot show how the agent would have acted with less."
        )
    conflicts: Counter[str] = Counter()
    for setup, plays in results.plays.items():
        conflicts[setup.name] += sum(mark.conflicting for play in plays for mark in play.result.probes)
    if counts := [f"{name} ({number:,})" for name, number in conflicts.items() if number]:
        yield f"Some deliveries hold an outdated value too, with no sign of which is current: {listed(counts)}."
    if results.scored and (rewriting := _names(results, lambda play: play.result.rewrites_text)):
        yield f"Delivered is a lower bound (≥) where text is rewritten: {rewriting}."
    if count > 1:
        tests = "whole conversations" if count >= MANY_CONVERSATIONS else "probes, so a lead holds only for these few"
        yield f"Intervals resample conversations. Two strategies are tested on {tests}."


def _about_the_strategies(results: Results) -> Iterator[str]:
    settings = results.settings
    if extractive := _names(results, lambda play: play.extractive):
        yield (
            f"The upkeep of {extractive} is extractive (it picks sentences), and priced as the model calls "
            "that it stands in for."
        )
    if not settings.live and (searching := _names(results, lambda play: play.result.searches)):
        yield f"In a replay, {searching} is priced as one search a turn."
    if settings.budget and (unbounded := _names(results, lambda play: play.result.ignores_budget)):
        yield f"The budget of {settings.budget:,} tokens does not bind {unbounded}."
    yield from dict.fromkeys(text for plays in results.plays.values() for play in plays for text in play.result.caveats)
    if settings.mental_model_name:
        yield f"The mental model started from “{settings.mental_model_name}”, not empty."


def _about_the_spending(results: Results) -> Iterator[str]:
    records = {id(play.record): play.record for plays in results.tried.values() for play in plays}.values()
    if len(records) == 1 and not results.settings.builtin:
        yield calls_made(results.records[0])
    yield from about_embedding(results.settings.embedder, [call for r in records for call in r.embedding_calls])


def _names(results: Results, applies: Callable[[Play], bool]) -> str:
    return listed(dict.fromkeys(setup.name for setup, plays in results.plays.items() if any(map(applies, plays))))


def about_the_rates(price: Price) -> str:
    whose = f"{price.vendor}'s rates for {price.model}" if price.vendor else "the typed rates"
    text = f"The cost is tokens times {whose}, in dollars per million."
    return f"{text} Its host's are not known." if price.borrowed else text


def priced_as(results: Results) -> str:
    """Say on which models the costs are, and whether caching had any part in them."""
    pricing, bills = results.pricing, results.bills
    prices = [price for bill in bills if (price := pricing.price(bill))]
    if not prices:
        return f"{pricing.model}, which has no known price"
    models = _models(results)
    if not any(map(pricing.caches, bills)):
        return f"{models}, without prompt caching"
    reasons = {play.why_uncached for plays in results.plays.values() for play in plays}
    if len(reasons) == 1 and (reason := reasons.pop()):
        return f"{models}; prompt caching saves nothing here, since {reason}"
    if pricing.cache_minutes or any(bills):
        minutes = " or ".join(map(str, sorted({price.cache_minutes for price in prices})))
        return f"{models}, with prompt caching for {minutes} minutes"
    return f"{models}, with prompt caching"


def _models(results: Results) -> str:
    """Name the models that requests are priced on, the commonest first."""
    titles: Counter[str] = Counter()
    for bill in results.bills:
        logged = bill.models if bill and not results.pricing.model else {}
        known = {price.title: count for model, count in logged.items() if (price := find_price(model))}
        if not known and (price := results.pricing.price(bill)):
            known = {price.title: 1}
        titles.update(known)
    names = [title for title, _ in titles.most_common()]
    if others := names[_MODELS_NAMED:]:
        names[_MODELS_NAMED:] = [counted(len(others), "other model")]
    return listed(names)
