import re

import pytest

from memlab.lab.tour import steps
from tests.pages.visit import Visit, text_of


def banner(visit):
    """The one message on the page: a warning beside it fails the test."""
    (message,) = [node for node in visit.block if node.type in ("success", "info", "warning", "error")]
    return text_of(message)


def test_the_tour_asks_for_a_prediction_before_each_result():
    visit = Visit("/tour")
    for number, step in enumerate(steps(), 1):
        assert visit.title == f"{number}. {step.title}"
        assert "Choose one to see what happens." in visit.text and not visit.charts
        assert step.lesson in banner(visit.choose("Your prediction", ""))
        assert "Try it:" in visit.text
        if number < len(steps()):
            visit.press("Next")


def test_a_banner_follows_its_knob_and_a_reload():
    visit = Visit("/tour?step=3").choose("Your prediction", "None")
    assert "The prompt held the answer 0 of 4 times" in banner(visit) and "You were right" in banner(visit)
    visit.set("Try it", 40)
    assert "With your change" in banner(visit)
    assert "The prompt held the answer 4 of 4 times with “Last 40 turns”" in banner(visit.reload())
    assert "not stored" not in visit.charts[0].proto.spec


def test_a_banner_follows_an_edit_in_the_sidebar():
    visit = Visit("/tour?step=8").choose("Your prediction", "The new one")
    assert "You were right" in banner(visit) and "line charts" in visit.yaml
    typed = visit.sidebar.press("Edit").sidebar.widget("Mental model YAML").value.replace("line charts", "radar charts")
    visit.sidebar.set("Mental model YAML", typed).sidebar.press("Save")
    assert "and “radar charts” from the edited one" in banner(visit) and "You were right" not in banner(visit)
    visit.set("Try it", "scatter charts")
    assert "and “scatter charts” from the edited one" in banner(visit)
    assert "scatter charts" in visit.yaml


def test_a_strategy_shows_what_it_keeps_at_a_turn():
    visit = Visit("/strategies?budget=1000")
    strip = visit.part("statuses")
    assert "kept (5)" in strip.text
    assert "Compare's budget of 1,000 tokens is off here" in visit.text and "deque(maxlen=5)" in visit.text
    visit.set("turns", 2)
    assert "kept (2)" in strip.text
    visit.reload()
    assert "kept (2)" in strip.text
    visit.choose("Strategy", "vector")
    assert "retrieved (3)" in strip.text and "not sent" in strip.text


@pytest.mark.parametrize(
    ("address", "title", "acts"),
    [
        ("strategy=clear", "Coding agent", r"shortened \([1-9]"),
        ("strategy=compact", "Coding agent", r"summarised \([1-9]"),
        ("strategy=serialized", "Sales analyst", r'"restart"'),
        ("strategy=summary&scenario=six-turns", "Sales analyst", r"summarised \([1-9]"),
        ("strategy=vector&scenario=six-turns", "Six turns", r"retrieved \([1-9]"),
    ],
)
def test_each_strategy_is_shown_where_it_acts(address, title, acts):
    visit = Visit(f"/strategies?{address}")
    assert re.search(acts, visit.part("statuses").text)
    assert f"\n{title}" in visit.text
