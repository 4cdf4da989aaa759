"""The settings of a benchmark, and starting, following and resuming it."""

import time
from dataclasses import dataclass
from functools import partial

import streamlit as st

from memlab.base.formatting import counted
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.bench import Bench
from memlab.lab.play.kinds_of_log import suitable_names
from memlab.lab.play.record import Settings
from memlab.lab.results.totals import Results
from memlab.lab.view import ABOUT_BUDGET, MOST_BUDGET
from memlab.models.connection import Connection
from memlab.ui.recommend.sources import chosen_names
from memlab.ui.recommend.state import RecommendPage
from memlab.ui.shared import background, state
from memlab.ui.shared.spending import approved_engine
from memlab.ui.shared.text import plain, warn

_SLOT = "bench"
_GLANCE_SECONDS, _REDRAW_SECONDS = 0.5, 3


@dataclass(frozen=True)
class BenchChoices:
    scenarios: list[Scenario]
    names: list[str]
    settings: Settings
    connection: Connection
    pricing: Pricing


def controls(scenarios: list[Scenario]) -> BenchChoices:
    page, connection = state.of(RecommendPage), state.connection()
    choice = partial(state.bound, page)
    real = page.real and not connection.builtin
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = ABOUT_BUDGET
        st.number_input(
            "Budget (tokens)", 1, MOST_BUDGET, None, 250, placeholder="none", help=about, width=170, **choice("budget")
        )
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


def followed(choices: BenchChoices) -> tuple[Bench, Results] | None:
    """Draw the progress bar or the button that starts it, and give the results so far."""
    bench, task = state.of(RecommendPage).bench, background.task(_SLOT, choices)
    with st.container():
        if bench is None or task is None:
            _offer_or_follow_another(choices)
            return None
        done = task.done
        results = state.remembered("bench:results", (bench, bench.finished), bench.results)
        if not done:
            drawn = len(results.records) if results else 0
            background.follow(task, partial(_has_news, bench, drawn, time.monotonic()), _SLOT)
        elif found := list(filter(None, [*bench.problems(), task.error])):
            warn(*found)
            _offer(choices, "Go on" if bench.stopped else "Run what is missing")
        elif not _has_scores(results):
            st.info("These conversations have no probe with an answer, and none could be made. Add some on Scenarios.")
    return (bench, results) if results and _has_scores(results) else None


def _has_scores(results: Results | None) -> bool:
    return results is not None and any(scored.deliverable for scored in results.scored)


def _has_news(bench: Bench, drawn: int, drawn_at: float) -> bool:
    """Say whether to draw again: at once for the first finished conversation, and now and then for later ones."""
    due = not drawn or time.monotonic() - drawn_at > _REDRAW_SECONDS
    return due and bench.finished > drawn


def _offer_or_follow_another(choices: BenchChoices) -> None:
    if (other := background.task(_SLOT)) and not other.done:
        st.info("Your benchmark with other choices is still running. Cancelling it loses no finished result.")
        background.follow(other, key=_SLOT)
    else:
        _offer(choices, "Start")


def _offer(choices: BenchChoices, label: str) -> None:
    """Draw the button that starts it. A benchmark never starts by itself."""

    def bench_on(engine: Engine) -> Bench:
        return Bench(choices.scenarios, choices.names, choices.settings, engine, pricing=choices.pricing)

    engine: Engine | None = None
    if not choices.connection.builtin:
        version = (choices, background.task(_SLOT))
        expected = partial(state.remembered, "bench:estimate", version, lambda: bench_on(state.new_engine()).estimate())
        engine = approved_engine(_SLOT, expected, label)
    elif _pressed(choices, label):
        engine = Engine(choices.connection, embedder=choices.settings.embedder)
    if engine:
        bench = state.of(RecommendPage).bench = bench_on(engine)
        background.start(_SLOT, bench.execute, lambda: bench.progress, bench.cancel, choices).wait(_GLANCE_SECONDS)
        st.rerun()


def _pressed(choices: BenchChoices, label: str) -> bool:
    turns = sum(len(scenario.turns) for scenario in choices.scenarios)
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(label, type="primary", icon=":material/play_arrow:", key="bench:start")
        st.markdown(
            f"{counted(len(choices.scenarios), 'conversation')}, {counted(turns, 'turn')}. It is free, and each "
            "finished result is saved, so it can be stopped and resumed."
        )
    return pressed
