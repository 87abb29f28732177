from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.models.claims.matching.judging import judge
from chtrumor_core.models.claims.matching.weights import bundled_weights
from chtrumor_core.models.claims.verifies import Reading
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


class Scripted:
    """Reads each claim as its own words say."""

    def __init__(self):
        self.claims = []

    def read(self, pairs):
        self.claims += [claim for _, claim in pairs]
        return [Reading(-9 if claim == "other" else 9, claim == "debunked") for _, claim in pairs]


def test_the_verifier_decides_which_retrieved_claims_are_likely():
    judged = judge(Scripted(), "post", ["other", "repeated", "debunked"], [1, 0.3, 0.2], bundled_weights())
    assert [(one.likely, one.debunks) for one in judged] == [(False, False), (True, False), (True, True)]
    assert judged[0].score < judged[2].score < judged[1].score


@given(st.lists(st.floats(0, 1), max_size=12))
def test_only_a_few_claims_are_verified_and_no_other_is_likely(scores):
    verifier, scores = Scripted(), sorted(scores, reverse=True)
    judged = judge(verifier, "post", ["repeated"] * len(scores), scores, bundled_weights())
    assert len(judged) == len(scores) and len(verifier.claims) <= 5
    assert not any(one.likely for one in judged[len(verifier.claims) :])
    assert all(0 <= one.score <= 1 for one in judged)
