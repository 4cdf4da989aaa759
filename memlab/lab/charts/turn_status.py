"""A strip of the conversation, showing what a context holds of each turn or step."""

import plotly.graph_objects as go

from memlab.lab.charts.style import GREY, Trace, figure, label
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.results.statuses import KEPT, MEANINGS, NOT_SENT, RETRIEVED, SHORTENED, SUMMARISED, Choosing, statuses

_COLOURS = {KEPT: "#009E73", SHORTENED: "#CC79A7", SUMMARISED: "#E69F00", RETRIEVED: "#2D8FDD", NOT_SENT: GREY}
_MOST_MARKERS = 500


def status_strip(record: RunRecord, result: StrategyResult, at: Choosing) -> go.Figure:
    """Draw a row for each status, so that the strip reads without colour."""
    given, found = record.given(result), statuses(record, result, at.sent)[: at.earlier]
    rows = [status for status in _COLOURS if status != SHORTENED or result.shortened]
    size = max(min(620 // len(given), 18), 3)
    traces: list[Trace] = []
    for row, status in enumerate(rows):
        places = [place for place, each in enumerate(found) if each == status]
        shown = places[:: len(places) // _MOST_MARKERS + 1]
        symbol = "square-open" if status == NOT_SENT else "square"
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": [place + 1 for place in shown],
                "y": [row] * len(shown),
                "marker": {"symbol": symbol, "size": size, "color": _COLOURS[status]},
                "hovertext": [f"{label(given[place].text, 70)}<br>{MEANINGS[status]}" for place in shown],
                "hoverinfo": "text",
            }
        )
    shapes = [_mark(at.earlier + 1, "now", "solid", "left")]
    for restart in [position for position in record.restarts if position <= at.position][-1:]:
        shapes.append(_mark(sum(each.position < restart for each in given) + 0.5, "restart", "dot", "right"))
    ticks = {"tickvals": list(range(len(rows))), "ticktext": [f"{row} ({found.count(row):,})" for row in rows]}
    return figure(
        traces,
        "step" if result.by_step else "turn",
        height=175,
        shapes=shapes,
        xaxis_range=[0, len(given) * 1.05 + 1],
        yaxis={**ticks, "range": [len(rows) - 0.4, -0.6], "showgrid": False, "zeroline": False},
    )


def _mark(x: float, text: str, dash: str, side: str) -> Trace:
    caption = {"text": text, "textposition": "end", "textangle": 0, "yanchor": "bottom", "xanchor": side}
    line = {"color": GREY, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line, "label": caption}
