"""What only Compare needs to know. The view and its run are shared with other pages, in `shared/state.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

from memlab.conversation.scenario import Scenario
from memlab.lab.bills.spending import Spending, where_the_money_goes
from memlab.lab.play.record import RunRecord
from memlab.lab.results.totals import Results, Total, totals
from memlab.ui.shared import state

T = TypeVar("T")

Dialog = Literal["upload", "conversation", "evidence", "sent"]


@dataclass
class ComparePage:
    dialog: Dialog | None = None
    """It is drawn on every rerun, so that it stays open while a run goes on."""
    emptied: bool = False
    """The list of strategies was cleared, and the comparison stays as it was until one is chosen."""
    tuned: str = ""
    """The strategy whose options are open."""
    probe: int = 0
    strategy: str = ""
    """These two name the cell whose evidence is shown."""
    clicked: tuple[int, str] = (0, "")
    """The cell that was last clicked, which the dialog's own lists do not change."""
    asked: tuple[Scenario, str, str] | None = None
    """The user's own question and its answer, after the conversation that they are about."""
    tab: str = ""
    """The open tab below the charts, which stays open when a new run takes the tabs away for a while."""
    playing: bool = False
    probed: Scenario | None = None
    """The conversation for which the user has said who writes the probes."""


def page() -> ComparePage:
    return state.of(ComparePage)


def open_dialog(dialog: Dialog | None) -> None:
    page().dialog, page().playing = dialog, False


def close_dialog() -> None:
    open_dialog(None)


def all_played(record: RunRecord) -> bool:
    """Tell whether there are results, and no strategy is still to come. Answers may be."""
    return bool(record.played) and (record.finished or all(result.played or result.error for result in record.results))


def kept(name: str, record: RunRecord, make: Callable[[], T], *choices: object, answers: bool = True) -> T:
    """Make something again only when the record, the price or one of `choices` has moved on."""
    marks = [probe.verdict for result in record.played for probe in result.probes] if answers else None
    version = (record.key, record.started, record.finished, len(record.played), marks)
    return state.remembered(name, (version, state.pricing(), choices), make)


def results_of(record: RunRecord) -> Results:
    return kept("results", record, lambda: Results.of(record, state.pricing()))


def totals_of(record: RunRecord) -> list[Total]:
    return kept("totals", record, lambda: totals(results_of(record)))


def spending_of(record: RunRecord) -> Spending | None:
    """Give where the money went, for a log with a bill."""
    if not record.bill:
        return None
    return kept("spending", record, lambda: where_the_money_goes([record], state.pricing()), answers=False)
