"""The builders that all charts are made with. A strategy is known by its marker and label as well as its colour."""

import html
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go

from memlab.base.formatting import clipped
from memlab.base.statistics import Share
from memlab.lab.bills.spending import HISTORY, MISSES, NEW
from memlab.lab.play.strategy_result import StrategyResult

FONT_SIZE = 15
GREY = "#8A8F98"
SPENT_ON = {HISTORY: "#3B7DD8", NEW: "#2E9C78", MISSES: "#D9822B"}
"""The colours of the parts of a bill that a memory can change. The other parts are grey."""
LABEL_CHARACTERS = 26
_DASHES = ("solid", "dash", "dot", "dashdot")
_MARKERS_PER_LINE = 8
_PIXELS_PER_CHARACTER = 9
SHARES = {"tickformat": ".0%", "tickvals": [0, 0.25, 0.5, 0.75, 1]}
_FLAT = {"showgrid": False, "zeroline": False, "fixedrange": True}
_GLYPHS = {
    "circle": "●",
    "square": "■",
    "diamond": "◆",
    "diamond-open": "◇",
    "cross": "✚",
    "x": "✕",
    "star": "★",
    "hexagram": "✶",
    "pentagon": "⬟",
    "bowtie": "⋈",
    "hourglass": "⧗",
    "triangle-up": "▲",
    "triangle-down": "▼",
    "triangle-right": "►",
    "triangle-left": "◄",
}

Trace = dict[str, Any]


def label(text: str, characters: int = LABEL_CHARACTERS) -> str:
    """Clip and escape a text for a chart, where Plotly would read some HTML, `$…$` and `%{…}`."""
    return html.escape(clipped(text, characters), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def figure(
    traces: Sequence[Trace], x_title: str = "", y_title: str = "", height: int = 340, **layout: Any
) -> go.Figure:
    """Make a figure in the shared look. The keys of `layout` may be paths, as in `yaxis_range`."""

    def axis(title: str) -> dict[str, Any]:
        font = {"size": FONT_SIZE - 1}
        return {"title": {"text": title, "font": font, "standoff": 8}, "tickfont": font, "automargin": True}

    base = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 24, "b": 8},
        "font": {"size": FONT_SIZE},
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": FONT_SIZE - 1}},
        "hoverlabel": {"font": {"size": FONT_SIZE}},
        "xaxis": axis(x_title),
        "yaxis": axis(y_title),
    }
    return go.Figure(list(traces), base).update_layout(**layout)


def marker(of: StrategyResult, size: int = 10) -> dict[str, Any]:
    return {"color": of.colour, "symbol": of.marker, "size": size}


def line(
    of: StrategyResult,
    x: Sequence[float],
    y: Sequence[float],
    among: Sequence[StrategyResult] = (),
    hover: str = "%{text}",
) -> Trace:
    """Draw a line with a few markers. Two lines of one strategy with different options differ by their dashes."""
    twins = [other.name for other in among if (other.colour, other.marker) == (of.colour, of.marker)]
    dash = _DASHES[twins.index(of.name) % len(_DASHES)] if of.name in twins else "solid"
    step = max(len(x) // _MARKERS_PER_LINE, 1)
    # Staggered, so that lines which coincide still show both their markers.
    offset = 2 * next((n for n, other in enumerate(among) if other.name == of.name), 0) % step
    sizes = [10 if n % step == offset else 0 for n in range(len(x))]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": label(of.name),
        "x": list(x),
        "y": list(y),
        "line": {"color": of.colour, "width": 2.5, "dash": dash},
        "marker": {**marker(of), "size": sizes, "opacity": 1, "line": {"width": 0}},
        "hovertemplate": f"{hover}<extra>{label(of.name)}</extra>",
    }


def error_bars(shares: Sequence[Share], colour: str = GREY) -> Trace:
    """Give the 95% interval of each share as the whiskers of a trace."""
    spans = [(share.value or 0, *(share.interval or (0, 0))) for share in shares]
    reach: dict[str, Any] = {
        "array": [high - value for value, _, high in spans],
        "arrayminus": [value - low for value, low, _ in spans],
    }
    return reach | {"color": colour, "thickness": 1.5, "width": 3}


def label_lines(
    chart: go.Figure, ends: Sequence[tuple[StrategyResult, float]], top: float, name: Callable[[str], str] = str
) -> go.Figure:
    """Name each line in the right margin, near the height at which it ends. The y axis runs from 0 to `top`."""
    gap = min((FONT_SIZE + 3) / (chart.layout.height - 90), 1 / max(len(ends) - 2, 1))
    places = _spread([end / top for _, end in ends], gap)
    margin = {"xref": "paper", "yref": "paper", "x": 1, "xanchor": "left", "yanchor": "middle", "xshift": 4}
    for (of, _), place in zip(ends, places, strict=True):
        text = f"{glyph(of)} <b>{label(name(of.name))}</b>"
        chart.add_annotation(margin, y=place, text=text, font_color=of.colour, font_size=FONT_SIZE, showarrow=False)
    longest = max((min(len(name(of.name)), LABEL_CHARACTERS) for of, _ in ends), default=0)
    return chart.update_layout(margin_r=int(36 + _PIXELS_PER_CHARACTER * longest), yaxis_range=[0, top])


def _spread(wanted: Sequence[float], gap: float) -> list[float]:
    """Find places between 0 and 1 near the wanted ones, at least `gap` apart."""
    order = sorted(range(len(wanted)), key=lambda n: wanted[n])
    places, floor, ceiling = list(wanted), 0.0, 1.0
    for n in order:
        places[n] = max(places[n], floor)
        floor = places[n] + gap
    for n in reversed(order):
        places[n] = min(places[n], ceiling)
        ceiling = places[n] - gap
    return places


def glyph(of: StrategyResult) -> str:
    """Give a strategy's marker as a character, for labels and tables."""
    return _GLYPHS.get(of.marker, "⬢")


def named(of: StrategyResult, characters: int = LABEL_CHARACTERS) -> str:
    """Write an axis label: the id, and the marker in its colour."""
    return f'{label(of.name, characters)} <span style="color:{html.escape(of.colour)}">{glyph(of)}</span>'


def mark(x: float, text: str = "", side: str = "center", dash: str = "dot") -> Trace:
    """Give the shape of an upright line across a chart. `side` is the end of its caption that stands over it."""
    caption = {"text": text, "textposition": "end", "textangle": 0, "yanchor": "bottom", "xanchor": side}
    place = {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "y domain"}
    return place | {"line": {"color": GREY, "width": 1.5, "dash": dash}, "label": caption | {"font": {"color": GREY}}}


def named_axis(names: Sequence[str], downwards: bool = True) -> Trace:
    """Give an axis whose places 0, 1, 2 and so on have these names."""
    ends = [-0.5, len(names) - 0.5]
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names), "range": ends[::-1] if downwards else ends}
    return _FLAT | ticks


def bar_chart(
    names: Sequence[str], parts: Sequence[Trace], notes: Sequence[tuple[float, str]], x_title: str, **layout: Any
) -> go.Figure:
    """Draw a row for each name, with the `parts` stacked in it, and its note written from the given x onwards."""
    rows = list(range(len(names)))
    bar = {"type": "bar", "orientation": "h", "y": rows, "hoverinfo": "text", "showlegend": False}
    text = {"type": "scatter", "mode": "text", "textposition": "middle right", "hoverinfo": "skip", "cliponaxis": False}
    written = {"x": [x for x, _ in notes], "y": rows, "text": [f"  {label(note, 60)}" for _, note in notes]}
    room = 20 + int(_PIXELS_PER_CHARACTER * max((len(note) for _, note in notes), default=0))
    x_axis = {"range": [0, max((x for x, _ in notes), default=0) or 1], "exponentformat": "none"}
    traces = [*(bar | part for part in parts), text | written | {"showlegend": False}]
    chart = figure(traces, x_title, "", 95 + 32 * len(rows), barmode="stack", xaxis=x_axis, yaxis=named_axis(names))
    return chart.update_layout(margin_r=room, **layout)


def dots(points: Sequence[tuple[float, float, str]], name: str = "", **look: Any) -> Trace:
    """Draw a marker at each point, which is its x, its y and its text on hover."""
    x, y, texts = ([point[part] for point in points] for part in range(3))
    place = {"type": "scatter", "mode": "markers", "x": x, "y": y, "cliponaxis": False}
    return place | {"name": name, "showlegend": bool(name), "marker": look, "hovertext": texts, "hoverinfo": "text"}


class Cell(NamedTuple):
    text: str
    hover: str
    colour: str
    ink: str


def grid(rows: Sequence[str], columns: Sequence[str], cells: Sequence[Sequence[Cell]], height: int) -> go.Figure:
    """Draw a table of coloured cells. A click on one gives its column as x and its row as y."""
    placed = [(x, y, cell) for y, row in enumerate(cells) for x, cell in enumerate(row)]
    colours = list(dict.fromkeys([GREY, *(cell.colour for *_, cell in placed)]))
    fill = {
        "type": "heatmap",
        "z": [[colours.index(cell.colour) + 0.5 for cell in row] for row in cells],
        "colorscale": [((n + edge) / len(colours), colour) for n, colour in enumerate(colours) for edge in (0, 1)],
    }
    fill_look = {"zmin": 0, "zmax": len(colours), "showscale": False, "xgap": 3, "ygap": 3, "hoverinfo": "skip"}
    # A heatmap's cells cannot be clicked, so the words stand on invisible markers.
    words = dots([(x, y, cell.hover) for x, y, cell in placed], symbol="square", size=26, opacity=0) | {
        "mode": "markers+text",
        "text": [cell.text for *_, cell in placed],
        "textfont": {"color": [cell.ink for *_, cell in placed], "size": FONT_SIZE - 2},
        "selected_marker_opacity": 0,
        "unselected_marker_opacity": 0,
    }
    heading = named_axis(columns, downwards=False) | {"side": "top", "tickfont_size": FONT_SIZE - 2}
    axes = {"xaxis": heading, "yaxis": named_axis(rows)}
    return figure([fill | fill_look, words], "", "", height, hoverdistance=60, dragmode=False, **axes)
