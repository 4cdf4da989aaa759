from functools import partial

import streamlit as st

from memlab.lab.deciding.recommend import recommend
from memlab.ui import decide_advice, decide_controls, decide_evidence, decide_judge, state
from memlab.ui.text import end_page, heading

heading("Recommend", "What is the cheapest memory that is good enough for me?")
scenario, names, needs = decide_controls.controls()
sweep = decide_controls.finished_sweep(scenario, names, needs)
if sweep is None:
    end_page()

price, caching = state.price(), state.caching()
points = state.remembered("decide:points", (sweep, price, caching), partial(sweep.points, price, caching))
if not points:
    end_page()

advice = recommend(points, needs)
decide_advice.recommendation(advice, sweep)
decide_advice.rerun_offer(advice, sweep)
decide_advice.verdicts(advice, sweep)
with st.container(border=True):
    decide_evidence.budget_sweep(points, advice)
with st.container(border=True):
    decide_evidence.forgetting(points, advice)
with st.container(border=True):
    decide_evidence.projections(advice)
with st.container(border=True):
    decide_judge.second_opinion(state.current_record())
