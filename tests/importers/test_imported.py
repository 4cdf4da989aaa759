from datetime import datetime

import pytest

from memlab.base.errors import MemlabError
from memlab.conversation.scenario import parse_scenario
from memlab.importers import join
from tests.importers.helpers import read, sample


def test_listing_and_picking():
    imported = read(sample("locomo.json"))
    assert imported.listing()[1] == (2, "Priya and Walt (made-up-2)", datetime(2023, 1, 14, 9), 2)
    assert imported.pick(2) is imported.scenarios[1]
    for number in (None, 0, 3, -1):
        with pytest.raises(MemlabError, match=r"holds 2 conversations.*--conversation N, from 1 to 2"):
            imported.pick(number)


def test_joining_keeps_date_order_and_each_probes_evidence():
    may, january = read(sample("locomo.json")).scenarios
    joined = join([may, january])
    assert joined.sessions[0].date == january.sessions[0].date
    assert [turn.user for turn in joined.turns] == [turn.user for turn in january.turns + may.turns]
    assert [probe.id for probe in joined.probes] == [f"p{number}" for number in range(1, 9)]
    assert (joined.probes[4].evidence, joined.probes[4].after) == (("t3.assistant", "t6.assistant"), "end")
    assert not joined.restart_between_sessions


def test_joining_interleaves_overlaps_and_puts_undated_conversations_last():
    def scenario(name, *dates):
        sessions = [{"date": date, "turns": [{"id": f"x{n}", "user": f"{name}{n}"}]} for n, date in enumerate(dates)]
        probe = {"question": name, "answers": [], "evidence": ["x0"]}
        return parse_scenario({"sessions": sessions, "probes": [probe]}, name)

    joined = join([scenario("u", None), scenario("a", "2026-01-01", "2026-03-01"), scenario("b", "2026-02-01")])
    assert [turn.user for turn in joined.turns] == ["a0", "b0", "a1", "u0"]
    assert [(probe.evidence[0], probe.after) for probe in joined.probes] == [("t1", "t3"), ("t2", "t2"), ("t4", "t4")]


def test_a_need_follows_its_turn_when_joined():
    probe = {"question": "Needed", "answers": ["A7"], "need": {"turn": "t1", "step": 1}}
    scenario = parse_scenario({"sessions": [{"turns": [{"user": "A7"}]}], "probes": [probe]}, "needy")
    assert [probe.need.turn for probe in join([scenario, scenario]).probes] == ["t1", "t2"]
