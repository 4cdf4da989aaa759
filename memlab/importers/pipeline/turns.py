"""A turn while a draft is being filled."""

from dataclasses import dataclass, field
from datetime import datetime

from memlab.conversation.scenario import Compaction, Usage
from memlab.importers.pipeline.values import Record


@dataclass(slots=True)
class OpenCall:
    name: str
    args: Record
    turn_id: str
    number: int  # counted from 1 over the whole conversation
    results: list[str] = field(default_factory=list)
    failed: bool = False


@dataclass(slots=True)
class OpenRequest:
    """One round of calls with what was said before it, or the reply."""

    time: datetime | None = None
    usage: Usage | None = None
    reasoning_chars: int = 0
    compaction: Compaction | None = None
    texts: list[list[str]] = field(default_factory=list)  # each text, in the chunks that it came in
    calls: list[OpenCall] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(map(str.strip, map("".join, self.texts)))

    @property
    def logged(self) -> Record:
        known: Record = {"said": self.text if self.calls else "", "time": self.time, "usage": self.usage}
        known |= {"reasoning_chars": self.reasoning_chars, "compaction": self.compaction}
        return {key: value for key, value in known.items() if value}


@dataclass(slots=True)
class OpenTurn:
    """A turn while it is being read: the user's texts, then the model's requests with their calls."""

    id: str
    user: list[tuple[str, str]] = field(default_factory=list)  # each speaker's name, if any, and text
    requests: list[OpenRequest] = field(default_factory=list)
    is_answered: bool = False

    @property
    def calls(self) -> list[OpenCall]:
        return [call for request in self.requests for call in request.calls]

    def fields(self, with_requests: bool) -> Record:
        logged = [request.logged for request in self.requests] if with_requests else []
        return {
            "id": self.id,
            "user": "\n\n".join(text for _, text in self.user),
            "tools": [
                {
                    "name": call.name,
                    "args": call.args,
                    "result": "\n\n".join(filter(None, call.results)),
                    "failed": call.failed,
                    "parallel": position > 0,
                }
                for request in self.requests
                for position, call in enumerate(request.calls)
            ],
            "assistant": "\n\n".join(filter(None, (request.text for request in self.requests))),
            # Empty entries say something only by their number: that the reply was never asked for.
            "requests": logged if any(logged) or (logged and self.requests[-1].calls) else [],
        }
