import pytest
from scipy.stats import chi2_contingency
from sklearn.feature_extraction.text import TfidfVectorizer

from chtrumor_core.errors import InputError
from chtrumor_core.models.ranker.linear import tf_idf
from chtrumor_core.models.text.ngrams import NGrams, inverse_frequencies
from chtrumor_core.models.text.roots import chi_squared, read_roots, select_roots
from chtrumor_core.models.text.segments import Preprocessing
from tests.tiny_models import ranker_posts


def test_chi_squared_is_scipys():
    assert chi_squared(9, 2, 30, 59) == pytest.approx(
        chi2_contingency([[9, 2], [30, 59]], correction=False)[0]
    )


def test_only_segments_that_tell_the_label_keep_a_root():
    worthy = ["#Roma a", "#Italia b", "#italy c", "@Ministro #news", *["#FakeCure #news"] * 4]
    others = ["#news d"] * 5 + ["@rare"] * 3 + ["e"] * 4
    table = {"#roma": "Italy", "#italia": "Italy", "#italy": "Italy", "@ministro": "Italy", "#unseen": "no"}
    roots = select_roots([*worthy, *others], [True] * 8 + [False] * 12, table)
    assert roots == dict.fromkeys(["#roma", "#italia", "#italy", "@ministro"], "Italy") | {
        "#fakecure": "Fake Cure"
    }
    assert Preprocessing(roots=roots).apply("#ITALIA @ministro #news @rare #COVID19") == (
        "Italy Italy <hashtag> <account> coronavirus"
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("#Türkiye\tTurkey\n@WHO\tthe health body", "utf-8"),
        ('segment,root\r\n#Türkiye,Turkey,\r\n,,\r\n@WHO,"the health body"\r\n', "utf-8-sig"),
        ("segment\troot\r\n#Türkiye\tTurkey\r\n@WHO\tthe health body\r\n", "utf-16"),
        ("#Türkiye;Turkey\n\n@WHO  the health body \n", "cp1252"),
    ],
)
def test_a_table_reads_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "roots.csv").write_bytes(text.encode(encoding))
    assert read_roots(tmp_path / "roots.csv") == {"#türkiye": "Turkey", "@who": "the health body"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "holds no roots"), ("#a\tb\n#lonely\n", "line 2"), ("x" * 1_000_001, "1 MB")],
    ids=["empty", "half", "large"],
)
def test_a_bad_table_is_refused(tmp_path, text, cause):
    (tmp_path / "roots.tsv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_roots(tmp_path / "roots.tsv")


def test_the_hashed_vectors_are_scikit_learns_tf_idf():
    texts = [post.text for post in ranker_posts(30)]
    ngrams = [NGrams.of(text) for text in texts]
    ours = tf_idf(ngrams, inverse_frequencies(ngrams))
    theirs = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2).fit_transform(texts)
    assert (ours @ ours.T).toarray() == pytest.approx((theirs @ theirs.T).toarray(), abs=1e-5)
