import pytest

from chtrumor_core.models.claims.matching.judging import judge
from chtrumor_core.records.ratings import says_false


def test_ratings_that_mean_false():
    false = [
        "False",
        "Mostly false",
        "pants-on-fire",
        "Four Pinocchios",
        "FALSO",
        "Faux",
        "Not true",
        "Fałsz",
        "错误",
    ]
    others = [None, "True", "Half true", "Partly false", "Not false", "Misleading", "Unproven", "Falsettos"]
    assert [rating for rating in false + others if says_false(rating)] == false


@pytest.mark.parametrize(
    ("post", "claim", "debunks"),
    [
        ("Garlic cures the flu, they don't want you to know", "Garlic cures the flu.", False),
        ("Garlic doesn’t cure the flu", "Garlic cures the flu.", True),
        ("Es un bulo que el ajo cura la gripe", "Garlic cures the flu.", True),
        ("The virus is a hoax", "The virus is a hoax.", False),
        ("Masks don't work", "Masks do not work.", False),
    ],
)
def test_a_post_debunks_when_it_denies_more_than_the_claim_does(post, claim, debunks):
    assert judge(post, [claim], [0.9])[0].debunks == debunks
