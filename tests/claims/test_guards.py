import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.models.claims.grouping.guards import Difference, difference
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.records.posts import DELETED_TEXT, Post

START = (
    "The ministry has told every hospital in the region to stop admitting patients who arrive with a cough"
)


def pair(one, other, **fields):
    return Wording.of(Post(id="1", text=one, **fields)), Wording.of(Post(id="2", text=other, **fields))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Garlic water cures the virus", "RT @ann: garlic water CURES the #virus!! https://t.co/a via @bo"),
        ("It doesn’t spread by post", "𝐈𝐭  doesn't spread\nby post 😷"),
        ("Bleach cures it", "bleach cures it"),
        ("So true https://t.co/a", "so true! https://t.co/a"),
        (f"{START}… https://t.co/a", f"{START}… https://t.co/a"),
        (f"RT @ann: {START}…", f"RT @Ann: {START}…"),
        ("Чеснок лечит от нового вируса", "чеснок лечит от нового вируса https://t.co/a"),
    ],
)
def test_copies_have_one_key(one, other):
    first, second = pair(one, other)
    assert first.key == second.key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1,200 have died of COVID-19 here", "1200 people have died of coronavirus here"),
        ("The plan costs $2.5 million a year", "The plan will cost $2.5m each year"),
        ("Twenty-five nurses have the virus", "25 nurses now have the virus"),
        ("A 2nd case was found on Jan 5", "A second case found January 5th"),
        ("Over 40% of tests came back late", "Over 40 percent of the tests came back late"),
        ("Masks don't work against the virus", "Masks do not work against this virus"),
        ("First case is confirmed in the U.S. >", "US confirms its 1st case, CDC says"),
        ("WHO declares a global emergency", "World Health Organization declares a global emergency"),
        ("Ferries to Italy stop over the virus", "BREAKING: ferries to Italy stop over the virus"),
    ],
)
def test_another_way_to_say_it_passes(one, other):
    assert difference(*pair(one, other)) is None


@pytest.mark.parametrize(
    ("one", "other", "found"),
    [
        ("40 have died in care homes", "400 have died in care homes", Difference.NUMBER),
        ("The death rate is now 3.4%", "The death rate is now 34%", Difference.NUMBER),
        ("The death rate is <1% now", "The death rate is >1% now", Difference.NUMBER),
        ("Growth this year is -3%", "Growth this year is 3%", Difference.NUMBER),
        ("It has cost 2 million so far", "It has cost 2 billion so far", Difference.NUMBER),
        ("Two nurses have the virus", "Three nurses have the virus", Difference.NUMBER),
        ("Nurses here have the virus", "19 nurses here have the virus", Difference.NUMBER),
        ("5 dead and 10 ill on board", "10 dead and 5 ill on board", Difference.NUMBER),
        ("Hundreds have died in care homes", "Thousands have died in care homes", Difference.NUMBER),
        ("Schools will shut on Monday", "Schools will shut on Friday", Difference.NUMBER),
        ("The vaccine is safe for children", "The vaccine isn’t safe for children", Difference.NEGATION),
        ("The vaccine is safe for children", "The vaccine is unsafe for children", Difference.NEGATION),
        ("Masks work and gloves do not help", "Masks do not work and gloves help", Difference.NEGATION),
        ("Garlic water cures the virus", "FALSE: garlic water cures the virus", Difference.NEGATION),
        ("Garlic water cures the virus", "❌ Garlic water cures the virus", Difference.NEGATION),
        ("The mayor tests positive for it", "The mayor tests negative for it", Difference.NEGATION),
        ("Cases rise again in the capital", "Cases fall again in the capital", Difference.NEGATION),
        ("A new case is found in Spain", "A new case is found in Italy", Difference.NAME),
        ("Niger confirms a new case", "Nigeria confirms a new case", Difference.NAME),
        ("U.S. confirms a new case", "U.K. confirms a new case", Difference.NAME),
        ("A new case is found in Austria", "A new case is found in Australia", Difference.NAME),
        (f"{START}… https://t.co/a", f"{START}… https://t.co/b", Difference.CUT_OFF),
        (f"{START}… https://t.co/a", START, Difference.CUT_OFF),
        (f"{START}...", f"{START}...", Difference.CUT_OFF),
        (f"RT @ann: {START}…", f"RT @bo: {START}…", Difference.CUT_OFF),
        ("This is fake https://t.co/a", "This is fake https://t.co/b", Difference.SHORT),
        (DELETED_TEXT, DELETED_TEXT, Difference.SHORT),
        ("чеснок лечит от нового вируса", "чеснок спасает от нового вируса", Difference.SCRIPT),
    ],
)
def test_what_keeps_two_posts_apart(one, other, found):
    assert difference(*pair(one, other)) is found
    assert difference(*pair(other, one)) is found


def test_the_same_words_about_another_post_or_picture_are_another_claim():
    quoting = (
        Post(id=quoted, text="They have been hiding this from us", quoted_text=quoted) for quoted in "ab"
    )
    assert difference(*map(Wording.of, quoting)) is Difference.QUOTE
    assert difference(*pair("Look at this", "Look at this", has_media=True)) is Difference.SHORT


@given(st.text(), st.text("0123456789,.-% kmMillonw²٣"))
def test_any_texts_are_compared_alike_in_either_order(one, other):
    first, second = pair(one, other)
    assert difference(first, second) is difference(second, first)


@given(st.lists(st.integers(0, 10**12), min_size=2, max_size=2, unique=True))
def test_different_numbers_never_pass(numbers):
    texts = (f"So far {numbers[0]:,} people have died", f"So far {numbers[1]} people have died")
    assert difference(*pair(*texts)) is Difference.NUMBER
