"""What each strategy would cost, and fidelity against that cost."""

from math import log10

import plotly.graph_objects as go

from memlab.base.formatting import money
from memlab.lab.charts.style import FONT_SIZE, GREY, Trace, bar_axis, figure, label, marker
from memlab.lab.results.totals import Total, frontier


def cost_bars(found: list[Total]) -> go.Figure:
    """Draw each cost, split into conversation and upkeep. One with no price is left out, and not drawn as free."""
    priced = [(total.result, total.cost) for total in found if total.cost]
    results = [result for result, _ in priced]
    totals = [cost.total for _, cost in priced]
    rows = list(range(len(priced)))
    traces: list[Trace] = []
    for part, pattern in (("conversation", ""), ("upkeep", "/")):
        amounts = [getattr(cost, part) for _, cost in priced]
        fill = {"pattern": {"shape": pattern, "solidity": 0.45, "size": 6}}
        traces += [
            {
                "type": "bar",
                "orientation": "h",
                "x": amounts,
                "y": rows,
                "marker": {"color": [result.colour for result in results], **fill},
                "hovertext": [f"{part}: {label(money(amount))}" for amount in amounts],
                "hoverinfo": "text",
                "showlegend": False,
            },
            {
                "type": "bar",
                "name": part,
                "x": [None],
                "y": [None],
                "orientation": "h",
                "marker": {"color": GREY, **fill},
            },
        ]
    text = [
        f" {'≥ ' if r.upkeep_unknown else ''}{label(money(total))}" for r, total in zip(results, totals, strict=True)
    ]
    traces.append(
        {"type": "scatter", "mode": "text", "x": totals, "y": rows, "text": text, "textposition": "middle right"}
        | {"showlegend": False, "hoverinfo": "skip", "cliponaxis": False}
    )
    return figure(
        traces,
        "US dollars per conversation",
        barmode="stack",
        xaxis_exponentformat="none",
        xaxis_range=[0, 1.35 * max(totals, default=0) or 1],
        **bar_axis(results),
    )


def fidelity_against_cost(found: list[Total], measure: str) -> go.Figure:
    """Draw a point for each strategy, and a line through the frontier: those that no other strategy beats on both."""
    found = [total for total in found if not total.result.upkeep_unknown]
    points = [(s, s.cost.total, s.headline.value or 0) for s in found if s.cost and s.cost.total and s.headline.total]
    best = [point for total in frontier(found) for point in points if point[0] is total]
    traces: list[Trace] = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": "frontier: nothing is both cheaper and better",
            "x": [cost for _, cost, _ in best],
            "y": [share for _, _, share in best],
            "line": {"color": GREY, "dash": "dash", "shape": "hv"},
            "hoverinfo": "skip",
        }
    ]
    for total, cost, share in points:
        bound = "at least " if total.result.rewrites_text and measure == "delivered" else ""
        hover = f"{label(total.name)}: {bound}{total.headline.in_full()}, {label(money(cost))}"
        traces.append(
            {"type": "scatter", "mode": "markers", "x": [cost], "y": [share], "marker": marker(total.result, 17)}
            | {"hovertext": hover, "hoverinfo": "text", "showlegend": False}
        )
    low, high = (log10(pick((cost for _, cost, _ in points), default=1)) for pick in (min, max))
    pad = max(high - low, 0.3) * 0.08
    x_range = [low - pad, high + 2.5 * pad]
    ticks = "D2" if x_range[1] - x_range[0] > 0.75 else None  # at 1, 2 and 5: every digit would overlap
    return figure(
        traces,
        "US dollars per conversation (log scale)",
        f"probes {measure}",
        380,
        showlegend=True,
        annotations=_labels(points, x_range, [total for total, _, _ in best]),
        xaxis={"type": "log", "range": x_range, "tickformat": ".2~r", "dtick": ticks},
        yaxis={"range": [-0.08, 1.12], "tickformat": ".0%", "dtick": 0.25},
    )


def _labels(
    points: list[tuple[Total, float, float]], x_range: list[float], on_line: list[Total]
) -> list[dict[str, object]]:
    """Put each name at the nearest free place beside its point, on a plot of about 700 by 280 pixels."""
    spots = [(700 * (log10(cost) - x_range[0]) / (x_range[1] - x_range[0]), -233 * share) for _, cost, share in points]
    taken = [(x - 9, x + 9, y) for x, y in spots]
    notes: list[dict[str, object]] = []
    for (total, cost, share), (x, y) in zip(points, spots, strict=True):
        width = 8.5 * len(label(total.name))
        heights = (0, -20, 20, -40, 40, -60, 60, -80)[any(total is other for other in on_line[:-1]) :]
        places = [(dx, dy) for dy in heights for dx in (13, -13 - width)]
        dx, dy = next(
            (
                (dx, dy)
                for dx, dy in places
                if x + dx > 0
                and all(x + dx > right or x + dx + width < left or abs(y + dy - at) > 17 for left, right, at in taken)
            ),
            places[0],
        )
        taken.append((x + dx, x + dx + width, y + dy))
        notes.append(
            {"text": f"<b>{label(total.name)}</b>", "font": {"color": total.result.colour, "size": FONT_SIZE}}
            | {"x": log10(cost), "y": share, "ax": 13 if dx > 0 else -13, "ay": dy, "standoff": 8, "arrowwidth": 1}
            | {"xanchor": "left" if dx > 0 else "right", "arrowcolor": total.result.colour}
        )
    return notes
