import json

from tests.bench.test_bench import SAMPLES, serving_files
from tests.pages.visit import Visit


def test_the_scenarios_are_played_only_when_asked(home):
    visit = Visit("/recommend?view=benchmark", wait=False)
    assert not (home / "bench").exists() and not visit.block.progress
    assert "By kind of probe" in visit.press("Start").text
    assert "beats window" in visit.choose("Against", "window").block.success[0].value


def test_locomo_is_downloaded_only_when_asked(home, monkeypatch):
    with serving_files(SAMPLES) as address:
        monkeypatch.setenv("MEMLAB_LOCOMO_URL", f"{address}/locomo.json")
        visit = Visit("/recommend?view=benchmark").choose("Conversations", "LoCoMo")
        assert "CC BY-NC 4.0" in visit.text
        assert not (home / "data").exists()
        visit.press("Download LoCoMo").press("Start")
    assert "2 conversations, 6 probes with an answer" in visit.text
    assert "Too close to call" in visit.text
    assert json.loads(visit.download("The figures (JSON)")[1])["conversations"] == 2


def test_a_bad_file_is_refused_and_a_good_one_is_played():
    visit = Visit("/recommend?view=benchmark").choose("Conversations", "Your files")
    assert "refuse-cut-short.json" in visit.upload(SAMPLES / "refuse-cut-short.json").errors[0]
    assert "The figures" in visit.upload(SAMPLES / "longmemeval.json").press("Start").text


def test_a_benchmark_uses_the_chosen_embedder():
    visit = Visit("/recommend?view=benchmark&scenario=six-turns&embedder=multilingual")
    visit.choose("Conversations", "Compare's").set("Strategies to try", ["window"]).press("Start")
    assert json.loads(visit.download("The figures (JSON)")[1])["embedder"] == "multilingual"


def test_the_address_holds_the_view_for_a_tab_that_has_no_state_yet():
    visit = Visit("/recommend?view=benchmark").choose("Conversations", "Your files")
    assert Visit(f"/recommend?{visit.query}").widget("View").value == "Benchmark"
    assert "view" not in visit.choose("View", "What to change").query
    assert "view=benchmark" in visit.choose("View", "Benchmark").query
