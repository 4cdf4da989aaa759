"""The top of Compare: its views, menus and chips, its dialogs, and the choice of who writes the probes."""

from functools import partial
from html import escape
from typing import Any

import streamlit as st

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped, counted
from memlab.conversation.scenario import END, Probe, Scenario, split_evidence
from memlab.lab import library
from memlab.lab.view import MOST_STRATEGIES, View
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.models.connection import Connection
from memlab.models.embeddings import BUILT_IN
from memlab.models.prices import DEFAULT_PRICE_MODEL
from memlab.ui.compare.state import close_dialog, open_dialog, page
from memlab.ui.scenarios.preview import preview
from memlab.ui.shared import background, state
from memlab.ui.shared.choosing import (
    budget_input,
    options_form,
    scenario_titles,
    strategies_input,
    titled,
    tokens_input,
)
from memlab.ui.shared.layout import row
from memlab.ui.shared.real_model import offer_to_write_probes
from memlab.ui.shared.results import download_size
from memlab.ui.shared.state import synced
from memlab.ui.shared.text import guarded, heading, plain
from memlab.ui.sidebar.state import follow_the_run

_OWN = ""
_RESULTS, _PLAY = "Results", "Play turn by turn"
PRICE_MODELS = [DEFAULT_PRICE_MODEL, "claude-sonnet-4-5", "gpt-4o", "gpt-4o-mini", "gpt-5", "gemini-2.5-flash"]
_MOST_QUESTIONS = 300
_WRITING = "compare-probes"


def controls(view: View) -> None:
    with row(horizontal_alignment="distribute"):
        heading("Compare", "Which memory should my agent have?")
        binding = state.synced("view", _RESULTS if view.turn is None else _PLAY, partial(_switch, view))
        st.segmented_control("View", [_RESULTS, _PLAY], required=True, label_visibility="collapsed", **binding)
    with row(gap="xsmall"):
        _scenario_picker(view)
        st.button("Conversation", on_click=open_dialog, args=("conversation",))
        st.button("Upload", icon=":material/upload:", on_click=open_dialog, args=("upload",))
        with st.popover(f"Strategies ({len(view.names)})", key="strategies-popover"), st.container(width=520):
            _strategies_menu(view)
        with st.popover("Settings", key="settings-popover"), st.container(width=460):
            _settings_menu(view)
    _chips(view)
    with st.container():
        if notes := state.of(state.Comparison).notes:
            with row():
                st.warning(plain("\n".join(notes)))
                st.button("OK", on_click=notes.clear)
    if page().dialog == "upload":
        state.of(state.Offer).awaits_file = True
        _upload(view)
    elif page().dialog == "conversation":
        _conversation(view.scenario)


def _switch(view: View, shown: str) -> None:
    view.turn, page().playing = 0 if shown == _PLAY else None, False
    if shown == _PLAY:
        follow_the_run()


def _scenario_picker(view: View) -> None:
    titles = ({_OWN: f"{view.own_scenario.title} (yours)"} if view.own_scenario else {}) | scenario_titles()
    shown = _OWN if view.own_scenario else view.scenario_name if view.scenario_name in titles else library.DEFAULT
    st.selectbox(
        "Scenario",
        list(titles),
        format_func=lambda name: titles[name],
        label_visibility="collapsed",
        **state.synced("scenario", shown, lambda name: None if name == _OWN else view.open(name)),
    )


@st.dialog("Compare on your own conversation", width="medium", on_dismiss=close_dialog)
def _upload(view: View) -> None:
    from memlab.ui.shared.upload import choose_conversation  # it needs pandas, which the first chart does not

    with guarded():
        if scenario := choose_conversation("compare", "Compare on it"):
            close_dialog()
            view.open(scenario)
            st.rerun()


def _chips(view: View) -> None:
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


def _strategies_menu(view: View) -> None:
    def choose(names: list[str]) -> None:
        page().emptied = not names
        try:
            view.names = [parse_spec(name).name for name in names] or view.names
        except MemlabError as error:
            state.of(state.Comparison).notes = [str(error)]

    def rename(old: str, new: str) -> None:
        view.names = [new if name == old else name for name in view.names]
        page().tuned = new

    budget, shown = view.settings.budget, [] if page().emptied else view.names
    strategies_input(
        "Strategies to compare",
        view.names,
        synced("names", shown, choose) | {"max_selections": MOST_STRATEGIES},
        budget,
    )
    if page().emptied:
        return
    tuned = page().tuned if page().tuned in view.names else view.names[0]
    binding = synced("tuning", tuned, partial(setattr, page(), "tuned"))
    st.selectbox("Options of", view.names, format_func=partial(titled, budget=budget), **binding)
    with guarded():
        options_form(tuned, "compare", partial(rename, tuned), set(view.names) - {tuned}, bool(budget))


def _settings_menu(view: View) -> None:
    def setting(name: str) -> dict[str, Any]:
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
        budget_input(setting("budget"))
        tokens_input(
            "Context limit", "A longer prompt overflows, as it would on a small model.", setting("context_limit")
        )
    st.selectbox(
        "Embedder",
        list(BUILT_IN),
        format_func=str.capitalize,
        help=f"It searches by meaning, also in Recommend, Benchmark and Chat. The multilingual one{download_size()} "
        "knows 50 languages, and is slower.",
        **setting("embedder"),
    )
    st.toggle("Ask the probes", help="Off, only what each memory delivers is measured.", **setting("answers"))
    st.toggle("Live", help="The model writes every reply and calls the tools, so histories diverge.", **setting("live"))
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


@st.dialog("The conversation and its questions", width="large", on_dismiss=close_dialog)
def _conversation(scenario: Scenario) -> None:
    st.markdown(
        f"**{plain(clipped(scenario.title, 80))}.** Every strategy is given the same turns. A test question, or "
        "*probe*, then checks whether the strategy still sends the model the fact that answers it."
    )
    turns, questions = st.columns([3, 2])
    with turns:
        preview(scenario)
    with questions, st.container(height=396, key="questions"):
        st.html("".join(map(_question, scenario.probes[:_MOST_QUESTIONS])) or "It has no questions.")
        if (more := len(scenario.probes) - _MOST_QUESTIONS) > 0:
            st.caption(f"The Scenarios page has the other {counted(more, 'question')}.")


def _question(probe: Probe) -> str:
    cited = ", ".join(dict.fromkeys(split_evidence(reference)[0] for reference in probe.evidence))
    after = probe.need.turn if probe.need else probe.after
    about = [
        clipped(" or ".join(probe.answers), 200) or "It was never said",
        f"said in {cited}" if cited else "",
        "asked at the end" if after in ("", END) else f"{'needed in' if probe.need else 'asked after'} {after}",
    ]
    asked = f"<b>{escape(probe.id)}</b> {escape(probe.question)}"
    return f"<p>{asked}<br><span>{escape(' · '.join(filter(None, about)))}</span></p>"


def probes_settled(view: View) -> bool:
    """Say whether the probes are ready. They are not until the user has chosen who writes them, and that is done."""
    bare, connection = view.chosen, state.connection()
    if bare.probes or connection.builtin or page().probed is bare:
        return True
    if background.still_running(_WRITING):
        return False
    if written := background.awaited(_WRITING, bare):
        view.own_scenario = page().probed = written.scenario
        st.info(plain(written.note))
        return True
    st.markdown("This conversation has no probes. The model can write natural questions, or rules can make plain ones.")
    offer_to_write_probes(_WRITING, bare, "Have the model write them", view.settings.live)
    st.button("Make them by rules (free)", on_click=setattr, args=(page(), "probed", bare))
    return False
