"""Connecting this tab to a real model, and asking before it spends money."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from memlab.base.formatting import counted, money
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab.bills.log_bill import Bill
from memlab.lab.doctor import try_connection
from memlab.lab.probes.generated import COUNT, Generated, generate, writing_estimate
from memlab.models import local_servers
from memlab.models.connection import Connection
from memlab.models.prices import DEFAULT_PRICE_MODEL, find_price
from memlab.ui.shared import background, state
from memlab.ui.shared.text import guarded, plain

_LEAST_CAP, _HEADROOM = 0.25, 2


@dataclass
class _LocalSearch:
    place: str = ""
    """The button that was pressed. A page may have several."""
    found: tuple[Connection, ...] = ()


def connect(connection: Connection, place: str) -> None:
    """Send the model one very short question. `follow_connecting` makes it the tab's once it has answered."""
    engine = Engine(connection)

    def trial() -> Connection:
        try_connection(engine)
        return engine.connection

    background.start(f"connection:{place}", trial, lambda: engine.account.waiting or "Asking the model", engine.cancel)


def follow_connecting(place: str) -> None:
    slot = f"connection:{place}"
    if connection := background.awaited(slot):
        state.of(state.ChosenModel).connection = connection
        state.of(_LocalSearch).place = ""
        background.forget(slot)
        st.rerun()


def offer_local_model(place: str) -> None:
    """Show the button that looks for a model server on this computer. A single model is connected at once."""
    search = state.of(_LocalSearch)
    if st.button("Use a model on this computer", icon=":material/computer:", key=f"local-model:{place}"):
        with guarded():
            search.place, search.found = place, tuple(local_servers.local_models())
            if len(search.found) == 1:
                connect(search.found[0], place)
    if search.place != place:
        return
    if not search.found:
        st.info("No model server is running. Install Ollama from ollama.com, run these, and press the button again.")
        st.code(local_servers.HOW_TO_GET_ONE, language=None)
    elif len(search.found) > 1:
        for number, connection in enumerate(search.found):
            if st.button(plain(connection.model), key=f"local-model:{place}:{number}", help=connection.base_url):
                connect(connection, place)
    follow_connecting(place)


def approved_engine(key: str, estimate: Callable[[], object], label: str, about: object = None) -> Engine | None:
    """Show the estimate, a cap and a button; the engine comes back on the rerun in which the button was pressed.

    A slow `estimate` is made again only when `about` changes. Without `about`, it is made on every rerun.
    """
    with st.container(border=True):
        with st.spinner("Working out what it will cost"):
            expected = estimate() if about is None else state.remembered(f"{key}:estimate", about, estimate)
        st.markdown(plain(str(expected)))
        suggested = max(round(_HEADROOM * (getattr(expected, "usd", None) or 0), 2), _LEAST_CAP)
        priced = find_price(state.connection().model) is not None
        stand_in = state.price() or find_price(DEFAULT_PRICE_MODEL)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            cap = st.number_input(
                "Stop at (US dollars)" if priced or not stand_in else plain(f"Stop at (dollars, as {stand_in.model})"),
                min_value=0.0,
                value=suggested,
                step=0.25,
                format="%g",
                key=f"cap:{key}:{suggested}",
                width=280,
            )
            if not st.button(label, key=f"spend:{key}", type="primary"):
                return None
    engine = state.new_engine()
    engine.cap_spending(cap, stand_in)
    return engine


def paid_job(
    slot: str,
    about: object,
    label: str,
    estimate: Callable[[str], object],
    job: Callable[[Engine], background.Runnable],
    show: Callable[[Any], bool],
    bill: Bill | None = None,
) -> None:
    """Offer a job that needs a real model, follow it, and show its result for as long as `about` stays the same.

    `estimate` is given the connected model, or else the one that prices the log with this `bill`. `show` says whether
    the result is whole. If it is not, the job is offered again.
    """
    connection = state.connection()
    if background.still_running(slot):  # money is being spent, so it stays in sight whatever else has changed
        return
    if (result := background.awaited(slot, (about, connection))) and show(result):
        return
    model = state.pricing().model_for(bill) if connection.builtin else connection.model
    if connection.builtin:
        expected = state.remembered(f"{slot}:estimate", (about, model), partial(estimate, model))
        st.markdown(f"It needs a real model, which you connect on the Models page. {plain(str(expected))}")
        offer_local_model(slot)
    elif engine := approved_engine(slot, partial(estimate, model), label, (about, model)):
        background.start_job(slot, job(engine), (about, connection))
        st.rerun()


def offer_to_write_probes(slot: str, bare: Scenario, label: str, live: bool, seed: int = 0, count: int = COUNT) -> None:
    """Offer to have the connected model write probes. The task in `slot` gives them, with a note of what they cost."""
    model = state.connection().model
    wanted = (bare, model, seed, count, live)
    if not (engine := approved_engine(slot, partial(writing_estimate, *wanted), label, wanted)):
        return

    def write() -> Generated:
        written = generate(bare, engine, seed, count, live)
        if written.journal:
            written.journal.discard()
        spent = money(engine.account.spent if find_price(model) else None)
        return replace(written, note=f"{written.note} That took {counted(len(written.calls), 'call')} ({spent}).")

    background.start(slot, write, lambda: f"{model} is writing probes", engine.cancel, bare)
    st.rerun()
