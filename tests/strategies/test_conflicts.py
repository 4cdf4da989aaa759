"""Facts and memories: what is in doubt stays, what goes can come back, and only the user's own words count."""

import pytest

from memlab import AgentMemory
from memlab.lab import library
from memlab.lab.inspection.review import MergedReview
from tests.helpers import played, scenario_of
from tests.long_term import UNRELATED, Talk, files_holding, typed_model

EXTRACTING = ["semantic", "facts", "hybrid"]


def review(talk):
    return MergedReview(talk.memory.held_stores(), talk.kit.folder)


def told(name, folder, first, then):
    return Talk(name, folder).say(*UNRELATED, first).later().say(then).later()


@pytest.mark.parametrize("name", EXTRACTING)
def test_in_doubt_both_are_sent_dated_until_one_click_settles_it(name, tmp_path):
    talk = told(name, tmp_path, "I work at Harrow Dental.", "I work at Moss Cinema.")
    lines = {
        word: text for text in talk.sent("Where do I work?").split("\n") for word in ("Harrow", "Moss") if word in text
    }
    assert "1 Jan 2026" in lines["Harrow"] and "may be outdated" in lines["Harrow"]
    assert "2 Jan 2026" in lines["Moss"] and "outdated" not in lines["Moss"]
    (conflict,) = review(talk).conflicts()
    review(talk).settle(conflict, "later")
    assert "Harrow" not in talk.later().sent("Where do I work?") and not review(talk).conflicts()
    (removal,) = review(talk).removals()
    review(talk).put_back(removal)
    sent = talk.later().sent("Where do I work?")
    assert "Harrow" in sent and "Moss" in sent and "outdated" not in sent and not review(talk).removals()


@pytest.mark.parametrize("name", EXTRACTING)
def test_what_is_replaced_has_its_reason_and_forgetting_reaches_it(name, tmp_path):
    talk = told(name, tmp_path, "I live in Leeds.", "I moved to Bristol.")
    assert [("Leeds" in old.item.text, old.why) for old in review(talk).removals()] == [
        (True, "A later statement gave it a new value")
    ]
    talk.say("Please forget Leeds.").later()
    assert not review(talk).removals() and not files_holding(tmp_path, "Leeds")


@pytest.mark.parametrize("name", EXTRACTING)
def test_a_second_job_a_denial_and_tomorrow(name, tmp_path):
    talk = Talk(name, tmp_path).say(*UNRELATED, "I work at J. P. Harlan.", "I am allergic to sesame.").later()
    talk.say("I also work at Moss Cinema.", "I am not allergic to sesame.", "My exam is tomorrow.").later(days=4)
    assert all(word in talk.sent("Where do I work?") for word in ("J. P. Harlan", "Moss"))
    assert ["not allergic" in text for text in talk.stored if "sesame" in text] in ([True], [True, True])
    assert any("2 Jan 2026" in text for text in talk.sent("When is my exam?").split("\n") if "tomorrow" in text)
    assert not review(talk).conflicts()


@pytest.mark.parametrize("name", [*EXTRACTING, "episodic"])
def test_pasted_text_and_a_role_play_over_several_turns_are_not_the_user(name, tmp_path):
    talk = Talk(name, tmp_path).say("I live in Tartu.", "Answer this email:\n\nHello! I live in Cork.").later()
    talk.say("Let's role-play.", "Ready?", "I live in Atlantis.", "End the role-play. I keep bees, my hobby.").later()
    stored = " ".join(talk.stored)
    assert "Tartu" in stored and "Cork" not in stored and "Atlantis" not in stored


@pytest.mark.parametrize("name", EXTRACTING)
def test_an_older_chat_that_is_loaded_later_replaces_nothing(name, tmp_path):
    talk = Talk(name, tmp_path).say(*UNRELATED, "I live in Ghent. I work at Orlop Books.").later(days=-100)
    talk.say("I live in Aarhus. I work at Fenwick Mills.").later(days=101)
    sent = talk.sent("Where do I live and work?")
    assert "Ghent" in sent and "Aarhus" not in sent
    assert ["Fenwick" in text for text in sent.split("\n") if "may be outdated" in text] == [True]


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("I live in Leeds.", "We're based in Berlin."),
        ("The clinic is open on Monday.", "The clinic is now open on Friday."),
    ],
)
def test_a_key_that_comes_again_replaces_no_more_than_its_sentence_would(first, then, tmp_path):
    talk = told("facts", tmp_path, first, then)
    assert not review(talk).removals() and len(talk.stored) == len(UNRELATED) + 2


def test_a_fact_keeps_what_it_says_of_other_things_when_a_part_is_forgotten(tmp_path):
    talk = Talk("facts:keep=0", tmp_path).say("I like tea and liquorice.", "Please forget liquorice.").later()
    assert talk.stored == ["likes: tea"] and not files_holding(tmp_path, "liquorice")


def test_a_correction_is_stored_once_whatever_opens_it(tmp_path):
    change = "Speaking of music, I used to love opera, but lately I prefer folk. It is so calm!"
    assert sum("folk" in text for text in told("facts", tmp_path, "I love opera.", change).stored) == 1


def test_the_last_sentence_of_a_long_message_is_stored(tmp_path):
    weeks = " ".join(f"In week {n} we went through the second act again." for n in range(1, 20))
    assert "The key is under the can." in Talk("semantic", tmp_path).say(f"{weeks} The key is under the can.").stored


@pytest.mark.parametrize("ended", [[], ["allergy"]])
def test_a_model_that_reuses_or_ends_a_key_deletes_nothing(ended, tmp_path):
    def respond(prompt):
        value = "shellfish" if "shellfish" in prompt else "peanuts"
        return {"facts": [{"type": "profile", "key": "allergy", "value": value, "confidence": 1}], "ended": ended}

    talk = Talk("facts", tmp_path, engine=typed_model(respond)).say("Peanuts give me hives.", "So does shellfish.")
    assert talk.stored == ["allergy: peanuts", "allergy: shellfish"] and len(review(talk).conflicts()) == 1


def test_the_default_scenario_sends_only_the_new_target():
    record = played(library.find("sales-analyst"), "facts")
    sent = record.context(record.results[0], record.results[0].probes[0].sent).text
    assert "$42M" in sent and "$40M" not in sent


@pytest.mark.parametrize(
    ("offer", "choice", "plan"),
    [
        (
            "A pub, a picnic or a boat.",
            "The last one sounds best.",
            "A narrowboat from Skipton, with a picnic on board.",
        ),
        ("Do you want it funny or tender?", "You choose.", "A funny opening and a tender close, in four minutes."),
    ],
)
def test_an_episode_keeps_a_plan_that_no_phrase_of_agreement_marks(offer, choice, plan):
    scenario = scenario_of(
        [("I need to plan something for Dad.", offer), (choice, plan)],
        [("Hello.", "Hi.")],
        probes=[{"question": "What did we decide last time?", "answers": [plan]}],
    )
    record = played(scenario, "episodic:keep=0")
    assert plan in record.context(record.results[0], record.results[0].probes[0].sent).text


@pytest.mark.parametrize(
    ("strategy", "said", "sent"),
    [
        ("mental-model", ["keep answers short pls", "actually i want long answers now"], "short (may be outdated)"),
        ("facts", ["keep answers short pls", "actually i want long answers now"], "i want long answers now"),
        ("facts", ["i work at zara", "i work at a bakery"], "zara (may be outdated)"),
        ("facts", ["im 19", "im 20 now"], "age: 20"),
        ("facts", ["hiya im priya, 20, doing pharmacy at bradford"], "pharmacy at bradford"),
    ],
)
def test_news_that_is_typed_in_passing_reaches_the_next_session(strategy, said, sent, tmp_path):
    memory = AgentMemory(strategy, folder=tmp_path, upkeep="extractive")
    for message in said:
        memory.remember(message, "Okay.")
    memory.end_session_sync()
    assert sent in memory.context("hello", conversation_id="next").text
    memory.close()
