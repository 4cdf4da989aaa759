"""The Memory page's upkeep: what the clock does to a store, consolidation, and its health."""

from datetime import datetime, timedelta
from statistics import median

import streamlit as st

from memlab.base.formatting import NOT_MEASURED, counted, day, percent
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.lab.charts import memory as charts
from memlab.lab.inspection.health import HIT, expiries, health, sudden_growth
from memlab.lab.inspection.inspector import Inspector
from memlab.memory.strategies.parts.memory_bank import CONSOLIDATE_FROM, CONSOLIDATION
from memlab.ui.memory.choice import ChosenMemory, changed, date_text, inspection, table_height
from memlab.ui.shared import state
from memlab.ui.shared.layout import show_chart
from memlab.ui.shared.real_model import approved_engine
from memlab.ui.shared.text import plain, show_errors, verbatim

_HORIZON_DAYS = 2000
_SHOWN_FAILURES = 5


def draw(choice: ChosenMemory, inspector: Inspector) -> None:
    """Draw the parts that apply to this strategy. A part is only worked out while it is open."""
    parts = {
        "Consolidation": _consolidation if inspector.bank else None,
        "Health": _health,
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


def _fading(choice: ChosenMemory, inspector: Inspector) -> None:
    now, entries = inspector.kit.now, inspector.entries()
    if now is None or (datetime.max - now).days <= _HORIZON_DAYS:
        st.info("This conversation has no dates to count from, so nothing in it ages.")
        return
    if not expiries(entries, now):
        st.info("Nothing here fades or expires. Only semantic, facts, hybrid and episodic forget with time.")
        return
    days = st.slider(f"Days after the last turn ({day(now)})", 0, _HORIZON_DAYS, 90, key="memory:days")
    found = expiries(entries, now + timedelta(days))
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
    lifetimes = found[0].entry.shelf.lifetimes
    spans = ", ".join(f"{kind} {days or 'no limit'}" for kind, days in lifetimes.days.items())
    halving = ""
    if lifetimes.half_life_days:
        halving = (
            f" Relevance halves every {lifetimes.half_life_days} days, and each halving takes "
            f"{1 - 0.5**lifetimes.decay_weight:.0%} off an item's ranking score (the option decay_weight)."
        )
    st.caption(f"Lifetimes in days: {spans}.{halving} Saying something again starts its lifetime anew.")


def _consolidation(choice: ChosenMemory, inspector: Inspector) -> None:
    st.markdown(
        f"From {CONSOLIDATE_FROM} memories up, duplicates are merged and what is outdated is retired, all or nothing. "
        "This happens at each session's end, and whenever you ask."
    )
    memories = [entry for entry in inspector.entries() if entry.shelf is inspector.bank and entry.editable]
    if state.connection().builtin:
        engine = inspector.kit.engine if st.button("Consolidate now", icon=":material/merge:") else None
    else:
        tokens = sum(inspector.kit.count(entry.text) for entry in memories)
        size = f"{counted(len(memories), 'memory', 'memories')} of about {tokens:,} tokens in all"
        engine = approved_engine("consolidate", lambda: f"{state.connection().model} will read {size}.", "Consolidate")
    if engine:
        with st.spinner("Consolidating"), Inspector(choice.memory, engine) as own:
            done = own.consolidate()
        changed(f"{done} Upkeep: {own.kit.upkeep.name}.", (choice, done))
    if (last := inspection().consolidated) and last[0] == choice.key and (changes := last[1].changes):
        st.dataframe([{"Before": " / ".join(c.before), "After": c.after or "(retired)", "Why": c.why} for c in changes])
    if earlier := [event for event in choice.memory.events if event.kind == CONSOLIDATION]:
        st.caption("During the run, as its record has it (− before, + after):")
        for event in earlier[-20:]:
            st.markdown(plain(f"After turn {event.turn + 1}: {event.text}"))
            verbatim(event.detail, max_height=200)


def _health(choice: ChosenMemory, inspector: Inspector) -> None:
    # With an engine of its own, so that no query's embedding is cached and the latency is a real one.
    inspector.kit.upkeep = upkeep_for(Engine(embedder=inspector.kit.embedder.choice))
    with st.spinner("Measuring"):
        found = health(inspector)
    sudden = sudden_growth(found.by_day)
    figures = {
        "Items": f"{found.by_type.total():,}",
        "Tokens": f"{found.tokens:,}",
        "On disk": f"{found.file_bytes / 1000:,.0f} kB",
        "Hit rate": percent(found.hits.hits / found.hits.total if found.hits else None),
        "Latency": f"{median(found.milliseconds):.1f} ms" if found.milliseconds else NOT_MEASURED,
        "Failures": f"{len(found.failures):,}",
    }
    for column, (name, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, value)
    asked = "probe questions" if choice.memory.questions else "of the user's messages"
    st.caption(
        f"Measured now, with {len(found.milliseconds)} {asked}. A hit is a query for which an item matches at {HIT} "
        "or more; that item need not hold the answer. Latency is the median time to build a context."
    )
    show_errors(*found.failures[-_SHOWN_FAILURES:])
    for growth in sudden:
        st.warning(
            f"Sudden growth on {growth.day.day} {growth.day:%B %Y}: {counted(growth.added, 'item')}, where "
            f"{growth.usual:g} a day was usual. Look for a pasted document, or a loop.",
            icon=":material/trending_up:",
        )
    if not found.by_type:
        return
    left, right = st.columns(2, border=True)
    with left:
        st.markdown("**By type**")
        show_chart(charts.counts(dict(found.by_type.most_common())), "memory:types")
    with right:
        st.markdown("**By age**")
        if found.by_age:
            show_chart(charts.counts(found.by_age), "memory:ages")
        else:
            st.caption("These items have no dates.")
    if found.by_day:
        with st.container(border=True):
            st.markdown("**By the day they were said**" + ("" if sudden else " :gray[No sudden growth.]"))
            show_chart(charts.growth(found.by_day, sudden), "memory:growth")
