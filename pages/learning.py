import streamlit as st

from memlab.learning import library
from memlab.learning.library import NamedModel
from memlab.ui import learning_improve, learning_loop, learning_teach, learning_verify, review, sidebar
from memlab.ui.text import heading, plain

PARTS = {
    "Improve": learning_improve.improve,
    "Verify": learning_verify.verify,
    "Record a lesson": learning_teach.record_a_lesson,
    "Conflicts": review.of_model,
    "Prompt and settings": learning_teach.settings,
}
LOOP = "The loop"

heading("Learning", "Does the next session start smarter?")
bar = st.container(horizontal=True, vertical_alignment="center")
part = bar.segmented_control(
    "Part", [LOOP, *PARTS], default=LOOP, required=True, key="part", bind="query-params", label_visibility="collapsed"
)
if part in PARTS:
    user = library.DEFAULT_USER
    if len(users := library.users()) > 1:
        user = bar.selectbox(
            "User", users, format_func="User: {}".format, key="learning:user", label_visibility="collapsed", width=150
        )
    sidebar.show_named(user)
    model = NamedModel(sidebar.active_model(user))
    bar.caption(plain(f"On “{model.name}”" + ", chosen in the sidebar" * (len(users) == 1)))
    PARTS[part](model)
else:
    learning_loop.loop()
