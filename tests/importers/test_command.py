import json
import subprocess
import sys

import pytest

from memlab.base.errors import MemlabError
from memlab.cli import build_parser, import_
from memlab.importers import read_file
from tests.importers.helpers import EXPECTED, SAMPLES


def run(*arguments):
    return import_.execute(build_parser().parse_args(["import", *map(str, arguments)]))


@pytest.mark.parametrize("name", sorted({name.partition("#")[0] for name in EXPECTED if EXPECTED[name]}))
def test_each_sample_gives_its_expected_turns(name, capsys):
    assert run(SAMPLES / name, "--json") == 0
    printed = json.loads(capsys.readouterr().out)
    expected = [turns for key, turns in EXPECTED.items() if key.partition("#")[0] == name]
    assert [conversation["turns"] for conversation in printed["conversations"]] == expected


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("refuse-cut-short.json", "refuse-cut-short.json, line 8, column 52: the JSON is cut short"),
        ("refuse-not-a-conversation.json", "refuse-not-a-conversation.json is not a conversation"),
        ("absent.json", "Could not read .*absent.json"),
    ],
)
def test_refusals_name_the_place_and_the_cause(name, message):
    with pytest.raises(MemlabError, match=message):
        run(SAMPLES / name, "--json")


def test_the_summary_lists_conversations_and_what_was_left_out(capsys):
    run(SAMPLES / "chatgpt-export.zip")
    printed = capsys.readouterr().out
    assert "ChatGPT export, 2 conversations" in printed
    assert "2  2026-02-20      2  Dinner bill" in printed
    assert "Messages on other branches (2)" in printed


def test_one_conversation_or_several_are_saved_as_a_scenario(tmp_path):
    export, saved = SAMPLES / "chatgpt-export.zip", tmp_path / "saved.yaml"
    with pytest.raises(MemlabError, match="holds 2 conversations. Choose one with --conversation N"):
        run(export, "--to", saved)
    run(export, "--conversation", 2, "--to", saved)
    assert read_file(saved).pick() == read_file(export).pick(2)
    run(export, "--conversation", 1, "--conversation", 2, "--to", saved)
    assert len(read_file(saved).pick().turns) == 5
    with pytest.raises(MemlabError, match="is the file being imported"):
        run(saved, "--to", saved)


def test_the_importers_load_no_heavy_library():
    code = "import sys, memlab.importers; print({'pydantic_ai', 'pandas', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=SAMPLES.parents[1]).strip() == "set()"


MANUAL = (SAMPLES.parents[1] / "docs" / "formats.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", MANUAL.split("```console\n$ memlab import ")[1:], ids=lambda text: text.split()[0])
def test_the_manual_shows_what_the_command_prints(example, capsys):
    file, _, shown = example.partition("```")[0].partition("\n")
    run(SAMPLES / file)
    printed = capsys.readouterr()
    assert printed.err + printed.out == shown
