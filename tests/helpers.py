"""Small scenarios and engines that many tests share."""

from dataclasses import dataclass

from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from memlab.conversation.scenario import parse_scenario
from memlab.engine.engine import Engine
from memlab.lab.bills.costs import Play
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.results.totals import Results, totals
from memlab.models.messages import instructions_of, message_lines
from memlab.models.prices import Price


def scenario_of(*sessions, probes=(), **fields):
    """Each session is a list of turns; a turn is a dictionary, or a pair of what the two sides said."""

    def turn(said):
        return said if isinstance(said, dict) else {"user": said[0], "assistant": said[1]}

    listed = [{"turns": [turn(said) for said in session]} for session in sessions]
    return parse_scenario({"sessions": listed, "probes": list(probes), **fields}, "test")


def small_talk(turns):
    return [(f"Remark number {n}.", f"Reply number {n}.") for n in range(turns)]


def played(scenario, *names, engine=None, **settings):
    """A finished run; without an engine, no probe is asked."""
    return Run(scenario, names, Settings(**{"answers": engine is not None, **settings}), engine).execute()


def scripted(reply):
    """An engine whose model answers `reply(prompt)`, given the whole prompt as text."""

    def respond(messages, info):
        prompt = instructions_of(info.model_request_parameters) + "".join(message_lines(messages))
        return ModelResponse([TextPart(reply(prompt))])

    return Engine(model=FunctionModel(respond))


@dataclass(frozen=True)
class AtPrice(Pricing):
    """Prices at rates that a test made up."""

    made_up: Price | None = None

    def price(self, bill=None):
        return self.made_up


def pricing_of(price="", caching=None):
    """`price` is a model's name, or a `Price`."""
    return AtPrice(price.model, caching, None, price) if isinstance(price, Price) else Pricing(price, caching)


def priced(record, price="", caching=None):
    return Results.of(record, pricing_of(price, caching))


def totals_of(record, price="", caching=None):
    return totals(priced(record, price, caching))


def cost(record, price="", caching=None, number=0):
    """The cost of one of a run's strategies."""
    return Play(record, record.results[number], pricing_of(price, caching)).cost
