import re

import pytest

from memlab.base.errors import StoreDown
from memlab.memory.strategies.parts.memory_bank import CONSOLIDATION, MemoryBank
from tests.long_term import UNRELATED, Talk, builtin, typed_model


def consolidated(folder, *messages):
    talk = Talk("semantic", folder).say(*UNRELATED, *messages).later()
    return [text for text in talk.stored if text not in UNRELATED]


@pytest.mark.parametrize(
    ("said", "left"),
    [
        (["I live in Leeds.", "I moved to Bristol."], ["I moved to Bristol."]),
        (["I live in Leeds.", "I live in Paris.", "I live in Leeds."], ["I live in Leeds."]),
        (["I live in Leeds.", "I'm based in Leeds."], ["I'm based in Leeds."]),
        (["My locker code is 1234.", "My locker code is now 9876."], ["My locker code is now 9876."]),
        (["I'm training for a marathon.", "I've given up on the marathon."], ["I've given up on the marathon."]),
        (["I live in Leeds and I have two cats.", "I moved to Rome."], ["I have two cats.", "I moved to Rome."]),
        (["I work as a nurse at Mercy.", "I work at Bupa now."], ["I work as a nurse.", "I work at Bupa now."]),
    ],
)
def test_what_is_outdated_or_said_twice_goes(tmp_path, said, left):
    assert sorted(consolidated(tmp_path, *said)) == sorted(left)


@pytest.mark.parametrize(
    "said",
    [
        ["I like tea.", "I like coffee."],
        ["I'm allergic to cats.", "I'm allergic to nuts."],
        ["My sister is Ana.", "My sister is Bea."],
        ["My son is 5.", "My son is 9."],
        ["I live in Leeds.", "My sister lives in Porto."],
        ["I live in Leeds.", "I live in a small flat."],
        ["I live in Leeds.", "I moved to Android."],
        ["I live in Leeds.", "Maybe I live in Paris one day."],
        ["I live in Leeds with my wife Sara.", "I moved to Rome."],
        ["I like tea.", "My wife says I like tea too much."],
        ["My husband roasts coffee.", "I gave up coffee."],
        ["Anna is older than Ben.", "Ben is older than Anna."],
    ],
)
def test_what_is_only_alike_stays(tmp_path, said):
    assert consolidated(tmp_path, *said) == said


def test_it_starts_at_five_memories_and_shows_before_and_after(tmp_path):
    talk = Talk("semantic", tmp_path).say("I live in Leeds.", "I moved to Bristol.", *UNRELATED[:2]).later()
    assert len(talk.stored) == 4 and not talk.kit.events
    talk.say(UNRELATED[2]).later()
    (event,) = talk.kit.events
    assert (event.kind, event.detail) == (CONSOLIDATION, "- I live in Leeds. (A later statement gave it a new value)")
    assert "5 memories compared, 4 left" in event.text and "Leeds" not in talk.sent("Do I live in Leeds?")


def test_a_failure_half_way_leaves_the_store_as_it_was(tmp_path, monkeypatch):
    said = ["I live in Leeds.", "I moved to Bristol.", "My locker code is 1234.", "My locker code is 9876."]
    talk = Talk("semantic", tmp_path).say(*UNRELATED, *said)
    before, merge, applied = talk.stored, MemoryBank._replace, []

    def fails_the_second_time(bank, change):
        merge(bank, change)
        applied.append(change)
        if len(applied) == 2:
            raise StoreDown("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(MemoryBank, "_replace", fails_the_second_time)
        talk.later()
    assert talk.stored == before and "The disk is full" in talk.failures[0]
    assert "Leeds" in talk.sent("Do I live in Leeds?")
    assert len(talk.later().stored) == len(before) - 2


def by_model(folder, plan):
    """`plan` is given the ids, by a word of their text."""
    talk = Talk("semantic", folder).say(*UNRELATED, "I own a red kayak.", "The kayak is red.")
    prompts = []

    def respond(prompt):
        prompts.append(prompt)
        return plan(lambda word: [int(n) for n in re.findall(rf"(?m)^(\d+)\. .*{word}", prompt)])

    talk.kit.upkeep = Talk("none", folder, engine=typed_model(respond)).kit.upkeep
    return talk, talk.stored, prompts


def test_a_models_plan_is_applied_except_for_what_nothing_rules_out(tmp_path):
    talk, _, _ = by_model(
        tmp_path, lambda ids: {"merge": [{"ids": ids("kayak"), "text": "Kayak: red."}], "retire": ids("oboe")}
    )
    assert talk.later().stored == [*UNRELATED, "Kayak: red."]
    assert talk.memory.stored()[-1].turns == (5, 6)


@pytest.mark.parametrize(
    ("plan", "complaint"),
    [
        (lambda ids: {"retire": [*ids("oboe"), 4040]}, "not in the list: [4040]"),
        (lambda ids: {"retire": ids("oboe"), "merge": [{"ids": ids("oboe"), "text": "x"}]}, "at most once"),
        (lambda ids: {"merge": [{"ids": ids("kayak") + ids("Welsh"), "text": "x"}]}, "different things"),
        (lambda ids: {"retire": ids("")}, "retires most"),
        (lambda ids: {"merge": [{"ids": ids("kayak"), "text": " "}]}, "needs ids and a text"),
    ],
)
def test_a_bad_plan_is_sent_back_once_and_then_rejected_whole(tmp_path, plan, complaint):
    talk, before, prompts = by_model(tmp_path, plan)
    assert talk.later().stored == before
    assert len(prompts) == 2 and complaint in prompts[1]
    assert "no usable reply" in talk.failures[0] and complaint in talk.failures[0]


def test_a_plan_cannot_reach_another_users_memory(tmp_path):
    bob = Talk("semantic", tmp_path, "bob", builtin()).say("I keep ferrets.")
    talk, _, prompts = by_model(tmp_path, lambda ids: {"retire": [1]})
    talk.later()
    assert bob.stored == ["I keep ferrets."] and "ferrets" not in prompts[0]
