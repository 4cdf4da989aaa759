"""The row of choices at the top of Compare."""

from functools import partial

import streamlit as st

from memlab.errors import MemlabError
from memlab.lab.view import ABOUT_BUDGET, MOST_BUDGET, MOST_STRATEGIES, View
from memlab.models.prices import DEFAULT_PRICE_MODEL
from memlab.scenarios import library
from memlab.strategies.parts.catalogue import parse_spec, strategies
from memlab.ui.shared import state
from memlab.ui.shared.options_form import options_form
from memlab.ui.shared.state import synced
from memlab.ui.shared.text import guarded, plain
from memlab.ui.shared.upload import choose_conversation

PRICE_MODELS = [DEFAULT_PRICE_MODEL, "claude-sonnet-4-5", "gpt-4o", "gpt-4o-mini", "gpt-5", "gemini-2.5-flash"]
_OWN = ""


def controls(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        _scenario_picker(view)
        if st.button("Upload", icon=":material/upload:", help="Compare on a conversation that you saved"):
            st.session_state.uploading = True
        if st.session_state.get("uploading"):
            _upload()
        with st.popover(f"Strategies ({len(view.names)})", key="strategies-popover"), st.container(width=520):
            _strategies(view)
        with st.popover("Settings", key="settings-popover"), st.container(width=460):
            _settings(view)
        playing = view.turn is not None
        st.button(
            "Results" if playing else "Play",
            icon=":material/bar_chart:" if playing else ":material/play_arrow:",
            on_click=lambda: setattr(view, "turn", None if playing else 0),
        )
    with st.container():
        if notes := state.of(state.Comparison).notes:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.warning(plain("\n".join(notes)))
                st.button("OK", on_click=notes.clear)


def _scenario_picker(view: View) -> None:
    titles = {_OWN: view.own_scenario.title} if view.own_scenario else {}
    for name, entry in library.listed().items():
        try:
            titles[name] = entry.load().title + ("" if entry.bundled else f" ({name})")
        except MemlabError:
            titles[name] = f"{name} (cannot be read)"
    if view.own_scenario:
        titles[_OWN] += " (yours)"

    def choose(name: str) -> None:
        if name != _OWN:
            view.scenario_name, view.own_scenario, view.turn = name, None, None

    shown = _OWN if view.own_scenario else view.scenario_name if view.scenario_name in titles else library.DEFAULT
    st.selectbox(
        "Scenario",
        list(titles),
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **synced("scenario", shown, choose),
    )


@st.dialog("Compare on your own conversation", width="medium", on_dismiss=lambda: st.session_state.pop("uploading"))
def _upload() -> None:
    with guarded():
        if scenario := choose_conversation("compare", "Compare on it"):
            st.session_state.uploading = False
            view = state.view()
            view.own_scenario, view.turn = scenario, None
            st.rerun()


def _strategies(view: View) -> None:
    def choose(names: list[str]) -> None:
        try:
            view.names = [parse_spec(name).name for name in names] or view.names
        except MemlabError as error:
            state.of(state.Comparison).notes = [str(error)]

    def rename(old: str, new: str) -> None:
        view.names = list(dict.fromkeys(new if name == old else name for name in view.names))
        st.session_state.tuned = new

    st.multiselect(
        "Strategies to compare",
        list(dict.fromkeys([*view.names, *strategies()])),
        accept_new_options=True,
        max_selections=MOST_STRATEGIES,
        help="To compare a strategy with itself, type it with options, such as `window:turns=10`.",
        **synced("names", view.names, choose),
    )
    tuned = st.session_state.get("tuned")
    tuned = tuned if tuned in view.names else view.names[0]
    st.selectbox("Options of", view.names, **synced("tuning", tuned, partial(setattr, st.session_state, "tuned")))
    with guarded():
        options_form(tuned, "compare", partial(rename, tuned))


def _settings(view: View) -> None:
    def setting(name: str) -> dict[str, object]:
        return synced(f"setting:{name}", getattr(view.settings, name), lambda value: view.change(**{name: value}))

    st.selectbox(
        "Price it on",
        list(dict.fromkeys([*PRICE_MODELS, view.price_model])),
        accept_new_options=True,
        help="Type any model's name, or dollars per million tokens as IN/OUT, such as `3/15`. It needs no new run.",
        **synced("price_model", view.price_model, lambda name: setattr(view, "price_model", name or view.price_model)),
    )
    st.toggle("Prompt caching", **synced("caching", view.caching, partial(setattr, view, "caching")))
    with st.container(horizontal=True):
        for name, title, about in (
            ("budget", "Budget (tokens)", ABOUT_BUDGET),
            ("context_limit", "Context limit (tokens)", "A longer prompt overflows, as it would on a small model."),
        ):
            st.number_input(title, 1, MOST_BUDGET, None, 250, placeholder="none", help=about, **setting(name))  # type: ignore[call-overload]
    for name, title, about in (
        ("restarts", "Restart between sessions", "Only what a strategy saved survives. Imported chats have none."),
        ("answers", "Ask the probes", "Off, only what each memory delivers is measured."),
        ("live", "Live", "The model writes every reply and calls the tools, so histories diverge."),
    ):
        st.toggle(title, help=about, **setting(name))  # type: ignore[arg-type]
    if view.settings.mental_model_name:
        st.button(
            f"Start the mental model empty, not from “{plain(view.settings.mental_model_name)}”",
            on_click=lambda: view.change(mental_model="", mental_model_name=""),
        )
    if st.button(f"Model: {plain(state.connection().model)}", icon=":material/memory:", type="tertiary"):
        state.go_to("models")
