"""Compare, Benchmark and Recommend share their totals, so they cannot disagree."""

import json
import shutil

import pytest

from memlab.base.formatting import money
from memlab.cli import main
from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab.play import cache
from memlab.lab.play.bench import Bench
from memlab.lab.play.record import Settings
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.generated import with_probes
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.setups import Requirements, plan
from memlab.lab.recommend.sweep import Goal, Sweep
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.results.caveats import priced_as
from memlab.lab.results.tables import bill_table, figures_table
from memlab.lab.results.totals import totals
from memlab.lab.results.verdict import choice
from memlab.models.connection import Connection
from tests.bench.test_bench import chat
from tests.helpers import played, priced, scenario_of, small_talk, totals_of
from tests.lab.test_log_bill import billed_log
from tests.lab.test_verdict import numbered
from tests.recommend.test_recommend import lockers
from tests.recommend.test_traffic import orders
from tests.release.shared import SECOND_FIXTURES
from tests.stand_in_servers import Answer, StandIn

UNASKED = Settings(answers=False)


def recommended(scenarios, name, engine=None):
    traffic = Traffic(scenarios)
    advice = Advice(Sweep(traffic, plan(traffic, [name], []), Goal(Requirements()), engine).execute())
    return next(finalist.overall for finalist in advice.finalists if finalist.setup.name == name)


def test_a_conversation_without_probes_counts_in_every_cost():
    scenarios = [lockers(), scenario_of([("hi", "hi")]), lockers(30)]
    alone = [totals_of(played(scenario, "full"))[0].cost_usd for scenario in scenarios]
    (benched,) = totals(Bench(scenarios, ["full"], UNASKED).execute())
    assert benched.cost_usd == pytest.approx(sum(alone) / 3) == recommended(scenarios, "full").cost_usd


@pytest.mark.parametrize(("scenario", "counted"), [(chat(0), 1), (with_probes(orders(0, calls=4)), 4)])
def test_a_failed_answer_counts_alike_everywhere(scenario, counted):
    """It takes its probe out where answers decide. Beside needs they do not, and what was delivered still counts."""
    if scenario.probes[0].need:
        asked = chat(0).probes[0].model_copy(update={"id": "q", "question": "My floor?", "answers": ("Done",)})
        other = asked.model_copy(update={"id": "r", "question": "And then?"})
        questions = [probe.model_copy(update={"evidence": ("t1.assistant",)}) for probe in (asked, other)]
        scenario = scenario.changed(probes=[*(probe for probe in scenario.probes if probe.need), *questions])

    with StandIn(default=lambda got: Answer("No.", status=400) if "My floor?" in str(got.body) else "4000") as server:

        def engine():
            return Engine(Connection("gpt-4o", server.openai_url))

        (compared,) = totals_of(played(scenario, "full", engine=engine()))
        (benched,) = totals(Bench([scenario], ["full"], engine=engine()).execute())
        swept = recommended([scenario], "full", engine())
    assert compared.delivered == benched.delivered == swept.delivered and compared.delivered.total == counted
    assert compared.headline == benched.headline == swept.headline


def test_needs_lead_every_headline():
    log = with_probes(orders(0, calls=24))
    question = chat(0).probes[0].model_copy(update={"answers": ("Done",), "evidence": ("t1",), "generated": True})
    log = log.changed(probes=[*log.probes, question.model_copy(update={"id": "q"})])
    (compared,) = totals_of(played(log, "full"))
    (benched,) = totals(Bench([log], ["full"], UNASKED).execute())
    assert compared.headline == compared.needs == benched.headline == recommended([log], "full").headline
    assert compared.delivered.total == compared.needs.total + 1


def test_one_cost_is_written_the_same_in_every_table():
    record = played(scenario_of(small_talk(7)), "full", "window:turns=2")
    for thousandths in range(1, 400):  # some of these put a cost on the edge between two roundings
        found = totals_of(record, f"{thousandths * 5 / 1000}/0.5")
        written = [money(total.cost_usd) for total in found]
        assert written == [row["cost"] for row in figures_table(found)] == [row["cost"] for row in bill_table(found)]


@pytest.mark.parametrize(
    ("names", "sentence"),
    [
        (["full", "none"], "Choose Full history: it remembered 6 of 6 facts, more than any other."),
        (["full", "serialized"], "Any will do here: each remembered 6 of 6 facts, at the same cost."),
        (["none", "none:prune=true"], "None of these remembered what was asked."),
    ],
)
def test_the_choice_is_one_short_sentence(names, sentence):
    said = choice(priced(played(numbered(small_talk(6)), *names)))
    assert said.startswith(sentence) and len(said.split()) <= 25


def test_deleting_an_unfinished_paid_run_leaves_none_of_its_replies(home, tmp_path):
    def reply(request):
        if len(server.requests) in stops:
            return Answer(status=402)
        question = {"question": "Which zebra did I name first?", "answer": "Quillon0", "turn": 1}
        written = {"questions": [question], "changes": [], "unanswerable": []}
        words = "A zebra." if "Quillon" in str(request.body) else "A giraffe."
        return Answer(calls=[(name, written) for name in request.tool_names], text=words)

    def holding(word):
        return [path for path in home.rglob("*") if path.is_file() and word in path.read_bytes()]

    source = tmp_path / "chat.txt"
    source.write_text("".join(f"User: My cat {n} is called Quillon{n}.\nAssistant: Nice.\n" for n in range(9)))
    with StandIn(default=reply) as server:
        for conversation, calls in (("six-turns", 3), (str(source), 8)):
            stops = range(len(server.requests) + calls, 1000)
            assert main(
                ["run", conversation, "-s", "full", "--model", "gpt-4o", "--base-url", server.openai_url, "--yes"]
            )
    assert len([path for path in holding(b"zebra") if path.parent.name == "journal"]) == 2
    archive.delete(archive.past_runs()[0].key)
    assert holding(b"zebra") == []
    assert any(path.parent.name == "journal" for path in holding(b"giraffe")), "the other run can still be resumed"
    (home / "runs" / f"{archive.past_runs()[0].key}.json").write_bytes(b"{")
    archive.delete(archive.past_runs()[0].key)
    assert holding(b"giraffe") == []


def test_a_released_benchmark_result_opens_whole(home):
    shutil.copytree(SECOND_FIXTURES / "home" / "bench", archive.totals_folder())
    for path in archive.totals_folder().iterdir():
        old = json.loads(path.read_bytes())
        result = cache.ResultCache(totals_only=True).get(StrategyResult(name="full", id="full", key=path.stem))
        assert [[r.input, r.output, r.unchanged, r.pause] for r in result.requests] == old["sizes"]
        for mark, saved in zip(result.probes, old["marks"], strict=True):
            assert saved.items() <= (mark.model_dump() | {"counts": mark.scorable}).items()


def test_the_oldest_free_results_make_room_and_delete_all_takes_the_rest(monkeypatch):
    (result,) = played(chat(0), "full").results
    for key, paid in (("a", True), ("b", False), ("c", False)):
        cache.ResultCache(totals_only=True).put(result.model_copy(update={"key": key}), paid)
    monkeypatch.setattr(cache, "MOST_FREE_BYTES", (archive.totals_folder() / "a.json").stat().st_size)
    cache.trim()
    assert len(list(archive.totals_folder().glob("*.free.json"))) == 1 and (archive.totals_folder() / "a.json").exists()
    archive.delete_all()
    assert not archive.totals_folder().exists()


def test_a_released_record_of_a_log_is_priced_with_the_caching_that_its_heading_states():
    record = played(billed_log(), "full")
    with_terms = totals_of(record)[0].cost_usd
    for request in record.results[0].requests:
        request.terms = None  # as in a record of an earlier release
    assert "with prompt caching" in priced_as(priced(record))
    assert totals_of(record)[0].cost_usd == pytest.approx(with_terms)


def test_there_is_no_verdict_against_a_baseline_whose_answers_failed():
    with StandIn(default=lambda got: Answer("No.", status=400) if "7000" in str(got.body) else "7018") as server:
        traffic, engine = Traffic([lockers(8, every=1)]), Engine(Connection("gpt-4o", server.openai_url))
        sweep = Sweep(traffic, plan(traffic, ["window:turns=1"], []), Goal(Requirements()), engine).execute()
    assert sweep.failed and not sweep.has_baseline and not sweep.stopped
