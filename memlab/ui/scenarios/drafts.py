"""The scenarios that a tab is editing: choosing one, and saving it. Edits outlive another page, and a reload."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped, told_apart
from memlab.conversation.scenario import Scenario, Session, Turn
from memlab.lab import library
from memlab.lab.library import Listed
from memlab.lab.probes import editing
from memlab.lab.probes.editing import Row
from memlab.lab.probes.generated import with_probes
from memlab.ui.shared import state
from memlab.ui.shared.choosing import scenario_titles
from memlab.ui.shared.layout import download, row
from memlab.ui.shared.text import confirms_deleting, guarded, plain
from memlab.ui.shared.upload import choose_conversation

_NEW = Scenario(
    title="New scenario",
    restart_between_sessions=False,
    sessions=(
        Session(turns=(Turn(user="Replace this with what the user says.", assistant="And this is the reply."),)),
    ),
)


@dataclass
class EditedTable:
    """A table widget keeps only its changes to `start`, and forgets them when it leaves the screen."""

    rows: list[Row]
    start: list[Row] = field(default_factory=list)
    key: str = ""

    def on_screen(self) -> None:
        if not self.key or self.key not in st.session_state:
            self.start, self.key = self.rows, f"table-{uuid4().hex}"


class ScenarioDraft:
    def __init__(self, scenario: Scenario, library_name: str | None = None, bundled: bool = False) -> None:
        self.id = uuid4().hex
        self.original, self.library_name, self.bundled = scenario, library_name, bundled
        self.turns = EditedTable(editing.turn_rows(scenario))
        self.added_turns = editing.AddedTurns(scenario)
        self.probes = EditedTable(editing.probe_rows(scenario.probes))
        self.details: dict[str, Any] = {}
        """The fields besides turns and probes that were changed."""
        self.scenario = scenario
        """As last edited without a problem."""
        self.problem = ""
        self.warnings = editing.warnings(scenario)
        self.seed = 0
        self.note = ""
        """On how its probes were last generated."""
        self.compared: Scenario | None = None
        """The form in which Compare was given it."""
        self._checked = self._inputs()

    @property
    def changed(self) -> bool:
        return bool(self.problem) or self.scenario != self.original

    def check(self) -> None:
        """Build the scenario from the tables, if they have changed."""
        if self._inputs() == self._checked:
            return
        self._checked = self._inputs()
        try:
            self.scenario = editing.from_rows(self.original, *self._checked)
            self.problem, self.warnings = "", editing.warnings(self.scenario)
        except MemlabError as error:
            self.problem = str(error)

    def _inputs(self) -> tuple[list[Row], list[Row], dict[str, Any]]:
        return self.turns.rows, self.probes.rows, dict(self.details)


@dataclass
class Desk:
    drafts: dict[str, ScenarioDraft] = field(default_factory=dict)
    """By library name; one that is not in the library goes by its id."""
    selected: str = ""
    followed: Scenario | None = None
    """The conversation of Compare's that was last opened here."""
    notice: str = ""

    def add(self, scenario: Scenario) -> None:
        draft = ScenarioDraft(scenario)
        self.drafts[draft.id], self.selected = draft, draft.id


def desk() -> Desk:
    return state.of(Desk)


def picker() -> ScenarioDraft | None:
    """Let the user pick a scenario, and give None for a file in the library that cannot be read."""
    known = library.listed()
    _follow_compare()
    titles = {name: f"{d.original.title} (not saved)" for name, d in desk().drafts.items() if name not in known}
    titles, name = told_apart(titles | scenario_titles()), desk().selected or state.view().scenario_name
    name = name if name in titles else library.DEFAULT
    with row():
        st.selectbox(
            "Scenario",
            list(titles),
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            **state.synced("edited-scenario", name, partial(setattr, desk(), "selected")),
        )
        if st.button("Upload", icon=":material/upload:", help="A conversation that you saved, or a scenario's YAML"):
            _upload()
        st.button("New", icon=":material/add:", on_click=desk().add, args=(_NEW,))
    if desk().notice:
        st.toast(plain(desk().notice), icon=":material/check:")
        desk().notice = ""
    if name not in known:
        return desk().drafts[name]
    with guarded():
        return _draft_of(known[name])
    if not known[name].bundled and st.button("Delete this file", icon=":material/delete:"):
        _confirm_deleting(name)
    return None


def actions(draft: ScenarioDraft) -> None:
    scenario, name = draft.scenario, draft.library_name
    own = name is not None and not draft.bundled
    broken = bool(draft.problem)
    with row():
        comparing = st.button("Compare on it", type="primary", icon=":material/compare_arrows:", disabled=broken)
        saving = st.button(
            "Save" if own else "Save to my library",
            icon=":material/save:",
            disabled=broken or (own and not draft.changed),
        )
        download("YAML", f"{library.file_stem(scenario.title)}.yaml", scenario.to_yaml, disabled=broken)
        if name is None or draft.changed:
            st.button("Discard" if name is None else "Discard changes", on_click=_discard, args=(name or draft.id,))
            st.markdown(":orange-badge[not saved]", width="content")
        elif own and st.button("Delete", icon=":material/delete:"):
            _confirm_deleting(name)
    with guarded():
        if comparing:
            _compare(draft)
        if saving:
            _save(draft)


def _follow_compare() -> None:
    """Open the conversation that was uploaded on Compare, the first time that it is seen here."""
    view = state.view()
    if view.own_scenario is None or view.own_scenario is desk().followed:
        return
    desk().followed, shown = view.own_scenario, view.scenario
    same = [name for name, entry in library.listed().items() if entry.holds(shown)]
    same += [name for name, draft in desk().drafts.items() if draft.scenario == shown]
    if same:
        desk().selected = same[0]
    else:
        desk().add(shown)


def _draft_of(entry: Listed) -> ScenarioDraft:
    draft = desk().drafts.get(entry.name)
    if draft is None or not draft.changed:
        saved = entry.load()
        if draft is None or draft.original is not saved:  # the file may have been edited elsewhere
            draft = desk().drafts[entry.name] = ScenarioDraft(saved, entry.name, entry.bundled)
    return draft


def _compare(draft: ScenarioDraft) -> None:
    if draft.library_name in library.listed() and not draft.changed:
        state.compare(draft.library_name)
    desk().followed = draft.compared = draft.scenario
    state.compare(draft.scenario)


def _save(draft: ScenarioDraft) -> None:
    replacing = None if draft.bundled else draft.library_name
    entry = library.listed().get(replacing or "")
    edited_elsewhere = entry is not None and not entry.holds(draft.original)
    name = library.save(draft.scenario, None if edited_elsewhere else replacing)
    for key in [key for key, other in desk().drafts.items() if other is draft]:
        del desk().drafts[key]
    desk().selected = name
    aside = f"{replacing} was changed elsewhere meanwhile, and is kept. " if edited_elsewhere else ""
    desk().notice = f"{aside}Saved as {name}."
    if _is_on_compare(draft):
        state.view().open(name)
        desk().notice += " Compare shows it."
    st.rerun()


def _is_on_compare(draft: ScenarioDraft) -> bool:
    view = state.view()
    if view.own_scenario is None:
        return view.scenario_name == draft.library_name
    return view.own_scenario is draft.compared or view.scenario == draft.original


def _discard(name: str) -> None:
    desk().drafts.pop(name, None)


@st.dialog("Edit a conversation of your own", width="medium")
def _upload() -> None:
    with guarded():
        if scenario := choose_conversation("scenarios"):
            with st.spinner("Writing probes"):
                desk().add(with_probes(scenario))
            st.rerun()


@st.dialog("Delete for good?")
def _confirm_deleting(name: str) -> None:
    if confirms_deleting(f"“{clipped(name, 70)}” will be deleted from your library. Its past runs stay."):
        with guarded():
            library.delete(name)
            _discard(name)
            st.rerun()
