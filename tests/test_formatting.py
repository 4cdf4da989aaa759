import pytest

from memlab.base.formatting import percent
from memlab.base.statistics import Share


@pytest.mark.parametrize(
    ("share", "decimals", "text"),
    [
        (787 / 789, 0, "99.7%"),
        (0.99996, 1, "99.996%"),
        (1 / 789, 0, "0.1%"),
        (0.994, 0, "99%"),
        (1, 0, "100%"),
        (sum([0.1] * 10), 1, "100.0%"),
        (0, 0, "0%"),
        (None, 0, "–"),
    ],
)
def test_a_share_is_never_rounded_to_all_or_nothing(share, decimals, text):
    assert percent(share, decimals) == text


def test_nor_is_a_mean_score():
    assert Share(787, 789).in_full(counted=False).startswith("0.997 (")
