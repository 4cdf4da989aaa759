"""What the Compare page is looking at, and the address that holds it. No key or conversation text goes in one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped
from memlab.conversation.scenario import Scenario
from memlab.lab import library
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.kinds_of_log import suitable_names
from memlab.lab.play.record import Settings
from memlab.lab.probes.generated import with_probes
from memlab.memory.strategies.parts.catalogue import default_names, parse_spec
from memlab.models.embeddings import BUILT_IN, ENGLISH, free_choice

MOST_STRATEGIES = 24
MOST_BUDGET = 2_000_000
MOST_CACHE_MINUTES = 24 * 60
_SETTINGS = {
    "budget": "budget",
    "limit": "context_limit",
    "restarts": "restarts",
    "ask": "answers",
    "live": "live",
    "embedder": "embedder",
}
_PRICING = {"price": "model", "caching": "caching", "minutes": "cache_minutes"}
"""Both give the field that each key of an address holds."""
ADDRESS_KEYS = ("scenario", "s", *_SETTINGS, *_PRICING, "turn", "run")

_Choices = tuple[list[str], Settings]


@dataclass
class View:
    scenario_name: str = library.DEFAULT
    own_scenario: Scenario | None = None
    """An upload or a chat, shown in place of the named one."""
    names: list[str] = field(default_factory=default_names)
    settings: Settings = field(default_factory=Settings)
    pricing: Pricing = field(default_factory=Pricing)
    turn: int | None = None
    """The position being played, or None for the results."""
    _lent: tuple[_Choices, _Choices] | None = None
    """What another page set for one conversation, and what the user had before."""
    _probed: tuple[Scenario, Scenario, bool] | None = None

    @property
    def chosen(self) -> Scenario:
        known = library.listed()
        return self.own_scenario or known.get(self.scenario_name, known[library.DEFAULT]).load()

    @property
    def scenario(self) -> Scenario:
        """Give the chosen scenario, with probes made by rules if it has none."""
        chosen, live = self.chosen, self.settings.live
        if self._probed is None or self._probed[0] is not chosen or self._probed[2] != live:
            self._probed = chosen, with_probes(chosen, live=live), live
        return self._probed[1]

    @property
    def price_model(self) -> str:
        """Name the model that prices a conversation without a bill of its own."""
        return self.pricing.model_for(None)

    def reprice(self, **choices: Any) -> None:
        self.pricing = replace(self.pricing, **choices)

    def change(self, **settings: object) -> None:
        self.settings = Settings.model_validate({**dict(self.settings), **settings})

    def lend(self, names: Sequence[str], **settings: object) -> None:
        """Set up the comparison for the conversation in view only."""
        before = self.usual()
        self.names = list(names)
        self.change(**settings)
        self._lent = (self.names, self.settings), before

    def usual(self) -> _Choices:
        """Give the user's own strategies and settings. What was lent becomes theirs once they change it."""
        now = self.names, self.settings
        return self._lent[1] if self._lent and self._lent[0] == now else now

    def open(self, scenario: Scenario | str) -> None:
        """Turn to another conversation, or to the one of that name."""
        if isinstance(scenario, str):
            self.scenario_name, self.own_scenario = scenario, None
        else:
            self.own_scenario = scenario
        (self.names, self.settings), self._lent = self.usual(), None
        self.turn = None
        self.suit_the_conversation()

    def suit_the_conversation(self) -> None:
        """Compare the strategies for tool loops on an agent's log, unless the user has chosen others."""
        if self.names == default_names() and (names := suitable_names([self.chosen])) != self.names:
            self.lend(names)

    def chips(self) -> dict[str, str]:
        """Describe each choice that is not the default, under the name that `reset` takes."""
        settings, pricing = self.settings, self.pricing
        labels = {
            "names": self.names != default_names() and f"Strategies: {', '.join(self.names)}",
            "budget": settings.budget and f"Budget: {settings.budget:,} tokens",
            "context_limit": settings.context_limit and f"Context limit: {settings.context_limit:,} tokens",
            "restarts": not settings.restarts and "No restarts",
            "answers": not settings.answers and "Probes not asked",
            "live": settings.live and "Live",
            "embedder": settings.embedder != ENGLISH and f"Embedder: {settings.embedder}",
            "mental_model": settings.mental_model_name and f"Head start: {settings.mental_model_name}",
            "price": pricing.model and f"Priced on {pricing.model}",
            "caching": pricing.caching is not None and ("Prompt caching" if pricing.caching else "No prompt caching"),
            "minutes": pricing.cache_minutes and f"Cache: {pricing.cache_minutes:,} minutes",
        }
        return {name: label for name, label in labels.items() if isinstance(label, str) and label}

    def reset(self, name: str) -> None:
        if name in Settings.model_fields:
            together = [name, "mental_model_name"] if name == "mental_model" else [name]
            self.change(**{key: getattr(Settings(), key) for key in together})
        elif name in _PRICING:
            self.reprice(**{_PRICING[name]: getattr(Pricing(), _PRICING[name])})
        else:
            self.names = default_names()

    def address(self) -> dict[str, list[str]]:
        """Give the query of an address that holds this view. It has only what differs from the default."""
        values = {
            "scenario": [] if self.own_scenario or self.scenario_name == library.DEFAULT else [self.scenario_name],
            "s": [] if self.names == default_names() else self.names,
        }
        for chosen, keys in ((self.settings, _SETTINGS), (self.pricing, _PRICING)):
            for key, name in keys.items():
                if (value := getattr(chosen, name)) != getattr(type(chosen)(), name):
                    values[key] = [("on" if value else "off") if isinstance(value, bool) else str(value)]
        values["turn"] = [] if self.turn is None else [str(self.turn + 1)]
        return {key: value for key, value in values.items() if value}


def view_at(address: dict[str, list[str]]) -> tuple[View, list[str]]:
    """Read the view that an address holds, with a note on each value that was replaced by its default."""
    view, notes = View(), []
    last = {key: values[-1] for key, values in address.items() if values}

    def number(key: str, most: int) -> int | None:
        text = last.get(key)
        if text is not None and text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most:
            return int(text)
        if text is not None:
            notes.append(f"The link's {key} is not a number from 1 to {most:,}, so it was left out.")
        return None

    if (name := last.get("scenario", library.DEFAULT)) in library.listed():
        view.scenario_name = name
    else:
        notes.append(f"The link names a scenario that is not here ({clipped(name, 40)}), so the default is shown.")
    names = []
    for text in list(dict.fromkeys(address.get("s", [])))[:MOST_STRATEGIES]:
        try:
            names.append(parse_spec(text).name)
        except MemlabError as error:
            notes.append(f"A strategy of the link was left out. {clipped(str(error), 300)}")
    if last.get("embedder", ENGLISH) not in BUILT_IN:
        notes.append(f"The link's embedder is not {' or '.join(BUILT_IN)}, so it was left out.")
    view.names = names or view.names
    view.change(
        budget=number("budget", MOST_BUDGET),
        context_limit=number("limit", MOST_BUDGET),
        restarts=last.get("restarts") != "off",
        answers=last.get("ask") != "off",
        live=last.get("live") == "on",
        embedder=free_choice(last.get("embedder", ENGLISH)),
    )
    if not names:
        view.suit_the_conversation()
    caching = {"on": True, "off": False}.get(last.get("caching", ""))
    view.pricing = Pricing(last.get("price", "")[:100], caching, number("minutes", MOST_CACHE_MINUTES))
    if "turn" in last and (turn := number("turn", len(view.scenario.turns))):
        view.turn = turn - 1
    return view, notes
