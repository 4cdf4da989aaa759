"""The Memory page's upkeep: what the clock does to a store, consolidation, and its health."""

from datetime import datetime, timedelta

import streamlit as st

from memlab.base.formatting import counted, day
from memlab.lab.charts import memory as charts
from memlab.lab.inspection.health import expiries
from memlab.lab.inspection.inspector import Inspector, inspecting
from memlab.memory.strategies.parts.memory_bank import CONSOLIDATE_FROM, CONSOLIDATION, Consolidation
from memlab.ui.memory import health
from memlab.ui.memory.choice import Choice, changed, date_text, inspection, table_height
from memlab.ui.shared import state
from memlab.ui.shared.layout import show_chart
from memlab.ui.shared.real_model import approved_engine
from memlab.ui.shared.text import plain, verbatim

_HORIZON_DAYS = 2000


def draw(choice: Choice, inspector: Inspector) -> None:
    """Draw the parts that apply to this strategy. A part is only worked out while it is open."""
    parts = {
        "Consolidation": _consolidation if inspector.bank else None,
        "Health": health.draw,
        "Fading with time": _fading,
    }
    for name, part in parts.items():
        if part:
            section = st.expander(
                name, part is _fading, key=name.split()[0].lower(), on_change="rerun", bind="query-params"
            )
            if section.open:
                with section:
                    part(choice, inspector)


def _fading(choice: Choice, inspector: Inspector) -> None:
    now, lifetimes, entries = inspector.kit.now, inspector.lifetimes, inspector.entries()
    if now is None or (datetime.max - now).days <= _HORIZON_DAYS:
        st.info("This conversation has no dates to count from, so nothing in it ages.")
        return
    if not (lifetimes.days and expiries(entries, lifetimes, now)):
        st.info("Nothing here fades or expires. Only semantic, facts, hybrid and episodic forget with time.")
        return
    days = st.slider(f"Days after the last turn ({day(now)})", 0, _HORIZON_DAYS, 90, key="memory:days")
    found = expiries(entries, lifetimes, now + timedelta(days))
    expired = sum(expiry.expired for expiry in found)
    st.markdown(
        f"**On {day(now + timedelta(days))}: {len(found) - expired:,} left, {expired:,} expired.** "
        ":gray[This is a preview; nothing is deleted.]"
    )
    show_chart(charts.survival(found, now, days, _HORIZON_DAYS), "memory:survival")
    rows = [
        {
            "Item": expiry.entry.text,
            "Type": expiry.entry.item.kind,
            "Relevance": None if expiry.expired else 100 * expiry.relevance,
            "Kept until": "expired" if expiry.expired else date_text(expiry.expires) or "for ever",
        }
        for expiry in found
    ]
    columns = {
        "Item": st.column_config.TextColumn(width="large"),
        "Relevance": st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100),
    }
    st.dataframe(rows, height=table_height(len(rows)), column_config=columns, placeholder="")
    spans = ", ".join(f"{kind} {days or 'no limit'}" for kind, days in lifetimes.days.items())
    halving = ""
    if lifetimes.half_life_days:
        halving = (
            f" Relevance halves every {lifetimes.half_life_days} days, and each halving takes "
            f"{1 - 0.5**lifetimes.decay_weight:.0%} off an item's ranking score (the option decay_weight)."
        )
    st.caption(f"Lifetimes in days: {spans}.{halving} Saying something again starts its lifetime anew.")


def _consolidation(choice: Choice, inspector: Inspector) -> None:
    st.markdown(
        f"From {CONSOLIDATE_FROM} memories up, duplicates are merged and what is outdated is retired, all or nothing. "
        "This happens at each session's end, and whenever you ask."
    )
    memories = [entry for entry in inspector.entries() if entry.store == "memories" and entry.editable]
    if state.connection().builtin:
        engine = inspector.kit.engine if st.button("Consolidate now", icon=":material/merge:") else None
    else:
        tokens = sum(inspector.kit.count(entry.text) for entry in memories)
        size = f"{counted(len(memories), 'memory', 'memories')} of about {tokens:,} tokens in all"
        engine = approved_engine("consolidate", lambda: f"{state.connection().model} will read {size}.", "Consolidate")
    if engine:
        with st.spinner("Consolidating"), inspecting(choice.source, choice.strategy, engine) as own:
            done = own.consolidate()
        changed(f"{done} Upkeep: {own.kit.upkeep.name}.", (choice, done))
    if (last := inspection().consolidated) and last[0] == choice.key:
        _before_and_after(last[1])
    if earlier := [event for event in inspector.background.events if event.kind == CONSOLIDATION]:
        st.caption("During the run, as its record has it (− before, + after):")
        for event in earlier[-20:]:
            st.markdown(plain(f"After turn {event.turn + 1}: {event.text}"))
            verbatim(event.detail, max_height=200)


def _before_and_after(done: Consolidation) -> None:
    if done.changes:
        st.dataframe(
            [{"Before": " / ".join(c.before), "After": c.after or "(retired)", "Why": c.why} for c in done.changes]
        )
