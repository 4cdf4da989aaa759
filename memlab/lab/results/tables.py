"""Totals as rows to show, and the groups of probes that they can be narrowed to."""

from collections.abc import Sequence

from memlab.base.formatting import NOT_MEASURED, clipped, money, percent
from memlab.base.statistics import Share
from memlab.lab.play.record import RunRecord
from memlab.lab.results.problems import NOT_RANKED
from memlab.lab.results.totals import Choice, Results, Total, best_first, totals

Rows = list[dict[str, str]]


def figures_table(found: Sequence[Total], brief: bool = False) -> Rows:
    """Give a row for each setup. `brief` leaves out what would not fit a terminal."""
    rows = []
    for total in found:
        row = {"strategy": shown_name(total), "input tokens": f"{total.input_tokens:,}", **cost_cells(total)}
        row |= risk_cells(total)
        row["delivered (95%)"] = _at_least(total, total.delivered) + total.delivered.in_full()
        if total.needs.total and total.questions.total:
            row |= {"of needs": str(total.needs), "of questions": str(total.questions)}
        row["answered (95%)"] = total.answered.in_full()
        if not brief:
            row["evidence recall"] = _at_least(total, total.evidence_recall) + total.evidence_recall.in_full(False)
            row["answer F1"] = total.f1.in_full(counted=False)
            row["said “not known”"] = total.abstained.in_full()
            row["tokens a probe"] = NOT_MEASURED if total.context_tokens is None else f"{total.context_tokens:,.0f}"
        rows.append(row)
    return without_empty_columns(rows)


def cost_cells(total: Total) -> dict[str, str]:
    cost = money(total.cost.total if total.cost else None)
    if total.upkeep_unknown:
        return {"upkeep": "unknown", "cost": f"≥ {cost}" if total.cost else cost}
    return {"upkeep": f"{total.upkeep_tokens:,}", "cost": cost}


def risk_cells(total: Total) -> dict[str, str]:
    return {
        "fetching again": NOT_MEASURED if total.refetch_usd is None else money(total.refetch_usd),
        "whole actions": str(total.actions_whole),
        "instructions kept": percent(total.instructions_kept.value),
    }


def without_empty_columns(rows: Rows) -> Rows:
    """Leave out each column in which nothing was measured."""
    columns = dict.fromkeys(name for row in rows for name, cell in row.items() if cell != NOT_MEASURED)
    ordered = [name for name in max(rows, key=len, default={}) if name in columns]
    return [{name: row.get(name, NOT_MEASURED) for name in ordered} for row in rows]


def shown_name(total: Total) -> str:
    return total.name if total.ranked else f"{total.name} ({NOT_RANKED})"


def kinds_of(results: Results) -> list[str]:
    """List the kinds of probe that have a score, the commonest first."""
    found = [scored.probe.kind for scored in results.scored if scored.deliverable]
    return sorted(dict.fromkeys(found), key=found.count, reverse=True)


def totals_by_kind(results: Results) -> dict[str, dict[str, Total]]:
    return {kind: {total.name: total for total in totals(results, of_kind(kind))} for kind in kinds_of(results)}


def kinds_table(results: Results) -> Rows:
    rows = {total.name: {"strategy": total.name} for total in best_first(totals(results))}
    for kind, found in totals_by_kind(results).items():
        for name, total in found.items():
            low, high = total.headline.interval or (0, 0)
            share = f"{percent(total.headline.value)} ({100 * low:.0f}–{100 * high:.0f})"
            rows[name][f"{clipped(kind, 30)} (n={total.headline.total:,})"] = (
                f"≥ {share}" if total.lower_bound else share
            )
    return list(rows.values())


def probe_groups(record: RunRecord) -> dict[str, Choice]:
    groups: dict[str, Choice] = {"All probes": lambda probe: True}
    answerable = [probe for probe in record.scenario.probes if probe.answers]
    if len(set(map(record.follows_restart, answerable))) > 1:
        groups["Before any restart"] = lambda probe: not record.follows_restart(probe)
        groups["After a restart"] = record.follows_restart
    kinds = dict.fromkeys(probe.kind for probe in answerable)
    return groups | {f"Kind: {kind}": of_kind(kind) for kind in kinds if len(kinds) > 1}


def of_kind(kind: str) -> Choice:
    return lambda probe: probe.kind == kind


def disagreements(record: RunRecord) -> list[int]:
    """List the probes that some strategies delivered, or answered, and others did not."""
    return [
        number
        for number in range(len(record.scenario.probes))
        if len({(r.probes[number].delivered, r.probes[number].verdict == "right") for r in record.played}) > 1
    ]


def _at_least(total: Total, share: Share) -> str:
    return "≥ " if total.result.rewrites_text and share.total else ""


def bill_table(found: Sequence[Total]) -> list[dict[str, str]]:
    """Give a row for each strategy of one conversation, with each item's rate in its heading."""
    bills = [total.plays[0].itemised() for total in found]
    used = dict.fromkeys(item for bill in bills for item in bill if any(other[item] for other in bills))
    return [
        {"strategy": total.name}
        | {f"{name} × ${rate:g}": f"{bill[name, rate]:,}" for name, rate in used}
        | {"cost": money(total.cost.total if total.cost else None)}
        for total, bill in zip(found, bills, strict=True)
    ]
