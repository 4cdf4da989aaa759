import streamlit as st

from memlab.ui.benchmark import controls
from memlab.ui.benchmark import results as bench_results
from memlab.ui.shared.text import end_page, heading

heading("Benchmark", "Does the winner hold up over many conversations?")
request = controls.controls()
results = controls.followed(request) if request else None
if results is None or not results.answerable():
    end_page()

bench_results.summary(results)
if len(results.kinds) > 1:
    with st.container(border=True):
        bench_results.kinds(results)
if len(results.entrants) > 1:
    with st.container(border=True):
        bench_results.head_to_head(results)
bench_results.forgetting(results)
bench_results.table(results)
