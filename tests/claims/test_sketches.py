import numpy as np

from chtrumor_core.models.claims.grouping import sketches


def test_a_near_copy_is_shortlisted_whichever_block_holds_it(monkeypatch):
    monkeypatch.setattr(sketches, "_LEAST_BLOCK", 250)
    chance = np.random.default_rng(0)
    vectors, index = chance.standard_normal((1000, 100)), sketches.Sketches()
    assert index.shortlist(vectors[0], 5) == []
    for keys in np.split(np.arange(1000), 10):
        index.add(keys + 7, vectors[keys])
    for row in range(0, 1000, 37):
        shortlist = index.shortlist(vectors[row] + 0.5 * chance.standard_normal(100), 5)
        assert row + 7 in shortlist
        assert len(shortlist) == 5
    assert len(index.shortlist(vectors[0], 2000)) == 1000
