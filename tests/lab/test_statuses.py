from memlab.lab import library
from memlab.lab.results.statuses import (
    KEPT,
    RETRIEVED,
    choosings,
    send_the_same,
    statuses,
    telling_choosing,
    tokens_sent,
)
from tests.helpers import played, scenario_of


def telling(record, result):
    return choosings(record, result)[telling_choosing(record, result)]


def test_a_strategy_is_first_shown_at_a_turn_with_memory_and_a_search_is_counted():
    record = played(library.find("sales-analyst"), "episodic", "search-tool")
    episodic, searching = record.results
    assert RETRIEVED in statuses(record, episodic, telling(record, episodic).sent)
    said = tokens_sent(record, searching, telling(record, searching))
    assert "of memory" not in said and int(said.split()[-2]) > 0


def test_the_full_history_keeps_every_earlier_turn_or_step_and_no_later_one():
    record = played(library.find("coding-agent"), "full", "full:steps=true", restarts=False)
    for result in record.results:
        for at in choosings(record, result):
            found = statuses(record, result, at.sent)
            assert found[: at.earlier] == [KEPT] * at.earlier and KEPT not in found[at.earlier :]


def test_strategies_send_the_same_only_until_one_has_to_act():
    record = played(library.find("six-turns"), "full", "serialized", "summary", "clear", "window")
    full, *others = record.results
    assert [send_the_same(record, full, other) for other in others] == [True, True, True, False]


def test_contexts_of_one_size_are_not_taken_for_the_same():
    record = played(scenario_of([("one", "a"), ("two", "b"), ("six", "c")]), "window:turns=1", "window:turns=1,prune=1")
    one, other = record.results
    assert send_the_same(record, one, other)
    other.turns[-1].sent = other.turns[-1].sent.model_copy(update={"history": [(0, 1)]})
    assert not send_the_same(record, one, other)
