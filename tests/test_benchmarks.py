"""The long benchmarks still run, at a toy size. Nothing here is timed."""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks import agent_memory, beside, speed

ROOT = Path(__file__).parents[1]


def test_a_run_counts_the_same_tokens_as_the_notebook_loop():
    scenario = speed.conversation(50)
    _, record = speed.timed(scenario, list(speed.THREE))
    counted = {result.name: [turn.input_tokens for turn in result.turns] for result in record.results}
    assert counted == asyncio.run(speed.notebook_loop(scenario))


def test_the_speed_command_prints_each_part(monkeypatch, capsys):
    toy = speed.conversation(25)
    monkeypatch.setattr(speed, "conversation", lambda *size: toy)
    monkeypatch.setattr(speed, "strategies", lambda: ["window", "fused"])
    monkeypatch.setattr(sys, "argv", ["speed.py", "ten-thousand"])
    speed.main()
    assert len(capsys.readouterr().out.splitlines()) == 2


def test_the_agents_memory_command_prints_each_part(monkeypatch, capsys):
    monkeypatch.setattr(agent_memory, "TIMED_TURNS", 2)
    monkeypatch.setattr(agent_memory, "FULL_TURNS", 2)
    agent_memory.main(turns=3)
    assert len(capsys.readouterr().out.splitlines()) == 6


def test_a_command_is_timed_in_the_other_checkout_too(tmp_path, capsys):
    (tmp_path / "memlab").mkdir()
    (tmp_path / "memlab" / "__init__.py").touch()
    (tmp_path / "memlab" / "__main__.py").write_text("open(__file__ + '.ran', 'w'); print(sum(range(3_000_000)))")
    beside.main(str(tmp_path), "--help")
    assert "a ratio of" in capsys.readouterr().out and (tmp_path / "memlab" / "__main__.py.ran").exists()


def test_the_locomo_command_rewrites_its_table(tmp_path):
    page = Path(shutil.copy(ROOT / "docs" / "benchmarks.md", tmp_path))
    command = [sys.executable, "benchmarks/locomo.py", "tests/samples/locomo.json", "--write", page]
    subprocess.run([*command, "--table", "recall", "-s", "full"], cwd=ROOT, check=True)
    table = page.read_text(encoding="utf-8").partition("<!-- table: recall -->")[2].partition("<!-- end -->")[0]
    assert "| `full` (no budget) | 1.00 |" in table and "fused" not in table
