"""What Compare, Recommend and Past runs all show of results: warnings, spending, figures and downloads."""

from collections.abc import Callable, Sequence

import streamlit as st

from memlab.builtin.model_files import multilingual_embedder
from memlab.lab.archive import to_json
from memlab.lab.bills.spending import Spending
from memlab.lab.charts.bars import spending_bars
from memlab.lab.library import file_stem
from memlab.lab.play.record import RunRecord
from memlab.lab.reports.csv_tables import probes_csv, strategies_csv, turns_csv
from memlab.lab.reports.html import html_report
from memlab.lab.results.caveats import about_the_rates, caveats, priced_as
from memlab.lab.results.problems import FLAG_HINT
from memlab.lab.results.tables import bill_table, figures_table
from memlab.lab.results.totals import Results, best_first, totals
from memlab.models.embeddings import MULTILINGUAL
from memlab.ui.shared import state
from memlab.ui.shared.layout import bullets, download, row, show_chart, show_table
from memlab.ui.shared.text import plain


def show_warnings(found: Sequence[str]) -> None:
    """Show the warnings, with the multilingual embedder on offer where one of them calls for it."""
    if not found:
        return
    with row(wrap=False):
        st.warning("\n\n".join(plain(text.removesuffix(FLAG_HINT)) for text in found), icon=":material/warning:")
        if any(text.endswith(FLAG_HINT) for text in found):
            st.button(
                f"Use the multilingual embedder{download_size()}",
                key="use-multilingual",
                icon=":material/translate:",
                type="primary",
                width=210,
                on_click=lambda: state.view().change(embedder=MULTILINGUAL),
            )


def download_size() -> str:
    model = multilingual_embedder()
    return "" if model.present else f" ({model.download_mb} MB to download)"


def show_spending(spending: Spending, title: str = "Where the money goes") -> None:
    ceiling, _, *costliest = spending.sentences()
    st.subheader(title, anchor=False)
    st.markdown(plain(ceiling))
    show_chart(spending_bars(spending), key="spending")
    for sentence in costliest:
        st.caption(plain(sentence))


def show_figures(results: Results) -> None:
    """Show every total and what must be known to read them. For one conversation, show how its cost adds up."""
    found, (record, *others) = best_first(totals(results)), results.records
    st.subheader("The figures", anchor=False)
    show_table(figures_table(found))
    if others:
        st.caption(plain(f"Tokens and costs are for one conversation, on {priced_as(results)}."))
    elif price := results.pricing.price(record.bill):
        st.markdown(plain(about_the_rates(price)))
        show_table(bill_table(found))
    st.caption(bullets(caveats(results)))


def downloads(record: RunRecord, key: str = "run") -> None:
    """Offer the report and the record, with the tables behind a menu."""
    pricing = state.pricing()

    def button(label: str, name: str, write: Callable[[Results], str]) -> None:
        file, ready = f"{file_stem(record.scenario.title)}-{name}", record.finished and record.played
        download(label, file, lambda: write(Results.of(record, pricing)), key=f"{key}:{name}", disabled=not ready)

    with st.container(horizontal=True):
        button("Report (HTML)", "report.html", html_report)
        button("Record (JSON)", "record.json", lambda _: to_json(record))
        with st.popover("Tables", type="tertiary"):
            button("Figures (CSV)", "figures.csv", strategies_csv)
            button("Turns (CSV)", "turns.csv", turns_csv)
            button("Probes (CSV)", "probes.csv", lambda _: probes_csv(record))
    st.caption(
        "The report works offline, and quotes the turns that the probes ask about. The record holds the whole "
        "conversation, and reopens on Past runs with no model call."
        if record.finished
        else "The downloads are ready when the run ends."
    )
