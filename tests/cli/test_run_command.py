import json
import os
import subprocess
import sys
import time

import pytest

from memlab.cli import main
from memlab.lab import archive
from memlab.models.connection import Connection
from tests.stand_in_servers import Answer, StandIn

FULL = ["run", "six-turns", "-s", "full"]


def on(server, *more):
    return [*FULL, "--model", "gpt-4o", "--base-url", server.openai_url, *more]


def test_json_and_probes_out_keep_the_contract(tmp_path, capsys):
    out = tmp_path / "probes.jsonl"
    assert main([*FULL, "-s", "window:turns=1", "--json", "--probes-out", str(out)]) == 0
    full, window = json.loads(capsys.readouterr().out)["strategies"]
    assert (window["name"], len(window["input_tokens"]), window["upkeep_tokens"]) == ("window:turns=1", 6, 0)
    assert (full["delivered"], window["delivered"], full["evidence_recall"]) == (1, 0.2, 1)
    assert full["accuracy"] > window["accuracy"] and full["cost_usd"] > window["cost_usd"]
    rows = [json.loads(line) for line in out.read_text(encoding="utf-8").splitlines()]
    assert len(rows) == 12
    assert (
        rows[6]["context"]
        == "User: Suggest a cake, please.\nAssistant: A lemon drizzle cake is easy to carry and to share.\n"
    )
    assert (rows[6]["strategy"], rows[6]["delivered"], rows[6]["verdict"]) == ("window:turns=1", False, "not-stored")


def test_what_was_not_measured_is_null(capsys):
    assert main([*FULL, "--no-answers", "--json", "--price", "no-such-model"]) == 0
    (full,) = json.loads(capsys.readouterr().out)["strategies"]
    assert (full["accuracy"], full["cost_usd"], full["delivered"]) == (None, None, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "nothing-here"], "no file or scenario"),
        (["run", "six-turns", "-s", "windw"], "Did you mean window"),
        (["run", "six-turns", "-s", "window:k=1"], "no option 'k'"),
        (["run", "six-turns", "-s", "window:turns=few"], "turns"),
        (["run", "six-turns", "--budget", "0"], "--budget"),
        (["run", "six-turns", "--conversation", "2"], "conversation"),
        (["run", "six-turns", "--model", "anthropic:claude-haiku-4-5", "--yes"], "ANTHROPIC_API_KEY"),
        (["run", "six-turns", "--model", "nonsense", "--yes"], "provider:model"),
    ],
)
def test_a_refusal_is_status_2_and_one_line(arguments, cause, capsys):
    assert main(arguments) == 2
    out, error = capsys.readouterr()
    assert out == "" and error.count("\n") == 1 and cause in error


def test_it_spends_nothing_without_consent(capsys):
    with StandIn() as server:
        assert main(on(server)) == 2
    assert not server.requests
    assert "about 6 calls to gpt-4o" in capsys.readouterr().err


def test_usage_is_the_servers_own(capsys):
    with StandIn(default=Answer("Noor", usage=(111, 7))) as server:
        assert main(on(server, "--yes", "--json")) == 0
    spent = json.loads(capsys.readouterr().out)["spent"]
    assert (spent["calls"], spent["input_tokens"], spent["output_tokens"]) == (len(server.requests), 666, 42)
    assert spent["usd"] == pytest.approx(666 * 2.5e-6 + 42 * 1e-5)


def test_a_wrong_key_stops_the_run_at_the_first_call(capsys, monkeypatch):
    monkeypatch.setenv("MEMLAB_API_KEY", "sk-very-secret")
    with StandIn(default=Answer(status=401)) as server:
        assert main(on(server, "--yes")) == 2
    error = capsys.readouterr().err
    assert len(server.requests) == 1 and "refused the API key" in error and "very-secret" not in error


def test_a_server_that_hangs_gives_a_plain_message_and_the_rest_is_kept(capsys, monkeypatch):
    monkeypatch.setenv("MEMLAB_TIMEOUT", "2")
    with StandIn("Noor", default=Answer(delay=600)) as server:
        assert main(on(server, "--yes")) == 1
    assert "did not answer in time" in capsys.readouterr().err
    (saved,) = archive.past_runs()
    assert [probe.answer for probe in archive.load(saved.key).results[0].probes].count("Noor") == 1


def test_a_server_that_dies_is_named(capsys):
    with StandIn("Noor") as server:
        server.default = lambda _: server.close() or "too late"
        assert main(on(server, "--yes")) == 1
    assert "cannot be reached" in capsys.readouterr().err


def test_a_killed_run_does_not_pay_twice(capsys):
    with StandIn("a", "b", default=Answer(delay=600)) as server:
        process = subprocess.Popen([sys.executable, "-m", "memlab", *on(server, "--yes")], stderr=subprocess.DEVNULL)
        while len(server.requests) < 6:  # two are answered, and the other four hang
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
        process.wait()
        server.default = "c"
        assert main(on(server, "--yes", "--json")) == 0
    spent = json.loads(capsys.readouterr().out)["spent"]
    assert (spent["resumed_calls"], spent["calls"], len(server.requests)) == (2, 4, 10)


def test_a_data_folder_that_cannot_be_written_still_gives_the_figures(home, capsys):
    for name in ("runs", "stores"):
        (home / name).write_text("a file is in the way", encoding="utf-8")
    assert main(["run", "six-turns", "-s", "serialized", "-s", "vector", "--no-answers"]) == 0
    out, error = capsys.readouterr()
    assert "5 of 5" in out and "Could not save" in error


def test_a_windows_env_file_is_read(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    with StandIn() as server:
        lines = f"MEMLAB_MODEL=local\r\nMEMLAB_BASE_URL={server.openai_url}\r\nMEMLAB_API_KEY=abcd\r\n"
        (tmp_path / ".env").write_bytes(lines.encode("utf-16"))
        assert main([*FULL, "--yes"]) == 0
    assert server.requests[0].headers["authorization"] == "Bearer abcd"


def test_any_script_runs_under_an_ascii_locale(tmp_path):
    path = tmp_path / "chat.txt"
    path.write_text("User: 私の猫はタマです 🐈\nAssistant: Süß.\n", encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "memlab", "run", str(path), "--no-answers"]
    done = subprocess.run(command, env=os.environ | ascii_only, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "serialized" in done.stdout


def test_help_loads_no_heavy_library():
    script = "import sys, memlab.cli; memlab.cli.build_parser().format_help(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"streamlit", "pydantic_ai", "chromadb", "pandas", "numpy", "plotly", "onnxruntime", "tiktoken"}


def test_another_run_in_between_does_not_make_a_stopped_one_pay_twice(home, capsys):
    with StandIn(default="OK") as server:
        assert main(on(server, "--yes", "--max-spend", "0.001")) == 1
        paid = len(server.requests)
        assert main(["run", "six-turns", "-s", "none", *on(server, "--yes")[len(FULL) :]]) == 0
        capsys.readouterr()
        assert main(on(server, "--yes", "--json")) == 0
    assert json.loads(capsys.readouterr().out)["spent"]["resumed_calls"] == paid > 0
    assert list((home / "journal").iterdir()) == []


def test_a_run_whose_every_answer_failed_does_not_succeed(capsys):
    with StandIn(default=Answer(status=400)) as server:
        assert main(on(server, "--yes")) != 0
    assert capsys.readouterr().err


def test_the_key_of_one_provider_is_not_given_to_another(monkeypatch):
    monkeypatch.setenv("MEMLAB_MODEL", "openai:gpt-4o")
    monkeypatch.setenv("MEMLAB_API_KEY", "for-openai")
    assert Connection.configured("openai:gpt-4o-mini").api_key == "for-openai"
    assert Connection.configured("anthropic:claude-haiku-4-5").api_key is None
