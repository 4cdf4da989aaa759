"""Tokens and costs worked out by hand, with a token for each word."""

import pytest

from memlab.lab.bills.costs import Play
from memlab.models import tokens
from memlab.models.prices import Price, Rates, find_price
from tests.helpers import cost, played, pricing_of, scenario_of, totals_of

DOLLAR_IN_TEN_OUT = Price(
    model="test", rates=Rates(input=1e6, output=1e7, cache_read=1e5, cache_write=2e6), cache_minimum=5
)
TOOL_TURN = {
    "user": "look it up",  # "User: look it up" is 4
    "tools": [{"name": "find", "result": "no such", "failed": True}, {"name": "find", "result": "seven"}],
    "assistant": "it is seven",  # each call is 3; the error 4, the result 3; the reply 3, and 4 with its label
}
TINY = scenario_of([("one two", "three"), TOOL_TURN, ("bye", "bye now")], instructions="Be brief.")


def sizes(turn):
    return [(request.input, request.output) for request in turn.requests]


@pytest.fixture(autouse=True)
def a_token_a_word(monkeypatch):
    monkeypatch.setattr(tokens, "best_vocabulary", lambda: tokens.Vocabulary("words", lambda text: len(text.split())))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("none", [2 + 3, 2 + 4, 2 + 2]),
        ("full", [2 + 3, 2 + 5 + 4, 2 + 5 + 21 + 2]),
        ("window:turns=1", [2 + 3, 2 + 5 + 4, 2 + 21 + 2]),
        ("full:prune=true", [2 + 3, 2 + 5 + 4, 2 + 5 + 14 + 2]),
    ],
)
def test_input_tokens(name, expected):
    (result,) = played(TINY, name).results
    assert [turn.input_tokens for turn in result.turns] == expected


def test_each_round_of_tool_calls_is_one_more_request():
    (result,) = played(TINY, "full").results
    assert [sizes(turn) for turn in result.turns] == [[(5, 1)], [(11, 3), (18, 3), (24, 3)], [(30, 2)]]
    assert cost(played(TINY, "full"), DOLLAR_IN_TEN_OUT).total == pytest.approx(
        (5 + 11 + 18 + 24 + 30) + 10 * (1 + 9 + 2)
    )


def test_parallel_calls_share_a_round():
    turn = {"user": "both", "tools": [{"name": "a", "result": "x"}, {"name": "b", "result": "y", "parallel": True}]}
    assert sizes(played(scenario_of([turn]), "none").results[0].turns[0]) == [(2, 6), (14, 0)]


def test_caching_reads_the_unchanged_prefix_and_pays_for_writes():
    record = played(TINY, "full")
    read, written = 5 + 11 + 18 + 24, 5 + 6 + 7 + 6 + 6
    assert cost(record, DOLLAR_IN_TEN_OUT, caching=True).total == pytest.approx(0.1 * read + 2 * written + 120)


def test_a_sliding_window_reads_nothing_from_the_cache():
    record = played(TINY, "window:turns=1")
    last = record.results[0].turns[2]
    assert last.requests[0].unchanged == 2  # only the instructions, which are under the minimum
    assert Play(record, record.results[0], pricing_of(DOLLAR_IN_TEN_OUT, True)).turn_cost(last).total == pytest.approx(
        2 * 25 + 20
    )


def test_the_cache_expires_between_sessions():
    record = played(scenario_of([("a b c d e", "f")], [("g", "h")]), "serialized")
    assert record.results[0].turns[1].history == 8
    assert record.results[0].turns[1].requests[0].unchanged == 0


def test_upkeep_is_priced_and_probes_are_not():
    talk = [("I moved to Porto in May 2019.", "Porto is lovely in spring.")] * 2
    probes = [{"question": "Where?", "answers": ["Porto"]}]
    with_probe, without = (played(scenario_of(talk, probes=p), "summary:keep=0,every=2") for p in (probes, []))
    (call,) = with_probe.results[0].upkeep_calls
    assert call.stand_in
    assert cost(with_probe, DOLLAR_IN_TEN_OUT).upkeep == pytest.approx(call.input_tokens + 10 * call.output_tokens)
    assert cost(with_probe, DOLLAR_IN_TEN_OUT) == cost(without, DOLLAR_IN_TEN_OUT)


def test_listed_typed_and_unknown_prices():
    assert find_price("anthropic:claude-haiku-4-5").cost(1_000_000, 100_000) == pytest.approx(1.5)
    assert find_price("claude-haiku-4-5").cost(4095, 0, 4000) == pytest.approx(4095e-6)
    assert find_price("claude-haiku-4-5").cost(5000, 0, 4096) == pytest.approx(4096 * 0.1e-6 + 904 * 1.25e-6)
    assert find_price("gpt-4o").cost(2000, 0, 1024) == pytest.approx(1024 * 1.25e-6 + 976 * 2.5e-6)
    assert find_price("3/15").cost(1000, 1000) == pytest.approx(0.018)
    assert totals_of(played(TINY, "none"), "no-such-model")[0].cost is None
