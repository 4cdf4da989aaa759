"""The rule itself. How it does on pairs that it was not tuned on is measured by benchmarks/pairs.py."""

from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from benchmarks.pairs import CONFLICT, MEMORIES, REMOVED, Pair, outcome, read_pairs
from memlab.builtin.reconciler import Said, compare, reconcile
from tests.long_term import builtin

PAIRS = read_pairs(Path(__file__).parents[2] / "benchmarks" / "tuning_pairs.yaml")


def relation(old, new):
    return compare(old, new, builtin().embedder).relation


def test_nothing_that_is_still_true_is_replaced_or_taken_for_a_repeat():
    assert [pair for pair in PAIRS.unrelated if relation(pair.first, pair.then) in ("replaces", "repeats")] == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("I am allergic to sesame.", "I'm not allergic to sesame.", "replaces"),
        ("Homework is due within 7 days", "Homework is due within 14 days", "replaces"),
        ("We set a sales target for next year of $4M.", "The sales target for next year is now $5M.", "replaces"),
        ("Use tabs for indentation", "Use spaces instead of tabs for indentation", "replaces"),
        ("The user lives in Leeds.", "The user moved to Bristol.", "replaces"),
        ("I work at Harrow Dental.", "I work at Moss Cinema.", "doubt"),
        ("The spare key is in the shed", "The spare key is under the mat", "doubt"),
        ("We use Jira for tickets", "Tickets are tracked in Linear now", "doubt"),
        ("I am allergic to peanuts", "I am not allergic to gluten", "unrelated"),
        ("The staging database is read-only", "The production database is read-only", "unrelated"),
        ("Keep quizzes to 10 questions", "For exams always use 25 questions", "unrelated"),
        ("Never deploy on Fridays", "Never deploy without a review", "unrelated"),
        ("I love figs.", "As I said, I really like figs!", "repeats"),
    ],
)
def test_the_relation(old, new, expected):
    assert relation(old, new) == expected


@pytest.mark.parametrize(
    ("old", "remark"),
    [
        ("My favourite colour is teal", "My favourite colour is hard to describe"),
        ("My birthday is 3 May", "My birthday is next week"),
        ("My address is 4 Kiln Lane", "My address is wrong on the invoice"),
        ("I live in Leeds", "My parents sold up and live in York now"),
        ("I live in Leeds", "I'm living in London until June"),
        ("My shoe size is 41", "My shoe size is 8 in the UK"),
        ("My boss is Tom", "My boss is now Head of Sales"),
        ("I drive a Skoda", "I drive a forklift at work now"),
    ],
)
def test_what_can_be_true_beside_a_value_does_not_replace_it(old, remark):
    assert relation(old, remark) in ("unrelated", "doubt")


_WORDS = "I my the is live in moved to now not instead of actually 3 euros quit sold , . ? — é 日本 make that"
_STATEMENTS = st.lists(st.sampled_from(_WORDS.split()), max_size=7).map(" ".join)


@given(_STATEMENTS, _STATEMENTS)
@example("I like tea", "now")
def test_any_two_texts_are_compared_and_a_text_only_repeats_itself(old, new):
    assert relation(old, new) in ("unrelated", "repeats", "replaces", "doubt")
    assert relation(new, new) == "repeats"


def test_a_change_that_fits_two_entries_replaces_neither():
    held = ["Keep summaries under 100 words", "Keep titles under 10 words"]
    found = reconcile([*map(Said, held)], Said("Actually, make that 50 words"), builtin().embedder)
    assert [verdict.relation for verdict in found.values()] == ["doubt", "doubt"]


@pytest.mark.parametrize("name", MEMORIES)
def test_the_benchmark_tells_a_removal_from_a_conflict(name):
    assert outcome(Pair(first="I love olives.", then="I hate olives."), name, builtin()) == REMOVED
    assert outcome(Pair(first="I prefer trains.", then="I prefer planes now."), name, builtin()) == CONFLICT
