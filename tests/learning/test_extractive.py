"""The built-in learner. How well it does on unseen talk is measured by benchmarks/learning.py, not here."""

import json

import pytest

from memlab.builtin.classifier import KINDS, SORTS, WEIGHTS
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import ToolCall
from memlab.mental_model import library
from memlab.models.embeddings import Embedder
from tests.learning.helpers import call, entries, model_with, taught, turn


def learned(*turns, section=None):
    model = model_with("", "In one round")
    taught(model, *turns)
    return entries(model, section)


def test_the_weights_were_fitted_to_these_labels_and_embeddings():
    saved = json.loads(WEIGHTS.read_bytes())
    assert (tuple(saved["kinds"]), tuple(saved["sorts"]), saved["embeddings"]) == (KINDS, SORTS, Embedder.name)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("can you stop putting headings on everything", "Stop putting headings on everything"),
        ("Thanks. Going forward, quote prices net of tax. What's next?", "Going forward, quote prices net of tax"),
        ("We sold 4,512 units last week, and from now on I want weekly totals.", "From now on I want weekly totals"),
        (
            "That table layout is ideal. Do it that way every time.",
            "That table layout is ideal. Do it that way every time",
        ),
        ("My balance is $9,120 and I want fees shown from now on.", "I want fees shown from now on"),
        ("Always use ISO dates, but for this one write the month out.", "Always use ISO dates"),
    ],
)
def test_a_preference_is_kept_without_what_is_said_around_it(said, kept):
    assert learned(said) == [kept]


@pytest.mark.parametrize(
    "said",
    [
        "Just this once, answer in French.",
        "Use bullet points. Just for today.",
        "The invoice was 1,204.50.",
        "Remember that the total was 918 dollars.",
        "What do you prefer?",
        "Big news!",
        "My friend Osric hates bullet points.",
        "Our finance chief, Marguerite Okafor, signs it off before it goes out, and she reads every footnote.",
        "The editor is a stickler, and he always wants the sources listed.",
        "I've never been to Lisbon.",
        "Tidy this:\n```\n# always use tabs\n```",
        "",
    ],
)
def test_one_time_things_are_not(said):
    assert learned(said) == []


@pytest.mark.parametrize(
    ("first", "second", "left"),
    [
        ("Always show amounts in euros.", "From now on, show amounts in pounds.", [1]),
        ("Keep summaries under 100 words.", "Actually, make that 50 words.", [1]),
        ("Always include emojis.", "Stop including emojis.", [1]),
        ("I prefer short answers.", "I prefer short answers!", [0]),
        ("I prefer tea.", "I prefer coffee.", [0, 1]),
        ("Always use a formal tone for clients.", "Always use a casual tone for colleagues.", [0, 1]),
        ("Always show amounts in euros.", "Actually, show amounts in yen just this once.", [0]),
    ],
)
def test_a_repeat_merges_a_contradiction_replaces_and_the_merely_alike_both_stay(first, second, left):
    expected = [(first, second.removeprefix("Actually, "))[n].rstrip(".").casefold() for n in left]
    model = model_with("")
    taught(model, first)
    taught(model, second)
    assert [text.casefold() for text in entries(model)] == expected
    assert [text.casefold() for text in learned(first, second)] == expected


@pytest.mark.parametrize(
    ("calls", "lesson"),
    [
        (
            [call("book", "Use 24h", True, at="3pm", ref=88123), call("book", "ok", at="15:00", ref=88123)],
            'book with at="3pm" failed (Use 24h); at="15:00" worked',
        ),
        (
            [call("find", '{"hits": []}', q="sofa"), call("find", "12 items", q="settee")],
            'find with q="sofa" found nothing; q="settee" worked',
        ),
        (
            [call("get", "Error: log in", id="a"), call("login", "ok"), call("get", "fine", id="a")],
            "get failed (log in); calling login first worked",
        ),
        (
            [call("get", "Ids start with T-", True, id="70312"), call("get", "fine", id="T-70312")],
            'get with id="#####" failed (Ids start with T-); id="T-#####" worked',
        ),
    ],
)
def test_a_lesson_holds_what_changed_between_two_calls_and_no_other_value(calls, lesson):
    assert learned(turn("", *calls), section="lessons_learned") == [lesson]


def test_a_call_that_is_mended_in_the_next_round_still_teaches():
    model, failed = model_with(""), turn("Get it", call("get", "No", True, city="Oslo"))
    taught(model, turn("Try its code", call("get", "fine", city="OSL"), position=1), earlier=[failed])
    assert entries(model, "lessons_learned") == ['get with city="Oslo" failed (No); city="OSL" worked']


def test_queries_are_kept_without_their_values_and_tables_with_their_columns():
    asked = [call("sql", "9120", q=f"SELECT n FROM t WHERE city = '{city}' AND n > 10") for city in ("Rome", "Oslo")]
    described = call("describe_table", "id INTEGER, city TEXT", table="t")
    assert learned(turn("", *asked, described)) == ["SELECT n FROM t WHERE city = ? AND n > ?", "t: id, city"]


def test_a_remedy_is_kept_only_once_it_is_confirmed():
    model = library.create("Desk", "support-playbook")
    asked = turn("Order 55120 arrived damaged.", assistant="Send a replacement.")
    taught(model, asked, turn("It's still not sorted.", assistant="Offer a refund of $20.", position=1))
    assert entries(model, "playbook") == []
    taught(model, turn("That worked.", position=1), earlier=[asked])
    assert entries(model, "playbook") == ["Order … arrived damaged → Send a replacement"]


def test_the_same_mistake_with_another_error_is_one_lesson():
    def mended(number, word, error):
        tools = [ToolCall(name="stock", args={"site": word}, result=error, failed=True)]
        return Exchange(
            number, "How much is there?", "Some.", (*tools, ToolCall(name="stock", args={"site": "N1"}, result="9"))
        )

    turns = mended(0, "North", "Unknown site."), mended(1, "north", "There is no such site; use its code.")
    assert len(learned(*turns, section="lessons_learned")) == 1


@pytest.mark.parametrize(
    "said", ["Before you rename it: does anything else import that module?", "Before you book, is the hall free?"]
)
def test_a_question_after_a_lead_in_is_no_lesson(said):
    assert learned(turn(said)) == []
