"""The parts of other libraries that memlab uses though they are not public. An upgrade that moves one fails here."""

import inspect
import re
from pathlib import Path

import chromadb
import streamlit
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunContext

from memlab.base.settings import APP_ROOT
from memlab.conversation.context import Exchange
from memlab.memory.store import chroma
from memlab.memory.strategies.rivals import mem0
from tests.long_term import UNRELATED, Talk
from tests.servers import free_port
from tests.stores.conftest import chroma_server


def test_the_time_out_reaches_chromas_requests(tmp_path):
    sent = []
    with chroma_server(tmp_path / "chroma", free_port()) as url:
        client = chroma._server(url, chromadb.Settings(anonymized_telemetry=False))
        client._server._session.event_hooks["request"].append(sent.append)
        client.list_collections()
    assert [request.extensions["timeout"]["read"] for request in sent] == [chroma.SERVER_SECONDS]


def test_mem0_searches_by_our_keywords_and_fetches_no_language_model(tmp_path, monkeypatch):
    """What it keeps in its own tables is shown to go in `tests/rivals/test_mem0.py`."""
    monkeypatch.setattr(mem0, "_has_language_model", lambda: False)
    with Talk("mem0:infer=false", tmp_path).memory as memory:
        from mem0.utils import spacy_models

        fetched = []
        monkeypatch.setattr(spacy_models, "_ensure_model_available", lambda: fetched.append(True))
        for position, text in enumerate(["My dog is called Biscuit.", *UNRELATED[:3]]):
            memory.remember(Exchange(position, text))
        found = memory.strategy.library.search("Biscuits", filters={"user_id": "user"}, explain=True, threshold=0)
    matched = [row["memory"] for row in found["results"] if row["score_details"]["bm25_score"]]
    assert (matched, fetched) == (["My dog is called Biscuit."], [])


def test_streamlit_still_has_the_parts_that_the_app_reaches_into():
    """`tests/browser` shows that they still do what the app needs: see the tests of a poll and of Back."""
    assert callable(AppSession._create_scriptrunner)
    assert "sender" in inspect.signature(AppSession._handle_scriptrunner_event_on_event_loop).parameters
    assert "is_history_navigation" in ScriptRunContext.__annotations__


def test_streamlit_still_has_the_elements_that_the_styles_name():
    sources = [APP_ROOT / "assets" / "app.css", *(APP_ROOT / "memlab" / "ui").rglob("*.py")]
    named = {name for path in sources for name in re.findall(rb"data-testid=\W*(st\w+)", path.read_bytes())}
    scripts = b"".join(path.read_bytes() for path in Path(streamlit.__file__).with_name("static").rglob("*.js"))
    assert named and [name for name in named if name not in scripts] == []
