import re

import pytest

from memlab.lab.bills.pricing import Pricing
from memlab.lab.playback import asked_at, moments, next_asked
from memlab.lab.results.verdict import verdict
from memlab.lab.view import ADDRESS_KEYS, View, view_at
from memlab.models.prices import find_price
from tests.helpers import played, priced, scenario_of, small_talk, totals_of

PRICE = find_price("gpt-4o")


def numbered(*sessions, **more):
    count = len(sessions[0])
    probes = [{"question": "?", "answers": [f"number {n}"], "evidence": [f"t{n + 1}"], **more} for n in range(count)]
    return scenario_of(*sessions, probes=probes)


def said(scenario, *names, **settings):
    return " ".join(verdict(priced(played(scenario, *names, **settings), PRICE)))


def test_the_verdict_needs_no_glossary_and_never_calls_a_tie_a_lead():
    scenario = numbered(small_talk(14))
    assert "every strategy gave the model the fact it needed 14 of 14 times" in said(scenario, "full", "serialized")
    text = said(scenario, "full", "serialized", "window:turns=2", "none")
    assert "full and serialized (14 of 14 each) most often" in text and "ahead of window:turns=2 (2 of 14)." in text
    assert not re.search("probe|deliver", text)


@pytest.mark.parametrize(("turns", "words"), [(10, r"costs \d% more"), (13, "All cost the same"), (1, r"\.\d times")])
def test_a_small_difference_in_cost_is_not_called_so_many_times_as_much(turns, words):
    assert re.search(words, said(numbered(small_talk(14)), "full", f"window:turns={turns}"))


def test_a_restart_that_wiped_them_all_names_no_survivor():
    scenario = numbered(small_talk(3), [("Hello.", "Hello.")])
    assert said(scenario, "full", "window").endswith("wiped facts from full and window, which then scored 0 of 3.")
    assert said(scenario, "full", "serialized").endswith("scored 0 of 3, against 3 of 3 for serialized.")


def test_a_context_limit_that_only_the_questions_pass_is_named():
    scenario = numbered([*small_talk(2), ("Go on.", "Number 2, and so on. " * 100)])
    text = said(scenario, "full", "none", context_limit=300)
    assert "The context limit of 300 tokens cost full 3 tests." in text and "would not run" not in text


def test_playing_shows_the_turns_that_are_sent_and_ends_on_the_figures_of_the_charts():
    record = played(numbered(small_talk(6), after="t6"), "full", "window:turns=2", "none")
    assert [moment.whole for moment in moments(priced(record, PRICE), 4)] == [[(0, 4)], [(2, 4)], []]
    assert (asked_at(record, 4), next_asked(record, 4), len(asked_at(record, 5))) == ([], 5, 6)
    for moment, total in zip(moments(priced(record, PRICE), 5), totals_of(record, PRICE), strict=True):
        assert (moment.cost, str(moment.delivered)) == (pytest.approx(total.cost.total), str(total.delivered))


def test_every_choice_is_in_the_address_and_has_a_chip_that_takes_it_back():
    view = View(names=["full"], pricing=Pricing("gpt-4o", True))
    view.change(budget=200, context_limit=900, restarts=False, answers=False, live=True)
    assert view_at(view.address()) == (view, []) and set(view.address()) <= set(ADDRESS_KEYS)
    assert len(view.chips()) == len(view.address()) == 8
    view.change(mental_model="notes: []", mental_model_name="Mine")
    for name in view.chips():
        view.reset(name)
    assert view == View()


def test_what_was_lent_for_one_conversation_ends_with_it_unless_the_user_changed_it():
    view = View(names=["window"])
    view.lend(["full:persist=true"], budget=500)
    view.open("six-turns")
    assert view == View("six-turns", names=["window"])
    view.lend(["full"], budget=500)
    view.change(budget=600)
    view.open("six-turns")
    assert (view.names, view.settings.budget) == (["full"], 600)
