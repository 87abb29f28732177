import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from chtrumor_core.models.claims.grouping.neighbours import NeighbourIndex


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize("exact_up_to", [10**6, 300])
def test_near_copies_are_found_before_while_and_after_the_graph_takes_over(exact_up_to):
    chance = np.random.default_rng(0)
    vectors = unit(chance.normal(size=(2500, 48)))
    index = NeighbourIndex(48, exact_up_to)
    for start, end in ((0, 200), (200, 2400), (2400, 2450), (2450, 2500)):
        index.add(np.arange(start, end) + 7, vectors[start:end])
        wanted = chance.choice(end, 40, replace=False)
        queries = unit(vectors[wanted] + 0.03 * chance.normal(size=(40, 48)))
        found = index.search(queries, 5, at_least=0.9)
        assert [[key for key, _ in near] for near in found] == [[key] for key in wanted + 7]
        cosines = (queries * vectors[wanted]).sum(axis=1)
        assert [near[0][1] for near in found] == pytest.approx(cosines, abs=2e-3)
        assert len(index) == end
    index.discard({int(wanted[0]) + 7})
    assert [len(near) for near in index.search(queries[:2], 5, at_least=0.9)] == [0, 1]


def test_onnx_runtime_still_loads_once_a_graph_is_in_use():
    script = """
import numpy as np
from chtrumor_core.models.claims.grouping.neighbours import NeighbourIndex
index = NeighbourIndex(4, exact_up_to=1)
index.add(np.arange(4), np.eye(4))
assert index.search(np.eye(4, dtype="f4")[:1], 1, 0.9) == [[(0, 1.0)]]
import onnxruntime
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_vectors_that_join_the_graph_give_their_memory_back_as_they_go():
    vectors = unit(np.random.default_rng(0).normal(size=(8000, 32)))
    index = NeighbourIndex(32, exact_up_to=100)
    index.add(np.arange(200), vectors[:200])
    index.search(vectors[:1], 1, 0.99)  # loads the graph's library before anything is counted
    tracemalloc.start()
    try:
        index.add(np.arange(200, 8000), vectors[200:])
        held = []
        for key in (300, 4000, 7999, 5):
            assert index.search(vectors[[key]], 1, 0.99)[0][0][0] == key
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[0] - held[-1] > 0.8 * vectors[:3000].nbytes
