"""The optional model judge, and where it disagrees with the plain scorer."""

import streamlit as st

from memlab.lab.play.record import RunRecord
from memlab.lab.second_opinions.judge import Judge, cases, judging_estimate
from memlab.ui.models.connecting import offer_local_model
from memlab.ui.shared import background, state
from memlab.ui.shared.spending import approved_engine
from memlab.ui.shared.text import plain, warn

_SLOT = "recommend:judge"


def second_opinion(record: RunRecord | None) -> None:
    st.subheader("A second opinion on the answers", anchor=False)
    st.caption(
        "The plain scorer looks for an accepted answer in each reply. A model judge also knows a paraphrase when it "
        "sees one, and makes mistakes of its own. It changes no figure above."
    )
    answers = len(cases(record)) if record and record.finished else 0
    if record is None or not answers:
        st.info("There are no answers to judge yet. Let a comparison finish, with “Ask the probes” on.")
        if st.button("Go to Compare", icon=":material/compare_arrows:"):
            state.go_to("compare")
        return
    connection = state.connection()
    wanted = (record.key, record.started, connection)
    if background.still_running(_SLOT):
        return
    if task := background.task(_SLOT, wanted):
        problems = task.result.problems if task.result else [task.error]
        warn(*problems)
        if task.result and any(ruling.judge is not None for ruling in task.result.rulings):
            _show(task.result)
        if not problems:
            return
    if connection.builtin:
        estimate = judging_estimate(answers, state.view().price_model)
        st.markdown(f"Judging the comparison's answers needs a real model. {plain(str(estimate))}")
        offer_local_model("judge")
    elif engine := approved_engine(_SLOT, lambda: judging_estimate(answers, connection.model), "Judge the answers"):
        judge = Judge(record, engine)
        background.start(_SLOT, judge.execute, lambda: judge.progress, judge.cancel, wanted)
        st.rerun()


def _show(judgement: Judge) -> None:
    st.markdown(plain(judgement.summary()))
    shares = [
        {"strategy": name, "right by the scorer": scorer.in_full(), "right by the judge": judge.in_full()}
        for name, (scorer, judge) in judgement.shares().items()
    ]
    st.dataframe(shares, hide_index=True, height="content")
    if judgement.disagreements:
        st.markdown(f"**Where they disagree ({len(judgement.disagreements):,})**")
        rows = [
            {
                "strategy": ruling.strategy,
                "accepted by": "the judge" if ruling.judge else "the scorer",
                "question": ruling.question,
                "expected": ruling.expected,
                "answer": ruling.answer,
                "the judge's reason": ruling.reason,
            }
            for ruling in judgement.disagreements
        ]
        narrow = {name: st.column_config.TextColumn(width=140) for name in list(rows[0])[2:]}
        st.dataframe(rows, hide_index=True, row_height=84, column_config=narrow)
