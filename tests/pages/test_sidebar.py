import re

import pytest

from memlab.mental_model import library
from tests.pages.visit import Visit

EUROS = "user_preferences:\n  - Show amounts in euros\nlessons_learned: []\n"
LESSON = "/learning?part=Record+a+lesson"


@pytest.fixture
def own_model():
    model = library.create("Mine", text=EUROS, author="agent")
    library.activate(model.name)
    return model


def type_yaml(visit, change):
    return visit.sidebar.set("Mental model YAML", change(visit.sidebar.widget("Mental model YAML").value))


def test_the_yaml_follows_the_turn_and_an_edited_preference_changes_the_answer():
    visit = Visit("/?s=mental-model&ask=off&turn=1")
    sidebar = visit.sidebar
    assert "Nothing learned yet" in sidebar.text and "decimal" not in visit.yaml
    visit.press("Step").press("Step")
    assert "one decimal place" in sidebar.marked[-1] and "Turn 3" in sidebar.text
    assert "I prefer bar charts" in visit.choose("View", "Results").yaml

    type_yaml(sidebar.press("Edit"), lambda text: text.replace("bar charts", "line charts") + "  broken: [")
    assert re.search(r"line \d+.*The line: broken", sidebar.press("Save").errors[0], re.DOTALL)
    assert "line charts" in sidebar.widget("Mental model YAML").value
    type_yaml(visit, lambda text: text.removesuffix("  broken: [")).sidebar.press("Save")
    assert "I prefer line charts" in sidebar.marked[0] and "Edited, by you" in sidebar.text
    sidebar.press("Ask")
    assert re.search(r"Before:\W+bar.*After:\W+line", sidebar.part("ask-again").text, re.DOTALL)

    visit.set_state("sidebar-more", True).sidebar.press("Compare starting from it")
    assert "started from “Sales analyst, edited”" in visit.details().text
    assert sidebar.chosen("Mental model") == "This run's"


def test_an_edit_during_play_outlasts_the_next_turn_and_other_pages():
    visit = Visit("/?s=mental-model&ask=off&turn=22")
    type_yaml(visit.sidebar.press("Edit"), lambda text: text.replace("bar charts", "line charts"))
    assert "line charts" in visit.sidebar.press("Save").yaml
    visit.press("Step").sidebar.press("Ask")
    assert re.search(r"After:\W+line", visit.sidebar.part("ask-again").text)
    assert "line charts" in visit.go("models").yaml
    assert "bar charts" in visit.sidebar.choose("Mental model", "Last run's").yaml


def test_a_runs_history_is_reverted_in_a_copy():
    visit = Visit("/?s=mental-model&ask=off&turn=3").set_state("sidebar-history", True)
    assert "one decimal place" in visit.yaml
    assert "decimal" not in visit.sidebar.press("Revert to the one before").yaml
    assert "Sales analyst, version 1" in library.names()


def test_a_clash_loses_neither_side(own_model):
    visit = type_yaml(Visit(LESSON).sidebar.press("Edit"), lambda text: text.replace("euros", "yen"))
    theirs = EUROS.replace("euros", "francs").replace(" []", "\n  - Ids are text")
    own_model.file.path.write_text(theirs, encoding="utf-8")
    shown = visit.sidebar.press("Save").sidebar.text
    assert re.search(r"Mine:\W+Show amounts in yen", shown) and re.search(r"Theirs:\W+Show amounts in francs", shown)
    assert own_model.file.peek().text == theirs
    visit.sidebar.choose("Keep", "Keep both").sidebar.press("Save")
    assert [kept in visit.yaml for kept in ("yen", "francs", "Ids are text")] == [True] * 3


def test_upload_download_and_reset(own_model):
    visit = Visit(LESSON).set_state("sidebar-more", True)
    visit.sidebar.upload(("notes.yaml", "tone:\r\n  - Dry\r\n".encode("utf-16"))).sidebar.press("Create")
    assert "Dry" in visit.yaml
    assert visit.set_state("sidebar-more", True).sidebar.download("Download YAML")[1] == "tone:\n  - Dry\n"
    assert "Dry" not in visit.sidebar.press("Reset").yaml
    assert "euros" in visit.sidebar.choose("Mental model", own_model.name).yaml
