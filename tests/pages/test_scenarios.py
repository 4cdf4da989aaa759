import json

from memlab.importers import read_bytes, read_file
from memlab.lab import library
from memlab.lab.probes.generated import with_probes
from memlab.ui.scenarios.drafts import Desk
from memlab.ui.shared import state
from memlab.ui.shared.tab import Tab
from tests.importers.agent_logs import PI
from tests.lab.conversations import conversation
from tests.pages.visit import Visit
from tests.probes.test_probes import writer

TRANSCRIPT = "User: My ferry leaves from Oban.\nAssistant: Good.\nUser: I paid 47 pounds.\nAssistant: Fair."
TURNS, PROBES = 0, 1


def pasted():
    visit = Visit("/scenarios?s=full&s=none&ask=off").press("Upload").choose("Source", "Paste a transcript")
    visit.set("A transcript", TRANSCRIPT).press("Use this conversation")
    assert "2 turns, 1 session, 2 probes (2 generated)" in visit.text
    return visit


def editing(name):
    return Visit("/scenarios", Tab({Desk: Desk(selected=name)}))


def downloaded(visit):
    return read_bytes(visit.download("YAML")[1].encode(), "saved.yaml").pick()


def test_a_conversation_is_edited_warned_about_saved_and_deleted(home):
    visit = pasted().edit_table(TURNS, edited={0: {"user": "My ferry leaves from Mallaig."}})
    assert "p1: the answer “Oban” is not in its evidence (t1.user)" in visit.text

    assert "the answer “Oban”" not in visit.choose("Scenario", "Sales analyst").text
    assert "is not in its evidence" in visit.choose("Scenario", "(not saved)").text
    assert "is not in its evidence" in visit.reload().text

    assert "is not in its evidence" not in visit.edit_table(PROBES, edited={0: {"answers": "Mallaig | the port"}}).text
    assert "2 turns, 2 sessions" in visit.edit_table(TURNS, edited={1: {"opens_session": True}}).text
    assert "3 turns, 2 sessions" in visit.edit_table(TURNS, added=[{"user": "See you on board."}]).text

    assert "Saved as my-ferry-leaves-from-oban" in visit.press("Save to my library").text
    file = home / "scenarios" / "my-ferry-leaves-from-oban.yaml"
    saved = read_file(file).pick()
    assert [session.turns[0].user[-8:] for session in saved.sessions] == ["Mallaig.", " pounds."]
    assert (saved.turns[2].id, saved.turns[2].user) == ("t3", "See you on board.")
    assert saved.probes[0].answers == ("Mallaig", "the port")
    assert downloaded(visit) == saved

    assert visit.press("Delete").press("Delete for good").widgets("Save to my library")
    assert not file.exists()


def test_a_mistake_stops_saving_until_it_is_mended_and_probes_can_be_made_anew():
    visit = pasted().edit_table(PROBES, edited={1: {"evidence": "t9"}})
    assert "the evidence 't9' names no turn" in visit.text
    assert visit.widget("Save to my library").disabled
    assert "Rules made 2 probes." in visit.press("Generate probes").press("Make them by rules").text
    assert "2 of 2" in visit.press("Compare on it").part("verdict").text


def test_a_reworded_question_outlasts_generating_and_reaches_compare_when_saved():
    visit = pasted().press("Compare on it").go("scenarios")
    visit.edit_table(PROBES, edited={0: {"question": "Whence do I sail?"}})
    assert "3 probes (2 generated)" in visit.press("Generate probes").press("Make them by rules").text
    assert "Compare shows it." in visit.press("Save to my library").text
    assert "Whence do I sail?" in visit.go("compare").grid().text


def test_a_citation_stays_with_an_added_turn_when_another_is_deleted():
    bicycle, noon = {"user": "I have a bicycle."}, {"user": "In fact it leaves from Oban at noon."}
    visit = pasted().edit_table(TURNS, added=[bicycle]).edit_table(TURNS, added=[bicycle, noon])
    assert "4 turns" in visit.edit_table(PROBES, edited={0: {"evidence": "t4"}}).text
    saved = downloaded(visit.edit_table(TURNS, added=[noon]))
    assert (saved.probes[0].evidence, saved.turns[2].id, saved.turns[2].user[-5:]) == (("t4",), "t4", "noon.")


def test_a_real_model_writes_probes_only_when_asked_and_its_calls_are_told(monkeypatch):
    engine, prompts = writer()
    monkeypatch.setattr(state, "connection", lambda: engine.connection)
    monkeypatch.setattr(state, "new_engine", lambda: engine)
    visit = editing(library.save(conversation("chatty"))).press("Generate probes")
    assert "about 4 calls to writer" in visit.text
    assert prompts == []
    assert "That took 4 calls" in visit.press("Write them").text
    visit.press("Save")
    assert "Who bakes the cake?" in [probe.question for probe in library.find("chatty").probes]


def test_a_file_that_changed_during_the_editing_is_not_overwritten():
    chatty = conversation("chatty")
    visit = editing(library.save(chatty)).set("Description", "Mine")
    library.save(chatty.changed(description="From another tab"), "chatty")
    visit.press("Save")
    assert [library.find(name).description for name in ("chatty", "chatty-2")] == ["From another tab", "Mine"]


def test_needs_tools_steps_and_usage_outlast_an_edit_and_a_save():
    coding = with_probes(library.find("coding-agent"))
    log = read_bytes("\n".join(map(json.dumps, PI)).encode(), "session.jsonl").pick()
    assert coding.tool_definitions and all(probe.need for probe in coding.probes[:5])
    assert any(request.usage for turn in log.turns for request in turn.requests)
    for scenario in (coding, log):
        editing(name := library.save(scenario)).set("Description", "Mine").press("Save")
        assert library.find(name) == scenario.changed(description="Mine")
