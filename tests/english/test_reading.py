"""The reader. How well it does on prompts that it was not fitted on is measured by benchmarks/reader.py."""

import pytest

from memlab.builtin.english.directions import directions
from memlab.builtin.english.sentences import clauses, pieces
from memlab.builtin.extraction.statements import MOST_SENTENCES, read
from memlab.builtin.summaries import summary_of
from memlab.conversation.context import Exchange
from tests.long_term import Talk, builtin


def kinds(message, reply=""):
    return [(statement.text, statement.kind) for statement in read(message, builtin().embedder, reply)]


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("I'm Nadia and I'm 23.", "fact"),
        ("Don't use slang with me.", "preference"),
        ("What's my parrot called?", "request"),
        ("I can't eat anything with sesame in it.", "preference"),
        ("We're saving up for a campervan.", "goal"),
        ("The workshop got moved to June 12.", "detail"),
    ],
)
def test_case_apostrophes_and_full_stops_change_nothing(message, kind):
    typings = [message, message.upper(), message.replace("'", "’"), message.lower().replace("'", "").rstrip(".?")]
    (first,), *others = (read(typed, builtin().embedder) for typed in typings)
    assert first.kind == kind
    assert [other.chances for (other,) in others] == [first.chances] * 3


@pytest.mark.parametrize(
    "sentence",
    [
        "always use node.js and asp.net in examples",
        "call me dr. okoro in emails",
        "keep replies to max. five lines",
        "leave out nuts, seeds etc. from recipes",
        "use u.s. spelling e.g. color",
        "I live in St. Albans with Prof. Lind",
    ],
)
def test_a_dot_that_ends_no_sentence_cuts_nothing(sentence):
    assert pieces(f"{sentence}. i am 19. thanks") == [f"{sentence}.", "i am 19.", "thanks"]


def test_a_run_on_message_has_clauses():
    assert clauses("im maya i live in york and work at greggs") == ["im maya", "i live in york", "work at greggs"]


@pytest.mark.parametrize(
    "message",
    [
        "why wont this compile\npublic class Shop {\n  // never close the till twice\n  private final int total;\n}",
        "Fill the gaps.\n1. I always ___ (walk) to school.\n2. My sister ___ like fish.",
        "Each gene is copied from its mother strand. Cells always divide in two. The daughter cells are identical. "
        "Errors must be repaired first. This takes about a day.",
        "https://example.org/always-use-tabs",
        "Be more specific",
        "I want you to act as a pirate. Never break character. I prefer rum.",
        "whats my dog called",
    ],
)
def test_code_a_paste_an_exercise_and_a_request_leave_nothing_in_the_file_or_the_facts(message, tmp_path):
    for name in ("mental-model:over=none", "facts"):
        assert Talk(name, tmp_path / name[:5]).say(message).later().stored == []


def test_what_a_question_takes_for_granted_is_a_statement_of_its_own():
    found = kinds("im coeliac so whats a good lunch")
    assert found == [
        ("im coeliac", "preference"),
        ("whats a good lunch", "request"),
    ]


@pytest.mark.parametrize("said", ["My aunt, who lives in Ayr, is deaf.", "I have a shed, which is down by the river."])
def test_a_clause_that_describes_is_no_question(said):
    assert [text for text, _ in kinds(said)] == [said]


def test_a_promise_in_reply_makes_a_rule_likelier_and_an_answer_less_likely():
    replies = ["I'll list them that way.", "", "Here is the table. " * 20]
    promised, alone, answered = (read("Put the dates first.", builtin().embedder, reply)[0] for reply in replies)
    assert promised.certainty > alone.certainty > answered.certainty


def test_of_a_very_long_message_the_sentences_about_the_user_are_read():
    filler = " ".join(f"Section {number} covers the boiler." for number in range(200))
    found = kinds(f"{filler} I am allergic to latex. {filler}")
    assert len(found) == MOST_SENTENCES and "I am allergic to latex." in dict(found)


def test_facts_are_keyed_whatever_the_case(tmp_path):
    said = ["im nadia and im 23", "my sister is called zoe", "i live in derby", "im shattered", "im scottish"]
    stored = Talk("facts", tmp_path).say(*said).stored
    assert stored[:4] == ["name: nadia", "age: 23", "sister: zoe", "home: derby"]
    assert not any("shattered" in text or text == "name: scottish" for text in stored)


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("I actually don't want any travel insurance.", "refusal"),
        ("no, use the other config file", "correction"),
        ("from now on run the linter first", "instruction"),
        ("run the tests", None),
        ("why dont we use a queue?", None),
    ],
)
def test_directions(message, kind):
    assert [found for _, found in directions(message)] == ([kind] if kind else [])


def test_a_summary_keeps_a_deadline_and_a_refusal_before_what_the_assistant_explained():
    said = [
        ("I'm building a recommender for my course.", "Collaborative filtering is a good start for sparse ratings."),
        ("It has to be handed in by 12 May.", "Then plan two weeks for evaluation and one for writing."),
        ("No paid services please.", "Everything can run locally with pandas and scikit-learn."),
        ("How do I split the data?", "Call train_test_split with test_size 0.2 and random_state 42 for repeatability."),
        ("ok thanks", "You are welcome, and good luck with the experiments."),
    ]
    summary = summary_of(
        "", [Exchange(n, *turn) for n, turn in enumerate(said)], 45, builtin().embedder, builtin().count
    )
    assert "12 May" in summary and "No paid services" in summary and "42" not in summary


def test_a_summary_keeps_a_liking_of_one_word():
    turns = [Exchange(0, "i like coffee", "Noted."), Exchange(1, "great", "Thanks.")]
    assert summary_of("", turns, 45, builtin().embedder, builtin().count) == "User: i like coffee"
