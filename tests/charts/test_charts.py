from itertools import pairwise

from memlab.lab.charts.bars import cost_bars, probe_grid
from memlab.lab.charts.curves import fidelity_against_cost
from memlab.lab.charts.tokens import MOST_POINTS, token_growth
from memlab.memory.strategies.parts.catalogue import strategies
from memlab.models.prices import find_price
from tests.helpers import played, scenario_of, small_talk, totals_of


def test_every_strategy_has_a_colour_and_a_marker_of_its_own():
    known = strategies().values()
    assert len({s.colour for s in known}) == len({s.marker for s in known}) == len(known)


def test_lines_hold_the_records_figures_and_their_labels_do_not_overlap():
    record = played(scenario_of(small_talk(3), small_talk(2)), "none", "full", "window", "serialized")
    chart = token_growth(record)
    assert [list(trace.y) for trace in chart.data] == [[t.input_tokens for t in r.turns] for r in record.results]
    assert [shape.x0 for shape in chart.layout.shapes] == [3.5]
    assert all(upper - lower > 0.06 for lower, upper in pairwise(sorted(note.y for note in chart.layout.annotations)))


def test_many_strategies_get_a_panel_each():
    record = played(scenario_of(small_talk(3)), *(f"window:turns={n}" for n in range(13)))
    assert len({trace.yaxis for trace in token_growth(record).data}) == 13


def test_a_long_run_is_thinned_and_keeps_its_end():
    record = played(scenario_of(small_talk(2000)), "full")
    (trace,) = token_growth(record, cumulative=True).data
    assert len(trace.x) <= MOST_POINTS + 2
    assert (trace.x[-1], trace.y[-1]) == (2000, totals_of(record)[0].input_tokens)


def test_what_is_unpriced_is_not_drawn_as_free():
    record = played(scenario_of(small_talk(2), probes=[{"question": "?", "answers": ["Remark"]}]), "full", "none")
    assert cost_bars(totals_of(record, "no-such-model")).data[0].x == ()
    assert len(fidelity_against_cost(totals_of(record, find_price("3/15")), "delivered").data[0].x) == 2


def test_markup_and_dollars_stay_text():
    record = played(scenario_of(small_talk(1), probes=[{"question": "<b>$5 or $6?", "answers": []}]), "none")
    assert probe_grid(record).layout.yaxis.ticktext == ("&lt;b&gt;&#36;5 or &#36;6?",)


def test_the_grid_keeps_a_long_questions_point_and_a_cost_axis_writes_its_zeros():
    question = "Thinking back to all that we said about the venue, " * 4 + "who has the key?"
    record = played(scenario_of(small_talk(2), probes=[{"question": question, "answers": ["number 1"]}]), "full")
    (text,) = probe_grid(record).layout.yaxis.ticktext
    assert text.startswith("Thinking back") and text.replace("<br>", " ").endswith("who has the key?")
    assert cost_bars(totals_of(record)).layout.xaxis.exponentformat == "none"
