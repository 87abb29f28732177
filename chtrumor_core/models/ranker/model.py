"""A trained ranker, ready to score posts."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property

from chtrumor_core.errors import ChtrumorWarning, DownloadError
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.models.encoders.pool import shared_encoder
from chtrumor_core.models.encoders.settings import EncoderSpec
from chtrumor_core.models.learning.weights import ENCODER, OTHER_LANGUAGES, Weights, load_weights, taken_from
from chtrumor_core.models.ranker.correction import Correction
from chtrumor_core.models.ranker.passages import Passage, PassageReader
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.text.language import cant_judge, is_foreign, loading_detector
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import ScoredPost

_POSTS_PER_STEP = 128


class Ranker:
    def __init__(self, folder: ModelFolder, progress: Progress = silent) -> None:
        self.folder = folder
        loading_detector()
        self.settings = settings = folder.read_settings(RankerSettings.from_record)
        self._seen, self._progress = folder.seen_posts(), progress
        spec, weights = load_weights(folder, settings.encoder, settings.preprocessing.added_tokens)
        self._companions_weights = taken_from(weights, OTHER_LANGUAGES)
        self._correction = Correction.among(weights)
        self._main, self._width = self._reader(settings, spec, weights, 0)

    def _reader(
        self, settings: RankerSettings, spec: EncoderSpec, weights: Weights, first_dimension: int
    ) -> tuple[PassageReader, int]:
        """Returns a reader on the encoder of `spec`, and that encoder's width."""
        encoder = shared_encoder(spec, self._progress)
        try:
            reader = PassageReader(settings, encoder, weights, self._correction, first_dimension)
            return reader, reader.best_passages(["a first post"])[0].encoded.states.shape[1]
        except (KeyError, ValueError) as error:
            raise self.folder.misfit() from error

    @cached_property
    def _other_languages(self) -> PassageReader:
        """Loaded for the first post that is not in English, so that English needs only one download."""
        if not (companion := self.settings.other_languages):
            return self._main
        settings, weights = companion.settings, dict(self._companions_weights)
        changes, added = taken_from(weights, ENCODER), settings.preprocessing.added_tokens
        spec = EncoderSpec(settings.encoder, added, companion.revision, companion.fingerprint, changes)
        try:
            return self._reader(settings, spec, weights, self._width)[0]
        except DownloadError as error:
            warnings.warn(f"Posts in other languages can't be judged. {error}", ChtrumorWarning, stacklevel=2)
            return self._main

    def _reader_for(self, post: Post) -> PassageReader:
        return self._other_languages if self.settings.other_languages and is_foreign(post) else self._main

    def score(
        self, posts: Sequence[Post], progress: Progress = silent, *, why: bool = True
    ) -> list[ScoredPost]:
        """Scores the posts in the order given. Equal texts are scored once, so they tie exactly."""
        distinct = list({(post.text, post.language): post for post in posts}.values())
        found = {}
        for post, passage in zip(distinct, self.in_steps(distinct, progress, "Scoring posts"), strict=True):
            reader = self._other_languages if passage.first_dimension else self._main
            score, outputs = reader.chances(passage)
            unjudged = cant_judge(post, reader.settings.encoder.languages)
            phrases = reader.phrases(post.text, passage) if why else ()
            found[post.text, post.language] = (
                score,
                (outputs, unjudged, phrases, reader.sentence(post.text, passage)),
            )
        scored = ((post, *found[post.text, post.language]) for post in posts)
        return [ScoredPost(post, score, post in self._seen, *details) for post, score, details in scored]

    def in_steps(self, posts: Sequence[Post], progress: Progress, task: str) -> Iterator[Passage]:
        """Each post's best passage."""
        for start in range(0, len(posts), _POSTS_PER_STEP):
            progress(task, start, len(posts))
            step = [(self._reader_for(post), post.text) for post in posts[start : start + _POSTS_PER_STEP]]
            best = {
                reader: iter(reader.best_passages([text for its, text in step if its is reader]))
                for reader in {reader for reader, _ in step}
            }
            yield from (next(best[reader]) for reader, _ in step)
