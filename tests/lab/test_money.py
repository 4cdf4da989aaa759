"""What a conversation would cost can be worked out by hand, and what a run spends is all counted."""

import csv
import json
import re
from datetime import datetime, timedelta

import pytest

from memlab.cli import main
from memlab.lab import archive
from memlab.lab.reports.csv_tables import strategies_csv
from memlab.lab.reports.html import html_report
from memlab.lab.reports.json_data import summary
from memlab.lab.results.caveats import caveats, priced_as
from memlab.lab.results.tables import bill_table
from memlab.lab.results.verdict import verdict
from memlab.models.prices import Price, Rates, find_price
from tests.helpers import cost, played, priced, scenario_of, small_talk, totals_of
from tests.stand_in_servers import Answer, StandIn

LONG = "The quick brown fox jumps over the lazy dog. " * 60


def recomputed(text):
    """Each row's cost as it is given, and as the sum of its tokens times their rates."""
    found = []
    for row in csv.DictReader(text.removeprefix("\ufeff").splitlines()):
        items = [name.removesuffix("_usd_per_million") for name in row if name.endswith("_usd_per_million")]
        by_hand = sum(int(row[f"{item}_tokens"]) * float(row[f"{item}_usd_per_million"]) for item in items) / 1e6
        found.append((float(row["cost_usd"]), by_hand))
    return found


@pytest.mark.parametrize("flags", [["--price", "1/0"], ["--price", "claude-opus-5", "--caching"]])
def test_a_runs_cost_is_recomputed_from_its_csv_alone(flags, tmp_path):
    strategies = ["-s", "full", "-s", "summary", "-s", "search-tool"]
    assert main(["run", "sales-analyst", *strategies, "--no-answers", *flags, "--out", str(tmp_path / "r.csv")]) == 0
    costs = recomputed((tmp_path / "r.csv").read_text(encoding="utf-8"))
    assert len(costs) == 3 and all(given == pytest.approx(by_hand) and given > 0 for given, by_hand in costs)


def test_long_requests_at_a_higher_rate_add_up_in_the_csv_and_on_the_page():
    cheap, dear = (Rates(input=n, output=5 * n, cache_read=n / 10, cache_write=1.25 * n) for n in (1, 2))
    price = Price(model="m", rates=cheap, long_rates=((2000, dear),))
    record = played(scenario_of([(LONG, "Yes.")] * 6), "full")
    ((given, by_hand),) = recomputed(strategies_csv(priced(record, price, True)))
    (row,) = bill_table(totals_of(record, price, True))
    on_page = sum(float(name.split("$")[1]) * int(n.replace(",", "")) for name, n in row.items() if "$" in name)
    assert given == pytest.approx(by_hand) == on_page / 1e6 and "cache read over 2000 × $0.2" in row
    assert "<th>cache read over 2000 × $0.2</th>" in html_report(priced(record, price, True))


def timed(minutes):
    start = datetime(2026, 5, 1, 9)
    times = [start + timedelta(minutes=n * minutes) for n in range(5)]
    return played(scenario_of([{"user": LONG, "assistant": "Yes.", "requests": [{"time": t}]} for t in times]), "full")


def test_the_cache_expires_within_a_session_by_the_conversations_times():
    price, brisk, slow = find_price("claude-sonnet-4-5"), timed(4), timed(6)
    uncached, soon, late = (
        cost(record, price, caching).total for record, caching in ((brisk, False), (brisk, True), (slow, True))
    )
    assert soon < uncached < late
    assert priced_as(priced(brisk, price, True)) == "claude-sonnet-4-5, with prompt caching"
    assert "the pauses outlast the cache's 5 minutes" in priced_as(priced(slow, price, True))
    assert priced_as(priced(slow, find_price("gpt-5.6-sol"), True)).endswith("with prompt caching")


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("3/15", "has no cache rate"),
        ("claude-haiku-4-5", "no request reaches the minimum of 4,096 tokens"),
        ("deepseek-chat", "from 1,024 tokens (a guess) for 5 minutes (a guess)"),
    ],
)
def test_it_says_why_caching_changes_nothing_and_what_is_a_guess(model, words):
    record, price = played(scenario_of(small_talk(3)), "full"), find_price(model)
    assert "with prompt caching" not in priced_as(priced(record, price, True))
    assert words in " ".join(caveats(priced(record, price, True)))


def test_the_command_says_whose_rates_it_took(capsys):
    assert main(["run", "six-turns", "-s", "full", "--no-answers", "--price", "ollama:deepseek-r1:8b"]) == 0
    assert "priced on ollama:deepseek-r1:8b at Deepseek's own rates" in capsys.readouterr().out


def test_a_request_that_the_model_would_refuse_is_flagged_unasked():
    scenario = scenario_of([(LONG * 5, "Yes.")] * 4)
    record = played(scenario, "full", "none")
    full, none = summary(priced(record, "gpt-4"))["strategies"]
    assert (full["over_limit"]["requests"], full["over_limit"]["first_turn"], none["over_limit"]) == (2, 3, None)
    assert "2 requests over gpt-4's input limit of 8,192 tokens" in verdict(priced(record, "gpt-4"))[-1]
    limited = verdict(priced(played(scenario, "full", "window:turns=1", context_limit=4000), "gpt-4o"))
    assert "is the cheapest (though its prompts do not all fit)" in limited[0] and "the context limit" in limited[1]


def paid_run(server, capsys, *flags):
    model = ["--model", "gpt-4o", "--base-url", server.openai_url, "--yes", "--json"]
    main(["run", "six-turns", "-s", "full", "-s", "summary:keep=0,every=2", *model, *flags])
    out, said = capsys.readouterr()
    return json.loads(out), int(re.search(r"about (\d+) calls", said)[1]), said


@pytest.mark.parametrize("cap", [0.02, 0.05])
def test_a_cap_holds_and_the_rest_is_estimated_and_added_up(cap, capsys):
    def wordy(request):
        return Answer("Fine.", usage=(200, min(700, request.limit)), delay=0.02)

    def billed(requests):
        return sum(200 * 2.5 + min(700, request.limit) * 10 for request in requests) / 1e6

    with StandIn(default=wordy) as server:
        capped, estimated, _ = paid_run(server, capsys, "--max-spend", str(cap))
        made = len(server.requests)
        assert "spending cap" in capped["stopped"] and cap / 2 < billed(server.requests) <= cap
        assert archive.past_runs()[0].spent_usd == pytest.approx(billed(server.requests))
        _, rest, said = paid_run(server, capsys)
    assert rest == estimated - made == len(server.requests) - made and f"reuses {made} calls" in said
    (saved,) = archive.past_runs()
    assert saved.clean and saved.spent_usd == pytest.approx(billed(server.requests))


def test_the_rest_is_estimated_also_where_the_model_wrote_the_probes(tmp_path, capsys):
    def writer(request):
        question = {"question": "Which pet did I name first?", "answer": "Quillon0", "turn": 1}
        written = {"questions": [question], "changes": [], "unanswerable": []}
        return Answer(calls=[(name, written) for name in request.tool_names], text="Fine.")

    source = tmp_path / "chat.txt"
    source.write_text("".join(f"User: My cat {n} is called Quillon{n}.\nAssistant: Nice.\n" for n in range(9)))
    with StandIn(
        default=lambda request: Answer(status=402) if len(server.requests) == 7 else writer(request)
    ) as server:
        for _ in range(2):
            made = len(server.requests)
            main(["run", str(source), "-s", "full", "--model", "gpt-4o", "--base-url", server.openai_url, "--yes"])
            said = capsys.readouterr().err
    assert f"about {len(server.requests) - made} calls" in said and "reuses" in said


def test_a_finished_paid_run_is_offered_and_never_overwritten(capsys):
    with StandIn(default=Answer("Fine.", usage=(1000, 10, 900))) as server:
        first, _, said = paid_run(server, capsys)
        assert "under Past runs" not in said
        assert first["spent"]["usd"] == pytest.approx(len(server.requests) * (250 + 1125 + 100) / 1e6)
        assert "under Past runs" in paid_run(server, capsys, "--max-spend", "0.01")[2]
        paid_run(server, capsys)
    runs = archive.past_runs()
    assert [(run.clean, run.spent_usd) for run in runs] == [(True, pytest.approx(first["spent"]["usd"]))] * 2
    assert [archive.load(run.key).started for run in runs] == [run.started for run in runs]
