from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.models.claims.matching.judging import Hit, judge
from chtrumor_core.models.claims.matching.weights import bundled_weights
from chtrumor_core.models.claims.verifies import Reading
from chtrumor_core.records.fact_checks import THIS_DESK, FactCheck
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


def judged_by(verifier, claims, scores, **details):
    checks = [FactCheck(id="", claim=claim, **details) for claim in claims]
    return judge(verifier, "post", [Hit(*one) for one in enumerate(scores)], checks, bundled_weights())


def test_only_the_desks_own_check_is_also_read_by_its_title():
    own, other = (
        judged_by(Scripted(), ["other"], [0.5], title="repeated", publisher=publisher)[0]
        for publisher in (THIS_DESK, "Elsewhere")
    )
    assert (own.likely, other.likely) == (True, False)
    assert own.score > other.score


def test_the_verifier_decides_which_retrieved_claims_are_likely():
    judged = judged_by(Scripted(), ["other", "repeated", "debunked"], [1, 0.3, 0.2])
    assert [(one.likely, one.debunks) for one in judged] == [(False, False), (True, False), (True, True)]
    assert judged[0].score < judged[2].score < judged[1].score


@given(st.lists(st.floats(0, 1), max_size=12))
def test_only_a_few_claims_are_verified_and_no_other_is_likely(scores):
    verifier, scores = Scripted(), sorted(scores, reverse=True)
    judged = judged_by(verifier, ["repeated"] * len(scores), scores)
    assert len(judged) == len(scores) and len(verifier.claims) <= 5
    assert not any(one.likely for one in judged[len(verifier.claims) :])
    assert all(0 <= one.score <= 1 for one in judged)
