"""The lesson plan's exercises show what their answers claim, and the assignment is marked as it says."""

import re
import runpy
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from memlab.base.statistics import Paired
from memlab.cli import main
from memlab.lab.play.run import Run
from memlab.lab.probes.result import state_of
from memlab.lab.view import view_at
from tests.helpers import totals_of

DOCS = Path(__file__).parents[1] / "docs"


def exercise(number):
    """Play the run that the exercise's link opens."""
    link = re.search(rf"^{number}\. \[.*?\]\(\S+?/\?(\S+)\)", (DOCS / "teaching.md").read_text(encoding="utf-8"), re.M)
    view, notes = view_at(parse_qs(link[1]))
    assert not notes
    view.change(answers=False)
    return Run(view.scenario, view.names, view.settings, keep_stores=False).execute(), view


def by_id(*arguments):
    return {total.result.id: total for total in totals_of(*arguments)}


def test_find_the_cause():
    record, view = exercise(1)
    read = Run(view.scenario, view.names[:1], keep_stores=False).execute()  # the reader is slow, so it reads one
    states = {state_of(probe) for result in (*record.results, *read.results) for probe in result.probes}
    assert states >= {"not-stored", "not-retrieved", "lost-at-restart", "misread"}


def test_equal_terms():
    record, view = exercise(3)
    most = {result.id: max(turn.memory + turn.history for turn in result.turns) for result in record.results}
    assert [name for name, tokens in most.items() if tokens > view.settings.budget] == ["full"]
    assert by_id(record)["vector"].delivered.hits > by_id(record)["window"].delivered.hits


def test_caching():
    record, view = exercise(4)
    for model, cheaper in ((view.price_model, ["full"]), ("claude-haiku-4-5", [])):
        plain, cached = (by_id(record, model, caching) for caching in (False, True))
        assert [name for name in plain if cached[name].cost.total < plain[name].cost.total] == cheaper


def test_choose():
    record, _ = exercise(5)
    found = by_id(record)
    allergy = [number for number, probe in enumerate(record.scenario.probes) if "sesame" in probe.answers]
    assert found["facts"].result.upkeep_calls
    assert [name for name, s in found.items() if not all(s.result.probes[n].delivered for n in allergy)] == ["window"]
    assert not Paired.of(found["vector"].outcomes, found["facts"].outcomes).clear


@pytest.mark.parametrize(("submission", "earned"), [("starter.py", [1, 0, 0, 0]), ("solution.py", [1, 1, 1, 1])])
def test_the_marking_key(submission, earned, monkeypatch, capsys):
    def in_this_process(*arguments):
        return subprocess.CompletedProcess(arguments, main(list(arguments)), *capsys.readouterr())

    marks = runpy.run_path(str(DOCS / "assignment" / "mark.py"))["marks"]
    monkeypatch.setitem(marks.__globals__, "memlab", in_this_process)
    monkeypatch.setenv("MEMLAB_PLUGINS", "")
    assert [mark for mark, _ in marks(str(DOCS / "assignment" / submission))] == earned


def test_a_submission_that_does_not_load_earns_nothing(tmp_path):
    (tmp_path / "mine.py").write_text("class Mine(")
    done = subprocess.run([sys.executable, DOCS / "assignment" / "mark.py", tmp_path / "mine.py"], capture_output=True)
    assert done.returncode == 1 and b"0 of 4" in done.stdout and b"SyntaxError" in done.stderr
