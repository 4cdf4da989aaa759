"""Where the money of a log went."""

import plotly.graph_objects as go

from memlab.base.formatting import money, percent
from memlab.lab.bills.spending import HISTORY, MISSES, NEW, Spending
from memlab.lab.charts.style import GREY, Trace, figure, label

_COLOURS = {HISTORY: "#3B7DD8", NEW: "#2E9C78", MISSES: "#D9822B"}


def picture(spending: Spending) -> go.Figure:
    """Draw a bar for each group, divided by tool or by cause."""
    totals = spending.groups
    traces: list[Trace] = []
    for part in spending.parts:
        name = label(part.name)
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "x": [part.usd],
                "y": [part.group],
                "text": name,
                "textposition": "inside",
                "insidetextanchor": "middle",
                "textangle": 0,
                "textfont": {"color": "white"},
                "marker": {"color": _COLOURS.get(part.group, GREY), "line": {"color": "white", "width": 1}},
                "hovertext": f"{name or part.group}: {label(money(part.usd))}",
                "hoverinfo": "text",
            }
        )
    ends = [f" {label(money(usd))} ({percent(usd / spending.total)})" for usd in totals.values()]
    traces.append(
        {"type": "scatter", "mode": "text", "x": list(totals.values()), "y": list(totals), "text": ends}
        | {"textposition": "middle right", "hoverinfo": "skip", "cliponaxis": False}
    )
    return figure(
        traces,
        "US dollars",
        height=90 + 34 * len(totals),
        barmode="stack",
        uniformtext={"minsize": 12, "mode": "hide"},
        xaxis_range=[0, 1.25 * max(totals.values())],
        yaxis_autorange="reversed",
    )
