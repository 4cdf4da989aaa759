"""What a store leaves for its user to decide: pairs that may conflict, and what was removed and can be put back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

Keep = Literal["earlier", "later", "both"]
Doubt = Literal["", "earlier", "later"]
"""An item's side in a possible conflict."""
SETTLED = "You chose the other one"


@dataclass(frozen=True)
class Held:
    id: int | str
    text: str
    when: datetime | None


@dataclass(frozen=True)
class Conflict:
    earlier: Held
    later: Held
    why: str

    def loser(self, keep: Keep) -> Held | None:
        return {"earlier": self.later, "later": self.earlier}.get(keep)


@dataclass(frozen=True)
class Removal:
    item: Held
    why: str


class Reviewable(Protocol):
    """A store whose user can review it. Its lists are oldest first, and acting on a changed item does nothing."""

    def conflicts(self) -> list[Conflict]: ...

    def removals(self) -> list[Removal]: ...

    def settle(self, conflict: Conflict, keep: Keep) -> None: ...

    def put_back(self, removal: Removal) -> None: ...


def short_day(when: datetime) -> str:
    return f"{when.day} {when:%b %Y}"
