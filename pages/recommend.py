from functools import partial

import streamlit as st

from memlab.recommend.advice import recommend
from memlab.ui import recommend_advice, recommend_controls, recommend_evidence, recommend_judge, state
from memlab.ui.text import end_page, heading

heading("Recommend", "What is the cheapest memory that is good enough for me?")
scenario, names, needs = recommend_controls.controls()
sweep = recommend_controls.finished_sweep(scenario, names, needs)
if sweep is None:
    end_page()

price, caching = state.price(), state.caching()
points = state.remembered("recommend:points", (sweep, price, caching), partial(sweep.points, price, caching))
if not points:
    end_page()

advice = recommend(points, needs)
recommend_advice.recommendation(advice, sweep)
recommend_advice.rerun_offer(advice, sweep)
recommend_advice.verdicts(advice, sweep)
with st.container(border=True):
    recommend_evidence.budget_sweep(points, advice)
with st.container(border=True):
    recommend_evidence.forgetting(points, advice)
with st.container(border=True):
    recommend_evidence.projections(advice)
with st.container(border=True):
    recommend_judge.second_opinion(state.current_record())
