"""Models small enough to train in a test: a random encoder, and invented posts that follow simple rules."""

import json
import os
import random
import string
from dataclasses import asdict
from unittest import mock

from chtrumor_core.records.posts import Post, Stance, Veracity

NAME = "tiny"
WIDTH = 16

CLAIM_WORDS = ("vaccine", "kills", "cures", "hospital", "deaths", "government")
CHAT_WORDS = ("lovely", "morning", "coffee", "friends", "garden", "music")
FILLER_WORDS = ("the", "a", "in", "our", "town", "today", "people", "say", "this", "is")
STANCE_WORDS = {
    Stance.SUPPORT: "confirmed",
    Stance.DENY: "fake",
    Stance.QUERY: "why",
    Stance.COMMENT: "wow",
}
_TELLING_STANCE = {
    Veracity.TRUE: Stance.SUPPORT,
    Veracity.FALSE: Stance.DENY,
    Veracity.UNVERIFIED: Stance.QUERY,
}


def save_tiny_encoder(folder, seed=0):
    """A two-layer BERT with random weights, and a WordPiece vocabulary that can spell any ASCII text."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = string.ascii_lowercase + string.digits
    words = (*CLAIM_WORDS, *CHAT_WORDS, *FILLER_WORDS, *STANCE_WORDS.values())
    special = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
    pieces = dict.fromkeys(
        [*special, *characters, *string.punctuation, *(f"##{c}" for c in characters), *words]
    )
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(seed)
    model = BertModel(
        BertConfig(
            vocab_size=len(pieces),
            hidden_size=WIDTH,
            num_hidden_layers=2,
            num_attention_heads=2,
            intermediate_size=2 * WIDTH,
        )
    )
    # Words outweigh their positions, so that a frozen encoder tells them apart.
    model.embeddings.word_embeddings.weight.data *= 10
    model.save_pretrained(folder)
    return folder


def _sentence(chance, *words):
    sentence = [*words, *chance.choices(FILLER_WORDS, k=chance.randint(3, 7))]
    chance.shuffle(sentence)
    return " ".join(sentence)


def ranker_posts(count=60, seed=0):
    """Every other post is check-worthy, and has two of CLAIM_WORDS; the rest have two of CHAT_WORDS."""
    chance = random.Random(seed)
    return [
        Post(
            id=f"77{seed:03}{number:09}",
            text=_sentence(chance, *chance.sample(CHAT_WORDS if number % 2 else CLAIM_WORDS, 2)),
            check_worthy=not number % 2,
        )
        for number in range(count)
    ]


def label_sets(**posts):
    """What `train_ranker` takes, by output."""
    from chtrumor_core.models.ranker.examples import Labelled

    return {output: list(map(Labelled.of, its)) for output, its in posts.items()}


def network_logits(network, posts):
    """(posts, columns), from PyTorch."""
    return network(network.encoder(network.token_ids([post.text.strip() for post in posts]))).detach()


def thread_posts(count=18, seed=0):
    """Threads of five posts. One word gives a reply's stance, and only the replies give the verdict."""
    chance = random.Random(seed)
    posts = []
    for number in range(count):
        veracity = list(Veracity)[number % 3]
        source = f"88{seed:03}{number:08}0"
        claim = _sentence(chance, *chance.sample(CLAIM_WORDS, 2))
        posts.append(Post(id=source, text=claim, stance=Stance.SUPPORT, veracity=veracity))
        for place, stance in enumerate(chance.sample([_TELLING_STANCE[veracity], Stance.COMMENT] * 2, 4), 1):
            text = _sentence(chance, STANCE_WORDS[stance])
            parent = posts[-1].id if place % 2 else source
            posts.append(Post(id=f"{source[:-1]}{place}", text=text, parent_id=parent, stance=stance))
    return posts


def write_posts(path, posts):
    """As JSON lines that every command reads."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(asdict(post), default=str) + "\n" for post in posts)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def tiny_presets(encoder_folder):
    """A patch that offers a preset called NAME for each kind of model."""
    from contextlib import ExitStack

    from chtrumor_core.models.encoders.settings import EncoderSettings
    from chtrumor_core.models.learning.schedule import Schedule
    from chtrumor_core.models.ranker import presets as rankers
    from chtrumor_core.models.ranker.settings import RankerSettings
    from chtrumor_core.models.text.segments import Preprocessing
    from chtrumor_core.models.threads import presets as threads
    from chtrumor_core.models.threads.settings import ThreadSettings

    encoder = EncoderSettings(str(encoder_folder))
    ranker = rankers.RankerPreset(
        RankerSettings(encoder, filters=8, outputs=("checkthat2020",)),
        Schedule(epochs=8, batch_size=12, learning_rate=2e-2, encoder_learning_rate=1e-3),
    )
    thread = threads.ThreadPreset(
        ThreadSettings(
            encoder,
            posts_per_subthread=1,
            training_subthreads=50,
            heads=2,
            preprocessing=Preprocessing(),
            pack_posts=True,
            post_slot="mean",
            cues=True,
        ),
        Schedule(epochs=4, batch_size=3, learning_rate=2e-2, encoder_learning_rate=1e-3),
    )
    patches = ExitStack()
    patches.enter_context(mock.patch.dict(rankers.PRESETS, {NAME: ranker}))
    patches.enter_context(mock.patch.dict(threads.PRESETS, {NAME: thread}))
    return patches


def train_tiny_models(home, encoder_folder):
    """Trains both models into the workspace `home`, as NAME, and puts them in use. Returns their folders.

    `home / "models"` can then be copied into any other workspace.
    """
    from chtrumor_core.models.catalog.folder import ModelKind
    from chtrumor_core.models.catalog.library import place_for, use_model
    from chtrumor_core.progress import silent
    from chtrumor_core.readers import ReadReport
    from chtrumor_core.recipes.ranker import ranker_recipe
    from chtrumor_core.recipes.request import TrainingRequest
    from chtrumor_core.recipes.seeds import run_recipe
    from chtrumor_core.recipes.thread import thread_recipe

    lessons = (
        (ModelKind.RANKER, ranker_recipe, ranker_posts()),
        (ModelKind.THREAD, thread_recipe, thread_posts()),
    )
    models = []
    with mock.patch.dict(os.environ, CHTRUMOR_HOME=str(home)), tiny_presets(encoder_folder):
        for kind, recipe, posts in lessons:
            data = write_posts(home / f"{kind}-lessons.jsonl", posts)
            request = TrainingRequest(kind=kind, destination=place_for(kind, NAME), preset=NAME, data=(data,))
            run_recipe(recipe(request, ReadReport(), silent), request, silent)
            data.unlink()
            models.append(use_model(kind, NAME))
    return tuple(models)
