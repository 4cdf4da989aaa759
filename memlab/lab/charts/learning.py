"""What a mental model learned at which turn."""

from collections.abc import Sequence

import plotly.graph_objects as go

from memlab.lab.charts.style import GREY, Trace, figure, label
from memlab.lab.inspection.learned import events_of
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.memory.strategies.mental_model import LEARNED, PASSED_OVER
from memlab.memory.strategies.parts.kit import Event

_SYMBOLS = {"Added": "circle", "Replaced": "diamond", "Removed": "x"}
_LEFT_OUT = "passed over"


def timeline(record: RunRecord, result: StrategyResult) -> go.Figure:
    """Draw a row for each section of the mental model, and one for what was passed over."""
    learned = [(*event.detail.partition(": ")[::2], event) for event in events_of(result, LEARNED)]
    rows = [*dict.fromkeys(section for _, section, _ in learned), _LEFT_OUT]
    traces = [
        _points(verb, [(rows.index(section), e) for done, section, e in learned if done == verb], result.colour, symbol)
        for verb, symbol in _SYMBOLS.items()
    ]
    left_out = [(len(rows) - 1, event) for event in events_of(result, PASSED_OVER)]
    traces.append(_points("Passed over", left_out, GREY, "circle-open"))
    chart = figure(
        [trace for trace in traces if trace["x"]],
        "Turn",
        height=110 + 32 * len(rows),
        showlegend=True,
        xaxis_range=[0, len(record.exchanges) + 1],
        yaxis_tickvals=list(range(len(rows))),
        yaxis_ticktext=[label(row) for row in rows],
        yaxis_range=[len(rows) - 0.5, -0.5],
        yaxis_zeroline=False,
    )
    for position in record.restarts:
        chart.add_vline(position + 0.5, line={"color": GREY, "dash": "dot"})
    if record.restarts:
        chart.add_annotation(
            x=record.restarts[0] + 0.5, y=1, yref="paper", yanchor="bottom", text="restart", showarrow=False
        )
    return chart


def _points(name: str, placed: Sequence[tuple[int, Event]], colour: str, symbol: str) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [event.turn + 1 for _, event in placed],
        "y": [row for row, _ in placed],
        "text": [f"{label(event.detail, 60)}<br>{label(event.text, 80)}" for _, event in placed],
        "marker": {"color": colour, "symbol": symbol, "size": 10 if colour == GREY else 15},
        "hovertemplate": "Turn %{x}. %{text}<extra></extra>",
    }
