import streamlit as st

from memlab.lab.inspection.inspector import Inspector
from memlab.ui.memory import items, privacy, upkeep
from memlab.ui.memory.choice import choose, inspection, show_outcome
from memlab.ui.shared.text import guarded, heading, warn

heading("Memory", "What does the agent hold about its user, and how do I take it back?")
choice = choose()
show_outcome()

*looking, private = st.tabs(
    ["Stored", "Try a query", "Upkeep", "Privacy"], key="view", on_change="rerun", bind="query-params"
)
if choice and private.open:
    with private, guarded():
        privacy.draw(choice)
elif choice:
    for tab, draw in zip(looking, [items.stored, items.query, upkeep.draw], strict=True):
        if tab.open:
            with tab, guarded(), Inspector(choice.memory, inspection().engine) as inspector:
                warn(*inspector.damage)
                draw(choice, inspector)
if looking[0].open:
    looking[0].expander("Kinds of memory").markdown(items.KINDS_OF_MEMORY)
