"""Fact-checks in JSON: ClaimReview alone or in feeds, Google's search results, and flat records."""

from collections.abc import Iterator, Mapping

from chtrumor_core.factchecks.fields import build_fact_check, words
from chtrumor_core.factchecks.tables import find_columns
from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.values import Record, dig, records
from chtrumor_core.records.fact_checks import FactCheck

LISTS = ("dataFeedElement", "@graph", "itemListElement", "item", "mainEntity", "claims", "data", "results")
_DEEPEST = 8


def fact_checks_in(
    value: object, log: FileLog, chosen: Mapping[str, str] | None = None, *, amid_others: bool = False
) -> Iterator[FactCheck]:
    """Yields the fact-checks in a JSON value. With `amid_others`, other objects are skipped silently."""
    for record in _records(value, _DEEPEST, amid_others):
        try:
            if not isinstance(record, dict):
                raise RecordError("it is not a JSON object")
            named = {field: record.get(path) or dig(record, path) for field, path in (chosen or {}).items()}
            yield build_fact_check(_values(record) | named, log)
        except RecordError as error:
            log.reject(str(error))


def _records(value: object, depth: int, amid_others: bool) -> Iterator[object]:
    """Yields the values in the places where fact-checks belong, even those that are not fact-checks."""
    if isinstance(value, list) and depth:
        for item in value:
            yield from _records(item, depth - 1, amid_others)
    elif not isinstance(value, dict):
        yield from () if amid_others else (value,)
    elif _is_review(value):
        yield value
    elif "claimReview" in value:
        yield from (
            {"text": value.get("text"), "claimReview": one} for one in records(value["claimReview"]) or [{}]
        )
    elif depth and (lists := [key for key in LISTS if key in value]) and not _is_flat(value):
        for key in lists:
            yield from _records(value[key], depth - 1, amid_others or key == "@graph")
    elif not amid_others and value.get("@type") not in ("Organization", "Person"):  # a feed's own makers
        yield value


def _is_review(record: Record) -> bool:
    return "claimReviewed" in record or "ClaimReview" in str(record.get("@type"))


def _is_flat(record: Record) -> bool:
    return "claim" in find_columns([key for key, value in record.items() if isinstance(value, str)])


def _values(record: Record) -> dict[str, object]:
    if "claimReview" in record and not _is_review(record):  # as Google's search answers
        review = record["claimReview"]
        return {
            "claim": record["text"],
            "title": review.get("title"),
            "publisher": dig(review, "publisher.name", "publisher.site"),
            "rating": review.get("textualRating"),
            "url": review.get("url"),
            "published": review.get("reviewDate"),
            "language": review.get("languageCode"),
        }
    cells = list(record.values())
    flat = {field: cells[at] for field, at in find_columns(list(record)).items()}
    if reviews := records(record.get("reviews")):  # claimreview-data, whose `label` is its own coarser scale
        return flat | {
            "publisher": dig(record, "fact_checker.name"),
            "rating": dig(reviews[0], "original_label", "review_rating.alternateName") or flat.get("rating"),
            "published": dig(reviews[0], "date_published"),
            "language": dig(record, "fact_checker.language"),
        }
    if not _is_review(record):
        return flat
    return flat | {
        "id": dig(record, "id", "identifier", "@id"),
        "claim": dig(record, "claimReviewed", "itemReviewed.text"),
        "title": dig(record, "headline", "name", "title"),
        "publisher": _publisher(record) or flat.get("publisher"),
        "rating": _rating(record.get("reviewRating")) or flat.get("rating"),
    }


def _publisher(review: Record) -> str | None:
    """Returns the newsroom's name. The `author` is usually the newsroom, but may be its reporter."""
    author = review.get("author")
    newsrooms = [one for one in records(author) if one.get("@type") != "Person"]
    return words(newsrooms) or words(review.get("publisher")) or words(author)


def _rating(value: object) -> str | None:
    rating = next(iter(records(value)), None)
    if rating is None:
        return words(value)
    number, best = words(rating.get("ratingValue")), words(rating.get("bestRating"))
    on_a_scale = f"{number} of {best}" if number and best and number != "-1" else None
    return words(dig(rating, "alternateName", "name")) or on_a_scale
