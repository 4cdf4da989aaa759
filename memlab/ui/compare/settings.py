"""Compare's menus of strategies and settings, and a chip for each choice that is not the default."""

from functools import partial

import streamlit as st

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped
from memlab.lab.results.names import short_name
from memlab.lab.view import ABOUT_BUDGET, MOST_BUDGET, MOST_STRATEGIES, View
from memlab.memory.strategies.parts.catalogue import parse_spec, strategies
from memlab.models.connection import Connection
from memlab.models.embeddings import BUILT_IN
from memlab.models.prices import DEFAULT_PRICE_MODEL
from memlab.ui.compare.state import page
from memlab.ui.shared import state
from memlab.ui.shared.notices import download_size
from memlab.ui.shared.options_form import options_form
from memlab.ui.shared.state import synced
from memlab.ui.shared.text import guarded, plain

PRICE_MODELS = [DEFAULT_PRICE_MODEL, "claude-sonnet-4-5", "gpt-4o", "gpt-4o-mini", "gpt-5", "gemini-2.5-flash"]


def chips(view: View) -> None:
    found = {label: partial(view.reset, name) for name, label in view.chips().items()}
    if (model := state.connection().model) != Connection().model:
        found[f"Model: {model}"] = partial(setattr, state.of(state.ChosenModel), "connection", Connection())
    with st.container(horizontal=True, gap="xsmall", key="chips"):
        for label, remove in found.items():
            st.button(
                plain(clipped(label, 48)),
                key=f"chip:{label}",
                on_click=remove,
                icon=":material/close:",
                icon_position="right",
                size="small",
            )


def strategies_menu(view: View) -> None:
    def choose(names: list[str]) -> None:
        page().emptied = not names
        try:
            view.names = [parse_spec(name).name for name in names] or view.names
        except MemlabError as error:
            state.of(state.Comparison).notes = [str(error)]

    def titled(spec: str) -> str:
        name = short_name(spec, view.settings.budget)
        return spec if spec.startswith(name) else f"{name} · {spec}"

    def rename(old: str, new: str) -> None:
        view.names = [new if name == old else name for name in view.names]
        page().tuned = new

    st.multiselect(
        "Strategies to compare",
        list(dict.fromkeys([*view.names, *strategies()])),
        format_func=titled,
        placeholder="Choose the first strategy of a new comparison",
        accept_new_options=True,
        max_selections=MOST_STRATEGIES,
        help="To compare a strategy with itself, type it with options, such as `window:turns=10`.",
        **synced("names", [] if page().emptied else view.names, choose),
    )
    if page().emptied:
        return
    tuned = page().tuned if page().tuned in view.names else view.names[0]
    st.selectbox(
        "Options of", view.names, format_func=titled, **synced("tuning", tuned, partial(setattr, page(), "tuned"))
    )
    with guarded():
        options_form(tuned, "compare", partial(rename, tuned), set(view.names) - {tuned}, bool(view.settings.budget))


def settings_menu(view: View) -> None:
    def setting(name: str) -> dict[str, object]:
        return synced(f"setting:{name}", getattr(view.settings, name), lambda value: view.change(**{name: value}))

    st.selectbox(
        "Price it on",
        list(dict.fromkeys(filter(None, [*PRICE_MODELS, view.pricing.model]))),
        None,
        placeholder=f"The log's own model, or {DEFAULT_PRICE_MODEL}",
        accept_new_options=True,
        help="Type any model's name, or dollars per million tokens as IN/OUT, such as `3/15`. It needs no new run.",
        **synced("price_model", view.pricing.model or None, lambda name: view.reprice(model=name or "")),
    )
    _caching(view)
    with st.container(horizontal=True):
        for name, title, about in (
            ("budget", "Budget (tokens)", ABOUT_BUDGET),
            ("context_limit", "Context limit (tokens)", "A longer prompt overflows, as it would on a small model."),
        ):
            st.number_input(title, 1, MOST_BUDGET, None, 250, placeholder="none", help=about, **setting(name))  # type: ignore[call-overload]
    st.selectbox(
        "Embedder",
        list(BUILT_IN),
        format_func=str.capitalize,
        help=f"It searches by meaning, also in Recommend, Benchmark and Chat. The multilingual one{download_size()} "
        "knows 50 languages, and is slower.",
        **setting("embedder"),  # type: ignore[call-overload]
    )
    for name, title, about in (
        ("answers", "Ask the probes", "Off, only what each memory delivers is measured."),
        ("live", "Live", "The model writes every reply and calls the tools, so histories diverge."),
    ):
        st.toggle(title, help=about, **setting(name))  # type: ignore[arg-type]
    if st.button(f"Model: {plain(state.connection().model)}", icon=":material/memory:", type="tertiary"):
        state.go_to("models")


def _caching(view: View) -> None:
    """Show the caching in force, which is the log's own until the user chooses."""
    record = state.current_record()
    bill = record.bill if record else None
    caches, price = view.pricing.caches(bill), view.pricing.price(bill)
    st.toggle("Prompt caching", **synced("caching", caches, lambda on: view.reprice(caching=on, cache_minutes=None)))
    if caches and price and len(price.lifetimes) > 1:
        choice = synced("cache_minutes", price.cache_minutes, lambda minutes: view.reprice(cache_minutes=minutes))
        st.segmented_control("The cache lasts (minutes)", price.lifetimes, required=True, **choice)
