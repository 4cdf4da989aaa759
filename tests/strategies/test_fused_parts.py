import random
from datetime import date

import bm25s
import numpy as np
import pytest

from memlab.builtin.english.times import asks_when, periods, tells_when
from memlab.builtin.search import asked_in
from memlab.memory.store.keyword_index import KeywordIndex

WEDNESDAY = date(2026, 3, 18)


@pytest.mark.parametrize("total", [1, 7, 600])
def test_a_growing_index_scores_as_bm25s_does(total):
    chance = random.Random(total)
    texts = [chance.choices("abcdefghijklmnop", range(1, 17), k=chance.randint(1, 9)) for _ in range(total)]
    index, whole = KeywordIndex(), bm25s.BM25(k1=1.2, b=0.25)
    for number, text in enumerate(texts):
        index.add(text)
        if number % 50 == 0:
            index.scores(["a"])
    whole.index(texts, show_progress=False)
    wanted = ["a", "h", "p", "unheard"]
    np.testing.assert_allclose(index.scores(wanted), [whole.get_scores([word]) for word in wanted], rtol=1e-5)


@pytest.mark.parametrize(
    ("message", "first", "days"),
    [
        ("on 7 May 2023", "2023-05-07", 1),
        ("on May 7th, 2023?", "2023-05-07", 1),
        ("the 3rd of February", "2026-02-03", 1),
        ("on 2025-12-24", "2025-12-24", 1),
        ("in Sept 2024", "2024-09-01", 30),
        ("in June", "2025-06-01", 30),
        ("during 2024", "2024-01-01", 366),
        ("the last week of August 2025", "2025-08-01", 31),
        ("yesterday", "2026-03-17", 1),
        ("last Wednesday", "2026-03-11", 1),
        ("last week", "2026-03-09", 7),
        ("two months ago", "2026-01-01", 31),
        ("a year ago", "2025-01-01", 365),
    ],
)
def test_the_days_that_a_message_names(message, first, days):
    [(start, stop)] = periods(f"What did I say {message}", WEDNESDAY)
    assert (start.isoformat(), (stop - start).days) == (first, days)


@pytest.mark.parametrize("message", ["May I ask?", "We march on", "31 February 2026", "It costs 2024 euros", ""])
def test_what_is_no_date(message):
    assert periods(message, WEDNESDAY) == []


def test_asking_for_a_time_and_giving_one():
    assert all(map(asks_when, ["When is it?", "So when did we meet?", "How long was it?", "Which year?"]))
    assert not any(map(asks_when, ["What did I say when we met?", "How much was it?"]))
    assert all(map(tells_when, ["I left two days ago.", "See you on Friday.", "It starts at 7:30.", "Due 3 May."]))
    assert not any(map(tells_when, ["You may be right.", "It costs 30 euros."]))


def test_pointing_at_an_earlier_talk_asks_for_a_reply_unless_the_question_is_about_the_asker():
    of_replies = [
        "what did you suggest",
        "in our last chat, which hotel had a spa",
        "we talked about bees. which kind?",
    ]
    of_the_asker = ["in our last chat, what did i say my budget was", "we discussed it. how long is my commute?"]
    assert all(asked_in(message).a_reply for message in of_replies)
    assert not any(asked_in(message).a_reply for message in of_the_asker)
