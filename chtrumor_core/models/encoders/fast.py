"""Runs a prepared encoder on ONNX Runtime, without torch.

Each text is run alone, and the cores take a text each. So nothing is padded, and no state depends on
its batch, even in int8.
"""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from chtrumor_core.models.encoders.chains import Chain, ChainLimits, openings, positions
from chtrumor_core.models.encoders.encoded import Encoded, Text, encodable

GRAPH, TOKENIZER = "encoder.onnx", "tokenizer.json"
WORDS, POSITIONS = "words.npy", "positions.npy"


class FastEncoder:
    def __init__(self, folder: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would plan anew for each length
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
        self._words = np.asarray(np.load(folder / WORDS, mmap_mode="r"))
        self._positions = np.load(folder / POSITIONS)
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._nothing_earlier = [self._positions[None, :0]] * (len(self._inputs) - 1)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text
        self._cores = ThreadPoolExecutor(usable_cores())
        self._tokenizer_lock = threading.Lock()  # a call changes the tokenizer's truncation

    def encode(self, texts: Sequence[Text], max_tokens: int) -> list[Encoded]:
        def encoded(tokens: Encoding) -> Encoded:
            states, *_ = self._run(tokens.ids, range(len(tokens)), self._nothing_earlier)
            return Encoded(states[0], tokens.offsets)

        return list(self._cores.map(encoded, self._tokenized(texts, max_tokens)))

    def encode_chains(self, chains: Sequence[Chain], limits: ChainLimits) -> list[np.ndarray]:
        every = openings(chains)
        followed = {chain[:-1] for chain in every}
        ids: dict[Chain, list[int]] = {}
        earlier: dict[Chain, list[np.ndarray]] = {(): self._nothing_earlier}

        def last_states(chain: Chain) -> np.ndarray:
            places = positions(chain, ids, len(self._positions))
            states, *keys_and_values = self._run(ids[chain], places, earlier[chain[:-1]])
            if chain in followed:
                earlier[chain] = keys_and_values
            return states[0]

        found: dict[Chain, np.ndarray] = {}
        for _, alike in groupby(sorted(every, key=len), key=len):
            level = list(alike)
            tokenized = self._tokenized([chain[-1] for chain in level], limits.of(level[0]))
            ids |= {chain: tokens.ids for chain, tokens in zip(level, tokenized, strict=True)}
            found |= dict(zip(level, self._cores.map(last_states, level), strict=True))
        return [found[chain] for chain in chains]

    def _tokenized(self, texts: Sequence[Text], max_tokens: int) -> list[Encoding]:
        with self._tokenizer_lock:
            self._tokenizer.enable_truncation(min(max_tokens, len(self._positions)))
            return self._tokenizer.encode_batch(list(map(encodable, texts)))

    def _run(self, ids: list[int], places: Sequence[int], earlier: list[np.ndarray]) -> list[np.ndarray]:
        """The states, and then each layer's keys and values with those of the `earlier` texts."""
        embedded = self._words.take(ids, axis=0) + self._positions.take(places, axis=0)
        return self._session.run(None, dict(zip(self._inputs, [embedded[None], *earlier], strict=True)))


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(allowed, int(asked)) if asked.isdecimal() and int(asked) else allowed
