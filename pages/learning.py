from memlab.mental_model import library
from memlab.mental_model.library import NamedModel
from memlab.ui.learning import improve, loop, review, teach, verify
from memlab.ui.learning.inputs import chosen
from memlab.ui.shared import state
from memlab.ui.shared.layout import row
from memlab.ui.shared.text import heading, plain
from memlab.ui.sidebar import panel as sidebar

PARTS = {
    "Improve": improve.improve,
    "Verify": verify.verify,
    "Record a lesson": teach.record_a_lesson,
    "Conflicts": review.of_model,
    "Prompt and settings": teach.settings,
}
LOOP = "The loop"

heading("Learning", "Does the next session start smarter?")
bar = row()
part = bar.segmented_control(
    "Part", [LOOP, *PARTS], default=LOOP, required=True, key="part", bind="query-params", label_visibility="collapsed"
)
if part in PARTS:
    users = list(dict.fromkeys([*library.users(), user := chosen().user_id]))
    if len(users) > 1:
        binding = state.bound(chosen(), "user_id")
        bar.selectbox("User", users, format_func="User: {}".format, label_visibility="collapsed", width=150, **binding)
    sidebar.show_named(user)
    model = NamedModel(sidebar.active_model(user))
    bar.caption(plain(f"On “{model.name}”" if len(users) > 1 else f"On “{model.name}”, chosen in the sidebar"))
    PARTS[part](model)
else:
    loop.loop()
