"""What the Compare page is looking at, and the address that holds it. No key or conversation text goes in one."""

from dataclasses import dataclass, field

from memlab.errors import MemlabError
from memlab.formatting import clipped
from memlab.lab.record import Settings
from memlab.models.prices import DEFAULT_PRICE_MODEL
from memlab.probes.generated import with_probes
from memlab.scenario import Scenario
from memlab.scenarios import library
from memlab.strategies.parts.catalogue import default_names, parse_spec

MOST_STRATEGIES = 24
MOST_BUDGET = 2_000_000
ADDRESS_KEYS = ("scenario", "s", "budget", "limit", "restarts", "ask", "live", "price", "caching", "turn", "run")
ABOUT_BUDGET = (
    "Strategies fill up to this many tokens of memory and history, in place of their default sizes, and so meet on "
    "equal terms. `full` and `serialized` ignore it."
)


@dataclass
class View:
    scenario_name: str = library.DEFAULT
    own_scenario: Scenario | None = None
    """An upload or a chat, shown in place of the named one."""
    names: list[str] = field(default_factory=default_names)
    settings: Settings = field(default_factory=Settings)
    price_model: str = DEFAULT_PRICE_MODEL
    caching: bool = False
    miss_rate: float = 0
    """Of the cache, as the bill of the log in view shows it."""
    turn: int | None = None
    """The position being played, or None for the results."""
    _probed: tuple[Scenario, Scenario, bool] | None = None

    @property
    def chosen(self) -> Scenario:
        known = library.listed()
        return self.own_scenario or known.get(self.scenario_name, known[library.DEFAULT]).load()

    @property
    def scenario(self) -> Scenario:
        """The chosen one, with probes made by rules if it has none."""
        chosen, live = self.chosen, self.settings.live
        if self._probed is None or self._probed[0] is not chosen or self._probed[2] != live:
            self._probed = chosen, with_probes(chosen, live=live), live
        return self._probed[1]

    def change(self, **settings: object) -> None:
        self.settings = Settings.model_validate({**dict(self.settings), **settings})

    def address(self) -> dict[str, list[str]]:
        """Only what differs from the default."""
        values = {
            "scenario": [] if self.own_scenario or self.scenario_name == library.DEFAULT else [self.scenario_name],
            "s": [] if self.names == default_names() else self.names,
            "budget": [str(self.settings.budget)] if self.settings.budget else [],
            "limit": [str(self.settings.context_limit)] if self.settings.context_limit else [],
            "restarts": [] if self.settings.restarts else ["off"],
            "ask": [] if self.settings.answers else ["off"],
            "live": ["on"] if self.settings.live else [],
            "price": [] if self.price_model == DEFAULT_PRICE_MODEL else [self.price_model],
            "caching": ["on"] if self.caching else [],
            "turn": [] if self.turn is None else [str(self.turn + 1)],
        }
        return {key: value for key, value in values.items() if value}


def view_at(address: dict[str, list[str]]) -> tuple[View, list[str]]:
    """The view that an address holds, and a note on each value that had to give way to the default."""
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
    view.names = names or view.names
    view.change(
        budget=number("budget", MOST_BUDGET),
        context_limit=number("limit", MOST_BUDGET),
        restarts=last.get("restarts") != "off",
        answers=last.get("ask") != "off",
        live=last.get("live") == "on",
    )
    view.price_model = last.get("price", view.price_model)[:100]
    view.caching = last.get("caching") == "on"
    if "turn" in last and (turn := number("turn", len(view.scenario.turns))):
        view.turn = turn - 1
    return view, notes
