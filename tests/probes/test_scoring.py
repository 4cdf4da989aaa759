import pytest

from memlab.base.statistics import Paired, Share
from memlab.conversation.context import Note
from memlab.conversation.scenario import Probe
from memlab.conversation.sent import Sent
from memlab.lab.probes.delivery import Evidence, delivery
from memlab.lab.probes.result import ProbeResult, mark, token_f1


@pytest.mark.parametrize(
    ("answers", "stale", "reply", "verdict"),
    [
        (["10.0M"], [], "It was $10 million.", "right"),
        (["two"], [], "You have 2.", "right"),
        (["1,200"], [], "About 1200 of them", "right"),
        ([], ["47,300"], "I don't have your payslip, but you earn £47,300.", "invented"),
        (["cat"], [], "A category.", "misread"),
        (["7"], [], "7.7", "misread"),
        (["Porto"], ["Leeds"], "You live in Leeds.", "stale"),
        (["Porto"], ["Leeds"], "Leeds or Porto.", "stale"),
        (["Porto"], ["Leeds"], "You moved from Leeds to Porto.", "right"),
        (["42M"], ["40M"], "It is $42M (previously $40M).", "right"),
        (["New York"], ["York"], "New York.", "right"),
        ([], [], "I don't know.", "right"),
        ([], [], "You haven’t mentioned an airline.", "right"),
        ([], [], "I have no information about that.", "right"),
        ([], [], "You fly with KLM.", "invented"),
    ],
)
def test_verdicts(answers, stale, reply, verdict):
    result = ProbeResult(probe="p1", sent=Sent(), context_tokens=0, delivered=True)
    mark(result, Probe(question="?", answers=answers, stale=stale), reply)
    assert result.verdict == verdict


EVIDENCE = [Evidence("t1.user", 0, ["I have two cats."]), Evidence("t2.user", 1, ["Yes."])]


@pytest.mark.parametrize(
    ("pieces", "delivered", "recall"),
    [
        ([Note("User: I have two cats.", (0,)), Note("User: Yes.", (1,))], True, 1),
        ([Note("Owns 2 cats", range(5))], True, 0),
        ([Note("They talked about pets.", range(5))], False, 0),
        ([Note("User: Two coffees, please.", (7,))], False, 0),
        ([Note("User: Yes.", (1,))], False, 0.5),
        ([Note("User: Yes.", (9,))], False, 0),
    ],
)
def test_delivery(pieces, delivered, recall):
    found = delivery(pieces, Probe(question="How many cats?", answers=["two"]), EVIDENCE)
    assert (found.delivered, found.recall) == (delivered, recall)


def test_without_evidence_the_answer_may_be_anywhere():
    found = delivery([Note("two", (7,))], Probe(question="?", answers=["two"]), [])
    assert (found.delivered, found.recall) == (True, None)


def test_token_f1():
    assert token_f1("the red car", "A red bicycle") == 0.5


def test_intervals_and_the_paired_test_match_their_tables():
    assert Share(8, 10).interval == pytest.approx((0.490, 0.943), abs=1e-3)
    assert Share().value is None
    assert Paired(6, 0).p_value == pytest.approx(2 / 64)
    assert (Paired(6, 0).clear, Paired(5, 0).clear, Paired(0, 0).clear) == (True, False, False)


def marked(reply, **probe):
    result = ProbeResult(probe="p1", sent=Sent(), context_tokens=0, delivered=True)
    mark(result, Probe(question="?", **probe), reply)
    return result.verdict, result.f1


@pytest.mark.parametrize("reply", ["May 7, 2023", "2023-05-07", "the 7th of May 2023", "07 May, 2023"])
def test_a_date_is_the_same_in_any_order(reply):
    assert marked(reply, answers="7 May 2023") == ("right", 1)
    assert marked(reply, answers="5 July 2023")[0] == marked(reply, answers="17 May 2023")[0] == "misread"


def test_a_list_is_right_in_any_order_and_a_part_of_it_earns_its_share_of_f1():
    assert marked("pottery, and running", answers="Running, pottery", match="list") == ("right", 1)
    assert marked("pottery", answers="Running, pottery", match="list") == ("misread", 0.5)
    assert marked("pottery, running", answers="Running, pottery")[0] == "misread"


def test_a_rubric_is_left_to_a_judge():
    assert marked("Try a wide lens.", answers="The user would prefer Sony gear.", match="rubric") == ("unscored", None)
