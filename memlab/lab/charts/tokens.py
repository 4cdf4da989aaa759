"""Input tokens, request by request."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from math import ceil
from operator import eq

import plotly.graph_objects as go

from memlab.lab.charts.style import (
    GREY,
    Trace,
    figure,
    label_lines,
    line,
    mark,
    named,
)
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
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
    # A run that was stopped shows the turns that it has. What failed, or is still being played, is left out.
    results = [r for r in results or record.results if r.turns and (r.played or record.finished) and not r.failure]
    starts = _starts(record, results)
    unit = "request" if starts[-1] > len(starts) else "turn"
    points = [_tokens(result, starts, until, cumulative) for result in results]
    hover = unit + " %{x:,}: %{y:,} tokens"
    traces = [line(result, *_thinned(*own), results, hover) for result, own in zip(results, points, strict=True)]
    top = 1.05 * max((max(trace["y"]) for trace in traces), default=0) or 1
    y_title = "input tokens so far" if cumulative else "input tokens"
    if len(results) > MOST_LINES and not narrow:
        return _panels(results, traces, _events(record, starts), f"{y_title} by {unit}")
    _widen_hidden_lines(traces, [y for _, y in points])
    x_axis = {"range": [0.5, starts[-1] - 0.5], "dtick": 1 if starts[-1] <= 8 else None}
    chart = figure(traces, unit, y_title, height, xaxis=x_axis, shapes=_events(record, starts))
    if narrow:
        chart.for_each_trace(lambda trace: trace.update(marker_size=[0.7 * size for size in trace.marker.size]))
        return chart.update_layout(yaxis={"range": [0, top], "title_text": ""}, margin={"r": 20, "t": 20, "b": 0})
    ends = [(result, trace["y"][-1]) for result, trace in zip(results, traces, strict=True)]
    return label_lines(chart, ends, top, partial(plain_name, budget=record.settings.budget))


def _starts(record: RunRecord, results: list[StrategyResult]) -> list[int]:
    """Give the place on the axis at which each turn begins. In a live run the strategies' steps differ in number."""
    widths = [
        max((r.turns[n].requests[-1].step if n < len(r.turns) else len(steps) for r in results), default=1)
        for n, steps in enumerate(record.steps)
    ]
    return list(accumulate(widths, initial=1))


def _widen_hidden_lines(traces: list[Trace], series: list[list[int]]) -> None:
    for number, values in enumerate(series):
        if any(sum(map(eq, values, later)) > len(values) / 2 for later in series[number + 1 :]):
            traces[number]["line"]["width"] *= 3


def _tokens(result: StrategyResult, starts: list[int], until: int | None, cumulative: bool) -> Points:
    """Give each request's place and tokens. A search before a request is added to it, since it is billed too."""
    tokens: Counter[int] = Counter()
    for start, turn in zip(starts, result.turns[: None if until is None else until + 1], strict=False):
        for request in turn.requests:
            tokens[start + max(request.step - 1, 0)] += request.input
    return list(tokens), list(accumulate(tokens.values()) if cumulative else tokens.values())


def _thinned(places: list[int], values: list[int]) -> Points:
    """Keep only the peak of each stretch of a long run, so that the browser stays quick."""
    step = ceil(len(values) / MOST_POINTS)
    stretches = (range(start, min(start + step, len(values))) for start in range(0, len(values), step))
    kept = sorted({0, len(values) - 1, *(max(stretch, key=values.__getitem__) for stretch in stretches)})
    return [places[n] for n in kept], [values[n] for n in kept]


def _events(record: RunRecord, starts: list[int]) -> list[Trace]:
    """Mark the restarts, and the places at which a log's own agent shrank its history. The first of each is named."""
    logged = record.bill.requests if record.bill else []
    events = {
        "restart": [starts[position] - 0.5 for position in record.restarts],
        "compaction": [starts[request.turn] + request.step - 1.5 for request in logged if request.compacted],
    }
    marks = []
    for word, places in events.items():
        for n, place in enumerate(places[:: len(places) // (MOST_MARKS + 1) + 1]):
            name = word if len(places) <= MOST_MARKS else f"some of {len(places)} {word}s"
            side = "right" if place > 0.75 * starts[-1] else "center"  # or the edge of the chart would cut the name
            marks.append(mark(place, "" if n else name, side))
    return marks


def _panels(results: list[StrategyResult], traces: list[Trace], events: list[Trace], title: str) -> go.Figure:
    """Draw a small panel for each strategy, all on one scale, with the largest line behind each."""
    rows, largest = ceil(len(traces) / _PANELS_ACROSS), max(traces, key=lambda trace: sum(trace["y"]))
    behind = largest | {
        "mode": "lines",
        "line": {"color": GREY, "width": 1},
        "hoverinfo": "skip",
        "hovertemplate": None,
    }
    events = events if len(events) < 8 else []
    key = f"{title}; the thin line is {largest['name']}" + (", and dots mark a restart or compaction" if events else "")
    names = [named(result, 20) for result in results]
    chart = figure([], height=110 * rows + 90, margin_b=60)
    chart.set_subplots(rows, _PANELS_ACROSS, shared_xaxes="all", shared_yaxes="all", subplot_titles=names, x_title=key)
    for n, trace in enumerate(traces):
        row, column = n // _PANELS_ACROSS + 1, n % _PANELS_ACROSS + 1
        chart.add_traces([behind, trace | {"mode": "lines", "fill": "tozeroy", "line_dash": "solid"}], row, column)
        for event in events:
            chart.add_shape(event | {"label": None}, row=row, col=column)
    return chart
