"""Improving from past sessions: a preview of every proposed change, with a tick box each."""

import streamlit as st

from memlab.base.files import digest
from memlab.base.formatting import clipped, counted
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.mental_model.improving import Proposal, Report, apply_proposals, improving_estimate, propose
from memlab.mental_model.library import NamedModel
from memlab.mental_model.rendering import MEMORY_MD
from memlab.ui.learning import review
from memlab.ui.learning.inputs import choose_sessions, chosen, engine_on_click
from memlab.ui.shared import background, state
from memlab.ui.shared.real_model import offer_local_model
from memlab.ui.shared.text import plain, verbatim

_SESSIONS_SHOWN, _OPEN_UP_TO = 5, 8


def improve(model: NamedModel) -> None:
    st.markdown("Each session is read alone. Then all that was found is weighed against the mental model.")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        sessions = choose_sessions(model, "improve")
        about = "In place of raw traces, to see what a summary loses"
        from_summaries = st.toggle("From summaries", help=about, **state.bound(chosen(), "from_summaries"))
    status, inputs = ["Starting"], (sessions, from_summaries)

    def estimate() -> object:
        about = (inputs, state.connection(), model.name)
        return state.remembered(
            "improve-estimate", about, lambda: improving_estimate(model, *inputs, state.new_engine())
        )

    def read(engine: Engine) -> Report:
        return propose(model, sessions, upkeep_for(engine), from_summaries, status.append)

    engine = engine_on_click(f"Read {counted(len(sessions), 'session')}", "improve", estimate) if sessions else None
    if report := background.result_of(f"improve:{model.name}", inputs, engine, read, lambda: status[-1]):
        _report(model, report)
    st.download_button(f"Export {MEMORY_MD}", model.memory_md(), MEMORY_MD, "text/markdown", on_click="ignore")
    if state.connection().builtin:
        st.caption("The built-in engine only picks sentences. A real model writes entries in its own words.")
        offer_local_model("improve")


def _report(model: NamedModel, report: Report) -> None:
    show = st.error if report.unfinished else st.warning if report.failed else st.info
    show(plain(f"{report.headline} (Upkeep: {report.upkeep})"))
    for cut in report.cuts:
        st.warning(plain(cut), icon=":material/content_cut:")
    if report.proposals:
        _preview(model, report)
    if report.passed_over:
        with st.expander(f"Left out ({len(report.passed_over):,})", expanded=len(report.passed_over) <= _OPEN_UP_TO):
            review.left_out(model, report.passed_over)
    if report.read:
        with st.expander("What the learner was shown"):
            for session in report.read[-_SESSIONS_SHOWN:]:
                st.caption(plain(session.title))
                verbatim(session.text, max_height=260)


def _label(proposal: Proposal) -> str:
    lines = [f"`{proposal.confidence:.2f}` {plain(proposal.change.proposal)}"]
    lines += [f":gray[Together with the earlier: {plain(made.entry.text)}]" for made in proposal.corrected]
    return "  \n".join(lines)


def _preview(model: NamedModel, report: Report) -> None:
    least, round_ = model.settings.confidence, digest(repr(report.proposals))
    with st.form(f"preview:{round_}"):
        st.caption(f"Those with a confidence of {least:.2f} or more are ticked. Nothing is written until you apply.")
        ticked = [
            proposal
            for number, proposal in enumerate(report.proposals)
            if st.checkbox(
                _label(proposal),
                proposal.confidence >= least,
                key=f"proposal:{round_}:{number}",
                help=plain(f"Evidence: {clipped(proposal.change.evidence, 400)}"),
            )
        ]
        if st.form_submit_button("Apply the ticked changes", type="primary"):
            outcome = apply_proposals(model, report, ticked)
            st.success(f"{counted(len(outcome.changes), 'change')} written. The sidebar marks them.")
            for passed in outcome.passed_over:
                st.warning(plain(f"Not written: {passed.text} ({passed.why.lower()})"))
