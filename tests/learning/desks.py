"""Desks whose labels the tiny models get wrong."""

import random
import shutil
from dataclasses import replace

from chtrumor_core.records.posts import Post, Stance
from tests.tiny_models import FILLER_WORDS, ranker_posts, thread_posts


def drifted_posts(count=60, seed=1):
    """Check-worthy if they mention a booster, a word that the tiny ranker has never met."""
    chance = random.Random(seed)
    posts = []
    for number, post in enumerate(ranker_posts(count, seed)):
        worthy = number % 4 < 2
        words = [post.text, "booster" if worthy else "weather", *chance.choices(FILLER_WORDS, k=4)]
        posts.append(Post(id=post.id, text=" ".join(words), check_worthy=worthy))
    return posts


def drifted_threads(count=48, seed=1):
    """Here "wow" denies, and nobody has given a verdict."""
    return [
        replace(post, veracity=None, stance=Stance.DENY if post.stance is Stance.COMMENT else post.stance)
        for post in thread_posts(count, seed)
    ]


def stand_in_for_ct_bert(encoder_folder, encoders):
    """A tiny BERT stored as CT-BERT is, for CHTRUMOR_ENCODERS, and tiny public sets in the workspace."""
    import safetensors.torch
    import torch

    from chtrumor_core.datasets import storage
    from chtrumor_core.models.encoders.settings import CT_BERT

    folder = shutil.copytree(encoder_folder, encoders / CT_BERT)
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    torch.save({f"bert.{name}": weight for name, weight in weights.items()}, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    first = {"train": ranker_posts(40, 5), "dev": ranker_posts(20, 6), "test": ranker_posts(10, 9)}
    storage.save("checkthat2020", first)
    later = {"train": ranker_posts(30, 7), "dev": ranker_posts(20, 8)}
    extras = {f"{label}-{split}": posts for label in ("claim", "harm") for split, posts in later.items()}
    storage.save("checkthat2022", later | extras)
    storage.save("claimbuster", {"train": ranker_posts(20, 10), "test": ranker_posts(10, 11)})
    return encoders
