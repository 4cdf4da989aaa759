"""A run's figures as CSV for a spreadsheet. What was not measured is an empty cell, never a zero."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from memlab.base.statistics import Share
from memlab.base.text import without_controls
from memlab.conversation.context import cut
from memlab.lab.bills.costs import Play
from memlab.lab.play.record import RunRecord
from memlab.lab.results.totals import Results, Total, totals

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 as the local code page
_LONGEST_CELL = 16_000  # Excel holds 32,767 UTF-16 units, and an emoji takes two
# A spreadsheet that expects another separator starts a new cell after one, or after a line break, quoted or not.
_FORMULA_WITHIN = re.compile(r'([;|\t\n][ "]*)(?=[=+\-@＝＋－＠])')
_SHARES = ("delivered", "answered", "abstained", "evidence_recall", "f1", "actions_whole", "instructions_kept")
_PROBE_COLUMNS = [
    *("strategy", "probe", "kind", "generated", "asked_after_turn", "question", "expected", "evidence"),
    *("context_tokens", "delivered", "evidence_recall", "answer", "verdict", "note", "conflicting"),
]


def strategies_csv(results: Results) -> str:
    """Give a row for each strategy, those that failed included."""
    (record,) = results.records
    by_setup, price = {total.setup: total for total in totals(results)}, results.price
    terms = {
        "generated_probes": sum(probe.generated for probe in record.scenario.probes),
        "scenario": record.scenario.title,
        "model": record.settings.model,
        "budget": record.settings.budget,
        "priced_on": price.model if price else None,
        "rates_of": price.vendor if price else None,
        "prompt_caching": results.pricing.caches(record.bill),
        "tokenizer": record.tokenizer,
    }
    rows = []
    for setup, (play,) in results.tried.items():
        total = by_setup.get(setup)
        error = results.failures.get(setup) or ("" if total else record.stopped)
        bound = {"delivered_is_lower_bound": play.result.rewrites_text}
        rows.append({"strategy": setup.name} | _costs(play, total) | _shares(total) | bound | terms | {"error": error})
    header = list(dict.fromkeys(column for row in sorted(rows, key=len, reverse=True) for column in row))
    return _csv(header, (map(row.get, header) for row in rows))


def _costs(play: Play, total: Total | None) -> dict[str, Any]:
    """Give the cells about cost, with each item's tokens and rate so that the sum can be checked."""
    known = None if play.result.upkeep_unknown else total
    cells: dict[str, Any] = {
        "input_tokens": total.input_tokens if total else None,
        "upkeep_tokens": known.upkeep_tokens if known else None,
        "cost_usd": known.cost_usd if known else None,
        "upkeep_cost_usd": known.cost.upkeep if known and known.cost else None,
    }
    for (name, rate), tokens in play.itemised().items():
        column = re.sub(r"\W", "_", name)
        cells |= {f"{column}_tokens": tokens if total else None, f"{column}_usd_per_million": rate}
    over = play.oversized.requests if play.oversized else 0
    return cells | {"requests_over_limit": over if total else None, "refetch_usd": total and total.refetch_usd}


def _shares(total: Total | None) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name in _SHARES:
        share: Share = getattr(total, name, Share())
        low, high = share.interval or (None, None)
        cells |= {name: share.value, f"{name}_low": low, f"{name}_high": high, f"{name}_probes": share.total}
    return cells


def turns_csv(results: Results) -> str:
    """Give a row for each strategy and turn."""
    (record,) = results.records
    parts = ["instructions", "memory", "history", "message"]
    header = ["strategy", "turn", "session", "input_tokens", *parts, "requests"]
    header += ["billed_input_tokens", "output_tokens", "upkeep_tokens", "cost_usd"]
    rows = (
        [
            *(result.name, exchange.position + 1, exchange.session + 1, turn.input_tokens),
            *(getattr(turn, part) for part in parts),
            len(turn.requests),
            sum(request.input for request in turn.requests),
            sum(request.output for request in turn.requests),
            sum(call.input_tokens + call.output_tokens for call in turn.upkeep),
            cost.total if cost else None,
        ]
        for result in record.played
        for exchange, turn, cost in zip_longest(
            record.exchanges, result.turns, Play(record, result, results.pricing).turn_costs()
        )
    )
    return _csv(header, rows)


def probes_csv(record: RunRecord) -> str:
    """Give a row for each strategy and probe."""
    rows = (
        [
            *(result.name, probe.id, probe.kind, probe.generated, record.asked_after(probe) + 1, probe.question),
            *(" | ".join(probe.answers), " | ".join(probe.evidence), found.context_tokens),
            *(found.delivered, found.evidence_recall, found.answer, found.verdict, found.note, found.conflicting),
        ]
        for result in record.played
        for probe, found in zip(record.scenario.probes, result.probes, strict=True)
    )
    return _csv(_PROBE_COLUMNS, rows)


def _csv(header: list[str], rows: Iterable[Iterable[Any]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    return _BYTE_ORDER_MARK + out.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return format(Decimal(f"{value:.9g}"), "f")
    if not isinstance(value, str):
        return value
    text = _FORMULA_WITHIN.sub(r"\1 '", cut(without_controls(value), _LONGEST_CELL))
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])  # full-width signs start a formula too
    return f"'{text}" if first in ("=", "+", "-", "@") else text
