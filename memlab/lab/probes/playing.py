"""What scoring needs of the player of a conversation."""

from typing import Protocol

from memlab.conversation.context import Note
from memlab.conversation.scenario import Probe
from memlab.engine.engine import Engine
from memlab.lab.play.accounting import Accountant
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.memory.runtime.lifecycle import OpenMemory
from memlab.memory.strategies.parts.catalogue import Spec
from memlab.memory.strategies.parts.kit import Kit


class Playing(Protocol):
    record: RunRecord
    result: StrategyResult
    spec: Spec
    engine: Engine
    kit: Kit
    memory: OpenMemory
    accountant: Accountant

    def pieces(self, notes: list[Note]) -> list[Note]: ...

    def unscorable(self, probe: Probe) -> str: ...

    def play_another(self, record: RunRecord, result: StrategyResult) -> None: ...
