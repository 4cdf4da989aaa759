from memlab.lab.bills.pricing import Pricing
from memlab.lab.view import View, view_at


def test_an_address_holds_the_view():
    view = View("six-turns", names=["window:turns=2", "full"], pricing=Pricing("gpt-4o", True), turn=3)
    view.change(budget=200, restarts=False)
    reopened, notes = view_at(view.address())
    assert (reopened.address(), reopened.settings, reopened.turn, notes) == (view.address(), view.settings, 3, [])


def test_bad_values_give_way_to_defaults_with_a_note():
    view, notes = view_at({"scenario": ["../x"], "s": ["window:turns=-1", "nope"], "budget": ["lots"], "turn": ["999"]})
    assert view.address() == {}
    assert len(notes) == 5
