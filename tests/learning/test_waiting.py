from pydantic_ai import Agent
from pydantic_ai.models.test import TestModel

from memlab import AgentMemory
from memlab.mental_model.memory_file import FILE_NAME
from tests.learning.helpers import call, turn
from tests.long_term import Talk


def learned(folder):
    return next(folder.rglob(FILE_NAME)).read_text(encoding="utf-8")


def test_an_application_that_closes_its_memory_after_each_turn_still_learns(tmp_path):
    memory = AgentMemory("mental-model", folder=tmp_path, upkeep="extractive")
    for message in ("Always answer in French.", "Never use emoji.", "Always use metric units."):
        Agent(TestModel(), capabilities=[memory]).run_sync(message)
        memory.close()
    assert all(word in learned(tmp_path) for word in ("French", "emoji", "metric"))


def test_a_call_that_is_mended_after_a_reopening_is_a_lesson(tmp_path):
    calls = call("find", "Use lower case", True, id="AB"), call("find", "ok", id="ab")
    for position, made in enumerate(calls):
        memory = Talk("mental-model:every=1", tmp_path).memory
        memory.remember(turn("Find it", made, position=position))
        memory.close()
    assert "Use lower case" in learned(tmp_path)
