"""A run or a recommendation as one HTML file that needs no network. Every text goes through `escape`."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from html import escape
from importlib.resources import files

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

import memlab
from memlab.base.formatting import NOT_MEASURED, counted, day
from memlab.conversation.context import cut
from memlab.conversation.scenario import Turn
from memlab.lab.bills.spending import Spending, where_the_money_goes
from memlab.lab.charts.bars import cost_bars, fidelity_bars, probe_grid, spending_bars
from memlab.lab.charts.curves import budget_curves, fidelity_against_cost
from memlab.lab.charts.tokens import token_growth
from memlab.lab.play.record import RunRecord
from memlab.lab.probes.delivery import evidence_for
from memlab.lab.probes.result import LOOKS, expected, legend, state_of
from memlab.lab.recommend import summary
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.wording import VerdictLine, verdict_of
from memlab.lab.results.caveats import about_the_rates, caveats, priced_as
from memlab.lab.results.problems import problems, warnings, why_unscored
from memlab.lab.results.tables import bill_table, figures_table
from memlab.lab.results.totals import Results, Total, totals
from memlab.lab.results.verdict import choice, verdict
from memlab.models.prices import Price

_PROBES_PER_GRID, _LONGEST_QUOTE = 50, 3000
# Even if some text escaped its escaping, the browser would fetch nothing for it.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def page(title: str, body: list[str], made_with: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)} · memlab</title>\n<style>{_resource('report.css')}</style></head>\n<body>\n"
        + "\n".join(filter(None, [*body, f"<footer>{aside(f'Made with {made_with}.')}</footer>"]))
        + f"\n<script>{get_plotlyjs()}</script>\n<script>{_resource('report.js')}</script></body></html>\n"
    )


def chart(figure: go.Figure, about: str) -> str:
    data = figure.update_layout(template="none").to_json().replace("<", "\\u003c")
    return (
        f'<div class="chart" role="img" aria-label="{escape(about)}" style="height:{figure.layout.height}px"></div>'
        f'<script type="application/json">{data}</script>'
    )


def text_table(rows: list[dict[str, str]], kind: str) -> str:
    return table(list(rows[0]), [list(map(escape, row.values())) for row in rows], kind)


def table(header: list[str], rows: list[list[str]], kind: str) -> str:
    """Write a table whose cells are HTML already."""
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    lines = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f'<div class="scrolls"><table class="{kind}">{head and f"<tr>{head}</tr>"}{lines}</table></div>'


def section(title: str, content: str) -> str:
    return f"<section><h2>{title}</h2>{content}</section>"


def money_section(spending: Spending | None) -> str:
    if spending is None:
        return ""
    ceiling, parts, *costliest = spending.sentences()
    content = f"<p>{escape(ceiling)}</p>{chart(spending_bars(spending), parts)}{bullets(costliest, 'soft')}"
    return section("Where the money goes", content)


def bullets(sentences: Iterable[str], kind: str = "") -> str:
    entries = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return entries and f'<ul class="{kind}">{entries}</ul>'


def aside(text: str) -> str:
    return f'<p class="soft">{escape(text)}</p>'


def _resource(name: str) -> str:
    return files("memlab.lab.reports").joinpath(name).read_text(encoding="utf-8")


def html_report(results: Results) -> str:
    (record,) = results.records
    found, price = totals(results), results.price
    versions = ", ".join(f"{name} {version}" for name, version in record.versions.items())
    body = [
        f"<h1>{escape(record.scenario.title)}</h1>",
        aside(_about(record)),
        bullets([*problems(results), *warnings(results)], "problems"),
        f"<p><b>{escape(choice(results))}</b></p>",
        bullets(verdict(results)),
        money_section(where_the_money_goes([record], results.pricing)),
        *(_charts(results, found) if found else []),
        section("The figures", text_table(figures_table(found), "figures")) if found else "",
        _bill(found, price) if found and price else "",
        section("How to read them", bullets(caveats(results))),
        *(_probes(record) if found and record.scenario.probes else []),
    ]
    return page(record.scenario.title, body, versions)


def _about(record: RunRecord) -> str:
    settings, scenario = record.settings, record.scenario
    sizes = ((len(record.exchanges), "turn"), (len(scenario.sessions), "session"), (len(scenario.probes), "probe"))
    facts = [
        f"A comparison of agent memories, run on {day(record.started)}",
        ", ".join(counted(*size) for size in sizes),
        f"{'live' if settings.live else 'replayed'} with the model {settings.model}",
        f"a budget of {settings.budget:,} tokens" if settings.budget else "",
        f"a context limit of {settings.context_limit:,} tokens" if settings.context_limit else "",
        counted(len(record.restarts), "restart") if record.restarts else "",
    ]
    return " · ".join(filter(None, facts))


def _charts(results: Results, found: list[Total]) -> list[str]:
    record, measure = results.records[0], results.measure
    priced, scored = bool(found[0].cost), bool(found[0].headline.total)
    cost = aside("Unpriced: no price is known for the model.")
    if priced:
        cost = chart(cost_bars(found), "Cost per strategy, split into conversation and upkeep")
        cost += aside(f"If it ran on {priced_as(results)}.")
    fidelity = aside(why_unscored(results))
    if scored:
        fidelity = chart(fidelity_bars(found, measure), "Probes delivered and answered per strategy")
        fidelity += aside("Delivered: the context held the fact. Answered: the reply gave it.")
    sections = [
        section("Token growth", chart(token_growth(record), "Input tokens by turn, a line per strategy")),
        f'<div class="pair">{section("Cost", cost)}{section("Fidelity", fidelity)}</div>',
    ]
    if priced and scored and len(found) > 1:
        frontier = chart(fidelity_against_cost(found, measure), "Fidelity against cost, with the frontier")
        sections.append(section("Fidelity against cost", frontier))
    return sections


def _bill(found: list[Total], price: Price) -> str:
    items = text_table(bill_table(found), "figures")
    return section("How the cost adds up", aside(about_the_rates(price)) + items)


def _probes(record: RunRecord) -> list[str]:
    numbers, turns = range(len(record.scenario.probes)), record.scenario.turns
    grids = [
        chart(probe_grid(record, numbers[start : start + _PROBES_PER_GRID]), "Each probe's verdict per strategy")
        for start in numbers[::_PROBES_PER_GRID]
    ]
    key = legend((mark for result in record.played for mark in result.probes), bool(record.restarts))
    return [
        section("Why each strategy forgot", f'{"".join(grids)}<div class="soft">{key}</div>'),
        section("The probes", "\n".join(_probe(record, number, turns) for number in numbers)),
    ]


def _probe(record: RunRecord, number: int, turns: Sequence[Turn]) -> str:
    probe = record.scenario.probes[number]
    facts = [
        probe.kind,
        *(["generated"] if probe.generated else []),
        f"asked after turn {record.asked_after(probe) + 1}",
    ]
    quotes = [
        aside(f"Evidence, from turn {item.position + 1} ({item.reference}):")
        + f"<blockquote>{escape(cut(chr(10).join(item.texts), _LONGEST_QUOTE))}</blockquote>"
        for item in evidence_for(probe, turns, record.positions)
    ]
    rows = []
    for result in record.played:
        found = result.probes[number]
        delivered = {True: "yes", False: "no", None: NOT_MEASURED}[found.delivered]
        reply = escape(cut(found.answer or found.note or "(not asked)", _LONGEST_QUOTE))
        rows.append([escape(result.name), f"{found.context_tokens:,}", delivered, LOOKS[state_of(found)].badge, reply])
    return (
        f"<details><summary><b>{escape(probe.id)}</b> {escape(probe.question)}</summary>"
        f'<p>Expected: {escape(expected(probe))} <span class="soft">· {escape(" · ".join(facts))}</span></p>'
        f"{''.join(quotes)}{table(['strategy', 'tokens', 'delivered', 'verdict', 'reply'], rows, 'replies')}</details>"
    )


def verdict_report(advice: Advice, monthly: int) -> str:
    """Write a recommendation to hand on. Of the conversations it quotes only titles and the worst cases."""
    verdict, traffic = verdict_of(advice, monthly), advice.traffic
    curves = budget_curves(advice, against_cost=advice.baseline.overall.cost is not None)
    body = [
        f"<h1>{escape(verdict.headline)}</h1>",
        aside(f"{summary.heading(traffic)}. {advice.required}"),
        table([], [_cells(line) for line in verdict.lines], "lead"),
        bullets(verdict.notes),
        bullets(summary.warnings(advice.sweep), "problems"),
        money_section(summary.spending(advice.sweep)),
        section("Each strategy at its best", text_table(summary.verdict_rows(advice), "verdicts")),
        section(
            "What a larger budget buys",
            chart(curves, "Fidelity at each budget, a curve per strategy") + aside(summary.about_the_curves(advice)),
        ),
    ]
    if len(traffic.scenarios) > 1:
        body.append(section("Each conversation", text_table(summary.conversation_rows(advice), "verdicts")))
    body.append(section("What it rests on", bullets([*summary.scope(advice), *caveats(advice.results)])))
    return page(f"A memory for {traffic.name}", body, f"memlab {memlab.__version__} on {day(datetime.now())}")


def _cells(line: VerdictLine) -> list[str]:
    code = f"<pre>{escape(line.code)}</pre>" if line.code else ""
    return [line.title, escape(line.text) + code + bullets(line.cases)]
