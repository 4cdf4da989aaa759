"""The needs at the top of Recommend, and the sweep that they call for."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from memlab.formatting import clipped
from memlab.lab.view import MOST_BUDGET
from memlab.probes.generated import with_probes
from memlab.recommend.advice import Needs
from memlab.recommend.sweep import Sweep, budgets_for, plan
from memlab.scenario import Scenario
from memlab.strategies.parts.catalogue import strategies
from memlab.ui import background, state
from memlab.ui.text import plain

_GLANCE_SECONDS = 0.15


@dataclass
class _Choices:
    """Kept while the user is on other pages, which a widget's own state is not. None follows the comparison."""

    percent: int = 80
    limit: int | None = None
    survive: bool | None = None
    names: list[str] | None = None


def controls() -> tuple[Scenario, list[str], Needs]:
    view, record = state.view(), state.current_record()
    given = record.scenario if record else view.scenario
    compared = [result.name for result in record.results] if record else view.names
    scenario = state.remembered("recommend:scenario", given, lambda: with_probes(given))
    chosen: _Choices = st.session_state.setdefault("recommend:choices", _Choices(limit=view.settings.context_limit))
    restarts = view.settings.restarts and scenario.restart_between_sessions and len(scenario.sessions) > 1
    window = getattr(state.price(), "context_window", None)

    def choice(name: str, value: object) -> dict[str, object]:
        return state.synced(f"recommend:{name}", value, partial(setattr, chosen, name))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.slider(
            "Least fidelity",
            0,
            100,
            step=5,
            format="%d%%",
            help="The share of probes whose fact must reach the model.",
            **choice("percent", chosen.percent),  # type: ignore[call-overload]
        )
        st.number_input(
            "Context limit (tokens)",
            1,
            MOST_BUDGET,
            None,
            1000,
            placeholder=f"{window:,}" if window else "none",
            help="The longest prompt allowed. Empty means the limit of the model that it is priced on.",
            width=180,
            **choice("limit", chosen.limit),  # type: ignore[call-overload]
        )
        survive = st.toggle(
            "Must survive a restart",
            help="On, a strategy that would lose its turns gets `persist=true`. Off, the agent is never restarted.",
            **choice("survive", restarts if chosen.survive is None else chosen.survive),  # type: ignore[arg-type]
        )
        names = chosen.names or compared
        with st.popover(f"Strategies ({len(names)})"), st.container(width=520):
            every = list(dict.fromkeys([*names, *compared, *strategies()]))
            st.multiselect("Strategies to try", every, **choice("names", names))  # type: ignore[call-overload]
            st.button("Try them all", on_click=lambda: setattr(chosen, "names", every))
    caching = "with" if state.caching() else "without"
    st.caption(
        f"For **{plain(clipped(scenario.title, 60))}** ({len(scenario.turns):,} turns), priced on "
        f"{plain(view.price_model)} {caching} prompt caching. The conversation and the price are chosen on Compare."
    )
    return scenario, names, Needs(chosen.percent / 100, chosen.limit or window, survive)


def finished_sweep(scenario: Scenario, names: list[str], needs: Needs) -> Sweep | None:
    """It is free, so it starts by itself. Its progress and problems are shown here."""
    survive = needs.survives_restart
    slot = f"sweep:{survive}"  # both are kept, so that the switch can go back and forth
    held_for, sweep = st.session_state.get(slot, (None, None))
    if held_for != (scenario, names):
        sweep = Sweep(scenario, plan(names, budgets_for(scenario), survive), survive)
        st.session_state[slot] = (scenario, names), sweep
        background.start(slot, sweep.execute, lambda: sweep.progress, sweep.cancel).wait(_GLANCE_SECONDS)
    task = background.task(slot)
    with st.container():
        if task and not task.done:
            background.follow(task, key=slot)
            st.caption("Each strategy plays the conversation at several budgets, on the built-in engine. It is free.")
            return None
        crash = task.error if task else ""
        problems = [*sweep.problems(), *filter(None, [crash])]
        for problem in problems:
            st.warning(plain(problem), icon=":material/warning:")
        if problems and st.button("Try again", icon=":material/replay:"):
            del st.session_state[slot]
            st.rerun()
    return None if sweep.stopped or crash else sweep
