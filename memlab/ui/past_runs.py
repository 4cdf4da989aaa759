"""The list of past runs, and its dialogs."""

from dataclasses import dataclass

import streamlit as st

from memlab.base.formatting import clipped, counted, day, money
from memlab.importers.pipeline.files import MEGABYTE
from memlab.lab import archive
from memlab.lab.archive import KEPT_FREE_RUNS, PastRun
from memlab.ui.shared import state
from memlab.ui.shared.layout import row
from memlab.ui.shared.results import downloads
from memlab.ui.shared.runs import comparisons
from memlab.ui.shared.text import confirms_deleting, guarded, plain
from memlab.ui.sidebar import state as sidebar_state

RUNS_PER_PAGE = 10


@dataclass
class RunsPage:
    query: str = ""
    shown: int = RUNS_PER_PAGE


def toolbar(runs: list[PastRun]) -> list[PastRun]:
    """Draw the search and the buttons, and give the runs that match."""
    with row():
        query = st.text_input(
            "Search the runs",
            placeholder="Search by title, strategy, model or date",
            icon=":material/search:",
            label_visibility="collapsed",
            disabled=not runs,
            **state.bound(state.of(RunsPage), "query"),
        )
        if st.button("Open a record", icon=":material/upload:", help="A run that was downloaded as JSON"):
            _open_a_record()
        if st.button("Delete all", icon=":material/delete_sweep:", disabled=archive.is_empty()):
            _confirm_deleting(runs, everything=True)
    terms = (query or "").casefold().split()
    return [run for run in runs if all(term in _searched(run) for term in terms)]


def retention(runs: list[PastRun]) -> None:
    st.caption(
        f"{counted(len(runs), 'run')}, {_size(sum(run.size_bytes for run in runs))}. Every comparison is saved. Of "
        f"the free runs of bundled scenarios the newest {KEPT_FREE_RUNS} stay; runs marked :material/push_pin: (your "
        "own conversations, real models, opened records) stay until you delete them."
    )


def listing(runs: list[PastRun]) -> None:
    shown = state.of(RunsPage).shown
    for run in runs[:shown]:
        _row(run)
    if len(runs) > shown:
        st.button(
            f"Show more ({len(runs) - shown:,} left)",
            on_click=lambda: setattr(state.of(RunsPage), "shown", shown + 2 * RUNS_PER_PAGE),
        )


def _row(run: PastRun) -> None:
    with st.container(border=True, key=f"run-{run.key}"):
        with row():
            with st.container(gap=None):
                pin = "" if run.repeatable else " :gray[:material/push_pin:]"
                flaw = "" if run.clean else " :orange-badge[incomplete]"
                st.markdown(f"**{plain(clipped(run.title, 70)) or 'Untitled'}**{pin}{flaw}")
                st.caption(plain(f"{' · '.join(_facts(run))}\n{clipped(', '.join(run.strategies), 160)}"))
            opening = st.button("Open", key=f"open:{run.key}", type="primary")
            if st.button("Download", key=f"take:{run.key}"):
                _take_away(run)
            deleting = st.button("Delete", key=f"delete:{run.key}")
        with guarded():
            if opening:
                state.open_record(archive.load(run.key))
            elif deleting and run.repeatable:
                _delete([run])
            elif deleting:
                _confirm_deleting([run])


def _facts(run: PastRun) -> list[str]:
    started = run.started.astimezone()
    paid = "" if run.builtin else f" ({money(run.spent_usd)})"
    return [
        f"{day(started)}, {started:%H:%M}",
        counted(run.turns, "turn"),
        clipped(run.model, 40) + paid,
        *([f"budget {run.budget:,}"] if run.budget else []),
        *(["live"] if run.live else []),
    ]


def _searched(run: PastRun) -> str:
    return " ".join([run.title, *run.strategies, *_facts(run), f"{run.started.astimezone():%Y-%m-%d}"]).casefold()


def _size(size_bytes: int) -> str:
    return f"{size_bytes / MEGABYTE:,.1f} MB" if size_bytes >= MEGABYTE else f"{size_bytes / 1024:,.0f} kB"


@st.dialog("Take it away", width="medium")
def _take_away(run: PastRun) -> None:
    st.markdown(f"**{plain(clipped(run.title, 70)) or 'Untitled'}** :gray[· {plain(' · '.join(_facts(run)))}]")
    with guarded():
        downloads(archive.load(run.key), "past")


@st.dialog("Open a record")
def _open_a_record() -> None:
    file = st.file_uploader("The JSON record of a run", help="It is added to your past runs. No model is called.")
    if file:
        with guarded():
            with st.spinner("Reading…"):
                record = archive.take_in(file.getvalue(), file.name)
            state.open_record(record)


@st.dialog("Delete for good?")
def _confirm_deleting(runs: list[PastRun], everything: bool = False) -> None:
    what = f"The run of “{clipped(runs[0].title, 70)}”" if len(runs) == 1 else f"All {counted(len(runs), 'run')}"
    paid = sum(not run.builtin for run in runs)
    loss = f" {counted(paid, 'run')} used a real model, and would have to be paid for again." if paid else ""
    kept = " So will the results that Recommend keeps in order to resume." if everything else ""
    if confirms_deleting(f"{what} will be deleted, with the saved conversation and stores.{loss}{kept}"):
        with guarded():
            _delete(runs, everything)


def _delete(runs: list[PastRun], everything: bool = False) -> None:
    if everything:
        archive.delete_all()
    else:
        archive.delete(*(run.key for run in runs))
    comparisons().forget()
    sidebar = sidebar_state.current()
    if sidebar.record and (everything or sidebar.record.key in {run.key for run in runs}):
        sidebar.record = None
    st.rerun()
