from html.parser import HTMLParser

from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import CantJudge, Phrase, ScoredPost, Sentence
from chtrumor_core.ui.shared.posts import post_body
from chtrumor_core.ui.shared.scores import score_block, source_html, why


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_highlighting_leaves_the_text_as_typed():
    post = Post(id="1", text="<img src=x> &amp;\n😷 https://example.org/a?b=1&c=2 end")
    phrases = (Phrase(0, 11, 0.5), Phrase(20, 49, -0.25))
    body = Parsed(post_body(post, phrases))
    assert (body.text, body.tags) == (post.text, {"div", "mark", "a"})
    listed = Parsed("".join(why(ScoredPost(post, 0.7, False, {"claim": 0.9}, None, phrases))))
    assert "img" not in listed.tags
    assert "<img src=x> ▲\xa0+0.50" in listed.text
    assert listed.text.endswith("-0.25Makes a claim: 90%")


def test_a_post_that_cannot_be_judged_is_not_called_check_worthy():
    scored = ScoredPost(
        Post(id="1", text="https://example.org"),
        0.9,
        False,
        {"claim": 0.9, "harm": 0.9},
        CantJudge.ONLY_A_LINK,
    )
    assert Parsed(score_block(scored)).text == "0.90can't judge"
    assert why(scored) == []


def test_no_sentence_is_highlighted_in_a_post_that_claims_nothing():
    post = Post(id="1", text="Good morning to all of you. What a lovely day it is today.")
    sentence = Sentence(post.text[28:], 28, len(post.text))
    for score, claim, is_highlighted in ((0.19, 0.4, False), (0.19, 0.5, True), (0.2, 0.0, True)):
        scored = ScoredPost(post, score, False, {"claim": claim}, sentence=sentence)
        assert ("carries-claim" in source_html(post, scored)) == is_highlighted
