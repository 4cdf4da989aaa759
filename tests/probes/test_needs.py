"""Needs: what is mined from a log, and what counts as delivering one."""

import random
import re

import pytest

from memlab import Context, Note, Strategy
from memlab.lab import archive
from memlab.lab.probes.generated import with_probes
from memlab.lab.probes.needs import is_delivered, mine
from memlab.memory.strategies.parts import plugins
from tests.helpers import played, scenario_of, scripted, small_talk, totals_of

CODE = 'def tide_height(port):\n\treturn TABLE[port] * "spring factor"'


def call(name, result="Done.", **args):
    return {"name": name, "args": args, "result": result}


def booking_log():
    return scenario_of(
        [
            {
                "user": "I am ana_roy_71.",
                "tools": [call("get_user", {"bookings": ["QK7P2M", "ZZ41LB"]}, id="ana_roy_71")],
            },
            {"user": "Show the code.", "tools": [call("read", f"1: import os\n{CODE}\n", path="src/tides.py")]},
            *small_talk(3),
            {
                "user": "Cancel the first, mend the code, and quote order 55821.",
                "tools": [
                    call("cancel", {"refund": 412.5}, booking="QK7P2M", order=55821, note="NEW9X7"),
                    call("edit", old=CODE, new=CODE + " # mended"),
                    call("log"),
                ],
                "assistant": "You get 412.5 back.",
            },
        ]
    )


def test_a_need_stood_earlier_and_was_not_sent_anyway():
    needs, _ = mine(booking_log())
    assert [(need.answers[0], need.need.turn, need.need.step, need.evidence) for need in needs] == [
        ("QK7P2M", "t6", 1, ("t1.tools",)),
        (CODE.replace("\t", ""), "t6", 2, ("t2.tools",)),
        ("412.5", "t6", 4, ("t6.tools",)),
    ]


@pytest.mark.parametrize(
    ("context", "delivered"),
    [
        ('{"bookings": ["QK7P2M"]}', True),
        ("Her booking is QK7P2M.", True),
        ("QK7P2M, ZZ41LB, ana_roy_71", False),
        ("The weather in QK7P2M", False),
        ("Her booking is QK7P2M9.", False),
    ],
)
def test_a_value_is_delivered_only_with_what_it_means(context, delivered):
    assert is_delivered(mine(booking_log())[0][0], [Note(context)]) is delivered


def test_needs_come_first_are_scored_at_their_request_and_are_put_to_no_reader():
    scenario, asked = with_probes(booking_log()), []
    engine = scripted(lambda prompt: asked.append(prompt) or "I don't know.")
    record = played(scenario, "full", "window:turns=1", "none:steps=true", engine=engine)
    record = archive.from_json(archive.to_json(record).encode(), "run")
    assert [probe.kind for probe in scenario.probes[:3]] == ["needed"] * 3
    assert [str(total.needs) for total in totals_of(record)] == ["3 of 3", "1 of 3", "0 of 3"]
    assert len(asked) == 3 * (len(scenario.probes) - 3)
    assert record.story(scenario.probes[0], False) == (
        "At request 8 the agent passed QK7P2M to cancel. It was last seen in turn 1, and was not in this context."
    )


def test_a_request_over_the_limit_delivers_nothing():
    record = played(with_probes(booking_log()), "full", context_limit=100)
    assert [found.verdict for found in record.results[0].probes[:3]] == ["overflow"] * 3


class Overlap(Strategy):
    id = "overlap"

    def context(self, message, budget):
        wanted = set(re.findall(r"\w{4,}", message.lower()))
        scored = [(len(wanted & set(re.findall(r"\w+", turn.text.lower()))), turn.note()) for turn in self.history]
        return Context(retrieved=[note for shared, note in sorted(scored, key=lambda pair: -pair[0]) if shared])


class BareList(Strategy):
    id = "bare-list"

    def context(self, message, budget):
        found = re.findall(r"\b\w*[\d_]\w*\b", "".join(turn.text for turn in self.history))
        return Context(stable=[Note(", ".join(dict.fromkeys(reversed(found))), range(len(self.history)))])


def test_neither_cheat_comes_out_best(monkeypatch):
    rng, turns = random.Random(1), []
    for n in range(12):
        code = "".join(rng.choices("BCDFGH2345", k=5)) + "7"
        turns += [
            {"user": f"Look at parcel {n}.", "tools": [call("find", {"tracking_code": code})], "assistant": "Found."},
            ("Where is it now?", "At the depot."),
            {"user": "Then send it back, please.", "tools": [call("send_back", code=code)], "assistant": "Sent."},
        ]
    for cheat in (Overlap, BareList):
        monkeypatch.setitem(plugins.built_in(), cheat.id, cheat)
    record = played(with_probes(scenario_of(turns)), "window", "overlap", "bare-list", budget=120)
    window, overlap, bare = (total.needs for total in totals_of(record))
    assert (window.hits, window.total, bare.hits) == (12, 12, 0) and overlap.hits < window.hits


def test_a_listings_line_number_is_no_need_but_one_that_a_search_gave_is():
    listing = "".join(f"{number:>6}→total += price\n" for number in range(1, 500))
    calls = [
        {"name": "read", "args": {"path": "cart.py"}, "result": listing},
        {"name": "grep", "args": {"for": "tax"}, "result": "tax is defined at line 732"},
        {"name": "list", "result": "nothing"},
        {"name": "read", "args": {"offset": 732, "limit": 145}, "result": "ok"},
    ]
    needs, _ = mine(scenario_of([{"user": "Look at the cart.", "tools": calls}]))
    assert [need.answers[0] for need in needs] == ["732"]
