"""Checking that this machine is ready: the data folder, the models, Chroma and the model connection."""

import shutil
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from memlab.agent.ask import ask
from memlab.base.errors import MemlabError, explain
from memlab.base.files import write_atomic
from memlab.base.settings import env, home
from memlab.builtin.model_files import BuiltInModel, built_in_models
from memlab.conversation.context import Context
from memlab.engine.engine import Engine
from memlab.memory.store import chroma
from memlab.models.connection import Connection
from memlab.models.embeddings import DIMENSIONS, unit

LEAST_FREE_MB = 500

_BUILT_IN = "The built-in engine needs no connection."


@dataclass(frozen=True)
class Check:
    subject: str
    passed: bool
    detail: str


def checks(connection: Callable[[], Connection]) -> Iterator[Check]:
    """Make each check, without downloading anything. A real model gets one very short question."""
    yield _try("Data folder", _data_folder)
    for model in built_in_models():
        if model.needed or model.present:
            yield _try(model.name, partial(_model_ready, model))
    yield _try("Chroma", _chroma)
    yield _try("Model", lambda: _model(connection()))


def _model(connection: Connection) -> str:
    # An engine fetches a vocabulary, which a check of what is missing must not do for the built-in one.
    return _BUILT_IN if connection.builtin else try_connection(Engine(connection))


def try_connection(engine: Engine) -> str:
    if engine.builtin:
        return _BUILT_IN
    ask(engine, "", Context(), "Say OK.", [])
    return f"{engine.connection.model} answers."


def _try(subject: str, check: Callable[[], str]) -> Check:
    try:
        return Check(subject, True, check())
    except (MemlabError, OSError) as error:
        return Check(subject, False, explain(error))


def _data_folder() -> str:
    trial = home() / ".doctor"
    write_atomic(trial, "")
    trial.unlink()
    free = shutil.disk_usage(home()).free // 10**6
    if free < LEAST_FREE_MB:
        raise MemlabError(f"{home()} has only {free:,} MB free. Free some space, or move it with MEMLAB_HOME.")
    return f"{home()}, with {free:,} MB free."


def _model_ready(model: BuiltInModel) -> str:
    if not model.present:
        raise MemlabError(f"Missing ({model.download_mb} MB; it {model.purpose}). Run `memlab prepare`.")
    if model.loads:
        model.fetch()
    return f"Ready; it {model.purpose}."


def _chroma() -> str:
    vector = unit(np.ones(DIMENSIONS))
    index = chroma.acquire(f"memlab-doctor-{uuid.uuid4().hex}")
    try:
        index.add([1], [vector], [{"turn": 0}])
        index.nearest(vector, 1)
        index.drop()
    finally:
        chroma.release(index)
    return "The server at MEMLAB_CHROMA_URL answers." if env("MEMLAB_CHROMA_URL") else "The embedded one works."
