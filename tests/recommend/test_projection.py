"""A projection from a short conversation is held against the long one, really played."""

import pytest

from memlab.lab.bills.costs import Play
from memlab.lab.recommend.projection import Projection, break_even, break_even_text, project
from memlab.models.prices import find_price
from memlab.models.tokens import O200K
from tests.helpers import cost, played, pricing_of, scenario_of

PRICE = find_price("gpt-4o")
TOOL = {"name": "look_up", "args": {"row": 3}, "result": "Row 3 holds " + "a figure and " * 20}
TURNS = [
    {"user": f"Tell me about item {n}. " * (1 + n % 3), "assistant": "It is as follows. " * (2 + n % 5)}
    | ({"tools": [TOOL]} if n % 4 == 0 else {})
    for n in range(24)
]


def within(tolerance, record):
    """The fallback vocabulary projects these turns a little less closely."""
    return tolerance if record.tokenizer == O200K else max(tolerance, 0.05)


def short_and_long(name, sessions=1, **settings):
    size = len(TURNS) // sessions
    parts = [TURNS[n : n + size] for n in range(0, len(TURNS), size)]
    longer = parts * 10 if sessions > 1 else [TURNS * 10]
    return [played(scenario_of(*found), name, restarts=False, **settings) for found in (parts, longer)]


@pytest.mark.parametrize("caching", [False, True])
@pytest.mark.parametrize(
    ("name", "sessions", "budget", "tolerance"),
    [
        ("full", 1, None, 0.03),
        ("full", 3, None, 0.03),
        ("window", 1, None, 0.05),
        ("window", 1, 400, 0.05),
        ("window", 1, 4000, 0.1),
        ("window:turns=3", 1, 4000, 0.05),
    ],
)
def test_ten_times_the_length_is_projected_closely(name, sessions, budget, tolerance, caching):
    short, long = short_and_long(name, sessions, budget=budget)
    projection = project(Play(short, short.results[0], pricing_of(PRICE)), 240, None)
    assert projection.cost_at(24, caching) == pytest.approx(cost(short, PRICE, caching).total)
    assert projection.cost_at(240, caching) == pytest.approx(cost(long, PRICE, caching).total, within(tolerance, long))


@pytest.mark.parametrize("limit", [10, 500, 3000, 12_000])
def test_the_overflow_turn_is_where_the_long_conversation_overflows(limit):
    short, long = short_and_long("full")
    real = next(n for n, turn in enumerate(long.results[0].turns, 1) if turn.requests[-1].input > limit)
    projection = project(Play(short, short.results[0], pricing_of(PRICE)), 240, limit)
    assert projection.overflow == pytest.approx(real, rel=within(0.04, long))
    assert projection.cost_at(projection.overflow, False) is None


def test_a_budget_overflows_only_a_limit_that_is_below_it():
    short, _ = short_and_long("window", budget=4000)
    assert project(Play(short, short.results[0], pricing_of(PRICE)), 240, 5000).overflow is None
    assert 24 < project(Play(short, short.results[0], pricing_of(PRICE)), 240, 3000).overflow < 100


def test_upkeep_goes_on_being_paid_and_delays_the_break_even_turn():
    record = played(scenario_of(TURNS), "full", "window:turns=3", "summary:every=1")
    full, window, summary = (project(Play(record, result, pricing_of(PRICE)), 240, None) for result in record.results)
    upkeep = cost(record, PRICE, number=2).upkeep / 24
    later = (summary.cost_at(240, False) - summary.cost_at(24, False)) / 216
    recent = sum(turn.conversation for turn in Play(record, record.results[2], pricing_of(PRICE)).turn_costs()[16:]) / 8
    assert later == pytest.approx(recent + upkeep, rel=0.05)
    assert break_even(window, full, False) == 5
    assert 5 < break_even(summary, full, False) < break_even(summary, full, True)


def test_break_even_is_the_last_crossing_and_is_marked_where_it_is_projected():
    def costs(*values):
        return Projection(3, list(values), list(values), None)

    full = costs(2, 4, 6, 8, 10)
    assert break_even_text(costs(1, 3, 7, 7.5, 8), full, False) == "turn 4 (projected)"
    assert break_even_text(costs(2, 3, 4, 5, 6), full, False) == "turn 2"
    assert break_even_text(costs(1, 3, 5, 7, 11), full, False) == "not by turn 5"


def loop(number, calls=6):
    tools = [
        {"name": "read", "args": {"file": f"f{number}{n}.py"}, "result": "a line of the file\n" * (10 + 7 * n % 25)}
        for n in range(calls)
    ]
    return {"user": f"Mend fault {number}.", "tools": tools, "assistant": "It is mended."}


@pytest.mark.parametrize(
    ("name", "budget", "tolerance"),
    [
        ("full:steps=true", None, 0.03),
        ("window:steps=true", 1500, 0.05),
        ("window:steps=true", 9000, 0.1),
        ("clear", 2000, 0.15),
        ("clear", 9000, 0.2),
        ("clear:at=9000", None, 0.2),
    ],
)
def test_a_strategy_that_governs_steps_is_projected_by_request(name, budget, tolerance):
    turns = [loop(number) for number in range(6)]
    short, long = (played(scenario_of(turns * times), name, budget=budget) for times in (1, 10))
    projection = project(Play(short, short.results[0], pricing_of(PRICE)), 60, None)
    for caching in (False, True):
        assert projection.cost_at(60, caching) == pytest.approx(cost(long, PRICE, caching).total, tolerance)


def test_one_turn_is_not_projected_and_overflows_at_its_longest_request():
    turn = loop(0, 12)
    turn["tools"][3]["result"] *= 30
    record = played(scenario_of([turn]), "window:steps=true", budget=200)
    result = record.results[0]
    assert project(Play(record, result, pricing_of(PRICE)), 200, None).plain == [cost(record, PRICE).total]
    assert result.requests[-1].input < 1000
    assert project(Play(record, result, pricing_of(PRICE)), 200, 1000).overflow == 1
