"""The whole answer on one screen: what to choose, over the charts of fidelity, cost and tokens."""

import streamlit as st

from memlab.base.formatting import counted, listed, percent
from memlab.lab.bills.spent import calls_made
from memlab.lab.charts import glance
from memlab.lab.play.record import RunRecord
from memlab.lab.probes import short_chat
from memlab.lab.results.caveats import priced_as
from memlab.lab.results.names import plain_name
from memlab.lab.results.problems import warnings, why_unscored
from memlab.lab.results.totals import ANSWERED
from memlab.lab.results.verdict import choice
from memlab.lab.view import View
from memlab.models.connection import BUILTIN
from memlab.ui.compare.state import all_played, kept, results_of, spending_of, totals_of
from memlab.ui.shared import state
from memlab.ui.shared.layout import row, show_chart
from memlab.ui.shared.results import show_warnings
from memlab.ui.shared.text import plain

_FOLLOW_UPS_SHOWN = 3


def notices(record: RunRecord) -> None:
    """Show what must be known before the figures are believed."""
    with st.container():
        show_warnings(kept("warnings", record, lambda: warnings(results_of(record)), answers=False))


def advice(record: RunRecord) -> None:
    """Say what to choose, once every strategy has been played."""
    with st.container(key="verdict"):
        if all_played(record):
            what, colon, why = kept("choice", record, lambda: choice(results_of(record))).partition(": ")
            st.markdown(f"**{plain(what)}:** {plain(why)}" if colon else plain(what))


def bill(record: RunRecord) -> None:
    """Show where a log's money went, in one strip, and how much of it a memory could save."""
    if spending := spending_of(record):
        with st.container(gap=None):
            st.markdown(f"**Where the money goes.** {plain(spending.sentences()[0])}")
            st.html(glance.bill(spending))


def charts(record: RunRecord, scored: bool) -> None:
    """Draw the three charts. Without `scored`, there are too few probes for bars of fidelity to mean anything."""
    rows = kept("bars", record, lambda: glance.bars(record, totals_of(record)))
    if not rows:
        return
    scored = scored and bool(rows[0].total.headline.total)
    *places, last = st.columns([44, 22, 34] if scored else [1, 1], gap="xsmall")
    if scored:
        with places[0], st.container(gap=None):
            _title("Remembered", _what_is_counted(record))
            st.container(key="fidelity").html(glance.fidelity(rows))
    with places[-1], st.container(gap=None):
        _title("Cost", "of this conversation")
        if rows[0].total.cost is None:
            st.info(f"{plain(state.view().price_model)} is unpriced. Choose a model or a price under Settings.")
        else:
            st.container(key="cost").html(glance.cost(rows, named=not scored))
    with last, st.container(gap=None):
        _title("Tokens", "sent with each request")
        figure = kept("tokens", record, lambda: glance.tokens(record, rows), [bar.ids for bar in rows], answers=False)
        show_chart(figure, "tokens", alt="Input tokens by request, a line for each strategy")
    st.caption(plain(" ".join(_footnotes(record, rows))))


def _what_is_counted(record: RunRecord) -> str:
    found = totals_of(record)
    if glance.counts_actions(found):
        return "tool calls that had all they needed"
    if results_of(record).measure == ANSWERED:
        return "right answers to test questions"
    needs = found[0].probe_noun == "needs"
    return "values that the agent went on to use" if needs else "facts that test questions asked for"


def _title(title: str, about: str) -> None:
    st.markdown(f"**{title}**  \n:small[:gray[{about}]]")


def _footnotes(record: RunRecord, rows: list[glance.Bar]) -> list[str]:
    results, notes = results_of(record), []
    if not rows[0].total.headline.total:
        notes.append(why_unscored(results))
    if rows[0].total.cost:
        notes.append(f"Priced on {priced_as(results)}.")
    if any(bar.total.refetch_usd for bar in rows):
        notes.append("The pale part, after the plus, is an estimate of fetching again what was dropped.")
    for bar in rows:
        if over := bar.total.plays[0].oversized:
            notes.append(f"{bar.name} outgrows the limit of {over.limit:,} tokens at turn {over.first_turn:,}.")
    if lost := [bar for bar in rows if bar.total.instructions_kept.hits < bar.total.instructions_kept.total]:
        kept_by = listed(f"{bar.name} {percent(bar.total.instructions_kept.value or 0)}" for bar in lost)
        notes.append(f"Of the user's instructions, these kept only a part: {kept_by}.")
    for bar in rows:
        if len(bar.totals) > 1:
            names = listed(plain_name(total.name, record.settings.budget) for total in bar.totals)
            notes.append(f"{names} sent the same, so they share a row.")
    if record.finished and record.settings.model != BUILTIN:
        notes.append(calls_made(record))
    return notes


def restart_switch(view: View) -> None:
    """Offer the restart for a conversation that has one, and say what it does."""
    first, *later = view.scenario.sessions
    if not (later and view.scenario.restart_between_sessions):
        return
    when = f"once, after turn {len(first.turns):,}" if len(later) == 1 else counted(len(later), "time")
    if view.settings.restarts:
        about = f"The agent restarts {when}, and loses all that was not saved."
    else:
        about = "The agent never stops, so its memory loses nothing between sessions."
    with row(wrap=False):
        st.toggle("Restart", **state.synced("restarts", view.settings.restarts, lambda on: view.change(restarts=on)))
        st.markdown(f":gray[{about}]")


def short_chat_notes(record: RunRecord, view: View) -> None:
    """Say which of the user's follow-ups were missed, and which strategies never had to act."""
    for sentence in short_chat.missed_follow_ups(record)[:_FOLLOW_UPS_SHOWN]:
        st.markdown(f":material/search_off: {plain(sentence)}")
    idle = short_chat.never_acted(record)
    if not idle:
        return
    with row():
        names = short_chat.named(record, idle)
        st.markdown(plain(f"This conversation is so short that {names} never had to leave anything out."))
        if budget := short_chat.budget_to_act(record, idle):
            st.button(f"Allow only {budget:,} tokens", on_click=view.change, kwargs={"budget": budget})
