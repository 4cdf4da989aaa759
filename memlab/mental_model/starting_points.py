"""What a mental model starts from: its sections, and the prompt of the agent that improves it."""

from functools import cache
from typing import Literal

from pydantic import BaseModel, ConfigDict

from memlab.base import safe_yaml
from memlab.base.errors import MemlabError
from memlab.base.settings import ASSETS
from memlab.builtin.reading import EntryKind
from memlab.models.embeddings import Embedder

DEFAULT = "data-analyst"
FOLDER = ASSETS / "starting-points"

ABOUT_THE_USER = ("preference", "fact", "feedback")
USUAL_SECTIONS: dict[EntryKind, str] = {
    "preference": "user_preferences",
    "fact": "user_facts",
    "query": "useful_queries",
    "lesson": "lessons_learned",
    "schema": "schema",
}


class SectionPlan(BaseModel):
    holds: EntryKind
    about: str
    examples: list[str] = []
    """Where several sections hold one kind, the built-in learner files an entry with its nearest example."""


class StartingPoint(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    memlab: Literal[1]
    title: str
    scenario: str
    sections: dict[str, SectionPlan]
    prompt: str

    def holds(self, kind: EntryKind) -> bool:
        return any(plan.holds == kind for plan in self.sections.values())

    def kind_of(self, section: str) -> EntryKind | None:
        usual = next((kind for kind, name in USUAL_SECTIONS.items() if name == section), None)
        return self.sections[section].holds if section in self.sections else usual

    def section_for(self, kind: EntryKind, text: str, embedder: Embedder) -> str:
        plans = {name: plan for name, plan in self.sections.items() if plan.holds == kind}
        if len(plans) < 2:
            return next(iter(plans), USUAL_SECTIONS.get(kind, USUAL_SECTIONS["lesson"]))
        embed = embedder.english
        nearness = {name: embed.many([plan.about, *plan.examples]) @ embed(text) for name, plan in plans.items()}
        return max(plans, key=lambda name: float(nearness[name].max()))


@cache
def starting_points() -> dict[str, StartingPoint]:
    paths = sorted(FOLDER.glob("*.yaml"), key=lambda path: (path.stem != DEFAULT, path.stem))
    return {
        path.stem: StartingPoint.model_validate(safe_yaml.load(path.read_text(encoding="utf-8"), path.name))
        for path in paths
    }


def starting_point(name: str = "") -> StartingPoint:
    known = starting_points()
    if (name or DEFAULT) not in known:
        raise MemlabError(f"There is no starting point {name!r}. Choose from: {', '.join(known)}.")
    return known[name or DEFAULT]
