from memlab.ui.recommend import benchmark, verdict
from memlab.ui.recommend.choices import BENCHMARK, RecommendPage, chosen_conversations
from memlab.ui.shared import state
from memlab.ui.shared.text import heading

heading("Recommend", "What should I change, what does it save, and what does it risk?")
given = chosen_conversations()
if given and state.of(RecommendPage).view == BENCHMARK:
    benchmark.show(given.scenarios)
elif given:
    verdict.show(given)
