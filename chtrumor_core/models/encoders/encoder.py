"""Any BERT-style encoder, with added vocabulary, behind one small interface."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

# Other modules take it from here. It swaps itself in sys.modules as it loads, so a second thread that
# imported it at that moment would keep an empty module.
import transformers as transformers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from chtrumor_core.errors import ModelError
from chtrumor_core.models.encoders.adapters import add_adapters
from chtrumor_core.models.encoders.chains import Chain, ChainLimits, openings, packed_rows, positions
from chtrumor_core.models.encoders.changes import rounded_difference
from chtrumor_core.models.encoders.encoded import Encoded, Text, encodable
from chtrumor_core.models.encoders.hardware import falling_back_to_cpu
from chtrumor_core.models.encoders.hub import locate_undamaged, revision_of
from chtrumor_core.models.encoders.settings import EncoderSettings, EncoderSpec
from chtrumor_core.progress import Progress, silent

# Enough tokens to keep a CPU busy, and few enough to stay in its cache.
_TOKENS_PER_BATCH, _TOKENS_PER_TRAINING_BATCH = 1024, 4096
_TOKENS_PER_ROW = 256  # of chains; attention costs the square of this
# transformers imports lazily and patches torch while it loads, and the worker has several threads.
loading_lock = threading.Lock()


class ExtendedEmbedding(nn.Module):
    """The pretrained vocabulary plus a few rows of our own, which can be trained and saved alone."""

    def __init__(self, pretrained: nn.Module, first_added_id: int, added: Tensor) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.first_added_id = first_added_id
        self.added = nn.Parameter(added)

    def forward(self, ids: Tensor) -> Tensor:
        is_added = ids >= self.first_added_id
        pretrained = self.pretrained(ids.masked_fill(is_added, 0))
        added = nn.functional.embedding((ids - self.first_added_id).clamp(min=0), self.added)
        return torch.where(is_added.unsqueeze(-1), added, pretrained)


class Encoder(nn.Module):
    def __init__(
        self,
        settings: EncoderSettings,
        added_tokens: Sequence[str] = (),
        progress: Progress = silent,
        revision: str | None = None,
    ) -> None:
        super().__init__()
        self.settings = settings
        self.added_tokens = tuple(added_tokens)
        self.folder = locate_undamaged(settings.name, progress, revision)
        self.revision = revision_of(self.folder)
        with loading_lock:
            self.tokenizer, self.transformer = _load(settings, self.folder)
        self.transformer.requires_grad_(False)
        config = self.transformer.config
        self.width: int = config.hidden_size
        # RoBERTa spends two of its positions on an offset.
        self.max_tokens: int = min(512, config.max_position_embeddings - 2)
        self.has_segments: bool = getattr(config, "type_vocab_size", 0) >= 2
        self.fingerprint = _fingerprint(self.transformer, self.tokenizer)
        self._pretrained: dict[str, Tensor] = {}  # the matrices that are saved as differences
        self._tokenizer_lock = threading.Lock()  # a call changes the tokenizer's truncation
        self._extend_vocabulary(added_tokens)

    def _extend_vocabulary(self, tokens: Sequence[str]) -> None:
        new = [token for token in tokens if token not in self.tokenizer.get_vocab()]
        if not new:
            return
        pretrained = self.transformer.get_input_embeddings()
        words = self.tokenizer([f" {token.strip('<>')}" for token in new], add_special_tokens=False)
        # Starting from the word's own pieces makes the token meaningful even to a frozen encoder.
        rows = torch.stack([pretrained.weight[pieces].mean(dim=0) for pieces in words["input_ids"]])
        extended = ExtendedEmbedding(pretrained, len(self.tokenizer), rows)
        self.tokenizer.add_tokens([transformers.AddedToken(token, lstrip=True) for token in new])
        self.transformer.set_input_embeddings(extended.requires_grad_(False))

    def unfreeze(self) -> None:
        """Makes trainable whatever the settings say is tuned."""
        settings = self.settings
        if settings.tuning == "frozen":
            return
        if not torch.cuda.is_available():  # on a CPU, the fused attention's backward pass doubles the time
            self.transformer.set_attn_implementation("eager")
        depth = self.transformer.config.num_hidden_layers
        from_layer = max(0, depth - (settings.adapter_layers or depth))
        if settings.tuning in ("full", "layers"):
            spared = [".embeddings.", *(f".layer.{layer}." for layer in range(from_layer))]
            for name, weight in self.named_parameters():
                is_spared = settings.tuning == "layers" and any(part in name for part in spared)
                weight.requires_grad_(not is_spared or (name.endswith(".added") and not from_layer))
                if settings.saved_bits and not is_spared and weight.ndim == 2:
                    self._pretrained[name] = weight.detach().cpu().clone()
            return
        add_adapters(self.transformer, settings.adapter_rank, from_layer)
        embedding = self.transformer.get_input_embeddings()
        if from_layer == 0 and isinstance(embedding, ExtendedEmbedding):
            embedding.added.requires_grad_(True)

    def spec(self) -> EncoderSpec:
        """Describes the encoder with its present weights, so that the pool can load it."""
        return EncoderSpec(self.settings, self.added_tokens, self.revision, self.fingerprint, self.changes())

    def changes(self) -> dict[str, np.ndarray]:
        """Returns what training changed in the pretrained weights, as `apply_changes` takes it."""
        changes: dict[str, np.ndarray] = {}
        for name, weight in self.named_parameters():
            if name in self._pretrained:
                difference = (weight.detach().cpu() - self._pretrained[name]).numpy()
                changes |= rounded_difference(name, difference, self.settings.saved_bits or 0)
            elif weight.requires_grad or name.endswith(".added"):
                changes[name] = weight.detach().half().cpu().numpy()
        return changes

    def token_ids(self, texts: Sequence[Text], max_tokens: int) -> list[list[int]]:
        """Each text as [CLS] ... [SEP], cut to `max_tokens`."""
        return self._tokenized(texts, max_tokens)["input_ids"] if texts else []

    @torch.inference_mode()
    def encode(self, texts: Sequence[Text], max_tokens: int) -> list[Encoded]:
        tokens = self._tokenized(texts, max_tokens, return_offsets_mapping=self.tokenizer.is_fast)
        ids = tokens["input_ids"]
        spans = tokens.get("offset_mapping") or [[(0, 0)] * len(row) for row in ids]
        found = falling_back_to_cpu(self, lambda: [states.cpu() for states in self(ids)])
        return [Encoded(states.numpy(), span) for states, span in zip(found, spans, strict=True)]

    @torch.inference_mode()
    def encode_chains(self, chains: Sequence[Chain], limits: ChainLimits) -> list[np.ndarray]:
        return falling_back_to_cpu(
            self, lambda: [states.cpu().numpy() for states in self.chain_states(chains, limits)]
        )

    def chain_states(self, chains: Sequence[Chain], limits: ChainLimits) -> list[Tensor]:
        """As `encode_chains`, for training. A row of many texts is one sequence with a mask."""
        ids = {chain: self.token_ids(chain[-1:], limits.of(chain))[0] for chain in openings(chains)}
        device = self.transformer.device
        states: dict[Chain, Tensor] = {}
        first_position = getattr(self.transformer.embeddings, "padding_idx", -1) + 1  # RoBERTa's offset
        for row in packed_rows(ids, _TOKENS_PER_ROW):
            lengths = [len(ids[chain]) for chain in row]
            owners = torch.repeat_interleave(torch.tensor(lengths))
            sees = torch.tensor([[chain[: len(other)] == other for other in row] for chain in row])
            places = [place for chain in row for place in positions(chain, ids, self.max_tokens)]
            hidden = self.transformer(
                input_ids=torch.tensor([[token for chain in row for token in ids[chain]]], device=device),
                attention_mask=torch.where(sees[owners][:, owners], 0.0, -torch.inf)[None, None].to(device),
                position_ids=torch.tensor([places], device=device) + first_position,
            ).last_hidden_state
            states |= dict(zip(row, hidden[0].split(lengths), strict=True))
        return [states[chain] for chain in chains]

    def _tokenized(self, texts: Sequence[Text], max_tokens: int, **options: bool) -> Any:
        limit = min(max_tokens, self.max_tokens)
        # A post that spells out "[SEP]" or "</s>" has typed text, not a control token.
        with self._tokenizer_lock:
            return self.tokenizer(
                list(map(encodable, texts)),
                truncation=True,
                max_length=limit,
                split_special_tokens=True,
                **options,
            )

    @property
    def padding_id(self) -> int:
        return self.tokenizer.pad_token_id

    def forward(
        self, sequences: Sequence[Sequence[int]], segments: Sequence[Sequence[int]] | None = None
    ) -> list[Tensor]:
        """The states of each sequence, (its tokens, width), batched by length and padded per batch."""
        states: dict[int, Tensor] = {}
        most_tokens = _TOKENS_PER_TRAINING_BATCH if torch.is_grad_enabled() else _TOKENS_PER_BATCH
        for batch in _batches_by_length([len(sequence) for sequence in sequences], most_tokens):
            ids = self._padded([sequences[index] for index in batch], self.padding_id)
            inputs = {"input_ids": ids, "attention_mask": (ids != self.padding_id).long()}
            if segments and self.has_segments:
                inputs["token_type_ids"] = self._padded([segments[index] for index in batch], 0)
            hidden = self.transformer(**inputs).last_hidden_state
            for index, row in zip(batch, hidden.unbind(), strict=True):
                states[index] = row[: len(sequences[index])]
        return [states[index] for index in range(len(sequences))]

    def _padded(self, rows: Sequence[Sequence[int]], padding: int) -> Tensor:
        padded = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding)
        return padded.to(self.transformer.device)


def _batches_by_length(lengths: Sequence[int], most_tokens: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = (len(batch) + 1) * lengths[index]
        mostly_padding = len(batch) >= 4 and padded > 1.25 * (sum(lengths[i] for i in batch) + lengths[index])
        if batch and (padded > most_tokens or mostly_padding):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _load(settings: EncoderSettings, folder: Path) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    local = {"local_files_only": True, "trust_remote_code": False}
    step = f"Put a whole copy in {folder}, or remove that folder."
    try:
        config = transformers.AutoConfig.from_pretrained(folder, **local)
        config.num_hidden_layers = min(
            config.num_hidden_layers, config.num_hidden_layers if settings.layers is None else settings.layers
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **local)
        transformer, loading = transformers.AutoModel.from_pretrained(
            folder, config=config, dtype=torch.float32, output_loading_info=True, **local
        )
    except Exception as error:  # Each file format fails in a way of its own.
        cause = str(error).partition("\n")[0]
        raise ModelError(f"Can't load the encoder {settings.name}: {cause.rstrip('.')}. {step}") from error
    if tokenizer.cls_token_id is None or tokenizer.pad_token_id is None or config.is_encoder_decoder:
        raise ModelError(f"{settings.name} is not a BERT-style encoder. Try FacebookAI/roberta-base.")
    # transformers fills what is missing with random weights, or with an empty vocabulary.
    missing = [key for key in loading["missing_keys"] if not key.startswith("pooler.")]
    if missing or len(tokenizer) <= len(tokenizer.all_special_ids):
        lacking = min(missing, default="its vocabulary")
        raise ModelError(f"The encoder {settings.name} is incomplete: it lacks {lacking}. {step}")
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    return tokenizer, transformer


def _fingerprint(transformer: Any, tokenizer: Any) -> str:
    """Hashes every loaded weight and the vocabulary, since our weights give nonsense on any others.

    The first 16 digits hash 2,000 word embeddings alone. Model folders of format 1 hold only those digits.
    """
    first_rows = transformer.get_input_embeddings().weight[:2000].detach()
    whole = hashlib.sha256(repr(sorted(tokenizer.get_vocab().items())).encode())
    for _, weight in sorted(transformer.named_parameters()):
        whole.update(weight.detach().contiguous().numpy())
    return hashlib.sha256(first_rows.half().numpy().tobytes()).hexdigest()[:16] + whole.hexdigest()[:32]
