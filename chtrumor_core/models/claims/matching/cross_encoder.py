"""A model that reads a post and a fact-check together. Slower than comparing vectors, and more exact."""

from collections.abc import Sequence

import numpy as np
import torch

from chtrumor_core.errors import ModelError
from chtrumor_core.models.encoders.encoder import loading_lock, transformers
from chtrumor_core.models.encoders.hardware import best_device
from chtrumor_core.models.encoders.hub import locate_undamaged
from chtrumor_core.progress import Progress, silent

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_MAX_TOKENS = 192
_PAIRS_PER_BATCH = 16


class CrossEncoder:
    def __init__(self, progress: Progress = silent) -> None:
        folder = locate_undamaged(CROSS_ENCODER, progress)
        local = {"local_files_only": True, "trust_remote_code": False}
        try:
            with loading_lock:
                transformers.logging.disable_progress_bar()
                self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **local)
                self._model, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
                    folder, dtype=torch.float32, output_loading_info=True, **local
                )
            if loading["missing_keys"] or len(self._tokenizer) <= len(self._tokenizer.all_special_ids):
                raise ValueError("it is incomplete")  # transformers would make up what is missing
        except Exception as error:  # Each file format fails in a way of its own.
            cause = str(error).partition("\n")[0].rstrip(".")
            raise ModelError(
                f"Can't load {CROSS_ENCODER}: {cause}. Put a whole copy in {folder}, or remove that folder."
            ) from error
        self._model.to(best_device()).eval()

    @torch.inference_mode()
    def relevance(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """A logit for each (question, passage)."""
        logits = np.zeros(len(pairs), dtype=np.float32)
        by_length = sorted(range(len(pairs)), key=lambda at: sum(map(len, pairs[at])))
        for start in range(0, len(pairs), _PAIRS_PER_BATCH):
            batch = by_length[start : start + _PAIRS_PER_BATCH]
            inputs = self._tokenizer(
                [pairs[at][0] for at in batch],
                [pairs[at][1] for at in batch],
                truncation=True,
                max_length=_MAX_TOKENS,
                padding=True,
                split_special_tokens=True,
                return_tensors="pt",
            )
            logits[batch] = self._model(**inputs.to(self._model.device)).logits[:, 0].cpu().numpy()
        return logits
