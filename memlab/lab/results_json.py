"""A run's figures as plain data, for `--json`, `--probes-out` and CSV."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from memlab.lab.costs import cost_of, spent_on
from memlab.lab.live_scores import live_totals
from memlab.lab.record import RunRecord, StrategyResult
from memlab.lab.standings import Standing, headline_measure, standings
from memlab.models.prices import Price, find_price
from memlab.models.tokens import CAVEATS

SHARES = {
    "delivered": "delivered",
    "accuracy": "answered",
    "evidence_recall": "evidence_recall",
    "f1": "f1",
    "abstained": "abstained",
}


def summary(record: RunRecord, price_model: str) -> dict[str, Any]:
    price = find_price(price_model)
    live = {totals.name: {"live": totals.as_data()} for totals in live_totals(record)}
    by_name = {standing.name: standing for standing in standings(record, price)}
    return {
        "memlab": record.memlab_run,
        "title": record.scenario.title,
        "turns": len(record.exchanges),
        "probes": len(record.scenario.probes),
        "generated_probes": sum(probe.generated for probe in record.scenario.probes),
        "restarts_before_turns": [position + 1 for position in record.restarts],
        **record.settings.model_dump(exclude={"mental_model"}),
        "headline": headline_measure(record),
        "price_model": price_model,
        "priced": price is not None,
        "tokenizer": record.tokenizer,
        "tokenizer_note": CAVEATS.get(record.tokenizer),
        "spent": asdict(spent_on(record)),
        "stopped": record.stopped or None,
        "versions": record.versions,
        "strategies": [
            _strategy(result, by_name.get(result.name), price) | live.get(result.name, {}) for result in record.results
        ],
    }


def probe_rows(record: RunRecord) -> Iterator[dict[str, Any]]:
    for result in record.played:
        for probe, found in zip(record.scenario.probes, result.probes, strict=True):
            yield {
                "strategy": result.name,
                "probe": probe.id,
                "kind": probe.kind,
                "question": probe.question,
                "context": record.context(result, found.sent).text,
                "context_tokens": found.context_tokens,
                "delivered": found.delivered,
                "evidence_recall": found.evidence_recall,
                "answer": found.answer,
                "verdict": found.verdict,
                "note": found.note or None,
            }


def _strategy(result: StrategyResult, standing: Standing | None, price: Price | None) -> dict[str, Any]:
    shares = {name: getattr(standing, field) if standing else None for name, field in SHARES.items()}
    by_role: Counter[str] = Counter()
    for call in result.upkeep_calls:
        by_role[call.role] += call.input_tokens + call.output_tokens
    cost = standing.cost if standing else None
    return {
        "name": result.name,
        "input_tokens": [turn.input_tokens for turn in result.turns],
        "upkeep_tokens": standing.upkeep_tokens if standing else None,
        "cost_usd": cost.total if cost else None,
        **{name: share.value if share else None for name, share in shares.items()},
        "counts": {name: share.total for name, share in shares.items() if share},
        "intervals": {name: share.interval for name, share in shares.items() if share},
        "lower_bound": result.rewrites_text,
        "verdicts": dict(Counter(probe.verdict for probe in result.probes)),
        "conversation_cost_usd": cost.conversation if cost else None,
        "upkeep_cost_usd": cost.upkeep if cost else None,
        "cost_with_caching_usd": cost_of(result, price, caching=True).total if cost and price else None,
        "upkeep": result.upkeep,
        "upkeep_tokens_by_role": dict(by_role),
        "options": result.options,
        "failures": [f"turn {event.turn + 1}: {event.text}" for event in result.failures],
        "error": result.error or None,
    }
