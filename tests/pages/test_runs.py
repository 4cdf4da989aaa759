import csv
import json

import pytest
from pydantic_ai.messages import ModelResponse, TextPart

from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.probes.generated import with_probes
from memlab.models.connection import Connection
from memlab.models.journal import Journal
from tests.bench.test_bench import chat
from tests.helpers import played, totals_of
from tests.lab.conversations import conversation
from tests.lab.test_log_bill import billed_log
from tests.pages.visit import Visit
from tests.stand_in_servers import Answer, StandIn


def test_a_run_is_downloaded_deleted_and_reopened_from_its_record(home):
    for sort in ("german", "chatty"):
        record = Run(with_probes(conversation(sort)), ["full", "window"], Settings(answers=False)).execute()
        record.results[1].turns[0].requests[0].input = 10**6  # only the record can make window the dearer
        archive.save(record)
    visit = Visit("/runs")
    assert len(visit.widgets("Open")) == 2
    assert len(visit.set("Search the runs", "chatty WINDOW").widgets("Open")) == 1
    name, text = visit.press("Download").download("Record (JSON)")
    assert (name, text) == ("chatty-record.json", archive.to_json(record))

    assert "No run matches" in visit.press("Delete").press("Delete for good").text
    assert [run.title for run in archive.past_runs()] == ["german"]

    damaged = json.loads(text)
    damaged["results"][0]["turns"].pop()
    visit.press("Open a record").upload(("cut.json", json.dumps(damaged).encode()))
    assert "cut.json is a damaged run record" in visit.text
    assert "window costs" in visit.upload((name, text.encode())).details().text

    assert visit.open("/runs").widget("Search the runs").value == "chatty WINDOW"
    assert "window costs" in visit.set("Search the runs", "german").press("Open").details().text

    assert "All 2 runs will be deleted" in visit.open("/runs").press("Delete all").text
    assert "No runs yet" in visit.press("Delete for good").text
    assert list((home / "runs").iterdir()) == []


def test_a_past_run_is_priced_at_its_own_misses_whichever_log_is_on_compare():
    records = [played(billed_log(missed=missed), "full") for missed in (range(2, 30, 2), ())]
    for record in records:
        archive.save(record)
    visit = Visit(f"/?run={records[0].key}").go("runs")
    text = visit.press("Download").download("Figures (CSV)")[1]  # of the newest, which lost its cache nowhere
    costs = [float(row["cost_usd"]) for row in csv.DictReader(text.removeprefix("\ufeff").splitlines())]
    lossy, own = ([total.cost_usd for total in totals_of(record)] for record in records)
    assert costs == pytest.approx(own) and lossy[0] > 2 * own[0]


def test_what_is_missing_from_a_real_models_run_is_never_run_on_the_built_in_engine():
    with StandIn("4000", default=Answer(status=402)) as server:
        record = played(chat(0), "full", engine=Engine(Connection("gpt-4o", server.openai_url)))
    archive.save(record)
    visit = Visit("/runs").press("Open")
    assert "This run was made with gpt-4o. Connect that model" in visit.text
    assert not visit.widgets("Run what is missing") and [run.model for run in archive.past_runs()] == ["gpt-4o"]


def test_delete_all_takes_the_replies_of_a_run_that_was_killed_before_it_was_listed(home):
    assert Visit("/runs").widget("Delete all").disabled
    Journal(home / "journal" / "killed.jsonl").add("key", ModelResponse([TextPart("A zebra.")]))
    Visit("/runs").press("Delete all").press("Delete for good")
    assert not list(home.glob("journal/*"))
