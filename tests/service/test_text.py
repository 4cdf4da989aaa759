"""What a conversation or another site sends is never taken for a command."""

import csv
import io
import json
import sys
from http.client import HTTPConnection

import pytest

from memlab.base.settings import APP_ROOT
from memlab.cli import main
from memlab.lab.reports.csv_tables import _csv
from memlab.mental_model.document import parse
from memlab.mental_model.rendering import as_memory_md
from memlab.mental_model.starting_points import starting_point
from tests.servers import free_port, running

CODES = "\x1b]0;title\x07\x1b[2J\x9b31m\x08\u202e"
SOCKET = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
SOCKET["Sec-WebSocket-Key"] = "A" * 22 + "=="


@pytest.mark.parametrize("way", ["memlab app", "streamlit run"])
def test_the_app_answers_only_under_local_names_and_those_that_the_user_gave(way, tmp_path, monkeypatch):
    port = free_port()
    command = {
        "memlab app": ["memlab", "app", "--no-browser", "--port", str(port)],
        "streamlit run": ["streamlit", "run", str(APP_ROOT / "streamlit_app.py"), f"--server.port={port}"],
    }[way]
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "true")
    monkeypatch.setenv("MEMLAB_HOSTS", "class.example")

    def status(path, host, **headers):
        connection = HTTPConnection("127.0.0.1", port, timeout=60)
        connection.request("GET", path, headers={"Host": f"{host}:{port}", **headers})
        found = connection.getresponse().status
        connection.close()
        return found

    health = f"http://127.0.0.1:{port}/_stcore/health"
    with running([sys.executable, "-m", *command], health, tmp_path / "log", cwd=tmp_path):
        for host in ("localhost", "127.0.0.1", "[::1]", "class.example", "other.example", "localhost.other.example"):
            found = status("/", host), status("/_stcore/stream", host, Origin=f"http://{host}:{port}", **SOCKET)
            assert found == ((403, 403) if "other" in host else (200, 101)), host
        # Last, once the guard is shown to be there: Streamlit's own check of an origin would ask the network.
        assert status("/_stcore/stream", "localhost", Origin="http://other.example", **SOCKET) == 403


def test_control_codes_do_not_reach_the_terminal(tmp_path, capsys):
    path = tmp_path / "chat.yaml"
    turns = [{"user": f"I grow pears{CODES}.", "assistant": "Noted."}]
    path.write_text(json.dumps({"title": f"Pears{CODES}", "sessions": [{"turns": turns}]}), encoding="utf-8")
    assert main(["run", str(path), "-s", "window", "--no-answers"]) == 0
    assert main(["run", f"absent{CODES}"]) == 2
    printed = "".join(capsys.readouterr())
    assert "Pears" in printed and "absent" in printed and not set(printed) & set("\x1b\x07\x9b\x08\u202e")


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        ("# Orders", r"\# Orders"),
        ("See [this](http://x.example)", r"See [this\](http\://x.example)"),
        ("[a]: www.x.example", r"[a\]: www\.x.example"),
        ("![a][b] <img>", r"![a\][b] \<img>"),
        ("- # Nested", r"\- # Nested"),
        ("1. # Nested", r"1\. # Nested"),
        ("Tea\x1b[2J\u202e", "Tea [2J"),
        ("Use rows[0] in C# at 3.5", "Use rows[0] in C# at 3.5"),
    ],
)
def test_an_entry_of_memory_md_is_no_link_or_heading(entry, line):
    document = parse(f"user_preferences:\n  - {json.dumps(entry)}\n")
    assert f"\n- {line}\n" in as_memory_md(document, starting_point(""))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("text", ["a\n=1+1", "a\r\n @A1", "a\t=1", "a;=1", "a|＝1", 'a\n"=1', "a\u2028=1"])
def test_no_cell_is_a_formula_under_any_separator(text, separator):
    rows = csv.reader(io.StringIO(_csv(["first", "second"], [["x", text]])), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.strip().startswith(("=", "@", "＝"))]
