"""The view that ranks strategies at one budget: its settings, starting and resuming it, and its results."""

import json
import time
from dataclasses import dataclass
from functools import partial

import streamlit as st

from memlab.base.formatting import counted
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab.bills.pricing import Pricing
from memlab.lab.charts.bars import MOST_KINDS, by_kind, fidelity_bars
from memlab.lab.play.bench import Bench
from memlab.lab.play.kinds_of_log import suitable_names
from memlab.lab.play.record import Settings
from memlab.lab.probes.result import ProbeResult
from memlab.lab.reports.json_data import bench_probe_rows, bench_summary
from memlab.lab.results.problems import warnings
from memlab.lab.results.tables import kinds_of, kinds_table, of_kind
from memlab.lab.results.totals import ANSWERED, DELIVERED, Results, Row, best_first, totals
from memlab.lab.results.verdict import bench_size, bench_verdict, comparison, is_unbound
from memlab.models.connection import Connection
from memlab.ui.recommend.choices import RecommendPage, chosen_names
from memlab.ui.recommend.evidence import forgetting
from memlab.ui.shared import background, state
from memlab.ui.shared.choosing import budget_input
from memlab.ui.shared.layout import bullets, download, row, show_chart, show_table
from memlab.ui.shared.real_model import approved_engine
from memlab.ui.shared.results import show_figures, show_warnings
from memlab.ui.shared.text import plain, warn

_SLOT = "bench"
_REDRAW_SECONDS = 3
_MOST_ROWS = 2000
_MEANINGS = {DELIVERED: "Delivered: the context held the fact.", ANSWERED: "Answered: the reply gave the fact."}


@dataclass(frozen=True)
class BenchChoices:
    scenarios: list[Scenario]
    names: list[str]
    settings: Settings
    connection: Connection
    pricing: Pricing


def show(scenarios: list[Scenario]) -> None:
    """Draw the settings, then the progress bar or the button that starts it, and the results so far."""
    choices = _controls(scenarios)
    bench, task = state.of(RecommendPage).bench, background.task(_SLOT, choices)
    with st.container():
        if bench is None or task is None:
            if background.still_running(_SLOT):
                st.info("Your benchmark with other choices is still running. Cancelling it loses no finished result.")
            else:
                _offer(choices, "Start")
            return
        done = task.done
        results = state.remembered("bench:results", (bench, bench.finished), bench.results)
        has_scores = results is not None and any(scored.deliverable for scored in results.scored)
        if not done:
            drawn = len(results.records) if results else 0
            background.follow(task, partial(_has_news, bench, drawn, time.monotonic()), _SLOT)
        elif found := list(filter(None, [*bench.problems(), task.error])):
            warn(*found)
            _offer(choices, "Go on" if bench.stopped else "Run what is missing")
        elif not has_scores:
            st.info("These conversations have no probe with an answer, and none could be made. Add some on Scenarios.")
    if results and has_scores:
        _results(bench, results)


def _controls(scenarios: list[Scenario]) -> BenchChoices:
    page, connection = state.of(RecommendPage), state.connection()
    choice = partial(state.bound, page)
    real = page.real and not connection.builtin
    with st.container(horizontal=True, vertical_alignment="bottom"):
        budget_input({**choice("budget"), "width": 170})
        names = chosen_names(state.remembered("bench:names", scenarios, lambda: suitable_names(scenarios)))
        with st.popover("Settings"), st.container(width=420):
            st.number_input("Only the first conversations", 1, value=None, placeholder="all", **choice("first"))
            st.toggle("Restart between sessions", help="Imported conversations have none.", **choice("restarts"))
            if not connection.builtin:
                st.toggle(plain(f"Use {connection.model} for upkeep and answers"), **choice("real"))
            slow = "It reads every window of a long context, which can take hours on LoCoMo."
            st.toggle("Ask the built-in reader too", help=slow, disabled=real, **choice("answers"))
    embedder = state.view().settings.embedder
    settings = Settings(budget=page.budget, answers=real or page.answers, restarts=page.restarts, embedder=embedder)
    used = connection if real or connection.builtin else Connection()
    return BenchChoices(scenarios[: page.first], names, settings, used, state.pricing())


def _has_news(bench: Bench, drawn: int, drawn_at: float) -> bool:
    """Say whether to draw again: at once for the first finished conversation, and now and then for later ones."""
    due = not drawn or time.monotonic() - drawn_at > _REDRAW_SECONDS
    return due and bench.finished > drawn


def _offer(choices: BenchChoices, label: str) -> None:
    """Draw the button that starts it. A benchmark never starts by itself."""

    def bench_on(engine: Engine) -> Bench:
        return Bench(choices.scenarios, choices.names, choices.settings, engine, pricing=choices.pricing)

    engine: Engine | None = None
    if not choices.connection.builtin:
        attempt = (choices, background.task(_SLOT))
        engine = approved_engine(_SLOT, lambda: bench_on(state.new_engine()).estimate(), label, attempt)
    else:
        turns = sum(len(scenario.turns) for scenario in choices.scenarios)
        with row():
            if st.button(label, type="primary", icon=":material/play_arrow:", key="bench:start"):
                engine = Engine(choices.connection, embedder=choices.settings.embedder)
            st.markdown(
                f"{counted(len(choices.scenarios), 'conversation')}, {counted(turns, 'turn')}. It is free, and each "
                "finished result is saved, so it can be stopped and resumed."
            )
    if engine:
        bench = state.of(RecommendPage).bench = bench_on(engine)
        background.start_job(_SLOT, bench, choices)
        st.rerun()


def _results(bench: Bench, results: Results) -> None:
    found, kinds = totals(results), len(kinds_of(results))
    show_warnings(warnings(results))
    st.markdown(bullets(bench_verdict(results)))
    with st.container(border=True, gap=None):
        st.subheader(bench_size(results, len(bench.scenarios)), anchor=False)
        ranking = fidelity_bars(best_first(found), results.measure)
        show_chart(ranking, "bench-ranking", alt="Share of probes per strategy, with intervals")
        st.caption(_MEANINGS[results.measure])
    if kinds > 1:
        with st.container(border=True):
            st.subheader("By kind of probe", anchor=False)
            show_chart(by_kind(results), "bench-kinds", alt="Share of probes per strategy and kind")
            st.caption(f"The share {results.measure}, over its 95% interval. n is the number of probes.")
            if kinds > MOST_KINDS:
                with st.expander(f"All {kinds:,} kinds"):
                    show_table(kinds_table(results))
    if len(results.plays) > 1:
        with st.container(border=True):
            _head_to_head(results)
    forgetting(found, results.settings.budget)
    show_figures(results)

    def probe_lines() -> str:
        return "".join(f"{json.dumps(probe)}\n" for probe in bench_probe_rows(results))

    with row():
        download("The figures (JSON)", "benchmark.json", lambda: json.dumps(bench_summary(bench, results)))
        download(f"All {counted(len(results.scored), 'probe')} (JSONL)", "benchmark-probes.jsonl", probe_lines)


@st.fragment
def _head_to_head(results: Results) -> None:
    st.subheader("Head to head", anchor=False)
    leaders = [total.name for total in sorted(best_first(totals(results)), key=is_unbound)]
    names = [setup.name for setup in results.plays]
    with st.container(horizontal=True):
        first = st.selectbox("Strategy", names, names.index(leaders[0]), key=f"bench:first:{names}")
        second = st.selectbox("Against", names, names.index(leaders[1]), key=f"bench:second:{names}")
        kind = st.selectbox("On", kinds_of(results), None, placeholder="every kind of probe", key="bench:kind")
    if first == second:
        st.info("Choose two different strategies.")
        return
    found = {total.name: total for total in totals(results, of_kind(kind) if kind else None)}
    one, other = found[first], found[second]
    (st.success if one.against(other).clear else st.info)(plain(comparison(one, other, results.measure)))
    pairs = list(zip(one.deciding, other.deciding, strict=True))
    if st.toggle("Only the probes on which they disagree", True, key="bench:disagree"):
        pairs = [pair for pair in pairs if len({results.passed(side.mark) for side in pair}) > 1]
    if pairs:
        _probes(results, pairs[:_MOST_ROWS], [first, second])
    if len(pairs) > _MOST_ROWS:
        st.caption(f"These are the first {_MOST_ROWS:,} of {len(pairs):,}. The download below has them all.")
    st.caption(
        "An exact test on the same probes: only those on which the two disagree say anything. "
        "Select a row to open its conversation on Compare, which shows what each strategy sent."
    )


def _probes(results: Results, pairs: list[tuple[Row, Row]], names: list[str]) -> None:
    def outcome(mark: ProbeResult) -> str:
        if results.measure == ANSWERED:
            return f"{'✓' if results.passed(mark) else '✗'} {mark.verdict}: {mark.answer or ''}"
        return "✓ delivered" if mark.delivered else f"✗ {mark.cause}"

    asked = [(one.scored.probe, results.records[one.scored.conversation].scenario) for one, _ in pairs]
    table = [
        {
            "question": probe.question,
            "expected": " or ".join(probe.answers),
            **{f"{name} ": outcome(side.mark) for name, side in zip(names, pair, strict=True)},
            "kind": probe.kind,
            "conversation": scenario.title,
        }
        for (probe, scenario), pair in zip(asked, pairs, strict=True)
    ]
    widths = {"question": st.column_config.TextColumn(width=290), "expected": st.column_config.TextColumn(width=130)}
    selection = st.dataframe(
        table,
        hide_index=True,
        height=35 * (min(len(pairs), 8) + 1) + 2,
        column_config=widths,
        on_select="rerun",
        selection_mode="single-row",
    ).selection
    for probe, scenario in (asked[number] for number in selection.rows if number < len(asked)):
        st.markdown(f"**{plain(probe.question)}**  \nExpected: {plain(' or '.join(probe.answers))}")
        if st.button("See what each one sent", icon=":material/compare_arrows:"):
            shared = results.settings.model_dump(include={"budget", "answers", "restarts", "context_limit"})
            state.compare(scenario.changed(probes=[probe]), names, **shared)
