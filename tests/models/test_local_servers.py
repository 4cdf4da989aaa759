"""Finding a model on this computer. Every address is that of a server which the test has started."""

from streamlit.testing.v1 import AppTest

from memlab.models.local_servers import local_models
from tests.stand_in_servers import StandIn


def page():
    import streamlit as st

    from memlab.ui.shared import background, real_model, state

    if trial := background.task("connection:here"):
        trial.wait()
    real_model.offer_local_model("here")
    st.text(state.connection().model)


def test_the_chat_models_of_every_server_are_listed_without_a_key(monkeypatch):
    monkeypatch.setenv("MEMLAB_API_KEY", "sk-mine")
    with StandIn(models=["llama3.2:3b", "nomic-embed-text"]) as one, StandIn(models=["small"]) as two:
        with StandIn() as stopped:
            monkeypatch.setenv("MEMLAB_LOCAL_SERVERS", f"{one.openai_url}, {stopped.openai_url},{two.openai_url}/")
        found = [(each.model, each.base_url, each.api_key) for each in local_models()]
    assert found == [("llama3.2:3b", one.openai_url, None), ("small", two.openai_url, None)]
    assert "sk-mine" not in str(one.listings)


def test_the_button_connects_to_the_model_that_is_picked_or_says_how_to_get_one(monkeypatch):
    with StandIn() as server:
        monkeypatch.setenv("MEMLAB_LOCAL_SERVERS", server.openai_url)
        shown = AppTest.from_function(page, default_timeout=60).run()
        assert not server.listings
        assert "ollama pull" in shown.button[0].click().run().code[0].value
        server.models = ["first", "second"]
        assert [button.label for button in shown.button[0].click().run().button[1:]] == server.models
        assert shown.button[2].click().run().run().text[0].value == "second"
        server.models = ["only"]
        assert shown.button[0].click().run().run().text[0].value == "only"
