import csv
import io
import json

import pytest

from memlab.cli import main
from memlab.lab import archive
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.reports.csv_tables import probes_csv, strategies_csv, turns_csv
from memlab.lab.reports.html import html_report
from memlab.models.prices import find_price
from tests.helpers import priced
from tests.lab.conversations import of_turns

PRICE = find_price("1/5")


def run_asking(question, **fields):
    probes = [{"question": question, "answers": "Porto", "evidence": "t1"}]
    scenario = of_turns([{"user": "I live in Porto."}, {"user": "Hello"}], probes=probes, **fields)
    return Run(scenario, ["full", "none"], Settings(answers=False)).execute()


def rows(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def test_the_tables_agree_with_each_other():
    record = run_asking("Where?")
    full, none = rows(strategies_csv(priced(record, PRICE)))
    turns = [row for row in rows(turns_csv(priced(record, PRICE))) if row["strategy"] == "full"]
    assert int(full["input_tokens"]) == sum(int(row["input_tokens"]) for row in turns) > int(none["input_tokens"])
    assert float(full["cost_usd"]) == pytest.approx(sum(float(row["cost_usd"]) for row in turns))
    assert (full["delivered"], none["delivered"]) == ("1", "0")
    assert [row["delivered"] for row in rows(probes_csv(record))] == ["TRUE", "FALSE"]


def test_what_was_not_measured_is_empty_and_not_zero():
    record = run_asking("Where?")
    record.results[1].played, record.results[1].error = False, "It broke."
    full, failed = rows(strategies_csv(priced(record, "no-such-model")))
    assert (full["cost_usd"], full["answered"]) == ("", "")
    assert (failed["input_tokens"], failed["delivered"], failed["error"]) == ("", "", "It broke.")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "＝1+1", "\t=1", "\r=1", "\x00=1", "a;=1", 'a;"=1'])
def test_no_cell_becomes_a_formula_with_commas_or_semicolons(text):
    record = run_asking(text, title=text)
    record.results[0].probes[0].answer = text
    for table in (probes_csv(record), strategies_csv(priced(record, PRICE))):
        for delimiter in ",;":
            cells = [cell for row in csv.reader(io.StringIO(table, newline=""), delimiter=delimiter) for cell in row]
            assert not [cell for cell in cells if cell.lstrip('"\t\r ').startswith(tuple("=+-@＝"))]


def test_ordinary_text_is_unchanged():
    question = 'Wo wohnt "Zoë", 猫; 🙂?\n$5 - or $6'
    assert rows(probes_csv(run_asking(question)))[0]["question"] == question


def test_the_report_says_what_is_unpriced_failed_or_not_measured():
    record = Run(of_turns([{"user": "hi"}]), ["full", "none"]).execute()
    record.results[1].played, record.results[1].error = False, "It broke."
    report = html_report(priced(record, "no-such-model"))
    for words in ("Unpriced", "Not measured", "none could not be played. It broke."):
        assert words in report


def test_out_writes_the_format_of_its_suffix(tmp_path, capsys):
    for name in ("run.json", "run.CSV", "run.html"):
        assert main(["run", "six-turns", "-s", "window", "--no-answers", "--json", "--out", str(tmp_path / name)]) == 0
        tokens = json.loads(capsys.readouterr().out)["strategies"][0]["input_tokens"]
    record = archive.from_json((tmp_path / "run.json").read_bytes(), "run.json")
    assert [turn.input_tokens for turn in record.results[0].turns] == tokens
    assert rows((tmp_path / "run.CSV").read_text(encoding="utf-8"))[0]["input_tokens"] == str(sum(tokens))
    assert f"<td>window</td><td>{sum(tokens):,}</td>" in (tmp_path / "run.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "message"), [("run.pdf", "must end in .json"), ("chat.json", "would overwrite")])
def test_a_bad_out_is_refused_before_the_run(name, message, tmp_path, capsys):
    source = tmp_path / "chat.json"
    source.write_text('[{"role": "user", "content": "Hi"}]', encoding="utf-8")
    assert main(["run", str(source), "--out", str(tmp_path / name)]) == 2
    assert message in capsys.readouterr().err
    assert archive.past_runs() == []
