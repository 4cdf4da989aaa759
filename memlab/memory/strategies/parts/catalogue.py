"""The strategies that there are, and the `id:key=value,...` text that names one with its options."""

import difflib
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from memlab.base.errors import MemlabError, first_problem
from memlab.memory.strategies.parts import plugins
from memlab.memory.strategies.parts.base import Options, Strategy
from memlab.memory.strategies.rivals.mem0 import Mem0


def strategies() -> dict[str, type[Strategy]]:
    return dict(sorted(plugins.available().items(), key=lambda entry: (entry[1].order, entry[0])))


def is_built_in(strategy: type[Strategy]) -> bool:
    return strategy.__module__.rpartition(".")[0] == "memlab.memory.strategies"


def default_names() -> list[str]:
    return [name for name, strategy in strategies().items() if strategy.compared_by_default]


@dataclass(frozen=True)
class Spec:
    """A strategy with its options."""

    name: str
    """The text as it was given."""
    strategy: type[Strategy]
    options: Options

    @property
    def chosen(self) -> dict[str, Any]:
        """Give the options that were set. Under a budget they differ from defaults of the same value."""
        return self.options.model_dump(mode="json", exclude_unset=True)

    def persisting(self) -> "Spec":
        """Give this strategy with `persist` on, unless it was switched off by name."""
        return replace(self, options=self.strategy.Options.model_validate({"persist": True, **self.chosen}))


def parse_spec(text: str) -> Spec:
    name, _, rest = (part.strip() for part in text.partition(":"))
    known = strategies()
    known.setdefault(Mem0.id, Mem0)
    if name not in known:
        close = "".join(f" Did you mean {found}?" for found in difflib.get_close_matches(name, known, 1))
        missing = f"There is no strategy {name!r}.{close}"
        if not (problems := plugins.problems()):
            raise MemlabError(f"{missing} Choose from: {', '.join(known)}.")
        # A plug-in that could not be loaded may define it, so it fails alone and the other strategies go on.
        known[name] = plugins.unloadable(name, " ".join([missing, *problems]))
    if issubclass(known[name], plugins.Unloadable):
        return Spec(text, known[name], Options())
    model = known[name].Options
    values = {}
    for pair in filter(str.strip, rest.split(",")):
        key, equals, value = (part.strip() for part in pair.partition("="))
        key = key.replace("-", "_")
        if key not in model.model_fields:
            raise MemlabError(f"{name} has no option {key!r}. Its options are: {', '.join(model.model_fields)}.")
        if not equals or key in values:
            raise MemlabError(f"{text}: give the option {key} once, as {key}=VALUE.")
        values[key] = value
    try:
        return Spec(text, known[name], model.model_validate(values))
    except ValidationError as error:
        raise MemlabError(f"The options of {text} are not valid. {first_problem(error)}.") from None


def spec_text(name: str, options: dict[str, Any]) -> str:
    pairs = [f"{key}={str(value).lower() if isinstance(value, bool) else value}" for key, value in options.items()]
    return f"{name}:{','.join(pairs)}" if pairs else name
