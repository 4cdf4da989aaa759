"""The bars and grids: what each strategy cost and remembered, and where a log's money went."""

import textwrap
from collections.abc import Sequence

import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from memlab.base.formatting import money, percent
from memlab.builtin.asking import around_gap, is_gap
from memlab.lab.bills.spending import Spending
from memlab.lab.charts.style import GREY, SHARES, SPENT_ON, Cell, bar_chart, dots, error_bars, grid, label, named
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.result import BLACK, LOOKS, state_of
from memlab.lab.results.names import short_name
from memlab.lab.results.problems import NOT_RANKED
from memlab.lab.results.tables import totals_by_kind
from memlab.lab.results.totals import Results, Total, best_first, totals
from memlab.lab.results.verdict import is_unbound

MOST_KINDS = 6
_MOST_COLUMNS_WITH_WORDS = 7
_PAST_THE_RING = 1.03  # a count written at 100% would lose its first digit under one
_MOST_LINES, _LINE_PIXELS = 3, 18
_SHADES = ["rgb(243, 246, 250)", "rgb(111, 177, 232)"]  # light throughout, so that dark text reads in either theme


def cost_bars(found: list[Total]) -> go.Figure:
    """Draw each cost, split into conversation and upkeep. One with no price is left out, and not drawn as free."""
    priced = [(total.result, total.cost) for total in found if total.cost]
    parts = []
    for part, hatching in (("conversation", ""), ("upkeep", "/")):
        amounts = [getattr(cost, part) for _, cost in priced]
        look = {"color": [result.colour for result, _ in priced], "pattern": {"shape": hatching, "solidity": 0.45}}
        parts.append({"x": amounts, "marker": look, "hovertext": [f"{part}: {label(money(usd))}" for usd in amounts]})
    notes = [(cost.total, _at_least(money(cost.total), result.upkeep_unknown)) for result, cost in priced]
    names = [named(result, 20) for result, _ in priced]
    return bar_chart(names, parts, notes, "US dollars per conversation (hatched: upkeep)")


def fidelity_bars(found: list[Total], measure: str) -> go.Figure:
    """Draw the deciding measure as a bar with its 95% interval, and the other measure as a ring."""
    rows = [total for total in found if total.headline.total]
    shares, hatching = [total.headline for total in rows], ["/" if is_unbound(total) else "" for total in rows]
    bar = {
        "x": [share.value for share in shares],
        "error_x": error_bars(shares),
        "marker": {"color": [total.result.colour for total in rows], "pattern": {"shape": hatching}},
        "hovertext": [f"{measure}: {share.in_full()}" for share in shares],
    }
    counts = [_at_least(f"{percent(total.fidelity)} · {total.headline}", total.lower_bound) for total in rows]
    notes = [
        (_PAST_THE_RING, count if total.ranked else f"{count} ({NOT_RANKED})")
        for total, count in zip(rows, counts, strict=True)
    ]
    key = " (hatched: no budget)" if any(hatching) else ""
    title = f"share of {found[0].probe_noun} {measure}, with 95% interval{key}"
    chart = bar_chart([named(total.result, 20) for total in rows], [bar], notes, title, xaxis=SHARES, showlegend=True)
    other = "answered" if measure == "delivered" else "delivered"
    beside = [getattr(total, other) for total in rows]
    rings = [(share.value, row, f"{other}: {share.in_full()}") for row, share in enumerate(beside) if share.total]
    return chart.add_trace(dots(rings, other, color="white", size=11, line={"color": "#222", "width": 2}))


def spending_bars(spending: Spending) -> go.Figure:
    """Draw a bar for each group of a log's spending, divided by tool or by cause."""
    groups = spending.groups
    inside = {"textposition": "inside", "insidetextanchor": "middle", "textangle": 0, "textfont_color": "white"}
    parts = [
        {
            "x": [part.usd],
            "y": [list(groups).index(part.group)],
            "text": label(part.name),
            "marker": {"color": SPENT_ON.get(part.group, GREY), "line": {"color": "white", "width": 1}},
            "hovertext": f"{label(part.name) or part.group}: {label(money(part.usd))}",
            **inside,
        }
        for part in spending.parts
    ]
    notes = [(usd, f"{money(usd)} ({percent(usd / spending.total)})") for usd in groups.values()]
    return bar_chart(list(groups), parts, notes, "US dollars", uniformtext={"minsize": 12, "mode": "hide"})


def by_kind(results: Results) -> go.Figure:
    """Draw a column for each of the commonest kinds of probe. Each cell has its share and interval."""

    def cell(total: Total) -> Cell:
        low, high = total.headline.interval or (0, 0)
        text = f"<b>{_at_least(percent(total.fidelity), total.lower_bound)}</b><br>{100 * low:.0f}–{100 * high:.0f}"
        (shade,) = sample_colorscale(_SHADES, [total.fidelity])
        return Cell(text, f"{label(total.name)}: {total.headline.in_full()}", shade, BLACK)

    order, kinds = best_first(totals(results)), list(totals_by_kind(results).items())[:MOST_KINDS]
    columns = [f"{label(kind, 84 // len(kinds))}<br>n={of[order[0].name].headline.total:,}" for kind, of in kinds]
    cells = [[cell(of[total.name]) for _, of in kinds] for total in order]
    return grid([named(total.result, 20) for total in order], columns, cells, 70 + 44 * len(order)).update_xaxes(
        tickangle=0
    )


def probe_grid(record: RunRecord, numbers: Sequence[int] | None = None, question_characters: int = 42) -> go.Figure:
    """Draw a row for each probe and a column for each strategy, with the verdict in each cell."""
    played, probes = record.played, record.scenario.probes
    wordy = len(played) <= _MOST_COLUMNS_WITH_WORDS

    def cell(result: StrategyResult, number: int, question: str) -> Cell:
        state = state_of(result.probes[number])
        look, hover = LOOKS[state], f"{question}<br>{label(result.name)}: <b>{state}</b>"
        return Cell(look.word if wordy else look.sign, hover, look.colour, look.ink)

    rows, cells, most_lines = [], [], 1
    for number in range(len(probes)) if numbers is None else numbers:
        lines = _wrapped(probes[number].question, question_characters)
        question, most_lines = "<br>".join(lines), max(most_lines, len(lines))
        rows.append(f"↻ {question}" if record.follows_restart(probes[number]) else question)
        cells.append([cell(result, number, question) for result in played])
    height = (10 + _LINE_PIXELS * most_lines) * len(rows) + (85 if wordy else 110)
    return grid(rows, [_heading(result, record, wordy) for result in played], cells, height)


def _at_least(figure: str, is_lower_bound: bool) -> str:
    return f"at least {figure}" if is_lower_bound else figure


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
