"""Charts of one memory: what it holds, how it grew, what will be left of it, and what it sends of each turn."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

import plotly.graph_objects as go

from memlab.conversation.lifetimes import DAYS
from memlab.lab.charts.style import GREY, bar_chart, dots, figure, label, mark, named_axis
from memlab.lab.inspection.health import Expiry, Growth
from memlab.lab.inspection.learned import events_of
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.results.statuses import KEPT, MEANINGS, NOT_SENT, RETRIEVED, SHORTENED, SUMMARISED, Choosing, statuses
from memlab.memory.strategies.mental_model import LEARNED, PASSED_OVER
from memlab.memory.strategies.parts.kit import Event

_BAR, _FLAG = "#2D8FDD", "#D55E00"
_KINDS = dict(zip(DAYS, ("#2D8FDD", "#009E73", "#E69F00", "#CC79A7", GREY), strict=True))
_SYMBOLS = {"Added": "circle", "Replaced": "diamond", "Removed": "x"}
_LEFT_OUT = "passed over"
_COLOURS = {KEPT: "#009E73", SHORTENED: "#CC79A7", SUMMARISED: "#E69F00", RETRIEVED: "#2D8FDD", NOT_SENT: GREY}
_MOST_MARKERS = 500


def counts(by_name: Mapping[str, int]) -> go.Figure:
    bar = {"x": list(by_name.values()), "marker_color": _BAR}
    return bar_chart([*map(label, by_name)], [bar], [(count, f"{count:,}") for count in by_name.values()], "Items")


def growth(by_day: Mapping[date, int], flagged: Sequence[Growth]) -> go.Figure:
    sudden = {found.day for found in flagged}
    bars = {
        "type": "bar",
        "x": [f"{day.day} {day:%b %y}" for day in by_day],
        "y": list(by_day.values()),
        "marker_color": [_FLAG if day in sudden else _BAR for day in by_day],
        "text": ["sudden" if day in sudden else "" for day in by_day],
        "hovertemplate": "%{x}: %{y:,}<extra></extra>",
    }
    return figure([bars], "", "Items", height=220, xaxis_type="category", margin_t=0)


def survival(expiries: Sequence[Expiry], now: datetime, days_later: int, horizon: int) -> go.Figure:
    """Draw how many items of each type are left on each day from `now`, if nothing is said again."""
    left = [(expiry.entry.item.kind, (expiry.expires - now).days if expiry.expires else horizon) for expiry in expiries]
    days = sorted({0, horizon, *(last + 1 for _, last in left if 0 <= last < horizon)})
    traces = [
        {
            "type": "scatter",
            "name": kind,
            "x": days,
            "y": [sum(of == kind and last >= day for of, last in left) for day in days],
            "mode": "lines",
            "stackgroup": "items",
            "line": {"shape": "hv", "color": colour, "width": 1.5},
            "hovertemplate": f"%{{y:,}} {kind}<extra></extra>",
        }
        for kind, colour in _KINDS.items()
        if any(of == kind for of, _ in left)
    ]
    chart = figure(traces, "Days later", "Items left", height=230, showlegend=True, hovermode="x unified")
    return chart.add_vline(days_later, line={"color": _FLAG, "width": 2.5, "dash": "dash"})


def timeline(record: RunRecord, result: StrategyResult) -> go.Figure:
    """Draw what a mental model learned at each turn, with a row for each section and one for what it passed over."""

    def point(event: Event, row: str) -> tuple[int, int, str]:
        about = f"Turn {event.turn + 1}. {label(event.detail, 60)}<br>{label(event.text, 80)}"
        return event.turn + 1, rows.index(row), about

    learned = [(*event.detail.partition(": ")[::2], event) for event in events_of(result, LEARNED)]
    rows = [*dict.fromkeys(section for _, section, _ in learned), _LEFT_OUT]
    traces = []
    for verb, symbol in _SYMBOLS.items():
        points = [point(event, section) for done, section, event in learned if done == verb]
        traces.append(dots(points, verb, color=result.colour, symbol=symbol, size=15))
    left_out = [point(event, _LEFT_OUT) for event in events_of(result, PASSED_OVER)]
    traces.append(dots(left_out, "Passed over", color=GREY, symbol="circle-open", size=10))
    restarts = [mark(position + 0.5, "" if n else "restart") for n, position in enumerate(record.restarts)]
    axes = {"xaxis": {"range": [0, len(record.exchanges) + 1]}, "yaxis": named_axis([*map(label, rows)])}
    return figure(traces, "Turn", "", 110 + 32 * len(rows), showlegend=True, shapes=restarts, **axes)


def status_strip(record: RunRecord, result: StrategyResult, at: Choosing) -> go.Figure:
    """Draw what a context holds of each turn or step. Each status has a row, so that it reads without colour."""
    given, found = record.given(result), statuses(record, result, at.sent)[: at.earlier]
    rows = [status for status in _COLOURS if status != SHORTENED or result.shortened]
    size, traces = max(min(620 // len(given), 18), 3), []
    for row, status in enumerate(rows):
        places = [place for place, each in enumerate(found) if each == status]
        shown = places[:: len(places) // _MOST_MARKERS + 1]
        points = [(place + 1, row, f"{label(given[place].text, 70)}<br>{MEANINGS[status]}") for place in shown]
        symbol = "square-open" if status == NOT_SENT else "square"
        traces.append(dots(points, symbol=symbol, size=size, color=_COLOURS[status]))
    shapes = [mark(at.earlier + 1, "now", "left", "solid")]
    for restart in [position for position in record.restarts if position <= at.position][-1:]:
        shapes.append(mark(sum(each.position < restart for each in given) + 0.5, "restart", "right"))
    names = named_axis([f"{row} ({found.count(row):,})" for row in rows])
    unit, x_range = "step" if result.by_step else "turn", [0, len(given) * 1.05 + 1]
    return figure(traces, unit, height=175, shapes=shapes, xaxis_range=x_range, yaxis=names)
