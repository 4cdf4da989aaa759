"""The Memory page's figures on the state of a store."""

import streamlit as st

from memlab.base.formatting import NOT_MEASURED, counted
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.lab.charts import memory as charts
from memlab.lab.inspection.health import HIT, health
from memlab.lab.inspection.inspector import Inspector
from memlab.ui.memory.choice import Choice
from memlab.ui.shared.layout import show_chart
from memlab.ui.shared.text import show_errors

_SHOWN_FAILURES = 5


def draw(choice: Choice, inspector: Inspector) -> None:
    # With an engine of its own, so that no query's embedding is cached and the latency is a real one.
    inspector.kit.upkeep = upkeep_for(Engine(embedder=inspector.kit.embedder.choice))
    with st.spinner("Measuring"):
        found = health(inspector)
    latency = found.median_milliseconds
    figures = {
        "Items": f"{found.by_type.total():,}",
        "Tokens": f"{found.tokens:,}",
        "On disk": f"{found.file_bytes / 1000:,.0f} kB",
        "Hit rate": f"{found.hits.hits / found.hits.total:.0%}" if found.hits else NOT_MEASURED,
        "Latency": NOT_MEASURED if latency is None else f"{latency:.1f} ms",
        "Failures": f"{len(found.failures):,}",
    }
    for column, (name, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, value)
    asked = "probe questions" if inspector.background.questions else "of the user's messages"
    st.caption(
        f"Measured now, with {len(found.milliseconds)} {asked}. A hit is a query for which an item matches at {HIT} "
        "or more; that item need not hold the answer. Latency is the median time to build a context."
    )
    show_errors(*found.failures[-_SHOWN_FAILURES:])
    for growth in found.growth:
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
        show_chart(charts.counts(found.by_age), "memory:ages") if found.by_age else st.caption(
            "These items have no dates."
        )
    if found.by_day:
        with st.container(border=True):
            st.markdown("**By the day they were said**" + ("" if found.growth else " :gray[No sudden growth.]"))
            show_chart(charts.growth(found.by_day, found.growth), "memory:growth")
