"""Results as plain data, for `--json` and `--probes-out`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import combinations
from typing import Any

from memlab.base import formats
from memlab.base.statistics import Share
from memlab.conversation.scenario import Probe
from memlab.lab.bills.bill_check import BillCheck
from memlab.lab.bills.costs import Play
from memlab.lab.bills.spent import spent_on
from memlab.lab.play.bench import Bench
from memlab.lab.play.record import AS_LOGGED, RunRecord
from memlab.lab.results.caveats import ranked_by
from memlab.lab.results.forgetting_curve import bands_of
from memlab.lab.results.live_scores import live_totals
from memlab.lab.results.problems import warnings
from memlab.lab.results.tables import totals_by_kind
from memlab.lab.results.totals import Results, Total, best_first, totals
from memlab.models.hosted_embeddings import embedding_spent
from memlab.models.tokens import CAVEATS

_MARK_FIELDS = {"verdict", "delivered", "cause", "evidence_recall", "f1", "answer", "context_tokens", "note"}
_SETTINGS = {"model", "embedder", "budget", "answers", "restarts", "context_limit"}
_SHARES = {
    "delivered": "delivered",
    "accuracy": "answered",
    "evidence_recall": "evidence_recall",
    "f1": "f1",
    "abstained": "abstained",
    "needs_delivered": "needs",
    "questions_delivered": "questions",
    "actions_whole": "actions_whole",
    "instructions_kept": "instructions_kept",
}
"""The field of `Total` for each key."""


def shares(total: Total | None) -> dict[str, Any]:
    found: dict[str, Share] = {key: getattr(total, field) for key, field in _SHARES.items()} if total else {}
    return {
        **dict.fromkeys(_SHARES),
        **{key: share.value for key, share in found.items()},
        "counts": {key: share.total for key, share in found.items()},
        "intervals": {key: share.interval for key, share in found.items()},
    }


def figures(name: str, total: Total | None) -> dict[str, Any]:
    """Give what every command says of a setup. One that failed has no total, and its figures are null."""
    return {
        "name": name,
        "cost_usd": total.cost_usd if total else None,
        "refetch_usd": total.refetch_usd if total else None,
        **shares(total),
        "ranked": bool(total and total.ranked),
        "lower_bound": bool(total and total.result.rewrites_text),
    }


def price_terms(results: Results) -> dict[str, Any]:
    """Say how the costs were priced. Logs with several models are named by the commonest."""
    pricing, bills = results.pricing, results.bills
    ((model, _),) = Counter(map(pricing.model_for, bills)).most_common(1)
    minutes = Counter(price.cache_minutes for bill in bills if pricing.caches(bill) and (price := pricing.price(bill)))
    return {
        "price_model": model,
        "caching": any(map(pricing.caches, bills)),
        "cache_minutes": max(minutes, key=minutes.__getitem__, default=None),
    }


def _about(results: Results, probes: Sequence[Probe]) -> dict[str, Any]:
    """Give what a run and a benchmark both say of their probes, settings and prices."""
    return {
        **formats.RUN_FIGURES.stamp,
        "probes": len(probes),
        **probe_counts(probes),
        **results.settings.model_dump(include=_SETTINGS),
        "headline": results.measure,
        **price_terms(results),
        "tokenizer": results.records[0].tokenizer,
        "warnings": warnings(results),
    }


def probe_counts(probes: Sequence[Probe]) -> dict[str, int]:
    needs = sum(probe.need is not None for probe in probes)
    return {"needs": needs, "generated_probes": sum(probe.generated for probe in probes)}


def summary(results: Results) -> dict[str, Any]:
    """Give the figures of one run. The as-logged row has a key of its own, so `strategies` are those asked for."""
    (record,) = results.records
    bill, by_setup = BillCheck(record.bill) if record.bill else None, {total.setup: total for total in totals(results)}
    rows = {
        setup.name: _strategy(play, by_setup.get(setup)) | {"error": results.failures.get(setup)}
        for setup, (play,) in results.tried.items()
    }
    for found in live_totals(record):
        rows[found.name]["live"] = found.as_data()
    as_logged = rows.pop(AS_LOGGED, None)
    return _about(results, results.probes) | {
        **record.settings.model_dump(exclude={"mental_model"}),
        "title": record.scenario.title,
        "language": record.language,
        "turns": len(record.exchanges),
        "restarts_before_turns": [position + 1 for position in record.restarts],
        "miss_rate": (bill and bill.miss_rate) or 0,
        "bill": vars(bill) if bill else None,
        "priced": results.price is not None,
        "price": results.price and results.price.model_dump(exclude={"model"}),
        "tokenizer_note": CAVEATS.get(record.tokenizer),
        "spent": asdict(spent_on(record)),
        "embedding": embedding_spent(record.settings.embedder, record.embedding_calls),
        "stopped": record.stopped or None,
        "versions": record.versions,
        "strategies": list(rows.values()),
        "as_logged": as_logged,
    }


def probe_rows(record: RunRecord) -> Iterator[dict[str, Any]]:
    for result in record.played:
        for number, (probe, found) in enumerate(zip(record.scenario.probes, result.probes, strict=True)):
            yield {
                "strategy": result.name,
                "probe": probe.id,
                "kind": probe.kind,
                "question": probe.question,
                "answers": list(probe.answers),
                "turn": record.asked_after(probe) + 1,
                "step": probe.need.step if probe.need else None,
                "context": record.probe_text(result, number),
                "context_tokens": found.context_tokens,
                "delivered": found.delivered,
                "conflicting": found.conflicting,
                "evidence_recall": found.evidence_recall,
                "answer": found.answer,
                "verdict": found.verdict,
                "note": found.note or None,
            }


def request_rows(record: RunRecord) -> Iterator[dict[str, Any]]:
    """List each request. Turns and steps count from 1, and the search that a replay stands in for is step 0."""
    for result in record.played:
        for position, turn in enumerate(result.turns):
            steps = record.steps_at(result, position)
            for found in turn.requests:
                calls = [call for step in steps[found.step - 1 : found.step] if found.step for call in step.tools]
                yield {
                    "strategy": result.name,
                    "turn": position + 1,
                    "step": found.step,
                    "context": record.request(result, position, found).text,
                    "context_tokens": found.unscaled_input - turn.instructions,
                    "calls": [{"name": call.name, "args": call.args} for call in calls],
                }


def _strategy(play: Play, total: Total | None) -> dict[str, Any]:
    result = play.result
    by_role: Counter[str] = Counter()
    for call in result.upkeep_calls:
        by_role[call.role] += call.input_tokens + call.output_tokens
    return {
        **figures(result.name, total),
        **_costs(play, total),
        "input_tokens": [turn.input_tokens for turn in result.turns],
        "request_tokens": [request.input for request in result.requests],
        "billed_input_tokens": play.input_tokens,
        "output_tokens": sum(request.output for request in result.requests),
        "conflicting": sum(probe.conflicting for probe in result.probes),
        "verdicts": dict(Counter(probe.verdict for probe in result.probes if not result.failure)),
        "upkeep": result.upkeep,
        "upkeep_tokens_by_role": dict(by_role),
        "options": result.options,
        "failures": [f"turn {event.turn + 1}: {event.text}" for event in result.failures],
        "over_limit": asdict(play.oversized) if play.oversized else None,
    }


def _costs(play: Play, total: Total | None) -> dict[str, Any]:
    """Give a strategy's costs. Those that include upkeep are null where the upkeep is unknown."""
    cost = total.cost if total else None
    known = total is not None and not total.upkeep_unknown
    cached = play.repriced(caching=True).cost if known else None
    return {
        "upkeep_tokens": play.upkeep_tokens if known else None,
        "conversation_cost_usd": cost.conversation if cost else None,
        "upkeep_cost_usd": cost.upkeep if cost and known else None,
        "cost_with_caching_usd": cached.total if cached else None,
    }


def bench_summary(bench: Bench, results: Results) -> dict[str, Any]:
    found, by_kind = totals(results), totals_by_kind(results)
    forgetting = bands_of(found) if found else []
    strategies = {
        total.name: {
            **figures(total.name, total),
            "context_tokens": total.context_tokens,
            "by_kind": {kind: shares(of_kind[total.name]) for kind, of_kind in by_kind.items()},
            "by_age": [
                {"turns": [band.youngest, band.oldest], "delivered": share.value, "count": share.total}
                for band, share in ((band, band.shares[total.name]) for band in forgetting)
            ],
            "error": None,
        }
        for total in found
    }
    baseline = next((strategies.pop(total.name) for total in found if total.is_as_logged), None)
    failed = [figures(setup.name, None) | {"error": why} for setup, why in results.failures.items()]
    compared = [total for total in found if not total.is_as_logged]
    return _about(results, [scored.probe for scored in results.scored]) | {
        "conversations": len(results.records),
        "conversations_planned": len(bench.scenarios),
        "conversations_without_probes": sum(not record.scenario.probes for record in results.records),
        "unranked_probes": results.unscored,
        "ranked_by": ranked_by(results),
        "stopped": bench.stopped or None,
        "ranking": [total.name for total in best_first(compared) if total.ranked],
        "strategies": [*strategies.values(), *failed],
        "as_logged": baseline,
        "pairs": [_pair(first, second) for first, second in combinations(compared, 2)],
    }


def bench_probe_rows(results: Results) -> Iterator[dict[str, Any]]:
    rows = {setup.name: results.rows(setup) for setup in results.plays}
    for number, scored in enumerate(results.scored):
        probe = scored.probe
        about = {"conversation": scored.conversation + 1, "probe": probe.id, "kind": probe.kind}
        for name, own in rows.items():
            mark = own[number].mark.model_dump(include=_MARK_FIELDS)
            yield {"strategy": name, **about, "question": probe.question, **mark}


def _pair(first: Total, second: Total) -> dict[str, Any]:
    paired = first.against(second)
    names = {"first": first.name, "second": second.name}
    counts = {"only_first": paired.only_first, "only_second": paired.only_second}
    return names | counts | {"p_value": paired.p_value, "too_close": not paired.clear}
