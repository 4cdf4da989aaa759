"""A log is priced as it ran: its bill, the as-logged row, its misses, and where the money went."""

from datetime import datetime, timedelta
from pathlib import Path

import pytest

from memlab.base.errors import MemlabError
from memlab.importers import read_file
from memlab.lab.bills.bill_check import BillCheck, bill_sentences
from memlab.lab.bills.costs import Play
from memlab.lab.bills.log_bill import bill_of
from memlab.lab.bills.pricing import Pricing
from memlab.lab.bills.spending import where_the_money_goes
from memlab.lab.charts.bars import spending_bars
from memlab.lab.play.record import RunRecord
from memlab.lab.results.caveats import caveats
from memlab.models.tokens import TokenCounter
from tests.conftest import SHARED
from tests.helpers import played, priced, scenario_of
from tests.lab.test_steps import loop

SAMPLES = Path(__file__).parents[1] / "samples"
MODEL = "claude-sonnet-4-5"
SUMMARY = "Twenty pages have been read."


def billed_log(size=lambda n, counted: 2000 + round(1.3 * counted), missed=(), paused=(), compacted=None, **usage):
    """One turn of 30 calls, billed by a provider that counts 1.3 times memlab's tokens and adds 2,000."""
    turn = loop(30) | {"assistant": "Done."}
    replayed, logged, before = played(scenario_of([turn]), "full").results[0].requests, [], 0
    time, dropped = datetime(2026, 5, 4, 9), 0
    for n, request in enumerate(replayed):
        extra = {}
        if n == compacted:
            extra, dropped = {"compaction": {"summary": SUMMARY, "kept_steps": 0}}, request.input - 7
            before = 2000
        time += timedelta(minutes=20 if n in paused else 1)
        sent, read = size(n, request.input - dropped), 0 if n in (*missed, *paused) else before
        billed = {"input": sent, "cache_read": read, "cache_write": max(sent - read, 0), "output": 2 * request.output}
        logged.append({"usage": billed | {"model": MODEL} | usage, "time": time} | extra)
        before = sent
    return scenario_of([turn | {"requests": logged}])


def costs(record, **chosen):
    return {result.name: Play(record, result, Pricing(**chosen)).cost.total for result in record.results}


@pytest.mark.parametrize(
    ("sample", "tokens", "usd"),
    [("litellm-cached-usage", 41_000, 0.08775), ("model-switch", 120_000, 0.571), ("one-hour-cache", 201_000, 0.639)],
)
def test_each_request_is_billed_at_its_own_rates(sample, tokens, usd):
    record = played(read_file(SAMPLES / f"{sample}.jsonl").pick(), "full")
    found = BillCheck(record.bill)
    assert (found.billed_input_tokens, found.misses) == (tokens, 0)
    assert found.billed_usd == pytest.approx(usd) == costs(record)["as-logged"]


def test_the_scale_and_the_misses_explain_a_bill():
    record = played(billed_log(missed=(10, 20)), "full")
    scale, found = record.bill.scale, BillCheck(record.bill)
    assert (scale.input, scale.unlogged, scale.output) == pytest.approx((1.3, 2000, 2), rel=0.01)
    assert sum(r.input for r in record.results[0].requests) == found.replayed_input_tokens
    assert found.misses == 2 and found.replayed_usd == pytest.approx(found.billed_usd, rel=0.005)
    assert costs(record) == pytest.approx({"full": found.replayed_usd, "as-logged": found.billed_usd})


def test_every_strategy_loses_the_cache_at_the_request_where_the_log_did():
    record, pricing = played(billed_log(missed=(10,)), "full", "clear", budget=2000), Pricing()
    for result in record.results:
        read = [pricing.charge(request, pricing.price(record.bill), record.bill)[1].read for request in result.requests]
        assert [n for n, tokens in enumerate(read) if not tokens] == [0, 10]


def test_a_strategy_that_rewrites_its_history_still_reads_the_unlogged_system_prompt_from_the_cache():
    record = played(billed_log(), "window:steps=true", budget=500)
    assert min(request.unchanged for request in record.results[0].requests[1:]) >= record.scale.unlogged > 0


def test_a_longer_lifetime_lifts_the_misses_of_pauses_alone_and_reprices_the_baseline():
    paused, missed = played(billed_log(paused=range(2, 30, 2)), "full"), played(billed_log(missed=(10,)), "full")
    for name in ("full", "as-logged"):
        assert costs(paused, cache_minutes=60)[name] < 0.5 * costs(paused)[name]
        assert costs(missed, cache_minutes=60)[name] > costs(missed)[name]
        assert costs(missed, model="claude-haiku-4-5", caching=False)[name] == pytest.approx(
            costs(missed, caching=False)[name] / 3
        )


def test_a_logged_model_without_a_price_is_named_with_the_one_that_stands_in():
    record = played(billed_log(model="acme-9"), "full")
    note = "No price is known for acme-9, so its requests are priced as claude-haiku-4-5's."
    assert note in caveats(priced(record)) and note not in caveats(priced(record, "gpt-4o"))


def test_a_lifetime_that_the_vendor_lacks_is_refused():
    with pytest.raises(MemlabError, match="cannot last 30 minutes. Choose 5 or 60"):
        Pricing(cache_minutes=30).check()


def test_a_placeholder_output_is_counted_from_the_text_and_said_to_be():
    bill = bill_of(billed_log(output=1), TokenCounter())
    assert [request.tokens.output for request in bill.requests[:30]] == [r.output for r in bill.requests[:30]]
    assert BillCheck(bill).outputs_counted_from_text == 30 and "counted from the text" in " ".join(bill_sentences(bill))


def test_the_replay_says_so_when_the_agent_was_not_sent_its_history():
    bill = bill_of(billed_log(lambda n, counted: 1500), TokenCounter())
    assert not BillCheck(bill).replay_agrees and "not reliable" in " ".join(bill_sentences(bill))


def test_what_follows_an_unrecorded_compaction_is_not_fitted():
    scale = bill_of(billed_log(lambda n, counted: 2000 + counted if n < 20 else 2100), TokenCounter()).scale
    assert scale.input == pytest.approx(1, rel=0.01)


def test_the_baseline_holds_the_agents_own_compaction():
    record = played(billed_log(compacted=20), "full", budget=100)
    found, requests = BillCheck(record.bill), record.as_logged.requests
    assert (found.compactions, found.misses) == (1, 0) and found.replayed_usd == pytest.approx(found.billed_usd, 0.01)
    before, after = (record.request(record.as_logged, 0, requests[n]).text for n in (19, 20))
    assert '"n": 0}' in before and SUMMARY not in before and SUMMARY in after and '"n": 0}' not in after
    assert costs(record)["full"] > costs(record)["as-logged"]
    assert costs(RunRecord.model_validate_json(record.model_dump_json())) == costs(record)


def test_the_parts_of_the_spending_add_up_and_the_ceiling_is_what_no_history_saves():
    record = played(billed_log(missed=(10,), paused=(15,)), "none:steps=true")
    spending, cost = where_the_money_goes([record], Pricing()), costs(record)
    assert spending.total == pytest.approx(cost["as-logged"])
    assert spending.ceiling == pytest.approx(1 - cost["none:steps=true"] / cost["as-logged"], abs=0.02)
    assert {"read", "pause", "no visible cause"} <= {part.name for part in spending.parts}
    first = spending.costliest[0]
    assert (first.call, first.requests) == ("read(0)", 30)
    assert sum(trace.x[0] for trace in spending_bars(spending).data[:-1]) == pytest.approx(spending.total)


def test_the_coding_session_is_replayed_within_its_bill():
    path = SHARED / "data" / "agent-logs" / "pi-session.jsonl"
    if not path.is_file():
        pytest.skip("The coding session is not beside the project")
    found = BillCheck(bill_of(read_file(path).pick(), TokenCounter()))
    assert found.billed_usd == pytest.approx(30.33, rel=0.02)
    assert found.replayed_usd == pytest.approx(found.billed_usd, rel=0.05)


def test_the_replay_follows_a_compaction_whose_request_has_no_usage():
    turn = billed_log(compacted=20).turns[0].model_dump()
    turn["requests"][20]["usage"] = None
    found = BillCheck(bill_of(scenario_of([turn]), TokenCounter()))
    assert found.compactions == 1 and found.replayed_input_tokens == pytest.approx(found.billed_input_tokens, 0.01)


def test_several_logs_are_also_said_to_be_far_from_their_replay():
    bill = bill_of(billed_log(lambda n, counted: 1500), TokenCounter())
    said = " ".join(bill_sentences(bill, bill))
    assert said.startswith("2 logs record their usage, for 62 requests.") and "not reliable" in said
