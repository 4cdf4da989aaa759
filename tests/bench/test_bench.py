import json
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from memlab.base.errors import MemlabError
from memlab.base.statistics import Paired, Share
from memlab.cli import main
from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab import locomo as bench_locomo
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.bench import Bench
from memlab.lab.play.player import Player
from memlab.lab.play.record import Settings
from memlab.lab.reports.json_data import bench_summary
from memlab.lab.results.caveats import caveats
from memlab.lab.results.forgetting_curve import bands_of
from memlab.lab.results.tables import figures_table, totals_by_kind
from memlab.lab.results.totals import best_first, totals
from memlab.lab.results.verdict import bench_size, bench_verdict
from memlab.memory.strategies.window import SlidingWindow
from memlab.models.connection import Connection
from memlab.models.prices import Price, Rates
from tests.helpers import cost, played, pricing_of, scenario_of, small_talk
from tests.lab.conversations import conversation
from tests.recommend.test_traffic import orders
from tests.stand_in_servers import Answer, StandIn

SAMPLES = Path(__file__).parents[1] / "samples"
UNASKED = Settings(answers=False)


def chat(number):
    turns = [(f"My code is {4000 + number}.", "Noted."), *small_talk(6), (f"My floor is {number + 30}.", "Noted.")]
    probes = [
        {"question": "My code?", "answers": [4000 + number], "evidence": ["t1.user"], "kind": "early"},
        {"question": "My floor?", "answers": [number + 30], "evidence": ["t8.user"], "kind": "late"},
        {"question": "My age?", "answers": [], "kind": "unanswerable"},
    ]
    return scenario_of(turns, probes=probes, title=f"Chat {number}")


def chats(count):
    return [chat(number) for number in range(count)]


@contextmanager
def serving_files(folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def ranked(results):
    return best_first(totals(results))


def data_of(bench):
    return bench_summary(bench, bench.execute())


def test_totals_are_pooled_over_conversations_and_split_by_kind_and_age():
    results = Bench(chats(6), ["window", "full"], UNASKED).execute()
    full, window = ranked(results)
    assert (full.headline, window.headline, full.answered.value) == (Share(12, 12), Share(6, 12), None)
    assert {kind: found["window"].fidelity for kind, found in totals_by_kind(results).items()} == {
        "early": 0,
        "late": 1,
    }
    assert [(band.title, band.shares["window"].value) for band in bands_of([window])] == [("0", 1), ("7", 0)]
    assert archive.past_runs() == []


@pytest.mark.parametrize(("count", "verdict"), [(5, "Too close to call"), (6, "full beats window")])
def test_a_lead_is_called_only_when_the_paired_test_allows(count, verdict):
    results = Bench(chats(count), ["window", "full"], UNASKED).execute()
    window, full = totals(results)
    assert window.against(full) == Paired(0, count)
    assert bench_verdict(results)[1].startswith(verdict)


def test_no_leader_is_named_when_nothing_was_delivered():
    results = Bench(chats(2), ["none", "window:turns=0"], UNASKED).execute()
    assert bench_verdict(results)[0].startswith("No strategy delivered any of the ")


def test_the_ranking_is_never_by_evidence_recall():
    results = Bench(chats(2), ["window", "summary"], UNASKED, pricing=Pricing("no-such-model")).execute()
    for row in totals(results)[1].deciding:
        row.mark.delivered, row.mark.evidence_recall = True, 0
    best = figures_table(ranked(results))[0]
    assert (best["strategy"], best["evidence recall"][:6], best["cost"]) == ("summary", "≥ 0.00", "unpriced")


def test_a_saved_result_costs_what_the_run_did_even_across_a_price_step():
    price = Price(model="m", rates=Rates(input=1, output=5), long_rates=((1000, Rates(input=3, output=9)),))
    scenario = scenario_of(small_talk(120), probes=[{"question": "?", "answers": ["number 1"]}])
    record = played(scenario, "full", "summary")
    for resumed in (0, 2):
        bench = Bench([scenario], ["full", "summary"], UNASKED, pricing=pricing_of(price))
        assert [total.cost for total in totals(bench.execute())] == [cost(record, price, number=n) for n in (0, 1)]
        assert bench.resumed == resumed


def test_a_kill_loses_only_the_unfinished_result(monkeypatch):
    class Killed(BaseException):
        pass

    plays, play = [], Player.play

    def counted(self):
        plays.append((self.record.scenario.title, self.spec.name))
        if len(plays) == 4:
            raise Killed
        play(self)

    monkeypatch.setattr(Player, "play", counted)
    with pytest.raises(Killed):
        Bench(chats(3), ["window", "full"], UNASKED).execute()
    again = Bench(chats(3), ["window", "full"], UNASKED)
    resumed = data_of(again)
    assert plays[4:] == [("Chat 1", "full"), ("Chat 2", "window"), ("Chat 2", "full")]
    assert (again.resumed, again.progress.done, again.progress.total) == (3, 100, 100)
    fresh = Bench(chats(3), ["window", "full"], UNASKED, fresh=True)
    assert data_of(fresh) == resumed
    assert fresh.resumed == 0


def test_other_settings_and_damaged_files_are_not_resumed():
    Bench(chats(2), ["window"], UNASKED).execute()
    first, second = archive.totals_folder().iterdir()
    first.write_bytes(first.read_bytes()[:40])
    second.write_bytes(b"{}")
    for settings, resumed in ((UNASKED, 0), (Settings(answers=False, budget=20), 0), (UNASKED, 2)):
        bench = Bench(chats(2), ["window"], settings)
        assert (len(bench.execute().records), bench.resumed) == (2, resumed)


def test_a_strategy_that_fails_once_is_left_out_and_changes_no_other_figure(monkeypatch):
    monkeypatch.setattr(SlidingWindow, "remember", lambda self, turn: 1 / ("4001" not in turn.user))
    bench = Bench(chats(3), ["window", "full"], UNASKED)
    assert data_of(bench)["strategies"][1]["delivered"] is None
    assert [(total.name, total.headline) for total in totals(bench.results())] == [("full", Share(6, 6))]
    assert "window could not be played on “Chat 1”. ZeroDivision" in bench.problems()[0]


def test_conversations_without_probes_get_generated_ones():
    results = Bench([scenario_of([("hi", "hi")]), conversation("chatty")], ["full"], UNASKED).execute()
    assert totals(results)[0].fidelity == 1 and "generated" in bench_verdict(results)[-1]
    assert "No probe could be made for 1 conversation," in " ".join(caveats(results))


def test_with_a_real_model_a_failed_answer_counts_for_none_and_nothing_is_paid_twice():
    def answer(received):
        prompt = json.dumps(received.body)
        if "My floor?" in prompt and "4001" in prompt:
            return Answer("No.", status=400)
        return "4000 4001 30 31" if "My code is" in prompt else "I don't know."

    with StandIn(default=answer) as server:

        def bench():
            return Bench(chats(2), ["window", "full"], engine=Engine(Connection("gpt-4o", server.openai_url)))

        assert bench().estimate().calls == 12
        results = bench().execute()
        assert (results.measure, results.unscored, len(server.requests)) == ("answered", 1, 12)
        assert [(t.answered, t.abstained.value) for t in ranked(results)] == [(Share(3, 3), 0), (Share(0, 3), 1)]
        assert bench().estimate().calls == 3
        server.default = "31"
        assert (bench().execute().unscored, len(server.requests)) == (0, 13)


def test_cancelling_keeps_the_finished_conversations(monkeypatch):
    bench = Bench(chats(3), ["window"], UNASKED)
    monkeypatch.setattr(SlidingWindow, "remember", lambda self, turn: "4001" in turn.user and bench.cancel())
    results = bench.execute()
    assert bench_size(results, 3).startswith("1 of 3 conversations")
    assert "cancelled" in bench.problems()[0]


@pytest.mark.parametrize("sample", ["locomo.json", "longmemeval.json"])
def test_the_command(sample, tmp_path, capsys):
    out = tmp_path / "probes.jsonl"
    command = ["bench", str(SAMPLES / sample), "-s", "full", "-s", "none"]
    assert main([*command, "--json", "--probes-out", str(out)]) == 0
    data = json.loads(capsys.readouterr().out)
    full, none = data["strategies"]
    assert (full["evidence_recall"], none["evidence_recall"], full["accuracy"]) == (1, 0, None)
    assert sum(kind["counts"]["delivered"] for kind in full["by_kind"].values()) == full["counts"]["delivered"]
    assert len(out.read_text(encoding="utf-8").splitlines()) == 2 * data["probes"]
    assert main([*command, "--fail-under", "0.5"]) == 1
    assert "came from an earlier benchmark" in capsys.readouterr().err


def test_the_command_asks_before_it_spends(capsys):
    with StandIn() as server:
        assert main(["bench", "six-turns", "-s", "full", "--model", "gpt-4o", "--base-url", server.openai_url]) == 2
    assert "Add --yes" in capsys.readouterr().err
    assert server.requests == []


def test_locomo_is_downloaded_on_request_with_its_licence(tmp_path, monkeypatch, capsys):
    shutil.copy(SAMPLES / "locomo.json", tmp_path)
    (tmp_path / "other.json").write_text("{}", encoding="utf-8")
    with serving_files(tmp_path) as address:
        for name, words in (("absent.json", "answered 404. Try again, or save"), ("other.json", "is not LoCoMo")):
            monkeypatch.setenv("MEMLAB_LOCOMO_URL", f"{address}/{name}")
            with pytest.raises(MemlabError, match=words):
                bench_locomo.download()
            assert not bench_locomo.path().exists()
        monkeypatch.setenv("MEMLAB_LOCOMO_URL", f"{address}/locomo.json")
        assert main(["bench", "--download-locomo", "-s", "window"]) == 0
    assert "CC BY-NC 4.0" in capsys.readouterr().err
    assert len(bench_locomo.download().scenarios) == 2


def test_needs_lead_and_are_put_to_no_model():
    scenarios = [orders(0), orders(1), conversation("chatty")]
    with StandIn(default="I don't know.") as server:
        for resumed in (0, 6):
            bench = Bench(
                scenarios, ["none:steps=true", "full"], engine=Engine(Connection("gpt-4o", server.openai_url))
            )
            results = bench.execute()
            assert bench.resumed == resumed
    full, none = ranked(results)
    assert (results.measure, full.headline, none.headline.hits) == ("delivered", full.needs, none.needs.hits)
    assert len(server.requests) <= 2 * full.answered.total == 2 * full.questions.total > 0
    assert {"of needs", "of questions"} < set(figures_table([full])[0])
    assert "Reported apart, and deciding nothing" in bench_verdict(results)[-1]
