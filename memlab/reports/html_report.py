"""A run as one HTML file that needs no network. Every text from the run goes through `escape`."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from memlab.charts.cost import cost_bars, fidelity_against_cost
from memlab.charts.fidelity import fidelity_bars, probe_grid
from memlab.charts.tokens import token_growth
from memlab.context import cut
from memlab.formatting import NOT_MEASURED, counted, day, listed
from memlab.lab.findings import caveats, findings, problems
from memlab.lab.record import RunRecord
from memlab.lab.standings import Standing, headline_measure, standings
from memlab.lab.tables import figures_table
from memlab.models.prices import Price
from memlab.probes.delivery import evidence_for
from memlab.probes.verdicts import LOOKS, state_of
from memlab.scenario import Turn

# Even if some text escaped its escaping, the browser would fetch nothing for it.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
_PROBES_PER_GRID, _LONGEST_QUOTE = 50, 3000


def html_report(record: RunRecord, price: Price | None, caching: bool = False) -> str:
    found = standings(record, price, caching)
    title = escape(record.scenario.title)
    versions = ", ".join(f"{name} {version}" for name, version in record.versions.items())
    body = [
        f"<h1>{title}</h1>",
        _aside(_about(record)),
        _list(problems(record), "problems"),
        _list(findings(record, price, caching)),
        *(_charts(record, found, price, caching) if found else []),
        _section("The figures", _figures(found)) if found else "",
        _section("How to read them", _list(caveats(record, price))),
        *(_probes(record) if found and record.scenario.probes else []),
        f"<footer>{_aside(f'Made with {versions}.')}</footer>",
    ]
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title} · memlab</title>\n<style>{_resource('report.css')}</style></head>\n<body>\n"
        + "\n".join(filter(None, body))
        + f"\n<script>{get_plotlyjs()}</script>\n<script>{_resource('report.js')}</script></body></html>\n"
    )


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


def _charts(record: RunRecord, found: list[Standing], price: Price | None, caching: bool) -> list[str]:
    measure, scored = headline_measure(record), bool(found[0].headline.total)
    cost = _aside("Unpriced: no price is known for the model.")
    if price:
        cost = _chart(cost_bars(found), "Cost per strategy, split into conversation and upkeep")
        cost += _aside(f"If it ran on {price.model}, {'with' if caching else 'without'} prompt caching.")
    fidelity = _aside("Not measured: no probe has an answer that can be scored.")
    if scored:
        fidelity = _chart(fidelity_bars(found, measure), "Probes delivered and answered per strategy")
        fidelity += _aside("Delivered: the context held the fact. Answered: the reply gave it.")
    sections = [
        _section("Token growth", _chart(token_growth(record), "Input tokens by turn, a line per strategy")),
        f'<div class="pair">{_section("Cost", cost)}{_section("Fidelity", fidelity)}</div>',
    ]
    if price and scored and len(found) > 1:
        frontier = _chart(fidelity_against_cost(found, measure), "Fidelity against cost, with the frontier")
        sections.append(_section("Fidelity against cost", frontier))
    return sections


def _figures(found: list[Standing]) -> str:
    rows = figures_table(found)
    return _table(list(rows[0]), [list(map(escape, row.values())) for row in rows], "figures")


def _probes(record: RunRecord) -> list[str]:
    numbers, turns = range(len(record.scenario.probes)), record.scenario.turns
    grids = [
        _chart(probe_grid(record, numbers[start : start + _PROBES_PER_GRID]), "Each probe's verdict per strategy")
        for start in numbers[::_PROBES_PER_GRID]
    ]
    states = {state_of(probe) for result in record.played for probe in result.probes}
    legend = [f"{_verdict(state)} {escape(look.meaning)}" for state, look in LOOKS.items() if state in states]
    legend += ["↻ before a question: it was asked after a restart."] * bool(record.restarts)
    key = "".join(f"<div>{entry}</div>" for entry in legend)
    return [
        _section("Why each strategy forgot", f'{"".join(grids)}<div class="legend soft">{key}</div>'),
        _section("The probes", "\n".join(_probe(record, number, turns) for number in numbers)),
    ]


def _probe(record: RunRecord, number: int, turns: Sequence[Turn]) -> str:
    probe = record.scenario.probes[number]
    expected = " or ".join(f"“{answer}”" for answer in probe.answers) or "that it is not known"
    outdated = f" (no longer {listed(probe.stale)})" if probe.stale else ""
    facts = [probe.kind, *["generated"] * probe.generated, f"asked after turn {record.asked_after(probe) + 1}"]
    quotes = [
        _aside(f"Evidence, from turn {item.position + 1} ({item.reference}):")
        + f"<blockquote>{escape(cut(chr(10).join(item.texts), _LONGEST_QUOTE))}</blockquote>"
        for item in evidence_for(probe, turns, record.positions)
    ]
    rows = []
    for result in record.played:
        found = result.probes[number]
        delivered = {True: "yes", False: "no", None: NOT_MEASURED}[found.delivered]
        reply = escape(cut(found.answer or found.note or "(not asked)", _LONGEST_QUOTE))
        rows.append([escape(result.name), f"{found.context_tokens:,}", delivered, _verdict(state_of(found)), reply])
    return (
        f"<details><summary><b>{escape(probe.id)}</b> {escape(probe.question)}</summary>"
        f'<p>Expected: {escape(expected + outdated)} <span class="soft">· {escape(" · ".join(facts))}</span></p>'
        f"{''.join(quotes)}{_table(['strategy', 'tokens', 'delivered', 'verdict', 'reply'], rows, 'replies')}</details>"
    )


def _chart(figure: go.Figure, about: str) -> str:
    data = figure.update_layout(template="none").to_json().replace("<", "\\u003c")
    return (
        f'<div class="chart" role="img" aria-label="{escape(about)}" style="height:{figure.layout.height}px"></div>'
        f'<script type="application/json">{data}</script>'
    )


def _verdict(state: str) -> str:
    look = LOOKS[state]
    return f'<span class="verdict" style="background:{look.colour};color:{look.ink}">{look.sign} {look.word}</span>'


def _table(header: list[str], rows: list[list[str]], kind: str) -> str:
    """The cells are HTML already."""
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    lines = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f'<div class="scrolls"><table class="{kind}"><tr>{head}</tr>{lines}</table></div>'


def _section(title: str, content: str) -> str:
    return f"<section><h2>{title}</h2>{content}</section>"


def _list(sentences: Iterable[str], kind: str = "") -> str:
    entries = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return entries and f'<ul class="{kind}">{entries}</ul>'


def _aside(text: str) -> str:
    return f'<p class="soft">{escape(text)}</p>'


def _resource(name: str) -> str:
    return files("memlab.reports").joinpath(name).read_text(encoding="utf-8")
