"""Fidelity across budgets, and across the age of a fact."""

from collections.abc import Callable, Sequence
from typing import Any

import plotly.graph_objects as go

from memlab.lab.charts.style import GREY, Styled, Trace, error_bars, figure, label, label_lines, line, marker
from memlab.lab.recommend.advice import Advice
from memlab.lab.results.forgetting_curve import Band
from memlab.lab.results.totals import Total

_TOP = 1.06
_SHARES = {"tickformat": ".0%", "tickvals": [0, 0.25, 0.5, 0.75, 1]}


def budget_curves(advice: Advice, against_cost: bool) -> go.Figure:
    """Draw a curve through each strategy's budgets, and a hollow marker for it without one."""

    def x_of(total: Total) -> float:
        return total.expense if against_cost else max(total.context_tokens or 0, 1)

    found = [t for t in advice.tried if not (t.setup.cache_minutes or (against_cost and t.upkeep_unknown))]
    among = list({total.name: total.result for total in found}.values())
    traces: list[Trace] = []
    ends = []
    for strategy in among:
        own = sorted((total for total in found if total.name == strategy.name), key=x_of)
        curve = [total for total in own if total.setup.budget] or own
        traces.append(_curve(curve, x_of, among))
        traces += [_curve([total], x_of, among, hollow=True) for total in own if total not in curve]
        ends.append((strategy, curve[-1].fidelity))
    if advice.winner:
        traces.append(_ring(advice.winner.chosen_on, x_of(advice.winner.chosen_on)))
    title = "cost of a conversation" if against_cost else "tokens of memory and history sent with a probe"
    axis, height = _log_axis([x_of(total) for total in found], against_cost), max(380, 110 + 24 * len(among))
    chart = figure(traces, f"{title} (log scale)", "share of probes delivered", height, xaxis=axis, yaxis=_SHARES)
    required = advice.required
    least = advice.tried[0].fidelity - required.most_loss if required.fidelity is None else required.fidelity
    chart.add_hline(least, line={"color": GREY, "dash": "dot", "width": 1.5})
    return label_lines(chart, ends, _TOP)


def forgetting_curves(bands: Sequence[Band], strategies: Sequence[Styled], intervals: bool = False) -> go.Figure:
    traces, ends = [], []
    for number, strategy in enumerate(strategies):
        shares = [band.shares[strategy.name] for band in bands]
        # Set a little apart, so that equal shares hide neither each other nor each other's intervals.
        aside = 0.3 * ((number + 0.5) / len(strategies) - 0.5)
        values = [share.value or 0 for share in shares]
        trace = line(strategy, [n + aside for n in range(len(bands))], values, strategies, "%{text}")
        trace |= {"marker": marker(strategy), "text": [share.in_full() for share in shares], "cliponaxis": False}
        traces.append(trace | ({"error_y": error_bars(shares, strategy.colour)} if intervals else {}))
        ends.append((strategy, values[-1]))
    titles = [f"{band.title}<br>n={band.shares[strategies[0].name].total:,}" for band in bands]
    axis = {"tickvals": list(range(len(bands))), "ticktext": titles, "showgrid": False, "zeroline": False}
    chart = figure(traces, "turns since the fact was said", "share of probes delivered", 360, xaxis=axis, yaxis=_SHARES)
    return label_lines(chart, ends, _TOP)


def _curve(
    part: Sequence[Total], x_of: Callable[[Total], float], among: Sequence[Styled], hollow: bool = False
) -> Trace:
    strategy = part[0].result
    trace = line(strategy, [x_of(total) for total in part], [total.fidelity for total in part], among)
    shape = {"symbol": f"{strategy.marker.removesuffix('-open')}-open", "line": {"width": 2}} if hollow else {}
    hover = {"text": [_about(total) for total in part], "hovertemplate": "%{text}<extra></extra>"}
    return trace | hover | {"marker": marker(strategy, 11) | shape, "cliponaxis": False}


def _ring(total: Total, x: float) -> Trace:
    ring = {"symbol": "circle-open", "size": 26, "color": total.result.colour, "line": {"width": 2.5}}
    place = {"x": [x], "y": [total.fidelity], "cliponaxis": False}
    return {"type": "scatter", "mode": "markers", "marker": ring, "hoverinfo": "skip"} | place


def _about(total: Total) -> str:
    share = ("≥ " if total.lower_bound else "") + total.headline.in_full()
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
