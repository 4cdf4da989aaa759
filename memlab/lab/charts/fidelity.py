"""What each strategy remembered: in total, and probe by probe."""

import textwrap
from collections.abc import Sequence

import plotly.graph_objects as go

from memlab.builtin.asking import around_gap, is_gap
from memlab.lab.charts.style import FONT_SIZE, GREY, Trace, bar_axis, error_bars, figure, label, named
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.result import LOOKS, state_of
from memlab.lab.results.names import short_name
from memlab.lab.results.problems import NOT_RANKED
from memlab.lab.results.totals import Total

_MOST_COLUMNS_WITH_WORDS = 7
_MOST_LINES, _LINE_PIXELS = 3, 18


def fidelity_bars(found: list[Total], measure: str) -> go.Figure:
    """Draw the deciding measure as a bar with its 95% interval, and the other measure as a ring."""
    other = "answered" if measure == "delivered" else "delivered"
    rows = [total for total in found if total.headline.total]
    places, shares = list(range(len(rows))), [total.headline for total in rows]
    beside, counts = [getattr(total, other) for total in rows], [_count(total) for total in rows]
    bar: Trace = {"type": "bar", "orientation": "h"}
    traces: list[Trace] = [
        bar
        | {"x": [share.value for share in shares], "y": places, "error_x": error_bars(shares), "showlegend": False}
        | {"marker": {"color": [total.result.colour for total in rows]}}
        | {"hovertext": [f"{measure}: {share.in_full()}" for share in shares], "hoverinfo": "text"},
        bar | {"name": measure, "x": [None], "y": [None], "marker": {"color": GREY}},
        {"type": "scatter", "mode": "markers", "name": other, "x": [share.value for share in beside], "y": places}
        | {"marker": {"color": "white", "size": 11, "line": {"color": "#222", "width": 2}}, "cliponaxis": False}
        | {"hovertext": [f"{other}: {share.in_full()}" for share in beside], "hoverinfo": "text"}
        | {"showlegend": any(share.total for share in beside)},
        {"type": "scatter", "mode": "text", "x": [1.04] * len(rows), "y": places, "text": counts}
        | {"textposition": "middle right", "showlegend": False, "hoverinfo": "skip", "cliponaxis": False},
    ]
    return figure(
        traces,
        "share of probes, with 95% interval",
        barmode="overlay",
        xaxis={"range": [0, 1.04], "tickformat": ".0%", "tickvals": [0, 0.5, 1]},
        margin_r=8 + 8 * max(map(len, counts), default=0),
        **bar_axis([total.result for total in rows]),
    )


def _count(total: Total) -> str:
    count = f"at least {total.headline}" if total.lower_bound else str(total.headline)
    return f"  {count}" if total.ranked else f"  {count} ({NOT_RANKED})"  # the spaces keep it clear of a ring at 100%


def probe_grid(record: RunRecord, numbers: Sequence[int] | None = None, question_characters: int = 42) -> go.Figure:
    """Draw a cell for each probe and strategy. A click on one gives its column as x and its row as y."""
    played, probes = record.played, record.scenario.probes
    numbers = range(len(probes)) if numbers is None else numbers
    states = [[state_of(result.probes[number]) for result in played] for number in numbers]
    lines = [_wrapped(probes[number].question, question_characters) for number in numbers]
    questions = ["<br>".join(text) for text in lines]
    wordy = len(played) <= _MOST_COLUMNS_WITH_WORDS
    columns = {"tickvals": list(range(len(played))), "ticktext": [_heading(result, record, wordy) for result in played]}
    marked = [
        f"↻ {text}" if record.follows_restart(probes[n]) else text for n, text in zip(numbers, questions, strict=True)
    ]
    flat = {"showgrid": False, "zeroline": False, "fixedrange": True}
    return figure(
        [_colours(states), _words(states, questions, played, wordy)],
        height=(10 + _LINE_PIXELS * max(map(len, lines), default=1)) * len(numbers) + (85 if wordy else 110),
        xaxis=flat | columns | {"side": "top", "range": [-0.5, len(played) - 0.5], "tickfont": {"size": FONT_SIZE - 2}},
        yaxis=flat | {"tickvals": list(range(len(numbers))), "ticktext": marked, "range": [len(numbers) - 0.5, -0.5]},
        hoverdistance=60,
        dragmode=False,
    )


def _colours(states: list[list[str]]) -> Trace:
    order = list(LOOKS)
    scale = [((n + edge) / len(order), LOOKS[state].colour) for n, state in enumerate(order) for edge in (0, 1)]
    values: Trace = {
        "z": [[order.index(state) + 0.5 for state in line] for line in states],
        "zmin": 0,
        "zmax": len(order),
    }
    return values | {
        "type": "heatmap",
        "colorscale": scale,
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "hoverinfo": "skip",
    }


def _words(states: list[list[str]], questions: list[str], played: list[StrategyResult], wordy: bool) -> Trace:
    """Write each cell's word or sign on an invisible marker, since a heatmap's cells cannot be clicked."""
    cells = [(column, row, state) for row, line in enumerate(states) for column, state in enumerate(line)]
    invisible = {"marker": {"opacity": 0}}
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [column for column, _, _ in cells],
        "y": [row for _, row, _ in cells],
        "text": [LOOKS[state].word if wordy else LOOKS[state].sign for *_, state in cells],
        "textfont": {"color": [LOOKS[state].ink for *_, state in cells], "size": FONT_SIZE - 2 if wordy else FONT_SIZE},
        "marker": {"symbol": "square", "size": 26, "opacity": 0},
        "selected": invisible,
        "unselected": invisible,
        "hovertext": [f"{questions[y]}<br>{label(played[x].name)}: <b>{state}</b>" for x, y, state in cells],
        "hoverinfo": "text",
    }


def _heading(result: StrategyResult, record: RunRecord, wordy: bool) -> str:
    """Head a column with the plain name, a word or two to a line, over the id."""
    characters = max(80 // len(record.played), 12)
    name = textwrap.wrap(short_name(result.name, record.settings.budget), characters) if wordy else []
    spec = f'<span style="font-size:11px">{named(result, max(characters, 16))}</span>'
    return "<br>".join([*(f"<b>{label(line)}</b>" for line in name), spec])


def _wrapped(question: str, characters: int) -> list[str]:
    """Break a question into a few lines. A very long one loses its middle, since its point is most often its end."""
    lines = textwrap.wrap(around_gap(question, (_MOST_LINES - 1) * characters), characters) or [""]
    if len(lines) > _MOST_LINES:
        lines = lines[:_MOST_LINES] if is_gap(question) else [f"{lines[0]} …", *lines[1 - _MOST_LINES :]]
    return [label(line, characters + 2) for line in lines]
