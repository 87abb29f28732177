"""The layers above the encoder, under the paper's names."""

import torch
from torch import Tensor, nn

# Bounds the attention matrix of a long thread.
_QUERIES_PER_CHUNK = 256

# Of threads laid end to end: how many posts each has, and how many tokens.
Sizes = tuple[list[int], list[int]]


class TransformerLayer(nn.Module):
    """LN(q + MH-ATT(q, h)), then LN(x + FFN(x)).

    With rows of h as the queries this is global context encoding (equations 2 and 3). With the
    stance-specific P as the queries it is the cross-task Transformer, and its attention is the
    stance-aware attention (equations 6 to 8).

    A row of the result depends on no other query, and only the [CLS] rows are ever read. Computing
    just those is exact, and costs posts x tokens instead of tokens squared.
    """

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        # The paper's 12 heads don't divide the 1,024 of a large encoder.
        self.heads = max(count for count in range(1, heads + 1) if width % count == 0)
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width)
        self.value = nn.Linear(width, width)
        self.merge_heads = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width)
        self.feed_forward = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))
        self.output_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, queries: Tensor, tokens: Tensor, sizes: Sizes | None = None) -> Tensor:
        """`queries`: (posts, width). `tokens`: (tokens, width). Returns (posts, width)."""
        posts, lengths = sizes or ([len(queries)], [len(tokens)])
        keys, values = self.key(tokens).split(lengths), self.value(tokens).split(lengths)
        threads = map(self._attend, self.query(queries).split(posts), keys, values)
        attended = self.attention_norm(queries + self.dropout(self.merge_heads(torch.cat(list(threads)))))
        return self.output_norm(attended + self.dropout(self.feed_forward(attended)))

    def weights(self, queries: Tensor, tokens: Tensor) -> Tensor:
        """Where each query attends, in one thread: (heads, queries, tokens)."""
        asking, keys = self._by_head(self.query(queries))[0], self._by_head(self.key(tokens))[0]
        return (asking @ keys.mT / keys.shape[2] ** 0.5).softmax(dim=2)

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        keys, values = self._by_head(keys), self._by_head(values)
        chunks = [
            nn.functional.scaled_dot_product_attention(self._by_head(chunk), keys, values)
            for chunk in queries.split(_QUERIES_PER_CHUNK)
        ]
        return torch.cat(chunks, dim=2)[0].transpose(0, 1).flatten(1)

    def _by_head(self, rows: Tensor) -> Tensor:
        return rows.unflatten(1, (self.heads, -1)).transpose(0, 1)[None]  # (1, heads, rows, width / z)


class PostLevelAttention(nn.Module):
    """Equations 9 to 11. The source takes part, as in the paper's Figure 6."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, width, bias=False)  # W_h
        self.importance = nn.Linear(width, 1, bias=False)  # v

    def forward(self, posts: Tensor, counts: list[int]) -> tuple[Tensor, list[Tensor]]:
        """`posts`: V_CLS ⊕ p, (posts, width). Returns U, (threads, width), and each thread's weights."""
        scores = self.importance(torch.tanh(self.hidden(posts))).squeeze(1)
        weights = [thread.softmax(dim=0) for thread in scores.split(counts)]
        return torch.stack(list(map(torch.matmul, weights, posts.split(counts)))), weights


class StandardScores(nn.Module):
    """Magnifies what tells sources apart, which is little once the encoder is tuned on stances.

    A zero stays zero, since it stands for a blanked source, or for the dimensions of an unused encoder.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

    def fit(self, slots: list[Tensor]) -> None:
        rows = self._stacked(slots).to(self.mean.device)
        counts = (rows != 0).sum(dim=0).clamp(min=1)
        self.mean = rows.sum(dim=0) / counts
        squares = ((rows - self.mean) * (rows != 0)).square().sum(dim=0)
        self.spread = ((squares + 1) / counts).sqrt()  # the 1 keeps it above zero among few sources

    def forward(self, slots: list[Tensor]) -> Tensor:
        rows = self._stacked(slots)
        return (rows - self.mean) / self.spread * (rows != 0)

    def _stacked(self, slots: list[Tensor]) -> Tensor:
        return torch.stack([nn.functional.pad(slot, (0, len(self.mean) - len(slot))) for slot in slots])
