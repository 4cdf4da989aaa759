"""A benchmark's totals, and the same by kind of probe."""

from typing import Any

import plotly.graph_objects as go

from memlab.lab.charts.style import FONT_SIZE, Trace, bar_axis, error_bars, figure, label, named
from memlab.lab.results.problems import NOT_RANKED
from memlab.lab.results.tables import totals_by_kind
from memlab.lab.results.totals import Results, Total, best_first, totals
from memlab.lab.results.verdict import is_unbound

MOST_KINDS = 6
_SCALE = [(0, "#F3F6FA"), (1, "#6FB1E8")]  # light throughout, so that dark text reads on it in either theme


def ranking(results: Results) -> go.Figure:
    found = best_first(totals(results))
    shares, places = [total.headline for total in found], list(range(len(found)))
    counts = [f"{_share(total)} · {total.headline}" + ("" if total.ranked else f" ({NOT_RANKED})") for total in found]
    hatching = ["/" if is_unbound(total) else "" for total in found]
    look = {"color": [total.result.colour for total in found], "pattern": {"shape": hatching}}
    key = " (hatched: no budget)" if any(hatching) else ""
    traces: list[Trace] = [
        {"type": "bar", "orientation": "h", "x": [share.value for share in shares], "y": places, "marker": look}
        | {"error_x": error_bars(shares)}
        | {"hovertext": [share.in_full() for share in shares], "hoverinfo": "text"},
        {"type": "scatter", "mode": "text", "x": [1.02] * len(found), "y": places, "text": counts}
        | {"textposition": "middle right", "hoverinfo": "skip", "cliponaxis": False},
    ]
    layout: dict[str, Any] = bar_axis([total.result for total in found]) | {"showlegend": False, "margin_t": 8}
    return figure(
        traces,
        f"share of {found[0].probe_noun} {results.measure}, with 95% interval{key}",
        xaxis={"range": [0, 1.02], "tickformat": ".0%", "tickvals": [0, 0.25, 0.5, 0.75, 1]},
        margin_r=12 + 8 * max(map(len, counts)),
        **layout,
    )


def by_kind(results: Results) -> go.Figure:
    """Draw a column for each of the commonest kinds of probe. Each cell has its share and interval."""
    order, columns = [total.result for total in best_first(totals(results))], totals_by_kind(results)
    kinds = list(columns)[:MOST_KINDS]
    grid = [[columns[kind][strategy.name] for kind in kinds] for strategy in order]
    cells = {
        "z": [[total.headline.value for total in row] for row in grid],
        "text": [[_cell(total) for total in row] for row in grid],
        "hovertext": [[f"{label(total.name)}: {total.headline.in_full()}" for total in row] for row in grid],
    }
    look = {"type": "heatmap", "zmin": 0, "zmax": 1, "colorscale": _SCALE, "showscale": False, "xgap": 3, "ygap": 3}
    text = {"texttemplate": "%{text}", "textfont": {"color": "#16181D", "size": FONT_SIZE - 1}, "hoverinfo": "text"}
    width = 84 // len(kinds)
    titles = [f"{label(kind, width)}<br>n={total.headline.total:,}" for kind, total in zip(kinds, grid[0], strict=True)]
    flat = {"showgrid": False, "zeroline": False, "fixedrange": True}
    return figure(
        [look | cells | text],
        height=70 + 44 * len(order),
        xaxis=flat | {"side": "top", "tickvals": list(range(len(kinds))), "ticktext": titles, "tickangle": 0},
        yaxis=flat
        | {"tickvals": list(range(len(order))), "ticktext": [named(strategy, 20) for strategy in order]}
        | {"range": [len(order) - 0.5, -0.5]},
    )


def _share(total: Total) -> str:
    return f"{'≥' if total.lower_bound else ''}{total.fidelity:.0%}"


def _cell(total: Total) -> str:
    low, high = total.headline.interval or (0, 0)
    return f"<b>{_share(total)}</b><br>{100 * low:.0f}–{100 * high:.0f}"
