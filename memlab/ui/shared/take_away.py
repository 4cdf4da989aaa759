"""A run's downloads. Each file is made only when its button is pressed."""

from collections.abc import Callable

import streamlit as st

from memlab.lab.archive import to_json
from memlab.lab.library import file_stem
from memlab.lab.play.record import RunRecord
from memlab.lab.reports.csv_tables import probes_csv, strategies_csv, turns_csv
from memlab.lab.reports.html import html_report
from memlab.lab.results.totals import Results
from memlab.ui.shared import state

_TYPES = {"html": "text/html", "json": "application/json", "csv": "text/csv"}


def downloads(record: RunRecord, key: str = "run") -> None:
    """Offer the report and the record, with the tables behind a menu."""
    pricing = state.pricing()

    def button(label: str, name: str, write: Callable[[Results], str]) -> None:
        st.download_button(
            label,
            lambda: write(Results.of(record, pricing)),
            f"{file_stem(record.scenario.title)}-{name}",
            _TYPES[name.rpartition(".")[2]],
            key=f"download:{key}:{name}",
            on_click="ignore",
            icon=":material/download:",
            disabled=not (record.finished and record.played),
        )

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
