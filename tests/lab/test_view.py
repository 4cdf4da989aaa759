from memlab.lab.run import Run
from memlab.lab.view import View, view_at
from memlab.tour import steps as tour


def test_an_address_holds_the_view():
    view = View("six-turns", names=["window:turns=2", "full"], price_model="gpt-4o", caching=True, turn=3)
    view.change(budget=200, restarts=False)
    reopened, notes = view_at(view.address())
    assert (reopened.address(), reopened.settings, reopened.turn, notes) == (view.address(), view.settings, 3, [])


def test_bad_values_give_way_to_defaults_with_a_note():
    view, notes = view_at({"scenario": ["../x"], "s": ["window:turns=-1", "nope"], "budget": ["lots"], "turn": ["999"]})
    assert view.address() == {}
    assert len(notes) == 5


def test_every_step_of_the_tour_shows_what_it_teaches():
    came_true = []
    for step in tour.steps():
        record = Run(step.load(), step.names(step.knob.value), step.settings).execute()
        if step.measure == "edit":
            days = (step.next_day(record, words) for words in (step.replace, step.knob.value))
            record = tour.side_by_side(*(Run(day, step.strategies, settings).execute() for day, settings in days))
        came_true += step.outcome(record).right
    assert came_true == [
        "None",
        "About four times as many",
        "None",
        "Some",
        "follow-up",
        "Some",
        "All of them",
        "The new one",
    ]
