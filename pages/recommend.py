import streamlit as st

from memlab.ui import recommend_advice, recommend_controls, recommend_evidence, recommend_judge, state
from memlab.ui.text import end_page, heading

heading("Recommend", "What is the cheapest memory that is good enough for me?")
request = recommend_controls.controls()
sweep = recommend_controls.finished_sweep(request) if request else None
if request is None or sweep is None:
    end_page()

advice = state.remembered("recommend:advice", (sweep, sweep.goal, len(sweep.records)), sweep.advice)
if not advice.verdicts:
    end_page()

recommend_advice.recommendation(advice, sweep, request.monthly)
recommend_advice.rerun_offer(advice, sweep, request.monthly)
recommend_advice.verdicts(advice, sweep, request.monthly)
with st.container(border=True):
    recommend_evidence.budget_sweep(sweep, advice)
with st.container(border=True):
    recommend_evidence.forgetting(sweep, advice)
with st.container(border=True):
    recommend_evidence.projections(advice, request.monthly)
if not request.own_files:
    with st.container(border=True):
        recommend_judge.second_opinion(state.current_record())
