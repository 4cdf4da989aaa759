"""Input tokens, request by request."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from operator import eq
from typing import Any

import plotly.graph_objects as go

from memlab.lab.charts.style import FONT_SIZE, GREY, Trace, figure, glyph, label, label_lines, line
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult, TurnResult
from memlab.lab.results.names import plain_name

MOST_LINES = 8
MOST_POINTS = 300
MOST_MARKS = 30
_PANELS_ACROSS = 4

Points = tuple[list[int], list[int]]


def token_growth(
    record: RunRecord,
    cumulative: bool = False,
    until: int | None = None,
    results: Sequence[StrategyResult] | None = None,
    height: int = 330,
    narrow: bool = False,
) -> go.Figure:
    """Draw a line for each strategy, up to the position `until`. More than a few lines get a panel each.

    A `narrow` chart has one panel and no names, since it stands beside bars of the same colours that have them.
    """
    results = _drawable(record, results or record.results)
    starts = _starts(record, results)
    unit = "request" if starts[-1] > len(starts) else "turn"
    points = [_tokens(result, starts, until, cumulative) for result in results]
    shown = [_thinned(*pair) for pair in points]
    top = 1.05 * max((max(y) for _, y in shown), default=0) or 1
    y_title = "input tokens so far" if cumulative else "input tokens"
    if len(results) > MOST_LINES and not narrow:
        return _panels(_restarts(record, starts), results, shown, top, y_title, unit, starts[-1] - 1)
    traces = [line(result, x, y, results, _hover(unit)) for result, (x, y) in zip(results, shown, strict=True)]
    _widen_hidden_lines(traces, [y for _, y in points])
    chart = figure(traces, unit, y_title, height, xaxis_range=[0.5, starts[-1] - 0.5], shapes=_events(record, starts))
    if starts[-1] <= 8:
        chart.update_layout(xaxis_dtick=1)
    if narrow:
        chart.for_each_trace(lambda trace: trace.update(marker_size=[0.7 * size for size in trace.marker.size]))
        return chart.update_layout(yaxis={"range": [0, top], "title_text": ""}, margin={"r": 20, "t": 20, "b": 0})
    ends = [(result, y[-1]) for result, (_, y) in zip(results, shown, strict=True)]
    return label_lines(chart, ends, top, partial(plain_name, budget=record.settings.budget))


def _drawable(record: RunRecord, results: Sequence[StrategyResult]) -> list[StrategyResult]:
    """Leave out what failed, and what is still being played. A run that was stopped shows the turns that it has."""
    return [result for result in results if result.turns and (result.played or record.finished) and not result.failure]


def _starts(record: RunRecord, results: list[StrategyResult]) -> list[int]:
    """Give the place on the axis at which each turn begins. In a live run the strategies' steps differ in number."""
    widths = [
        max((_steps(r.turns[n]) if n < len(r.turns) else len(steps) for r in results), default=1)
        for n, steps in enumerate(record.steps)
    ]
    return list(accumulate(widths, initial=1))


def _events(record: RunRecord, starts: list[int]) -> list[Trace]:
    marks = [*_marks(_restarts(record, starts), "restart"), *_marks(_compactions(record, starts), "compaction")]
    for mark in marks:
        if mark["label"] and mark["x0"] > 0.75 * starts[-1]:
            mark["label"]["xanchor"] = "right"  # or the edge of the chart would cut it
    return marks


def _restarts(record: RunRecord, starts: list[int]) -> list[float]:
    return [starts[position] - 0.5 for position in record.restarts]


def _compactions(record: RunRecord, starts: list[int]) -> list[float]:
    """Give the places at which a log's own agent shrank its history."""
    logged = record.bill.requests if record.bill else []
    return [starts[request.turn] + request.step - 1.5 for request in logged if request.compacted]


def _widen_hidden_lines(traces: list[Trace], series: list[list[int]]) -> None:
    for number, values in enumerate(series):
        if any(sum(map(eq, values, later)) > len(values) / 2 for later in series[number + 1 :]):
            traces[number]["line"]["width"] *= 3


def _steps(turn: TurnResult) -> int:
    return turn.requests[-1].step


def _tokens(result: StrategyResult, starts: list[int], until: int | None, cumulative: bool) -> Points:
    """Give each request's place and tokens. A search before a request is added to it, since it is billed too."""
    tokens: Counter[int] = Counter()
    for start, turn in zip(starts, result.turns[: None if until is None else until + 1], strict=False):
        for request in turn.requests:
            tokens[start + max(request.step - 1, 0)] += request.input
    return list(tokens), list(accumulate(tokens.values()) if cumulative else tokens.values())


def _thinned(places: list[int], values: list[int]) -> Points:
    """Keep only the peak of each stretch of a long run, so that the browser stays quick."""
    step = -(-len(values) // MOST_POINTS)
    stretches = (range(start, min(start + step, len(values))) for start in range(0, len(values), step))
    kept = sorted({0, len(values) - 1, *(max(stretch, key=values.__getitem__) for stretch in stretches)})
    return [places[n] for n in kept], [values[n] for n in kept]


def _hover(unit: str) -> str:
    return unit + " %{x:,}: %{y:,} tokens"


def _marks(places: list[float], word: str, axis: str = "") -> list[Trace]:
    """Draw a dotted line at each place. The first is named by `word`, if there is one."""
    marked = places[:: -(-len(places) // MOST_MARKS) or 1]
    text = word if len(marked) == len(places) else f"some of {len(places)} {word}s"
    caption = {"text": text, "textposition": "end", "textangle": 0, "yanchor": "bottom", "font": {"color": GREY}}
    return [
        {
            "type": "line",
            "xref": f"x{axis}",
            "yref": f"y{axis} domain",
            "x0": place,
            "x1": place,
            "y0": 0,
            "y1": 1,
            "line": {"color": GREY, "width": 1.5, "dash": "dot"},
            "label": caption if word and n == 0 else None,
        }
        for n, place in enumerate(marked)
    ]


def _panels(
    restarts: list[float],
    results: list[StrategyResult],
    shown: list[Points],
    top: float,
    y_title: str,
    unit: str,
    last: int,
) -> go.Figure:
    """Draw a small panel for each strategy, all on one scale, with the largest line behind each."""
    rows = -(-len(results) // _PANELS_ACROSS)
    largest = max(range(len(results)), key=lambda n: sum(shown[n][1]))
    behind = {"type": "scatter", "mode": "lines", "line": {"color": GREY, "width": 1}, "hoverinfo": "skip"}
    traces, titles, shapes = [], [], []
    layout: dict[str, Any] = {}
    for n, (result, (x, y)) in enumerate(zip(results, shown, strict=True)):
        axis = str(n + 1) if n else ""
        place = {"xaxis": f"x{axis}", "yaxis": f"y{axis}"}
        traces.append({**behind, **place, "x": shown[largest][0], "y": shown[largest][1], "opacity": 0.5})
        traces.append({**line(result, x, y, hover=_hover(unit)), **place, "mode": "lines", "fill": "tozeroy"})
        lowest = n + _PANELS_ACROSS >= len(results)
        layout[f"xaxis{axis}"] = {"range": [1, last], "showticklabels": lowest, "nticks": 4}
        layout[f"yaxis{axis}"] = {"range": [0, top], "showticklabels": n % _PANELS_ACROSS == 0, "nticks": 3}
        titles.append(
            {
                "text": f"{glyph(result)} <b>{label(result.name, 20)}</b>",
                "font": {"color": result.colour, "size": FONT_SIZE},
                "xref": f"x{axis} domain",
                "yref": f"y{axis} domain",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "showarrow": False,
            }
        )
        shapes += _marks(restarts, "", axis) if len(restarts) < 8 else []
    key = f"{y_title} by {unit}; the thin line is {label(results[largest].name)}"
    key += ", and dots mark a restart" if shapes else ""
    titles.append({"text": key, "xref": "paper", "yref": "paper", "x": 1, "y": 0, "yshift": -48, "showarrow": False})
    grid = {"rows": rows, "columns": _PANELS_ACROSS, "pattern": "independent", "ygap": 0.35, "xgap": 0.08}
    return figure(traces, height=110 * rows + 70, grid=grid, annotations=titles, shapes=shapes, margin_b=52, **layout)
