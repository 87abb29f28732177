"""The model card, generated from a model's settings and its measured results."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from chtrumor_core.metrics.intervals import Estimate
from chtrumor_core.models.catalog.comparison import METHOD, Comparison
from chtrumor_core.models.catalog.track_record import TRACK_RECORD, Tally

_ABOUT = {
    "ranker": (
        "Check-worthiness ranker",
        "An encoder with a CNN on top (Alkhalifa et al. 2020). It scores how much a post deserves a "
        "fact-check, not whether it is false. It knows the language, topics and period of its training data, "
        "and rankers are known to go stale within a year.",
    ),
    "thread": (
        "Thread model",
        "It is {network} (Yu et al. 2020). A stance is a post's attitude to a rumour. "
        "A verdict on the rumour is a reading of the replies, not a fact-check, and is "
        "known to transfer badly to new events. Attention is not by itself an explanation.",
    ),
}
_METHOD = (
    "Intervals are 95% bootstrap intervals, over posts for a ranker and over threads otherwise. "
    "Dev data picks the seed that is kept and, unless said below, calibrates it; test data decides nothing."
)


def write_card(kind: str, model_id: str, settings: Mapping[str, Any], training: Mapping[str, Any]) -> str:
    title, about = _ABOUT[kind]
    if kind == "thread":
        about = about.format(network=describe_network(settings))
    lines = [f"# {title} `{model_id}`", "", about, "", f"Encoder: {describe_encoder(settings['encoder'])}."]
    if second := second_encoder(settings):
        lines += ["", f"For other languages than English: {describe_encoder(second)}."]
    comparison = Comparison.of(training)
    if "command" in training:
        lines += ["", f"Made by `{training['command']}`."]
    if purpose := training.get("about"):
        lines += ["", purpose]
    if results := training["results"]:
        lines += ["", "## Results", "", *_table(result_rows(results, training.get("beside"))), ""]
        lines += [f"{METHOD} Intervals are 95% bootstrap intervals over claims." if comparison else _METHOD]
    for remark in training.get("remarks", ()):
        lines += ["", remark]
    if record := training.get(TRACK_RECORD):
        lines += ["", "## How often its verdicts were right", "", *(f"- {Tally(**row)}" for row in record)]
    if departures := training.get("departures"):
        lines += ["", "## Departures from the paper", "", *(f"- {one}" for one in departures)]
    if theirs := training.get("other_languages"):
        lines += [
            "",
            "## Other languages",
            "",
            f"A second network scores them, made by `{theirs['command']}`.",
        ]
        lines += ["", *_table(result_rows(theirs["results"]))]
    if comparison:
        lines += ["", *comparison.findings(), *comparison.cautions]
    if data := training.get("data"):
        rows = [
            {"Set": row["title"], "Posts": f"{row['posts']:,}", "Labels and terms": row["credit"]}
            for row in data
        ]
        lines += ["", "## Training data", "", *_table(rows)]
        lines += [] if comparison else ["", "Posts in any dev or test split were removed first."]
    listed = [
        {"Setting": name, "Value": f"`{value}`"}
        for name, value in _flat({**settings, **training["schedule"]})
    ]
    return "\n".join([*lines, "", "## Settings", "", *_table(listed), ""])


def describe_network(settings: Mapping[str, Any]) -> str:
    """Which of the paper's thread models these settings make."""
    if not settings.get("global_layers", True):
        return "a truncated Transformer with no global layer, for veracity alone"
    if (task := settings.get("tasks", "both")) != "both":
        return f"a Hierarchical Transformer, for {task} alone"
    return {
        (True, True): "a Coupled Hierarchical Transformer",
        (True, False): "a Coupled Hierarchical Transformer without post-level attention",
        (False, True): "a Coupled Hierarchical Transformer with a plain layer for the cross-task one",
        (False, False): "an MTL2 Hierarchical Transformer",
    }[settings.get("cross_task", True), settings.get("post_attention", True)]


def second_encoder(settings: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """The settings of the encoder for other languages. A ranker has a whole second network around it."""
    part = settings.get("other_languages")
    return part.get("settings", part)["encoder"] if part else None


def describe_encoder(encoder: Mapping[str, Any]) -> str:
    match encoder.get("substitute"):
        case "trained embeddings":
            return f"embeddings trained from scratch, on the vocabulary of {encoder['name']}"
        case "lstm":
            return f"a bidirectional LSTM over the word embeddings of {encoder['name']}, in place of ELMo"
    depth = f", lowest {encoder['layers']} layers" if encoder["layers"] else ""
    tuning = {
        "frozen": "frozen",
        "adapters": "tuned with low-rank adapters",
        "layers": "tuned, but for its embeddings",
        "full": "tuned in full",
    }
    return f"{encoder['name']}{depth}, {tuning[encoder['tuning']]}"


def result_rows(
    results: Sequence[Mapping[str, Any]], beside: Mapping[str, Any] | None = None
) -> list[dict[str, str]]:
    """Lays out the results as table rows. `beside` names another model, and holds its results."""
    theirs = {(row["data"], row["split"], row["metric"]): row for row in beside["results"]} if beside else {}
    runs = max((len(result.get("seeds", ())) for result in results), default=0)
    rows = []
    for result in results:
        row = {
            "Data": f"{result['data']} {result['split']}",
            "Measure": result["metric"],
            "Labels": f"{result['count']:,}",
            "This model": str(Estimate(result["value"], result["low"], result["high"])),
        }
        if len(seeds := result.get("seeds", ())) > 1:
            row[f"Mean of {runs} seeds (range)"] = (
                f"{fmean(seeds):.3f} ({min(seeds):.3f} to {max(seeds):.3f})"
            )
        elif runs > 1:
            row[f"Mean of {runs} seeds (range)"] = ""
        if beside:
            other = theirs.get((result["data"], result["split"], result["metric"]))
            row[f"The model “{beside['name']}”"] = (
                str(Estimate(other["value"], other["low"], other["high"])) if other else ""
            )
        rows.append(row)
    return rows


def _table(rows: Sequence[Mapping[str, str]]) -> list[str]:
    cells = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return [f"| {' | '.join(line)} |" for line in cells]


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if name == "roots":
            yield prefix + name, f"{len(value)} hashtags and accounts"
        elif isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
