"""A recommendation as rows, notes and data, which the page, the command and the report share."""

from dataclasses import asdict
from typing import Any

from memlab.base.formatting import NOT_MEASURED, clipped, counted, listed, money, percent
from memlab.lab.bills.spending import Spending, where_the_money_goes
from memlab.lab.play.record import AS_LOGGED
from memlab.lab.probes.generated import made_up_of
from memlab.lab.recommend.advice import Advice, Finalist
from memlab.lab.recommend.sweep import Sweep, pruning_rules
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.recommend.wording import Recommendation, today
from memlab.lab.reports.json_data import figures, price_terms, probe_counts
from memlab.lab.results import problems
from memlab.lab.results.caveats import ranked_by
from memlab.lab.results.tables import Rows, cost_cells, risk_cells, without_empty_columns
from memlab.lab.results.totals import Total
from memlab.memory.strategies.parts.catalogue import strategies


def heading(traffic: Traffic) -> str:
    return f"{clipped(traffic.name, 80)}: {traffic.size}"


def spending(sweep: Sweep) -> Spending | None:
    results = sweep.results(sweep.traffic.everything, [])
    return where_the_money_goes(results.records, results.pricing, or_full=sweep.traffic.acts)


def first_result(sweep: Sweep, monthly: int) -> str:
    """Say what is known as soon as the baseline has been played."""
    text, found = today(sweep.results(sweep.traffic.everything, []), monthly), spending(sweep)
    return f"{text} {found.sentences()[0]}" if found else text


def warnings(sweep: Sweep) -> list[str]:
    """List what the import lost or guessed, what does not work in the conversations' languages, and what failed."""
    found = [sweep.stopped, sweep.cache.unsaved]
    if not sweep.stopped:
        results = sweep.results(sweep.traffic.everything)
        found = [*problems.warnings(results), *problems.problems(results), *found]
    return [text for text in found if text]


def about_the_curves(advice: Advice) -> str:
    probes = made_up_of(row.scored.probe for row in advice.tried[0].deciding)
    return (
        f"Up and to the left is better. Every point is {probes}; hover for its interval. A hollow marker has no "
        "budget. The dotted line is the least share allowed, and a ring marks the recommendation."
    )


def verdict_rows(advice: Advice) -> Rows:
    """Give a row for each strategy at its best, on all the conversations."""
    rows = []
    for finalist in advice.finalists:
        total, setup = finalist.overall, finalist.setup
        row = {"setup": f"{total.name}, {setup.cache_minutes}-minute cache" if setup.cache_minutes else total.name}
        row["budget"] = f"{setup.budget:,}" if setup.budget else NOT_MEASURED
        row["cost"] = cost_cells(total)["cost"] if total.cost else total.price_tag
        row |= risk_cells(total) if advice.traffic.acts else {}
        is_compared = finalist is not advice.baseline and not total.upkeep_unknown
        row["saving"] = f"{round(100 * total.saving())}%" if is_compared else NOT_MEASURED
        bound = "≥ " if total.lower_bound else ""
        if advice.traffic.acts:  # the risk leads, and leaves no room for an interval
            row["needs delivered"] = bound + percent(total.headline.value)
        else:
            row[f"{advice.results.measure} (95%)"] = bound + total.headline.in_full()
        row["held out"] = percent(finalist.held_out.headline.value if finalist.held_out else None)
        rows.append(row | {"verdict": advice.why(finalist)})
    return without_empty_columns(rows)


def conversation_rows(advice: Advice) -> Rows:
    """Give each conversation's cost today and after the change, so that the totals can be traced to the logs."""
    rows, shown = [], advice.change or advice.baseline
    for number, (now, then) in enumerate(zip(advice.baseline.overall.plays, shown.overall.plays, strict=True)):
        row = {
            "conversation": clipped(now.record.scenario.title, 60),
            "half": "held out" if number in advice.traffic.held_out else "chosen on",
            "requests": f"{len(now.result.requests):,}",
            "model": now.pricing.model_for(now.record.bill),
            "today": money(now.cost.total if now.cost else None),
        }
        if advice.change and then.cost:
            row["after the change"] = money(then.cost.total)
            row["fetching again"] = NOT_MEASURED if then.refetch_usd is None else money(then.refetch_usd)
        rows.append(row)
    return without_empty_columns(rows)


def left_out(sweep: Sweep) -> list[str]:
    named = {setup.name.partition(":")[0].strip() for setup in sweep.setups}
    return [name for name in strategies() if name not in named]


def scope(advice: Advice) -> list[str]:
    """Say what the verdict rests on: its probes, and what was and was not tried."""
    sweep, traffic, setups = advice.sweep, advice.traffic, advice.sweep.setups
    budgets = [f"{budget:,}" for budget in sorted({setup.budget for setup in setups if setup.budget})]
    tried = f"It tried {listed(dict.fromkeys(setup.name for setup in setups if setup.name != AS_LOGGED))}"
    tried += f", at budgets of {listed(budgets)} tokens." if budgets else "."
    if missing := left_out(sweep):
        tried += f" Not tried: {listed(missing)}."
    if sweep.pruned and (played := sum(sweep.is_played(setup, traffic.choosing) for setup in setups)) < len(setups):
        caching = any(map(sweep.goal.pricing.caches, traffic.bills))
        tried += f" Of these {len(setups):,} setups, {played:,} were played. {pruning_rules(caching)}"
    notes = [ranked_by(advice.results), tried]
    if advice.least_saving:
        notes.append(f"A change must save over {advice.least_saving:.0%}, since a replay can be that far from a bill.")
    if traffic.held_out:
        notes.append(
            f"The choice was made on {counted(len(traffic.choosing), 'conversation')}, and checked on the other "
            f"{len(traffic.held_out):,}. The figures shown are for all of them."
        )
    elif advice.has_enough:
        lacking = "There were too few probes to hold some out" if traffic.offered > 1 else "Nothing was held out"
        notes.append(f"{lacking}, and the best of many setups looks better than it is: give more conversations.")
    return notes


def as_data(advice: Advice, verdict: Recommendation, monthly: int) -> dict[str, Any]:
    sweep, traffic, winner = advice.sweep, advice.traffic, advice.winner
    finalists = {finalist.setup: finalist for finalist in advice.finalists}

    def data(total: Total) -> dict[str, Any]:
        return _setup(finalists.get(total.setup) or Finalist(total, None, total), monthly)

    is_a_strategy = winner is not None and (advice.change is not None or not winner.overall.is_as_logged)
    return {
        "headline": verdict.headline,
        "recommended": data(winner.overall) if winner and is_a_strategy else None,
        "confirmed": is_a_strategy,
        "as_logged": data(advice.baseline.overall),
        "change": asdict(verdict.change) if verdict.change else None,
        "worst_cases": verdict.cases,
        "reasons": [*(f"{line.title}: {line.text}" for line in verdict.lines), *verdict.notes],
        "warnings": warnings(sweep),
        "scope": scope(advice),
        "undecided": [data(total) for total in advice.undecided],
        "conversations": traffic.offered,
        "chosen_on": len(traffic.choosing),
        "held_out": len(traffic.held_out),
        **probe_counts(traffic.probes),
        "left_out": left_out(sweep),
        "pruned": sweep.pruned,
        **price_terms(advice.results),
        "embedder": sweep.engine.embedder.choice,
        "setups": [data(total) for total in advice.tried if not total.is_as_logged],
        "cache_lifetimes": [data(total) for total in advice.tried if total.setup.cache_minutes],
    }


def _setup(finalist: Finalist, monthly: int) -> dict[str, Any]:
    """Give its shares where it was chosen, and its dollars on all the conversations that it was played on."""
    total, rest = finalist.overall, finalist.held_out
    return {
        **_figures(finalist.chosen_on),
        "budget": total.setup.budget,
        "cache_minutes": total.setup.cache_minutes,
        "conversations": len(total.plays),
        "cost_usd": total.cost_usd,
        "refetch_usd": total.refetch_usd,
        "saving": None if total.upkeep_unknown else total.saving(),
        "monthly_cost_usd": total.cost_usd and total.cost_usd * monthly,
        "held_out": _figures(rest) if rest else None,
    }


def _figures(total: Total) -> dict[str, Any]:
    return figures(total.name, total) | {
        "delivered": total.headline.value,
        "count": total.headline.total,
        "interval": total.headline.interval,
        "context_tokens": total.context_tokens or 0,
        "longest_prompt": total.longest_prompt,
    }
