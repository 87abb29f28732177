"""Writes a BERT, RoBERTa or DeBERTa-v3 encoder as an ONNX graph of fused operators, for one text at a time.

PyTorch's own exporter takes half a minute and several copies of the weights; this takes seconds.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from chtrumor_core.models.encoders.encoder import Encoder, ExtendedEmbedding
from chtrumor_core.models.encoders.fast import GRAPH, POSITIONS, TOKENIZER, WORDS
from chtrumor_core.models.encoders.prepared import FIRST_POSITION

_WEIGHTS = "weights.bin"
_FUSED = "com.microsoft"
_LARGEST_WEIGHT = 63  # with all eight bits, the sums overflow on AVX2


def write_inputs(encoder: Encoder, folder: Path, *, half: bool = False) -> None:
    """The embeddings stay outside the graph, so that only the rows in use are held in memory."""
    embeddings = encoder.transformer.embeddings
    words = embeddings.word_embeddings
    parts = (
        [words.weight]
        if not isinstance(words, ExtendedEmbedding)
        else [words.pretrained.get_parameter("weight")[: words.first_added_id], words.added]
    )
    shape = sum(map(len, parts)), encoder.width
    table = np.lib.format.open_memmap(folder / WORDS, "w+", np.float16 if half else np.float32, shape)
    np.concatenate([_array(part) for part in parts], out=table)
    table.flush()
    positions = torch.zeros(encoder.max_tokens, encoder.width)  # DeBERTa has them in its attention instead
    if (first := FIRST_POSITION.get(encoder.transformer.config.model_type)) is not None:
        segments = embeddings.token_type_embeddings.weight
        positions = embeddings.position_embeddings.weight[first : first + encoder.max_tokens] + segments[0]
    np.save(folder / POSITIONS, _array(positions))
    encoder.tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))


def write_graph(encoder: Encoder, folder: Path, int8_probes: Sequence[str] = ()) -> None:
    """Writes the layers in float32, or in int8 if it is given texts that show their inputs' ranges."""
    transformer = encoder.transformer
    joined: dict[str, str] = {}  # earlier texts' keys or values, and the same with this text's; see chains.py
    with (folder / _WEIGHTS).open("wb") as weights:
        graph = _Graph(weights, _linear_inputs(encoder, int8_probes))
        norm = transformer.embeddings.LayerNorm
        x = graph.node("LayerNormalization", "embedded", norm.weight, norm.bias, epsilon=norm.eps)
        distances = None if transformer.config.model_type in FIRST_POSITION else _Distances(graph, encoder)
        for layer in transformer.encoder.layer:
            heads = layer.attention.self
            attended = distances.attention(x, heads) if distances else _attention(graph, x, heads, joined)
            x = graph.residual(attended, x, layer.attention.output)
            widened = graph.node("Gelu", graph.linear(x, layer.intermediate.dense), domain=_FUSED)
            x = graph.residual(widened, x, layer.output)
    inputs, outputs = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None, encoder.width]) for name in names]
        for names in (["embedded", *joined], [x, *joined.values()])
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=9,
    )
    onnx.save(model, folder / GRAPH)


def _attention(graph: "_Graph", x: str, heads: Any, joined: dict[str, str]) -> str:
    parts = [graph.linear(x, heads.query)]
    for part in (heads.key, heads.value):
        earlier = f"earlier{len(joined)}"
        joined[earlier] = graph.node("Concat", earlier, graph.linear(x, part), axis=1)
        parts.append(joined[earlier])
    return graph.node("MultiHeadAttention", *parts, domain=_FUSED, num_heads=heads.num_attention_heads)


class _Distances:
    """DeBERTa's attention (He et al. 2021), in which queries and keys also meet the tokens' distances."""

    def __init__(self, graph: "_Graph", encoder: Encoder) -> None:
        stack, self._graph = encoder.transformer.encoder, graph
        self._embeddings = stack.get_rel_embedding()  # (2 * middle, width)
        middle = np.array([len(self._embeddings) // 2])
        length = graph.node("Shape", "embedded", start=1, end=2)
        reach = graph.node("Min", length, middle)  # a short text needs only the rows near the middle
        self._used = graph.node("Sub", middle, reach), graph.node("Add", middle, reach), np.array([1])
        square = graph.node("Concat", length, length, axis=0)
        buckets = stack.get_rel_pos(torch.empty(1, encoder.max_tokens, 1))[0]
        rows = graph.node("Add", graph.node("Slice", buckets, np.array([0, 0]), square), reach)
        heads = np.array([encoder.transformer.config.num_attention_heads])
        self._rows = graph.node("Expand", rows, graph.node("Concat", heads, square, axis=0))

    def attention(self, x: str, heads: Any) -> str:
        node, count, size = self._graph.node, heads.num_attention_heads, heads.attention_head_size
        scale = (3 * size) ** -0.5
        query, key, value = (
            self._graph.linear(x, part) for part in (heads.query_proj, heads.key_proj, heads.value_proj)
        )

        def bias(tokens: str, projection: torch.nn.Linear, order: list[int], axis: int) -> str:
            """(heads, tokens, tokens)."""
            table = (scale * projection(self._embeddings)).view(-1, count, size).transpose(0, 1)
            by_head = node("Transpose", node("Reshape", tokens, np.array([-1, count, size])), perm=[1, 2, 0])
            products = node("MatMul", node("Slice", table, *self._used), by_head)
            return node("GatherElements", node("Transpose", products, perm=order), self._rows, axis=axis)

        both = node(
            "Add", bias(query, heads.key_proj, [0, 2, 1], 2), bias(key, heads.query_proj, [0, 1, 2], 1)
        )
        inputs = (query, key, value, "", "", node("Unsqueeze", both, np.array([0])))
        return node("MultiHeadAttention", *inputs, domain=_FUSED, num_heads=count, scale=scale)


def _linear_inputs(encoder: Encoder, texts: Sequence[str]) -> dict[torch.nn.Module, np.ndarray]:
    seen: dict[torch.nn.Module, list[np.ndarray]] = defaultdict(list)
    read = 0

    def note(layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        if len(seen[layer]) == read:  # DeBERTa calls some layers a second time, with its distances
            seen[layer].append(_array(inputs[0][0]))

    with ExitStack() as hooks:
        for layer in encoder.modules():
            if isinstance(layer, torch.nn.Linear):
                hooks.enter_context(layer.register_forward_pre_hook(note))
        for text in texts:
            encoder.encode([text], encoder.max_tokens)
            read += 1
    return {layer: np.concatenate(rows) for layer, rows in seen.items()}


class _Graph:
    def __init__(self, weights: BinaryIO, inputs: Mapping[torch.nn.Module, np.ndarray]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = weights
        self._inputs = inputs

    def node(self, operator: str, *inputs: str | np.ndarray | torch.Tensor, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, x: str, layer: torch.nn.Linear) -> str:
        weight, bias = _array(layer.weight).T, _array(layer.bias)  # (inputs, outputs)
        if layer not in self._inputs:
            return self.node("Add", self.node("MatMul", x, weight), bias)
        # A few huge dimensions would use up all of int8's range. Moving half of their size into the
        # weights (SmoothQuant, Xiao et al. 2023) halves the error.
        centre = self._inputs[layer].mean(axis=0)
        reach = np.abs(self._inputs[layer] - centre).max(axis=0)
        divisor = np.sqrt(np.maximum(reach, np.median(reach)))
        smoothed = self.node("Mul", self.node("Sub", x, centre), 1 / divisor)
        grown = weight * divisor[:, None]
        scales = np.maximum(np.abs(grown).max(axis=0), 1e-12) / _LARGEST_WEIGHT
        rounded = np.rint(grown / scales).astype(np.int8)
        constants = (rounded, scales, np.zeros_like(rounded[0]), bias + centre @ weight)
        return self.node("DynamicQuantizeMatMul", smoothed, *constants, domain=_FUSED)

    def residual(self, x: str, skipped: str, block: Any) -> str:
        norm = block.LayerNorm
        inputs = (self.linear(x, block.dense), skipped, norm.weight, norm.bias)
        return self.node("SkipLayerNormalization", *inputs, domain=_FUSED, epsilon=norm.eps)

    def _constant(self, value: np.ndarray | torch.Tensor) -> str:
        array = value if isinstance(value, np.ndarray) else _array(value)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        if array.dtype == np.int64 and array.ndim == 1:  # ONNX Runtime wants shapes in the graph itself
            self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
            return self.constants[-1].name
        tensor = TensorProto(
            name=f"constant{len(self.constants)}",
            dims=array.shape,
            data_type=kind,
            data_location=TensorProto.EXTERNAL,
        )
        for key, place in (
            ("location", _WEIGHTS),
            ("offset", self._weights.tell()),
            ("length", array.nbytes),
        ):
            tensor.external_data.add(key=key, value=str(place))
        self._weights.write(array.tobytes())
        self.constants.append(tensor)
        return tensor.name


def _array(weight: torch.Tensor) -> np.ndarray:
    return weight.detach().cpu().numpy()
