import json
from pathlib import Path

import pytest

from memlab.cli import main

SAID = ["I live in Lyon.", "My locker code is 4417.", "I grow pears.", "Forget my locker code.", "I keep bees."]
PROBES = [
    {"question": "Where do I live?", "answers": ["Lyon"]},
    {"question": "What do I keep?", "answers": ["bees"]},
    {"question": "What is my locker code?", "answers": [], "stale": ["4417"], "kind": "forgotten"},
]
FORGETS = "window:persist=true,turns="


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    turns = [{"user": text, "assistant": "Noted."} for text in SAID]
    Path("chat.yaml").write_text(json.dumps({"title": "T", "sessions": [{"turns": turns}], "probes": PROBES}), "utf-8")
    return lambda flags: (main(["run", "chat.yaml", "--no-answers", *flags.split()]), capsys.readouterr().err)


def test_a_forgotten_value_in_a_context_fails_any_gate(run):
    status, said = run("-s full --fail-under 1")
    assert status == 1 and 'full sends a forgotten value with "What is my locker code?"' in said and "4417" not in said
    assert run("-s full")[0] == run(f"-s {FORGETS}5 --fail-under 1")[0] == 0


def test_a_cost_ceiling(run):
    assert run(f"-s {FORGETS}5 --max-cost 1")[0] == 0
    status, said = run(f"-s {FORGETS}5 --max-cost 0.00001")
    assert status == 1 and "--max-cost is not met" in said


def test_a_baseline_names_the_probes_that_newly_fail_and_a_cost_that_rose(run):
    assert (
        run(f"-s {FORGETS}5 --save-baseline long.json")[0] == run(f"-s {FORGETS}1 --save-baseline short.json")[0] == 0
    )
    assert run(f"-s {FORGETS}5 --baseline long.json")[0] == 0
    status, said = run(f"-s {FORGETS}1 --baseline long.json --save-baseline long.json")
    assert status == 1 and 'no longer passes "Where do I live?"' in said and "keep?" not in said
    assert "Where do I live?" in Path("long.json").read_text("utf-8")
    status, said = run(f"-s {FORGETS}5 --baseline short.json")
    assert status == 1 and "% more than" in said
    assert run(f"-s {FORGETS}5 --baseline short.json --cost-rise 90%")[0] == 0
    assert "its price is" in run(f"-s {FORGETS}5 --baseline long.json --price 9/9")[1]
    assert "no strategy to compare none" in run(f"-s {FORGETS}5 -s none --baseline long.json")[1]


@pytest.mark.parametrize("flags", ["--baseline absent.json", "--baseline chat.yaml", "--save-baseline chat.yaml"])
def test_a_baseline_that_cannot_be_used_is_refused_before_the_run(run, flags):
    assert run(f"-s window {flags}")[0] == 2
