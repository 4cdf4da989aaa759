"""The risk on a log: whole actions, the user's own words, and results that must be fetched again."""

import pytest

from memlab import Context, Note, Strategy
from memlab.builtin.marking import overrules
from memlab.lab import archive
from memlab.lab.probes.needs import mine, mine_each
from memlab.lab.results.verdict import verdict
from memlab.memory.strategies.parts import plugins
from tests.helpers import played, priced, scenario_of, small_talk

REFUSAL = "I actually don’t want any travel insurance."
PROFILE = "The traveller has the card VISA_4471 and the locker code KX93B. " + "Nothing else is on file. " * 5
RECEIPT = "The request was accepted, and a receipt is on its way to the customer."


def call(name, result=RECEIPT, **args):
    return {"name": name, "args": args, "result": result}


def uses(name, **args):
    return {"user": "Go ahead.", "tools": [call(name, **args)], "assistant": "Done."}


def booking():
    return scenario_of(
        [
            {
                "user": "My login is ana_roy_71.",
                "tools": [call("profile", PROFILE)],
                "assistant": "Travel Insurance: Yes",
            },
            (REFUSAL, "Understood."),
            *small_talk(2),
            uses("book", user="ana_roy_71", card="VISA_4471"),
            uses("open_locker", code="KX93B"),
            *small_talk(3),
            uses("refund", card="VISA_4471"),
        ]
    )


def risks(scenario, *names, **settings):
    record = played(scenario, *names, **settings)
    return [result.risk for result in archive.from_json(archive.to_json(record).encode(), "run").results]


def test_an_action_is_whole_only_with_all_its_needs_and_counts_the_users_words():
    full, window = risks(booking(), "full", "window:turns=4")
    assert [(action.tool, action.needs, action.whole) for action in full.actions] == [
        ("book", 2, True),
        ("open_locker", 1, True),
        ("refund", 1, True),
    ]
    assert [(action.whole, action.instructions_kept) for action in window.actions] == [
        (True, 1),
        (False, 1),
        (False, 0),
    ]
    assert ([said.text for said in full.instructions], full.worst(3), full.refetches) == ([REFUSAL], [], [])


def test_the_verdict_quotes_what_the_best_scorer_lost_of_the_users_words():
    window, full = (" ".join(verdict(priced(played(booking(), name), None))) for name in ("window:turns=4", "full"))
    assert "kept only 67% of the user's instructions" in window and REFUSAL in window and REFUSAL not in full


def test_a_result_is_fetched_again_once_until_it_is_dropped_again_and_the_users_words_never():
    (window,) = risks(booking(), "window:turns=2")
    assert [(found.turn, found.tool) for found in window.refetches] == [(4, "profile"), (9, "profile")]
    assert window.refetches[0].result_tokens > 30 and window.refetches[0].carried == 4
    only_said = scenario_of([("My login is ana_roy_71.", "Hello."), *small_talk(3), uses("book", user="ana_roy_71")])
    (window,) = risks(only_said, "window:turns=2")
    assert (window.actions[0].whole, window.refetches) == (False, [])


def test_clearing_sooner_fetches_more_often():
    steps = [call("read", PROFILE)]
    for n in range(8):
        steps += [call("search", f"Page {n}. " + "word " * 80), call("list", RECEIPT), call("pay", card="VISA_4471")]
        steps[-1]["args"] = {"old": PROFILE.partition(". ")[0]} if n in (2, 7) else {}
    log = scenario_of([{"user": "Work.", "tools": steps}])
    counts = [len(risk.refetches) for risk in risks(log, "clear:at=5000", "clear:at=900", "clear:at=300")]
    assert counts[0] == 0 < counts[2] and counts == sorted(counts)


class FirstTurn(Strategy):
    id = "first-turn"

    def context(self, message, budget):
        return Context(history=self.history[:1])


class Summarised(Strategy):
    id, summary = "summarised", ""

    def context(self, message, budget):
        return Context(stable=[Note(self.summary, range(len(self.history)))])


def test_a_superseded_value_without_its_correction_is_the_worst_case(monkeypatch):
    monkeypatch.setitem(plugins.built_in(), FirstTurn.id, FirstTurn)
    first, none = risks(booking(), "first-turn", "none")
    assert [case.text for case in first.worst(3)] == [
        "In turn 5, the request that called book held “Travel Insurance: Yes” (turn 1), "
        f"but not the user's correction, “{REFUSAL}” (turn 2)."
    ]
    assert "lacked the user's words" in none.worst(3)[0].text and len(none.worst(3)) == 3
    assert all("insurance" not in case.text for case in none.worst(3, beyond=first))


@pytest.mark.parametrize(
    ("summary", "kept"), [("The user declined travel insurance.", 1), ("The user wants travel insurance.", 0)]
)
def test_a_summary_keeps_a_refusal_only_as_a_refusal(monkeypatch, summary, kept):
    monkeypatch.setitem(plugins.built_in(), Summarised.id, Summarised)
    monkeypatch.setattr(Summarised, "summary", summary)
    assert risks(booking(), "summarised")[0].actions[0].instructions_kept == kept


@pytest.mark.parametrize(
    ("correction", "earlier", "expected"),
    [
        ("no, make it friday, not thursday", "Book the table for Thursday.", True),
        ("Actually I need 4 bags.", "That is 3 checked bags.", True),
        ("Actually I need 4 bags.", "The flight leaves at 3.", False),
        ("I don't want travel insurance.", "Would you like travel insurance?", False),
        ("I don't want travel insurance.", "No travel insurance, then.", False),
        ("I don't want travel insurance.", "You travel on Monday.", False),
    ],
)
def test_what_a_correction_overrules(correction, earlier, expected):
    assert overrules(correction, earlier) is expected


def test_a_refused_request_delivers_nothing_and_a_chat_has_no_risk():
    assert not any(action.whole for action in risks(booking(), "full", context_limit=20)[0].actions)
    assert risks(scenario_of(small_talk(3)), "full") == [None]


def log_of(calls, in_prose):
    codes = [f"QK{n}7P" for n in range(calls + in_prose)]
    listing = {"user": "List them.", "tools": [call("find", "\n".join(f"booking {code}" for code in codes))]}
    saying = ("Which were they?", " ".join(f"One booking is {code}." for code in codes[calls:]))
    return scenario_of([listing, *(uses("cancel", booking=code) for code in codes[:calls]), saying])


def test_neither_prose_nor_one_conversation_drowns_the_rest():
    needs, in_all = mine(log_of(30, 60))
    assert (in_all, len(needs), sum(" said " in need.question for need in needs)) == (90, 40, 10)
    assert [len(needs) for needs, _ in mine_each([log_of(3, 0), log_of(4, 0), log_of(40, 0)])] == [3, 4, 8]
