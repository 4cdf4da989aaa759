"""Which mental model the sidebar shows: what the agent last wrote, in a run or a chat, or the one that was picked."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

import streamlit as st
from streamlit.errors import StreamlitAPIException

from memlab.agent.chat.learner import is_learning, last_failure
from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped
from memlab.lab import archive
from memlab.lab.inspection.learned import learner_in, versions_of
from memlab.lab.play.record import RunRecord
from memlab.memory.strategies.mental_model import MentalModel
from memlab.mental_model import library
from memlab.mental_model.ledger import Ledger
from memlab.mental_model.library import NamedModel
from memlab.mental_model.memory_file import Snapshot
from memlab.ui.shared import state

BY = {"agent": "the agent", "you": "you", "verify": "Verify", "improve": "Improve"}
_MOST_TURNS_REOPENED = 500  # a longer run is too slow to read for a sidebar


@dataclass(frozen=True)
class Shown:
    name: str
    """The name of the user's model. It is empty for a run's."""
    file: Snapshot
    starting_point: str
    max_lines: int
    news: str
    failure: str
    running: bool = False

    @property
    def previous(self) -> str:
        versions = self.file.ledger.versions
        return versions[-2].text if len(versions) > 1 else self.file.text

    @property
    def before_edit(self) -> str:
        """Give the text before the user's newest edit or, if there is none, the newest change. A run's has none."""
        pairs = list(pairwise(self.file.ledger.versions)) if self.name else []
        edits = [pair for pair in pairs if pair[1].author == "you"] or pairs
        return edits[-1][0].text if edits else ""


@dataclass
class Sidebar:
    record: RunRecord | None = None
    """The last run on screen that had a mental model."""
    position: int | None = None
    own: bool = False
    """It shows one of the user's models, and not that run's."""
    picked: bool = False
    """The user said which, and that holds until there is another run to show."""
    user_id: str = library.DEFAULT_USER
    names: dict[str, str] = field(default_factory=dict)
    """Each user's model in this tab, whatever other tabs pick."""
    page_has: str = ""
    """The name that the page was drawn with."""
    on_screen: Shown | None = None
    asking: bool = False
    notice: str = ""


def current() -> Sidebar:
    return state.of(Sidebar)


def begin() -> None:
    """Take up what the page has offered."""
    sidebar, offer = current(), state.of(state.Offer)
    if offer.record and learner_in(offer.record):
        if not (sidebar.picked and sidebar.record and sidebar.record.key == offer.record.key):
            follow_the_run()
        sidebar.record, sidebar.position = offer.record, offer.position
        return
    sidebar.position = None
    if offer.user_id:
        sidebar.user_id = offer.user_id
    if sidebar.picked:
        return
    has_entries = bool(NamedModel(active_name(sidebar.user_id)).file.peek().document.entries)
    if offer.user_id:
        sidebar.own = has_entries
    elif not (sidebar.record or has_entries):
        sidebar.record = state.remembered("sidebar:saved", (), _last_saved)


def _last_saved() -> RunRecord | None:
    for run in archive.past_runs()[:1]:
        if MentalModel.id in run.strategies and run.turns <= _MOST_TURNS_REOPENED:
            with suppress(MemlabError):
                return archive.load(run.key)
    return None


def follow_the_run() -> None:
    sidebar = current()
    sidebar.own = sidebar.picked = False


def active_name(user_id: str) -> str:
    """Name the user's model in this tab. A new tab begins with the one that was last picked in any tab."""
    names = current().names
    if names.get(user_id) not in library.names(user_id):
        names[user_id] = library.active_name(user_id)
    return names[user_id]


def run_label() -> str:
    """Give the picker's name for the run's model. It is empty if the page shows no run's model."""
    sidebar, offer = current(), state.of(state.Offer)
    if offer.user_id or not sidebar.record:
        return ""
    if offer.record is not sidebar.record:
        return "Last run's"
    return "This run's" + ("" if sidebar.position is None else f", turn {sidebar.position + 1}")


def run_title() -> str:
    record = current().record
    return clipped(record.scenario.title, 40) if record else "Comparison"


def choose(name: str) -> None:
    """Show the named model, or the run's if the name is empty."""
    sidebar = current()
    sidebar.own, sidebar.picked = bool(name), True
    if name:
        sidebar.names[sidebar.user_id] = name
        library.activate(name)


def refresh() -> None:
    """Draw the page again too, if it works with the model that has just changed."""
    if not state.of(state.Offer).uses_model:
        with suppress(StreamlitAPIException):  # raised when the whole page is being drawn anyway
            st.rerun(scope="fragment")
    st.rerun()


def shown() -> Shown:
    sidebar = current()
    record, result = sidebar.record, learner_in(sidebar.record)
    if sidebar.own or not (record and result and run_label()):
        return _named(NamedModel(active_name(sidebar.user_id)))
    ledger = Ledger(versions=versions_of(record, result, sidebar.position))
    failure = result.error or next((event.text for event in reversed(result.failures)), "")
    running = not (record.finished or result.played or result.error)
    start, limit = record.scenario.starting_point, result.options["max_lines"]
    return Shown("", Snapshot(ledger.text, "", ledger), start, limit, ledger.versions[-1].reason, failure, running)


def _named(model: NamedModel) -> Shown:
    file, settings = model.file.read(), model.settings
    versions = file.ledger.versions
    news = f"{versions[-1].reason}, by {BY[versions[-1].author]}" if versions else ""
    if is_learning(model.name):
        news = "Learning from the last exchange…"
    return Shown(model.name, file, settings.starting_point, settings.max_lines, news, last_failure(model.name))
