"""Encodings, archives, refusals and limits."""

import gzip
import json

import pytest

from memlab.base.errors import MemlabError
from memlab.importers import MAX_BYTES, read_file
from memlab.importers.pipeline import files
from tests.importers.helpers import (
    HELLO,
    SAMPLES,
    TEXT_SAMPLES,
    left_out,
    lines,
    read,
    refusal,
    sample,
    texts,
    user,
    zipped,
)


@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_files_as_people_save_them_give_the_same_result(name):
    text = (SAMPLES / name).read_text(encoding="utf-8")
    saved = [text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")]
    saved += [text.replace("\n", end).encode() for end in ("\r\n", "\r")]
    saved += [f"\n \n{text}\n\n".encode(), gzip.compress(text.encode()), zipped({f"folder/{name}": text})]
    saved += [files.zstd.compress(text.encode())]
    for data in saved:
        assert read(data, "no extension").scenarios == read_file(SAMPLES / name).scenarios


def test_a_sheet_with_no_rows_is_told_so():
    assert "has the headings of a table, but no rows" in refusal("role,text\r\n", "chat.csv")


@pytest.mark.parametrize(("said", "code_page"), [("Un café à 3 €", "cp1252"), ("Да, 12", "cp1251"), ("你好", "gbk")])
def test_an_older_code_page_is_not_guessed(said, code_page):
    text = f'role,text\nuser,Good morning to you\nassistant,"{said}"'
    assert "line 3: this is not UTF-8 text. Save it as UTF-8; Excel" in refusal(text.encode(code_page), "chat.csv")
    assert texts(read(text.encode("utf-8-sig"), "chat.csv")) == [("Good morning to you", said)]


def test_odd_characters_are_kept_or_mended():
    text = json.dumps(user("a\u2028b 👩‍🔬 e\u0301\xa0!"), ensure_ascii=False) + '\n{"role": "ai", "content": "\\ud83d"}'
    assert texts(read(text)) == [("a\u2028b 👩‍🔬 é !", "\ufffd")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "chat.json is empty"),
        (b"\xef\xbb\xbf \r\n", "chat.json is empty"),
        ("[]", "not a conversation"),
        ({"messages": []}, "its conversations are empty"),
        ({"messages": "hello"}, "`messages` is not a list of messages"),
        ([{"name": "Odile", "role": "user"}], "not a conversation"),
        ('[\n{"role": "user" "content": "Hello there"}\n]', "line 2, column 17: the JSON is not valid"),
        ('[\n{"role": "user", "content": "a",\n}]', "a comma follows the last item"),
        (str(HELLO), "this is how Python prints data"),
        (json.dumps(HELLO)[:-1], "cut short"),
        (json.dumps(HELLO)[:-1] + "\n", "cut short"),
        (lines(HELLO)[:-8], "line 2, column 32: the JSON is cut short"),
        ('[{"role": "user", "content": ' + "9" * 5000 + "}]", "thousands of digits"),
        ("[" * 100_000, "nested"),
        ("User: a\nAssistant: Привет, как дела".encode("cp1251"), "line 2: this is not UTF-8 text"),
        ("User: 你好".encode()[:-1], "line 1: this is not UTF-8 text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is a picture, which is not read. Copy the conversation"),
        (b"%PDF-1.7\n1 0 obj", "is a PDF. Copy the conversation"),
        (zipped({"xl/workbook.xml": "", "[Content_Types].xml": ""}), "is a spreadsheet. Save the sheet"),
        (zipped({"word/document.xml": ""}), "is a Word document"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.json": HELLO})})}), "b.zip is a zip inside a zip inside a zip"),
        ({"memlab_run": 2, "scenario": {}}, "is the record of a run, not a conversation. Open it"),
        (files.zstd.compress(b"User: Hello")[:-5], "cut short or damaged"),
        (zipped({"conversations.json": HELLO})[:-30], "cut short or damaged"),
        (gzip.compress(b"User: Hello", mtime=0)[:-5], "cut short or damaged"),
        (zipped({"user.json": {"id": 1}, "a.png": b"x"}), "no file in this zip is a conversation"),
        (zipped({"conversations.json": "[{"}), "chat.json/conversations.json, line 1"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_files_get_the_place_and_the_cause(content, message):
    assert message in refusal(content)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("memlab: 2\nsessions: []", "saved by a newer memlab"),
        ("sessions:\n- turns:\n  - usr: Hello", "sessions, item 1, turns, item 1, usr: this key is not known"),
        ("title: Lost\nsesions: []", "sesions: this key is not known"),
        ("title: Lost\nturns:\n- user: Hello\n  assistant: Hi\n  tools: []", "turns: this key is not known"),
        ("memlab: 1\nsessions:\n  - turns: [\n", "line 3: the YAML is not valid"),
        ("sessions:\n- date: 0001-01-01T00:00+05:00\n  turns: [{user: a}]", "outside the calendar"),
        ("sessions:\n\t- turns: []", "line 2: the YAML is not valid (it is indented with a tab"),
        ("memlab:\xa01\nsessions: []", "has a no-break space"),
        ("sessions: [{date: 01/02/2026, turns: [user: a]}]", "'01/02/2026' is not a date, or can be read two ways"),
        ("sessions: three", "sessions: this should be a list"),
        ("sessions: [turns: [tools: [{name: a, args: " + "{a: " * 31 + "}" * 32 + "]]]", "more than 30 levels"),
        ("memlab: 1\na: " + "[" * 50 + "]" * 50, "nested more than 40"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)), "aliases expand"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_scenarios_get_the_place_and_the_cause(text, message):
    assert message in refusal(text, "mine.yaml")


@pytest.mark.parametrize("name", ["mine.yaml", "pasted"])
def test_a_scenario_is_not_mistaken_for_a_transcript(name):
    text = (
        "title: Mine\nspeakers:\n  user: Dana\n  assistant: Bo\nsessions:\n- turns:\n  - user: Hello\n    assistant: Hi"
    )
    imported = read(text, name)
    assert (imported.format, texts(imported)) == ("memlab scenario", [("Hello", "Hi")])
    assert imported.pick().restart_between_sessions


def test_a_scenarios_dates_may_be_spelt_out():
    scenario = read("memlab: 1.0\nsessions: [{date: 8 May 2023, turns: [user: a]}]", "mine.yaml").pick()
    assert scenario.sessions[0].date.isoformat() == "2023-05-08T00:00:00"


def test_the_manuals_examples_are_read():
    manual = (SAMPLES.parents[1] / "docs" / "formats.md").read_text(encoding="utf-8")
    scenario, transcript = (read(manual.split(f"```{kind}\n")[1].split("```")[0]).pick() for kind in ("yaml", "text"))
    assert (scenario.probes[0].evidence, scenario.turns[0].tools[0].failed) == (("t1.assistant",), True)
    assert (transcript.instructions, transcript.sessions[0].date.hour) == ("You help people move house.", 9)


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize("bad", ['{"messages": [{"role": "us', '{"messages": [}', "oops"])
def test_a_broken_line_costs_only_its_own_conversation(position, bad):
    rows = [json.dumps({"messages": HELLO})] * 2
    imported = read("\n".join([*rows[:position], bad, *rows[position:]]) + "\n", "chats.jsonl")
    assert len(imported.scenarios) == 2
    assert f"Could not be read: chats.jsonl, line {position + 1}," in left_out(imported)


def test_a_broken_line_in_one_conversation_is_refused():
    assert "line 2" in refusal(lines(HELLO[:1]) + '{"role": oops}\n' + lines(HELLO))


def test_zip_parts_in_name_order_at_any_depth():
    first, second = sample("chatgpt-conversations.json")
    members = {
        "export/conversations-10.json": [second],
        "export/conversations-2.json": [first],
        "export/conversations-3.json": "[{",
        "export/shared_conversations.json": [{"title": "Shared"}],
        "__MACOSX/export/._conversations-2.json": b"\0\5",
    }
    for data in (zipped(members), zipped({"Conversations__part-1.zip": zipped(members), "report.html": ""})):
        imported = read(data, "export.zip")
        assert [entry.title for entry in imported.listing()] == ["Kitchen repaint", "Dinner bill"]
        assert "conversations-3.json, line 1" in left_out(imported)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.json"
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(MemlabError, match="huge.json is larger than the limit of 500 MB"):
        read_file(path)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", files.MEGABYTE)
    half = " " * 600_000 + json.dumps(HELLO)
    parts = zipped({"a.json": half, "b.json": half})
    for data in (parts, zipped({"inner.zip": parts}), gzip.compress(half.encode() * 2)):
        assert "Unpacked, chat.json is larger than the limit of 1 MB" in refusal(data)
    assert texts(read(zipped({"conversations.json": half, "film.mp4": half}))) == [("Hello", "Hi")]
