import pytest

from memlab.lab.results.names import explanation, plain_name, short_name
from memlab.memory.strategies.parts.catalogue import strategies


@pytest.mark.parametrize(
    ("spec", "budget", "name"),
    [
        ("window", None, "Last 5 turns"),
        ("window", 300, "Last turns"),
        ("window:turns=1", 300, "Last turn"),
        ("window:turns=8,steps=true,persist=true", None, "Last 8 steps (persist=true)"),
        ("summary:keep=2", None, "Running summary (keep=2)"),
        ("a-plug-in:size=3", None, "a-plug-in (size=3)"),
    ],
)
def test_a_plain_name_tells_what_the_options_change(spec, budget, name):
    assert plain_name(spec, budget) == name


def test_every_bundled_strategy_has_a_name_of_its_own_and_an_explanation():
    bundled = [name for name, strategy in strategies().items() if strategy.__module__.startswith("memlab.memory")]
    names = {short_name(name) for name in bundled}
    assert len(names) == len(bundled) >= 15 and not names & set(bundled)
    assert all(map(explanation, bundled))
