import streamlit as st

from memlab.ui.recommend import advice as recommend_advice
from memlab.ui.recommend import controls, evidence, judge
from memlab.ui.shared import state
from memlab.ui.shared.text import end_page, heading

heading("Recommend", "What is the cheapest memory that is good enough for me?")
request = controls.controls()
sweep = controls.finished_sweep(request) if request else None
if request is None or sweep is None:
    end_page()

advice = state.remembered("recommend:advice", (sweep, sweep.goal, len(sweep.records)), sweep.advice)
if not advice.verdicts:
    end_page()

recommend_advice.recommendation(advice, sweep, request.monthly)
recommend_advice.rerun_offer(advice, sweep, request.monthly)
recommend_advice.verdicts(advice, sweep, request.monthly)
with st.container(border=True):
    evidence.budget_sweep(sweep, advice)
with st.container(border=True):
    evidence.forgetting(sweep, advice)
with st.container(border=True):
    evidence.projections(advice, request.monthly)
if not request.own_files:
    with st.container(border=True):
        judge.second_opinion(state.current_record())
