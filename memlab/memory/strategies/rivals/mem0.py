"""mem0, the library itself. It is an optional extra, so it runs only where it is named."""

import json
import logging
import os
import re
import sqlite3
import sys
import warnings
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from pydantic import Field
from pydantic_ai.messages import ModelRequest, SystemPromptPart, UserPromptPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition

from memlab.base.errors import CallFailed, MemlabError
from memlab.base.files import safe_name
from memlab.base.formatting import day
from memlab.base.text import keywords
from memlab.builtin.redact import Topic, text_without
from memlab.conversation.context import Context, Exchange, Note, history_tokens
from memlab.conversation.labels import labelled
from memlab.conversation.scenario import Speakers
from memlab.memory.strategies.parts.base import Guide, Options, Strategy
from memlab.memory.strategies.parts.kit import CAVEAT, Kit
from memlab.memory.strategies.parts.packing import headed, in_order, less

HEADING = "Memories:"
_SMALLEST_MEMORY_TOKENS = 8
_ALL = 1_000_000
_USER = {"user_id": "user"}  # the folder is one user's alone, and mem0 refuses an id with a space
_TODAY = re.compile(r"(?<=Date\n)\d{4}-\d\d-\d\d(?=\n\n#)")
_JSON_MODE = ModelRequestParameters(
    output_mode="prompted", output_object=OutputObjectDefinition({"type": "object"}), prompted_output_template=False
)
GET_SPACY = "pip install spacy && python -m spacy download en_core_web_sm"


class Mem0Options(Options):
    k: int = Field(20, ge=1, le=1000, description="How many memories to send.")
    keep: int = Field(0, ge=0, le=1_000_000, description="How many of the last turns to send as well.")
    infer: bool = Field(True, description="Have the model extract memories. Without it, mem0 stores each message.")


class Mem0(Strategy):
    """The memories that mem0 extracts and finds."""

    id = "mem0"
    Options = Mem0Options
    survives_restart = rewrites_text = metered = True
    compared_by_default = takes_requests_to_forget = False
    colour, marker = "#7A5CD6", "star"
    guide = Guide(
        how="After each turn, mem0 has the model write down what is new. A message fetches the memories that match it.",
        choose="You run mem0 today, and want to see it beside the rest.",
        fails="An exact wording is needed, or a call for every turn costs too much.",
        flow=("A turn ends", "mem0 extracts memories", "Search with the new message", "Prompt: the best memories"),
    )

    def open(self) -> None:
        if not find_spec("mem0"):
            raise MemlabError('mem0 is not installed. In memlab\'s folder, run: pip install ".[mem0]"')
        self._folder = self.kit.folder / f"mem0.{safe_name(self.kit.user_id)}"
        self.library = _library_in(self._folder, self.kit)
        if not self.options.infer:
            self.kit.report(CAVEAT, "It ran in mem0's no-extraction mode, which stores messages as they are.")
        if not _has_language_model():
            self.kit.report(CAVEAT, f"It ran without entity links and lemmas. For those, run: {GET_SPACY}")

    def remember(self, exchange: Exchange) -> None:
        if not (messages := _messages(exchange)):
            return
        about = {"turn": exchange.position, "day": day(exchange.when) if exchange.when else ""}
        try:
            self.library.add(messages, **_USER, metadata=about, infer=self.options.infer)
        except Exception as error:
            raise error.__cause__ if isinstance(error.__cause__, MemlabError) else error from None

    def context(self, message: str, budget: int | None) -> Context:
        history = self.history.last(self.options.keep, budget)
        room = less(budget, history_tokens(history, self.kit.count))
        most = self.limit("k", budget) or (room or 0) // _SMALLEST_MEMORY_TOKENS + 1
        found = self.library.search(message, filters=_USER, top_k=most)["results"] if message.strip() else []
        notes = headed(HEADING, list(map(_note, found)), room, self.kit.count)
        return Context(history=history, retrieved=in_order(notes))

    def stored(self) -> list[Note]:
        return in_order(map(_note, self._rows()))

    def forget(self, topic: str) -> None:
        """Forget a topic. mem0 keeps a deleted text in its history and among its last messages, so those go too."""
        unwanted = Topic.named(topic)
        self.library.entity_store  # noqa: B018  (it tidies the entities only once it has opened them)
        for row in self._rows():
            if not (left := text_without(row["memory"], unwanted)).strip():
                self.library.delete(row["id"])
            elif left != row["memory"]:
                self.library.update(row["id"], left)
        self.library.db.connection.executescript("DELETE FROM history; DELETE FROM messages;")
        for path in self._folder.rglob("*.sqlite"):
            with closing(sqlite3.connect(path)) as connection:
                connection.execute("VACUUM")

    def close(self) -> None:
        self.library.vector_store.client.close()
        self.library.close()

    def _rows(self) -> list[dict[str, Any]]:
        return list(self.library.get_all(filters=_USER, top_k=_ALL)["results"])


def _library_in(folder: Path, kit: Kit) -> Any:
    """Open a mem0 memory that works with the run's model and embedder, and keeps its files in one folder."""
    vectors = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": len(kit.embedder("size"))}
    unused = {"provider": "openai", "config": {"api_key": "unused"}}  # it takes only the providers that it knows
    folder.mkdir(parents=True, exist_ok=True)
    library = _imported(folder).Memory.from_config(
        {"llm": unused, "embedder": unused, "vector_store": {"provider": "qdrant", "config": vectors}}
        | {"history_db_path": str(folder / "history.sqlite")}
    )
    library.llm, library.embedding_model = _Model(kit), _Embedder(kit)
    library.vector_store._bm25_encoder = _Keywords()
    return library


class _Model:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit

    def generate_response(self, messages: list[dict[str, str]], **_: Any) -> str:
        """Make mem0's call. A reply that it cannot read is a failure, though mem0 would take it for an empty one."""
        from mem0.memory.utils import extract_json

        rules, prompt = (message["content"] for message in messages)
        if now := self._kit.now:  # it resolves "yesterday" by the wall's clock, and has no way to be given another
            prompt = _TODAY.sub(f"{now:%Y-%m-%d}", prompt)
        request = ModelRequest([SystemPromptPart(rules), UserPromptPart(prompt)])
        reply = self._kit.upkeep.request([request], None, _JSON_MODE).text or ""
        try:
            found = json.loads(extract_json(reply), strict=False)
            readable = all(isinstance(row["text"], str) for row in found.get("memory", []))
        except (ValueError, TypeError, KeyError, AttributeError):
            readable = False
        if not readable:
            raise CallFailed("The model's reply is not the JSON that mem0 asks for. Use a stronger model.")
        return reply


class _Embedder:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit

    def embed(self, text: str, _action: str | None = None) -> list[float]:
        return list(self._kit.embedder(text).tolist())

    def embed_batch(self, texts: list[str], _action: str | None = None) -> list[list[float]]:
        return [self.embed(text) for text in texts]


class _Keywords:
    """The term weights of BM25, for mem0's keyword search.

    mem0 gets them from fastembed, which cannot be installed beside tokenizers 1.0. The constants are fastembed's.
    """

    K, B, USUAL_LENGTH = 1.2, 0.75, 256

    def embed(self, texts: Iterable[str]) -> Iterator[SimpleNamespace]:
        for text in texts:
            counts = Counter(zlib.crc32(stem.encode()) for stem in keywords(text))
            times = np.array([*counts.values()], float)
            damping = self.K * (1 - self.B + self.B * times.sum() / self.USUAL_LENGTH)
            yield SimpleNamespace(indices=np.array([*counts], int), values=times * (self.K + 1) / (times + damping))


def _messages(exchange: Exchange) -> list[dict[str, str]]:
    """Write a turn for mem0.

    mem0 reads only these two roles, so tool calls go with the reply. People's names go before their words.
    """
    speakers, unnamed = exchange.speakers, Speakers()
    user = exchange.user if speakers.user == unnamed.user else exchange.user_line
    reply = replace(exchange, user="").body
    if not exchange.tools and speakers.assistant == unnamed.assistant:
        reply = exchange.assistant
    return [
        {"role": role, "content": text.strip()} for role, text in (("user", user), ("assistant", reply)) if text.strip()
    ]


def _note(row: dict[str, Any]) -> Note:
    about, text = row["metadata"], labelled("", row["memory"]).removeprefix(": ")
    return Note(f"[{about['day']}] {text}" if about["day"] else text, (about["turn"],))


def _has_language_model() -> bool:
    return bool(find_spec("spacy") and find_spec("en_core_web_sm"))


def _imported(folder: Path) -> ModuleType:
    """Import mem0 so that it sends nothing, downloads nothing, and writes nothing outside a run's folder."""
    if "mem0" not in sys.modules:  # it reads both as it is imported
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder))
        logging.getLogger("mem0").addHandler(logging.NullHandler())
        warnings.filterwarnings("ignore", "Payload indexes have no effect")  # it asks its local store for some
    import mem0
    from mem0.memory import telemetry
    from mem0.utils import spacy_models

    if telemetry.MEM0_TELEMETRY:
        raise MemlabError("mem0 was imported with its telemetry on. Set MEM0_TELEMETRY=False before you import it.")
    if not _has_language_model():  # or mem0 would run pip to fetch it
        spacy_models._load_failed_full = spacy_models._load_failed_lemma = True
    return mem0
