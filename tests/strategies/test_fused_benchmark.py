import importlib
from pathlib import Path

import pytest

from memlab.importers import read_file
from memlab.lab.play.run import Run
from memlab.memory.strategies.fused import Fused

ROOT = Path(__file__).parents[2]
SAMPLE = str(ROOT / "tests" / "samples" / "locomo.json")


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("locomo")


def test_it_rewrites_its_table_and_resumes_without_running(benchmark, tmp_path, capsys, monkeypatch):
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- table: recall -->\nold\n<!-- end -->\nAfter\n", encoding="utf-8")
    arguments = [SAMPLE, "--table", "recall", "-s", "none", "-s", "fused", "-s", "summary", "--write", str(page)]
    assert benchmark.main(arguments) == 0
    printed, text = capsys.readouterr().out, page.read_text(encoding="utf-8")
    assert "| `none` | 0.00 | 0.00 |" in text and "| `fused` | 1.00 | 1.00 |" in text
    assert "| `summary` | ≥ " in text
    assert text.startswith("Before\n") and text.endswith("<!-- end -->\nAfter\n") and "old" not in text
    monkeypatch.setattr(Run, "execute", lambda run: pytest.fail("It ran again."))
    assert benchmark.main([*arguments, "--jobs", "1"]) == 0
    assert capsys.readouterr().out == printed


def test_a_strategy_that_fails_is_an_error_and_not_a_zero(benchmark, capsys, monkeypatch):
    monkeypatch.setattr(Fused, "context", lambda *_: 1 / 0)
    assert benchmark.main([SAMPLE, "--table", "recall", "-s", "fused", "--jobs", "1"]) == 1
    assert "| `fused` | error | error |" in capsys.readouterr().out


def test_the_page_has_a_place_for_every_table(benchmark):
    page = (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8")
    assert all(f"<!-- table: {name} -->" in page for name in benchmark.TABLES)


def test_fused_holds_its_target_on_a_held_out_conversation(benchmark, locomo):
    marks = benchmark.Runs().marks("fused", benchmark.answerable([read_file(locomo).pick(3)]), 1000)
    assert max(mark.tokens for mark in marks) <= 1000
    assert sum(mark.recall for mark in marks) / len(marks) >= 0.82


def test_the_tables_of_speed_are_made_at_a_toy_size(benchmark, capsys, monkeypatch):
    for name, size in {"SHORT": 25, "LONG": 50, "SHORT_RUNS": 1, "MESSAGES": 20, "CONTEXTS": 3}.items():
        monkeypatch.setattr(benchmark.real_speed, name, size)
    monkeypatch.setattr(benchmark.real_speed, "alone", lambda measure, *arguments: measure(*arguments))
    assert benchmark.main([SAMPLE, "--table", "growth", "--table", "latency", "-s", "window", "--jobs", "1"]) == 0
    printed = capsys.readouterr().out
    assert "| `window`, besides that |" in printed and "| `fused` |" in printed and "from 20 messages" in printed
