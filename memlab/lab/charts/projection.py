"""The cost of a conversation as it grows: solid where it was measured, dotted where it is projected."""

import plotly.graph_objects as go

from memlab.lab.charts.style import FONT_SIZE, GREY, figure, label, label_lines, line
from memlab.lab.recommend.projection import Outlook

_MOST_POINTS = 200


def projected_cost(outlook: Outlook, caching: bool) -> go.Figure:
    traces, ends, measured = [], [], 0
    strategies = [total.result for total in outlook.totals]
    for strategy in strategies:
        own = outlook.projections[strategy.name]
        costs, measured = own.costs(caching)[: outlook.turns], own.measured
        if not costs:
            continue
        for first, last, projected in ((1, min(measured, len(costs)), False), (measured, len(costs), True)):
            if last < first + projected:
                continue
            turns = [*range(first, last, max((last - first) // _MOST_POINTS, 1)), last]
            hover = "turn %{x:,}: &#36;%{y:,.4f}" + (" (projected)" if projected else "")
            trace = line(strategy, turns, [costs[turn - 1] for turn in turns], strategies, hover)
            trace["line"]["dash"] = "dot" if projected else "solid"
            traces.append(trace if projected or last == len(costs) else trace | {"mode": "lines"})
        if own.overflow and own.overflow <= outlook.turns:
            stop = {
                "type": "scatter",
                "mode": "markers+text",
                "x": [len(costs)],
                "y": costs[-1:],
                "text": ["overflows"],
            }
            look = {"marker": {"symbol": "x", "size": 13, "color": strategy.colour}, "textposition": "top center"}
            about = f"{label(strategy.name)} overflows at turn {own.overflow:,}<extra></extra>"
            traces.append(stop | look | {"hovertemplate": about, "cliponaxis": False})
        ends.append((strategy, costs[-1]))
    chart = figure(
        traces,
        "turn",
        "cost so far (US dollars)",
        360,
        xaxis_range=[0, outlook.turns * 1.01],
        yaxis_exponentformat="none",
    )
    if measured < outlook.turns:
        chart.add_vrect(measured, outlook.turns * 1.01, fillcolor=GREY, opacity=0.1, line_width=0, layer="below")
        note = {"text": "projected", "font": {"color": GREY, "size": FONT_SIZE}, "showarrow": False, "xshift": 6}
        chart.add_annotation(note | {"x": measured, "xanchor": "left", "yref": "paper", "y": 1, "yanchor": "top"})
    return label_lines(chart, ends, 1.1 * max((end for _, end in ends), default=0) or 1)
