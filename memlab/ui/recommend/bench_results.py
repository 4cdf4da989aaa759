"""The sections of a benchmark, from the answer down to the probes."""

import json

import streamlit as st

from memlab.base.formatting import counted
from memlab.lab.charts.bars import MOST_KINDS, by_kind, fidelity_bars
from memlab.lab.play.bench import Bench
from memlab.lab.probes.result import ProbeResult
from memlab.lab.reports.json_data import bench_probe_rows, bench_summary
from memlab.lab.results.caveats import caveats, priced_as
from memlab.lab.results.problems import warnings
from memlab.lab.results.tables import figures_table, kinds_of, kinds_table, of_kind
from memlab.lab.results.totals import ANSWERED, DELIVERED, Results, Row, best_first, totals
from memlab.lab.results.verdict import bench_size, bench_verdict, comparison, is_unbound
from memlab.ui.recommend.evidence import forgetting
from memlab.ui.shared import chart, state
from memlab.ui.shared.notices import show_warnings
from memlab.ui.shared.text import plain

_MOST_ROWS = 2000
_MEANINGS = {DELIVERED: "Delivered: the context held the fact.", ANSWERED: "Answered: the reply gave the fact."}


def show(bench: Bench, results: Results) -> None:
    show_warnings(warnings(results))
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in bench_verdict(results)))
    with st.container(border=True, gap=None):
        st.subheader(bench_size(results, len(bench.scenarios)), anchor=False)
        chart.show(
            fidelity_bars(best_first(totals(results)), results.measure),
            "bench-ranking",
            alt="Share of probes per strategy, with intervals",
        )
        st.caption(_MEANINGS[results.measure])
    if len(kinds_of(results)) > 1:
        with st.container(border=True):
            _kinds(results)
    if len(results.plays) > 1:
        with st.container(border=True):
            _head_to_head(results)
    forgetting(totals(results), results.settings.budget)
    _figures(bench, results)


def _kinds(results: Results) -> None:
    st.subheader("By kind of probe", anchor=False)
    chart.show(by_kind(results), "bench-kinds", alt="Share of probes per strategy and kind")
    st.caption(f"The share {results.measure}, over its 95% interval. n is the number of probes.")
    if (count := len(kinds_of(results))) > MOST_KINDS:
        with st.expander(f"All {count:,} kinds"):
            st.dataframe(kinds_table(results), hide_index=True, height="content")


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
        pairs = [pair for pair in pairs if len({results.passed(row.mark) for row in pair}) > 1]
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
            **{f"{name} ": outcome(row.mark) for name, row in zip(names, pair, strict=True)},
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


def _figures(bench: Bench, results: Results) -> None:
    st.subheader("The figures", anchor=False)
    st.dataframe(figures_table(best_first(totals(results))), hide_index=True, height="content")
    notes = [f"Tokens and costs are for one conversation, on {priced_as(results)}.", *caveats(results)]
    st.caption("\n".join(f"- {plain(note)}" for note in notes))
    downloads = {
        ("The figures (JSON)", "benchmark.json"): lambda: json.dumps(bench_summary(bench, results)),
        (f"All {counted(len(results.scored), 'probe')} (JSONL)", "benchmark-probes.jsonl"): lambda: "".join(
            f"{json.dumps(row)}\n" for row in bench_probe_rows(results)
        ),
    }
    with st.container(horizontal=True):
        for (title, name), content in downloads.items():
            st.download_button(title, content, name, on_click="ignore", icon=":material/download:")
