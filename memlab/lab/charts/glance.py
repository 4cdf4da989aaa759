"""The charts of Compare's first screen: plain bars with plain names. Every qualification is in the hover.

The bars are HTML, styled by `assets/app.css`, so that they are on screen before the browser has loaded Plotly.
"""

from dataclasses import dataclass
from html import escape

import plotly.graph_objects as go

from memlab.base.formatting import money, percent
from memlab.base.statistics import Share
from memlab.lab.bills.spending import Spending
from memlab.lab.charts.style import GREY, SPENT_ON, glyph
from memlab.lab.charts.tokens import token_growth
from memlab.lab.play.record import RunRecord
from memlab.lab.results.names import explanation, short_name
from memlab.lab.results.problems import NOT_RANKED
from memlab.lab.results.statuses import send_the_same
from memlab.lab.results.totals import Total

_ROW_PIXELS, _LEAST_HEIGHT, _MOST_HEIGHT = 41, 200, 330


@dataclass(frozen=True)
class Bar:
    """One row of the charts."""

    name: str
    score: Share
    """What its bar shows: the headline, or on a log with a bill the actions that had all that they needed."""
    totals: list[Total]
    """The strategies that share the row, because they sent the same."""

    @property
    def total(self) -> Total:
        return self.totals[0]

    @property
    def ids(self) -> str:
        return ", ".join(total.name for total in self.totals)


def bars(record: RunRecord, found: list[Total]) -> list[Bar]:
    """Make a row for each strategy that differs from the others: a log as it ran, and then the best first."""
    rows: list[Bar] = []
    by_actions = counts_actions(found)
    for total in found:
        twin = next((row for row in rows if _alike(record, row.total, total)), None)
        if twin:
            twin.totals.append(total)
        else:
            score = total.actions_whole if by_actions else total.headline
            rows.append(Bar(short_name(total.name, record.settings.budget), score, [total]))
    return sorted(rows, key=_rank)


def counts_actions(found: list[Total]) -> bool:
    return any(total.is_as_logged and total.actions_whole.total for total in found)


def _alike(record: RunRecord, one: Total, other: Total) -> bool:
    if one.is_as_logged or other.is_as_logged:
        return False
    figures = {(total.headline.hits, total.price_tag, total.ranked) for total in (one, other)}
    return len(figures) == 1 and send_the_same(record, one.result, other.result)


def _rank(row: Bar) -> tuple[bool, bool, float, bool, float]:
    total = row.total
    return not total.is_as_logged, not total.ranked, -row.score.hits, total.upkeep_unknown, total.expense


def fidelity(rows: list[Bar]) -> str:
    lines = []
    for row in rows:
        count = [str(row.score)] if row.total.ranked else [str(row.score), NOT_RANKED]
        lines.append(_name(row) + _bar(row, [row.score.value or 0], count, _about_fidelity(row)))
    return _table(lines, named=True)


def cost(rows: list[Bar], named: bool = False) -> str:
    """Draw each row's cost, and after it, paler, that of fetching again what it dropped."""
    dearest, lines = max(row.total.expense for row in rows) or 1, []
    for row in rows:
        total = row.total
        usd, again = total.cost.total if total.cost else 0, total.refetch_usd or 0
        amount = [money(usd)]
        if total.upkeep_unknown or again:
            amount.append("or more" if total.upkeep_unknown else f"+ {money(again)}")
        bar = _bar(row, [usd / dearest, again / dearest], amount, _about_cost(total))
        lines.append(_name(row) + bar if named else bar)
    return _table(lines, named)


def bill(spending: Spending) -> str:
    """Draw a log's bill as one strip, with a part for each group and a key below it."""
    parts, key = "", ""
    for group, usd in spending.groups.items():
        share, colour = usd / spending.total, SPENT_ON.get(group, GREY)
        parts += f'<i style="width:{share:.2%};background:{colour}"></i>'
        key += f'<span><b style="color:{colour}">■</b> {group} {percent(share)}</span>'
    return f'<div class="bill"><div>{parts}</div><div>{key}</div></div>'


def tokens(record: RunRecord, rows: list[Bar]) -> go.Figure:
    height = min(max(_ROW_PIXELS * len(rows), _LEAST_HEIGHT), _MOST_HEIGHT)
    return token_growth(record, results=[row.total.result for row in rows], height=height, narrow=True)


def _about_fidelity(row: Bar) -> list[str]:
    total, lines = row.total, [f"With its 95% interval: {row.score.in_full()}."]
    if total.lower_bound:
        lines.append("It may be more: this memory rewords facts, and a reworded fact can go unrecognised.")
    shares = {
        "Facts and values sent": total.delivered,
        "Questions answered": total.answered,
        "Actions that had all they needed": total.actions_whole,
        "The user's instructions kept": total.instructions_kept,
    }
    return lines + [f"{name}: {share}." for name, share in shares.items() if share.total and share != row.score]


def _about_cost(total: Total) -> list[str]:
    if total.cost is None:
        return []
    parts = {
        "Replies": total.cost.conversation,
        "Writing the memory": total.cost.upkeep,
        "Fetching again": total.refetch_usd,
        "1,000 conversations": 1000 * total.expense,
    }
    return [f"{name}: {money(usd)}" for name, usd in parts.items() if usd]


def _table(lines: list[str], named: bool) -> str:
    rows = "".join(f'<div role="row" style="height:{_ROW_PIXELS}px">{line}</div>' for line in lines)
    return f'<div role="table" class="{"bars named" if named else "bars"}">{rows}</div>'


def _name(row: Bar) -> str:
    result, about = row.total.result, [row.ids, explanation(row.total.name)]
    marker = f'<span style="color:{escape(result.colour)}">{glyph(result)}</span>'
    name = f"<div><b>{escape(row.name)}</b> {marker}</div><div><small>{escape(row.ids)}</small></div>"
    return f'<div role="rowheader" tabindex="0">{name}{_hover(about)}</div>'


def _bar(row: Bar, shares: list[float], figure: list[str], about: list[str]) -> str:
    colour = escape(row.total.result.colour)
    parts = "".join(f'<i style="width:{share:.2%};background:{colour}"></i>' for share in shares)
    written = "".join(f"<div>{escape(line)}</div>" for line in figure)
    return f'<div role="cell" class="bar" tabindex="0">{parts}{_hover(about)}</div><div role="cell">{written}</div>'


def _hover(lines: list[str]) -> str:
    return f'<div role="tooltip">{"".join(f"<div>{escape(line)}</div>" for line in lines)}</div>'
