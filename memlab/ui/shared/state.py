"""What one browser tab has chosen. Nothing here is shared between tabs."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

import streamlit as st

from memlab.errors import MemlabError
from memlab.lab import archive
from memlab.lab.comparisons import RunHandle
from memlab.lab.record import RunRecord, Settings
from memlab.lab.view import View, view_at
from memlab.models.connection import Connection
from memlab.models.engine import Engine
from memlab.models.prices import Price, find_price
from memlab.scenario import Scenario
from memlab.settings import APP_ROOT

T = TypeVar("T")


def view() -> View:
    """Read from the address once, when the tab opens."""
    if "view" not in st.session_state:
        given = {key: st.query_params.get_all(key) for key in st.query_params}
        st.session_state.view, st.session_state.address_notes = view_at(given)
        for key in given.get("run", [])[:1]:
            _reopen(key)
    found: View = st.session_state.view
    return found


def _reopen(key: str) -> None:
    """The user's own conversation is not in the address, so the address names its saved run."""
    turn = view().turn
    try:
        _show(archive.load(key))
    except MemlabError:
        st.session_state.address_notes.append(
            "The link's run is not among the past runs here, so the default is shown."
        )
    view().turn = turn


def address() -> dict[str, list[str]]:
    held = run_handle()
    return view().address() | ({"run": [held.record.key]} if held and view().own_scenario else {})


def run_handle() -> RunHandle | None:
    return st.session_state.get("run_handle")


def show_in_sidebar(record: RunRecord, position: int | None) -> None:
    """For this rerun, the sidebar follows a page's own run and not the tab's comparison."""
    st.session_state.page_run = record, position


def current_record() -> RunRecord | None:
    """The comparison that this tab is looking at. It may still be running."""
    if page_run := st.session_state.get("page_run"):
        record: RunRecord = page_run[0]
        return record
    held = run_handle()
    return held.record if held else None


def viewed_turn() -> int | None:
    """The position being played on Compare, or None at the run's end."""
    position: int | None = (st.session_state.get("page_run") or (None, view().turn))[1]
    return position


def price() -> Price | None:
    found, shown = find_price(view().price_model), view()
    return found.missing(shown.miss_rate) if found and shown.miss_rate and shown.caching else found


def caching() -> bool:
    return view().caching


def connection() -> Connection:
    chosen: Connection | None = st.session_state.get("connection")
    return chosen or Connection.configured()


def new_engine() -> Engine:
    return Engine(connection())


def go_to(page: str) -> NoReturn:
    st.switch_page(APP_ROOT / "pages" / f"{page}.py")


def compare(scenario: Scenario | str | None = None, names: Sequence[str] | None = None, **settings: Any) -> NoReturn:
    """Switch to Compare with a scenario (or the name of one), strategies or settings changed."""
    shown = view()
    if isinstance(scenario, str):
        shown.scenario_name, shown.own_scenario = scenario, None
    elif scenario:
        shown.own_scenario = scenario
    shown.names = list(names or shown.names)
    shown.change(**settings)
    shown.turn = None
    go_to("compare")


def open_record(record: RunRecord) -> NoReturn:
    """Show a saved run on Compare. No model is called until something is changed."""
    _show(record)
    go_to("compare")


def _show(record: RunRecord) -> None:
    shown = view()
    shown.own_scenario, shown.names, shown.turn = record.scenario, [result.name for result in record.results], None
    shown.settings = Settings(**record.settings.model_dump(exclude={"model", "base_url"}))
    hold(RunHandle(record), request())


def request() -> tuple[object, ...]:
    """All that a new run would be made from."""
    shown = view()
    return shown.scenario, tuple(shown.names), shown.settings, connection()


def hold(held: RunHandle, wanted: tuple[object, ...]) -> None:
    if earlier := run_handle():
        earlier.cancel()
    st.session_state.run_handle, st.session_state.held_for = held, wanted


def remembered(name: str, depends_on: object, make: Callable[[], T]) -> T:
    """`make()`, done again only when `depends_on` changes. One value is kept per name."""
    kept = st.session_state.setdefault("remembered", {})
    if name not in kept or kept[name][0] != depends_on:
        kept[name] = (depends_on, make())
    value: T = kept[name][1]
    return value


def synced(key: str, value: T, change: Callable[[T], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, which lives elsewhere, and hands the user's choice to `change`."""
    # A value changed from elsewhere gets a new widget, or the browser could send the old one back as a choice.
    versions = st.session_state.setdefault("widget_versions", {})
    if st.session_state.get(f"{key}:{versions.setdefault(key, 0)}", value) != value:
        versions[key] += 1
    key = f"{key}:{versions[key]}"
    # Set on every rerun: a widget that is first drawn later, as in a popover, would else report its default.
    st.session_state[key] = value
    # A retired widget can report the value that it had, which is no choice of the user's.
    return {"key": key, "on_change": lambda: st.session_state[key] == value or change(st.session_state[key])}
