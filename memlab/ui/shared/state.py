"""What one browser tab has chosen. Nothing here is shared between tabs, and all of it outlives a reload.

Each page keeps its choices in one dataclass of its own, which `of` hands out. What several pages use is owned here:
the comparison, the model, and what a page offers the sidebar. `st.session_state` is left to the widgets.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, NoReturn, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from memlab.base.errors import MemlabError
from memlab.base.settings import APP_ROOT
from memlab.base.tasks import Task
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.comparisons import RunHandle
from memlab.lab.play.record import AS_LOGGED, RunRecord, Settings
from memlab.lab.view import ADDRESS_KEYS, View, view_at
from memlab.models.connection import Connection
from memlab.models.embeddings import free_choice
from memlab.models.prices import Price
from memlab.ui.shared.tab import this_tab

T = TypeVar("T")

COMPARED = "compare"
"""The slot that holds the run of the view."""
_GLANCE_SECONDS = 0.15  # work this quick needs no progress bar


def of(kind: type[T]) -> T:
    """Give this tab's one object of a class, which is made on first use."""
    tab = this_tab()
    found: T = tab[kind] if kind in tab else tab.setdefault(kind, kind())
    return found


@dataclass
class Comparison:
    """What Compare shows. Other pages read it, and change it through `compare` and `open_record`."""

    view: View = field(default_factory=View)
    notes: list[str] = field(default_factory=list)
    """What of a link or a choice could not be used."""


@dataclass
class ChosenModel:
    """The model that the Models page chose for this tab. None means the environment's, or else the built-in one."""

    connection: Connection | None = None


@dataclass
class Offer:
    """What the page that is being drawn would have the sidebar show. The app clears it before each page."""

    record: RunRecord | None = None
    position: int | None = None
    user_id: str | None = None
    """The page works with this user's own model."""
    note: str = ""
    uses_model: bool = False
    """The page is drawn from the model in the sidebar, and so again when that changes."""
    pending: bool = False
    """Background work is going on, and the page will be drawn again when it ends."""
    awaits_file: bool = False
    """The page is not to be drawn again unasked: Streamlit can lose an upload that begins just as a rerun does."""


class Slot(NamedTuple):
    value: Any
    about: Any
    """What it was made from. It is out of date once that has changed."""


class Slots(dict[str, Slot]):
    """This tab's computed values, background tasks and runs, each under the name of its slot."""


def view() -> View:
    return of(Comparison).view


def address() -> dict[str, list[str]]:
    """Give the view's address. A conversation or mental model of the user's cannot go in it, so it names their run."""
    shown = view()
    record = current_record() if shown.own_scenario or shown.settings.mental_model else None
    return shown.address() | ({"run": [record.key]} if record else {})


def arrive(on_compare: bool) -> None:
    """Follow the address after a link, a reload or the browser's Back. At other times it may lag behind the view."""
    given = {key: st.query_params.get_all(key) for key in st.query_params if key in ADDRESS_KEYS}
    moved = "arrived" not in st.session_state or _went_back()
    if moved and (given or on_compare) and given != address():
        _follow(given)
    st.session_state.arrived = moved


def _went_back() -> bool:
    """Tell whether the browser's Back or Forward caused this rerun. Streamlit has no public way to ask."""
    run = get_script_run_ctx()
    return run is not None and run.is_history_navigation


def just_arrived() -> bool:
    """Tell whether this rerun comes from a link, a reload or Back, so that the address is to be believed."""
    return bool(st.session_state.get("arrived", True))


def _follow(given: dict[str, list[str]]) -> None:
    shown, held = of(Comparison), of(Slots).get(COMPARED)
    shown.view, shown.notes = view_at(given)
    for key in given.get("run", [])[:1]:
        turn = shown.view.turn
        try:
            _show(held.value if held and held.value.record.key == key else RunHandle(archive.load(key)))
        except MemlabError:
            shown.notes.append("The link's run is not among the past runs here, so the default is shown.")
        shown.view.turn = turn


def current_record() -> RunRecord | None:
    """Give the run of the view's scenario, strategies and settings, if there is one. It may still be running."""
    held = of(Slots).get(COMPARED)
    return held.value.record if held and held.about[:-1] == request()[:-1] else None


def show_in_sidebar(record: RunRecord, position: int | None) -> None:
    """Have the sidebar follow a run's mental model, after the turn at `position` or at its end."""
    offer = of(Offer)
    offer.record, offer.position = record, position


def pricing() -> Pricing:
    """Give what the user chose. Whatever is not chosen, each log decides for itself."""
    return view().pricing


def price() -> Price | None:
    """Give the price for tokens that belong to no log."""
    return pricing().price()


def connection() -> Connection:
    return of(ChosenModel).connection or Connection.configured()


def new_engine() -> Engine:
    return Engine(connection(), embedder=view().settings.embedder)


def go_to(page: str) -> NoReturn:
    st.switch_page(APP_ROOT / "pages" / f"{page}.py")


def compare(scenario: Scenario | str | None = None, names: Sequence[str] | None = None, **settings: Any) -> NoReturn:
    """Switch to Compare with a scenario (or the name of one), strategies or settings changed."""
    shown = view()
    if scenario:
        shown.open(scenario)
    shown.names = list(names or shown.names)
    shown.change(**settings)
    shown.turn = None
    go_to("compare")


def open_record(record: RunRecord) -> NoReturn:
    """Show a saved run on Compare. No model is called until something is changed."""
    _show(RunHandle(record))
    go_to("compare")


def _show(held: RunHandle) -> None:
    shown, record = view(), held.record
    shown.own_scenario, shown.turn = record.scenario, None
    shown.names = [result.name for result in record.results if result.id != AS_LOGGED]
    shown.settings = Settings(**record.settings.model_dump(exclude={"model", "base_url"}))
    shown.change(embedder=free_choice(record.settings.embedder))  # a page never pays for embeddings
    hold(COMPARED, held, request())


def request() -> tuple[object, ...]:
    """Give all that a new run would be made from, with the model last."""
    shown = view()
    return shown.scenario, tuple(shown.names), shown.settings, connection()


def hold(slot: str, work: Task[Any] | RunHandle, about: object) -> None:
    """Put a task or a run in a slot, and stop the one that was there if it is still going."""
    earlier = of(Slots).get(slot)
    if earlier and earlier.value is not work and earlier.value.cancel and not earlier.value.done:
        earlier.value.cancel()
    of(Slots)[slot] = Slot(work, about)
    work.wait(_GLANCE_SECONDS)


def remembered(slot: str, about: object, make: Callable[[], T]) -> T:
    """Give `make()`, which is called again only when `about` changes."""
    slots = of(Slots)
    if slot not in slots or slots[slot].about != about:
        slots[slot] = Slot(make(), about)
    value: T = slots[slot].value
    return value


def bound(owner: object, name: str) -> dict[str, Any]:
    """Give the arguments for a widget that shows and sets one field of a state object."""
    return synced(f"{type(owner).__name__}.{name}", getattr(owner, name), partial(setattr, owner, name))


def synced(key: str, value: T, change: Callable[[T], object]) -> dict[str, Any]:
    """Give the arguments for a widget that shows `value`, kept elsewhere, and hands each choice to `change`."""
    # A value changed from elsewhere gets a new widget, or the browser could send the old one back as a choice.
    versions = st.session_state.setdefault("widget_versions", {})
    if st.session_state.get(f"{key}:{versions.setdefault(key, 0)}", value) != value:
        versions[key] += 1
    key = f"{key}:{versions[key]}"
    # Set on every rerun: a widget that is first drawn later, as in a popover, would else report its default.
    st.session_state[key] = value
    # A retired widget can report the value that it had, which is no choice of the user's.
    return {"key": key, "on_change": lambda: st.session_state[key] == value or change(st.session_state[key])}
