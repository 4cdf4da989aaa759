"""The curves behind a choice: fidelity against cost, budget and age, and the cost of a growing conversation."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from memlab.lab.charts.style import (
    GREY,
    SHARES,
    Trace,
    dots,
    error_bars,
    figure,
    label,
    label_lines,
    line,
    mark,
    marker,
    named_axis,
)
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.projection import Outlook
from memlab.lab.results.forgetting_curve import Band
from memlab.lab.results.totals import Total, frontier

_TOP = 1.06
_MOST_POINTS = 200


def fidelity_against_cost(found: list[Total], measure: str) -> go.Figure:
    """Draw a point for each strategy, and a line through the frontier: those that no other strategy beats on both."""
    points = [(total, total.cost_usd) for total in found if total.cost_usd and total.headline.total]
    best = frontier(total for total, _ in points)
    steps = {
        "name": "frontier: nothing is both cheaper and better",
        "x": [total.cost_usd for total in best],
        "y": [total.fidelity for total in best],
        "line": {"color": GREY, "dash": "dash", "shape": "hv"},
    }
    traces: list[Trace] = [steps | {"mode": "lines", "hoverinfo": "skip"}]
    traces += [dots([(usd, total.fidelity, _about(total))], **marker(total.result, 17)) for total, usd in points]
    axes = {"xaxis": _log_axis([usd for _, usd in points], dollars=True), "yaxis": SHARES}
    chart = figure(traces, "cost of a conversation (log scale)", f"probes {measure}", 380, showlegend=True, **axes)
    return label_lines(chart, [(total.result, total.fidelity) for total, _ in points], _TOP)


def budget_curves(advice: Advice, against_cost: bool) -> go.Figure:
    """Draw a curve through each strategy's budgets, and a hollow marker for it without one. The choice gets a ring."""

    def point(total: Total) -> tuple[float, float, str]:
        return total.expense if against_cost else max(total.context_tokens or 0, 1), total.fidelity, _about(total)

    found = [t for t in advice.tried if not (t.setup.cache_minutes or (against_cost and t.upkeep_unknown))]
    among = list({total.name: total.result for total in found}.values())
    traces, ends = [], []
    for strategy in among:
        own = [total for total in found if total.name == strategy.name]
        curve = [total for total in own if total.setup.budget] or own
        x, y, texts = zip(*sorted(map(point, curve)), strict=True)
        traces.append(
            line(strategy, x, y, among) | {"text": texts, "marker": marker(strategy, 11), "cliponaxis": False}
        )
        hollow: Trace = marker(strategy, 11) | {
            "symbol": f"{strategy.marker.removesuffix('-open')}-open",
            "line_width": 2,
        }
        traces.append(dots([point(total) for total in own if total not in curve], **hollow))
        ends.append((strategy, y[-1]))
    if advice.winner:
        chosen = advice.winner.chosen_on
        traces.append(dots([point(chosen)], symbol="circle-open", size=26, color=chosen.result.colour, line_width=2.5))
    title = "cost of a conversation" if against_cost else "tokens of memory and history sent with a probe"
    axis, height = _log_axis([point(total)[0] for total in found], against_cost), max(380, 110 + 24 * len(among))
    chart = figure(traces, f"{title} (log scale)", "share of probes delivered", height, xaxis=axis, yaxis=SHARES)
    required = advice.required
    least = advice.tried[0].fidelity - required.most_loss if required.fidelity is None else required.fidelity
    chart.add_hline(least, line={"color": GREY, "dash": "dot", "width": 1.5})
    return label_lines(chart, ends, _TOP)


def forgetting_curves(bands: Sequence[Band], strategies: Sequence[StrategyResult], intervals: bool) -> go.Figure:
    traces, ends = [], []
    for number, strategy in enumerate(strategies):
        shares = [band.shares[strategy.name] for band in bands]
        # Set a little apart, so that equal shares hide neither each other nor each other's intervals.
        aside = 0.3 * ((number + 0.5) / len(strategies) - 0.5)
        values = [share.value or 0 for share in shares]
        trace = line(strategy, [n + aside for n in range(len(bands))], values, strategies)
        trace |= {"marker": marker(strategy), "text": [share.in_full() for share in shares], "cliponaxis": False}
        traces.append(trace | ({"error_y": error_bars(shares, strategy.colour)} if intervals else {}))
        ends.append((strategy, values[-1]))
    axis = named_axis([f"{band.title}<br>n={band.shares[strategies[0].name].total:,}" for band in bands], False)
    chart = figure(traces, "turns since the fact was said", "share of probes delivered", 360, xaxis=axis, yaxis=SHARES)
    return label_lines(chart, ends, _TOP)


def projected_cost(outlook: Outlook, caching: bool) -> go.Figure:
    """Draw the cost so far by turn: solid where it was measured, and dotted where it is projected."""
    traces, ends, measured = [], [], 0
    strategies = [total.result for total in outlook.totals]
    for strategy in strategies:
        own = outlook.projections[strategy.name]
        costs, measured = own.costs(caching)[: outlook.turns], own.measured
        if not costs:
            continue
        for first, last, projected in ((1, min(measured, len(costs)), False), (measured, len(costs), True)):
            if last < first + projected:
                continue
            turns = [*range(first, last, max((last - first) // _MOST_POINTS, 1)), last]
            hover = "turn %{x:,}: &#36;%{y:,.4f}" + (" (projected)" if projected else "")
            trace = line(strategy, turns, [costs[turn - 1] for turn in turns], strategies, hover)
            trace["line"]["dash"] = "dot" if projected else "solid"
            traces.append(trace if projected or last == len(costs) else trace | {"mode": "lines"})
        if own.overflow and own.overflow <= outlook.turns:
            about = f"{label(strategy.name)} overflows at turn {own.overflow:,}"
            stop = dots([(len(costs), costs[-1], about)], symbol="x", size=13, color=strategy.colour)
            traces.append(stop | {"mode": "markers+text", "text": ["overflows"], "textposition": "top center"})
        ends.append((strategy, costs[-1]))
    axes = {"xaxis": {"range": [0, outlook.turns * 1.01]}, "yaxis": {"exponentformat": "none"}}
    shapes = [mark(measured, "projected from here", "left")] if measured < outlook.turns else []
    chart = figure(traces, "turn", "cost so far (US dollars)", 360, shapes=shapes, **axes)
    return label_lines(chart, ends, 1.1 * max((end for _, end in ends), default=0) or 1)


def _about(total: Total) -> str:
    share = ("at least " if total.lower_bound else "") + total.headline.in_full()
    size = f"{total.context_tokens or 0:,.0f} tokens a probe, {total.price_tag} a conversation"
    return f"<b>{label(str(total.setup), 70)}</b><br>{share}<br>{label(size, 70)}"


def _log_axis(values: Sequence[float], dollars: bool) -> dict[str, Any]:
    """Put ticks at round numbers, the closer together the narrower the range."""
    positive = [value for value in values if value > 0] or [1]
    low, high = min(positive), max(positive)
    if high / low < 2:  # there may be no round number in it, and Plotly spaces a narrow range evenly
        return {"type": "log", "tickformat": "$,.3~r" if dollars else ",d"}
    steps = range(1, 10) if high / low < 4 else (1, 2, 5) if high / low < 300 else (1,)
    every = [step * 10.0**power for power in range(-8, 9) for step in steps]
    ticks = [number for number in every if low / 2.5 <= number <= high * 2.5]
    return {"type": "log", "tickvals": ticks, "ticktext": [label(_tick(tick, dollars)) for tick in ticks]}


def _tick(number: float, dollars: bool) -> str:
    text = f"{number:,.8f}".rstrip("0").rstrip(".")
    return f"${text}" if dollars else text
