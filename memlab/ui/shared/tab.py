"""A browser tab's state, which outlives a reload although Streamlit's session does not.

The tab is known by a random name that the browser keeps to itself, so a link carries nothing of it. The state goes
when Streamlit drops the tab's last session, some minutes after the tab is closed.
"""

import threading
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

# The name is in storage only between two loads of the page, because a duplicated tab gets a copy of the storage.
_NAMING = """export default ({setStateValue}) => {
    if (!window.memlabTab) {
        window.memlabTab = sessionStorage.memlabTab || crypto.getRandomValues(new Uint32Array(4)).join("-");
        sessionStorage.removeItem("memlabTab");
        addEventListener("pagehide", () => { sessionStorage.memlabTab = window.memlabTab; });
        addEventListener("pageshow", () => sessionStorage.removeItem("memlabTab"));
    }
    setStateValue("name", window.memlabTab);
}"""


class Tab(dict[type, Any]):
    """Each state object of one tab, by its class."""


_open_tabs: WeakValueDictionary[str, Tab] = WeakValueDictionary()
_script = threading.local()


def this_tab() -> Tab:
    # Streamlit may end a script at any use of its session, which would leave an action half done.
    if not hasattr(_script, "tab"):
        _script.tab = st.session_state.setdefault("tab", Tab())
    found: Tab = _script.tab
    return found


def recognised() -> bool:
    """Ask the browser which tab a new session is. It is False until the answer comes, which reruns the script."""
    place = st.empty()  # always there, so that the page keeps its place
    if "tab" not in st.session_state:
        asking = st.components.v2.component("memlab_tab", js=_NAMING)
        with place:
            name = asking(key="tab-name", on_name_change=lambda: None).get("name")
        if not name:
            return False
        place.empty()
        st.session_state.tab = _open_tabs.setdefault(str(name), Tab())
    return True
