"""Who publishes the desk's checks, and the ratings that it gives."""

from dataclasses import dataclass

from chtrumor_core.records.triage import ClaimState, Verdict


@dataclass(frozen=True, slots=True)
class Rating:
    name: str  # the desk's own word, such as "Pants on fire"
    verdict: Verdict  # the standard verdict that is nearest to it


DEFAULT_SCALE = tuple(Rating(verdict.label, verdict) for verdict in Verdict)


@dataclass(frozen=True, slots=True)
class Newsroom:
    name: str | None = None
    url: str | None = None
    scale: tuple[Rating, ...] = DEFAULT_SCALE  # from the most false to the most true

    def place_on_scale(self, state: ClaimState) -> tuple[int, int] | None:
        """The rating's number, from 1, and the highest number. An unproven claim has no number.

        A rating that the scale no longer has takes the number of the first one with the same verdict.
        """
        numbered = [one for one in self.scale if one.verdict is not Verdict.UNPROVEN]
        alike = [one for one in numbered if one.verdict is state.verdict]
        alike.sort(key=lambda one: one.name != state.rated)
        return (numbered.index(alike[0]) + 1, len(numbered)) if alike else None
