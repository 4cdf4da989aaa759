from memlab.lab.play.cache import ResultCache
from memlab.lab.play.run import Run
from memlab.lab.probes.result import state_of
from memlab.lab.results.names import plain_name
from memlab.lab.tour import choices, outcome, steps

STEPS = {step.title: step for step in steps()}
played = []


def run(scenario, names, settings):
    played.append(Run(scenario, names, settings, cache=ResultCache(played), keep_stores=False).execute())
    return played[-1]


def records(step, value):
    record = run(*step.play(value))
    if step.measure != "edit":
        return [record]
    return [run(*step.asking(step.mind(record, words))) for words in (step.replace, value)]


def test_every_step_shows_what_it_teaches():
    came_true = [outcome(step, records(step, step.knob.value)).right for step in steps()]
    assert all(right[0] in choices(step) for step, right in zip(steps(), came_true, strict=True))
    assert came_true == [
        ["None"],
        ["About four times as many"],
        ["None"],
        ["Some"],
        ["follow-up"],
        ["None"],  # what is said after the restart has not survived it
        ["All of them"],
        ["The new one"],
        ["It gets it right at once"],
        ["Some"],
    ]


def test_a_sentence_counts_the_cells_of_every_column_wherever_the_knob_stands():
    for title, value in [("No memory", 4), ("The window", 20), ("The window", 40), ("A restart", True)]:
        step = STEPS[title]
        (record,) = records(step, value)
        rows = step.probes(record)
        for result in record.results:
            green = sum(state_of(result.probes[row]) == "delivered" for row in rows)
            assert f"{green} of {len(rows)} times with “{plain_name(result.name)}”" in outcome(step, [record]).sentence
    assert outcome(step, [record]).right == ["All of them"]


def test_a_strategy_has_one_price_throughout_the_tour():
    plays = [step.play(step.knob.value) for step in steps() if step.measure in ("share", "weakest-kind")]
    assert len({(scenario.model_dump_json(), settings) for scenario, _, settings in plays[1:]}) == 1


def test_a_lesson_saves_a_failed_call_only_where_it_applies():
    step = STEPS["A lesson at work"]
    sentence = outcome(step, records(step, step.knob.value)).sentence
    assert "1 call (0 failed) with “Agent's notes” and 2 calls (1 failed) with “Last 5 turns”" in sentence
    assert outcome(step, records(step, "What was revenue in the summer quarter?")).right == ["It fails again"]
    assert outcome(step, records(step, "Good morning!")).right == ["It calls no tool"]
