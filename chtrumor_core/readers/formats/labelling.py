"""Label Studio, Prodigy and doccano. Each carries the user's own fields, and annotators' choices."""

import json
from collections.abc import Iterator

from chtrumor_core.readers.formats.declaration import Choice, Format
from chtrumor_core.readers.values import LABELS, Record, dig, label_word, records
from chtrumor_core.records.posts import Question

# What Label Studio's flat exports say about the annotation, and not about the post.
_ABOUT_THE_ANNOTATION = (
    "id",
    "annotator",
    "annotation_id",
    "created_at",
    "updated_at",
    "lead_time",
    "agreement",
)
_LABEL_NAMES = frozenset(
    {"label", "labels", "choice", "choices", "checkworthy", "checkworthiness", *Question}
)


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _label_studio_choices(task: Record) -> Iterator[Choice]:
    for annotation in records(dig(task, "annotations", "completions")):
        annotator = dig(annotation, "completed_by.email", "completed_by.id", "completed_by")
        if annotation.get("was_cancelled") or annotation.get("skipped"):
            yield None, "", None
            continue
        for result in records(annotation.get("result")):
            for answer in _as_list(dig(result, "value.choices")):
                yield annotator and str(annotator), str(result.get("from_name")), answer


def _flat_label_studio_choices(row: Record) -> Iterator[Choice]:
    """A column is named after the project's control, which can be called anything."""
    for name, cell in row.items():
        if isinstance(cell, str) and cell.startswith('{"choices"'):
            try:
                cell = json.loads(cell)
            except (ValueError, RecursionError):
                continue
        for answer in _as_list(dig(cell, "choices") or cell) if name not in _ABOUT_THE_ANNOTATION else ():
            if isinstance(answer, str) and len(answer) < 30:
                is_label = any(label_word(answer) in labels for labels in LABELS.values())
                if label_word(name) in _LABEL_NAMES or (
                    is_label and not answer.isdigit() and len(answer) > 1
                ):
                    yield row.get("annotator") and str(row["annotator"]), name, answer


def _prodigy_choices(task: Record) -> Iterator[Choice]:
    """`label` is the question and `answer` the reply. Rejecting a label says nothing for any other."""
    annotator, answer, label = (
        dig(task, "_annotator_id", "_session_id"),
        task.get("answer"),
        task.get("label"),
    )
    annotator = annotator and str(annotator)
    if answer not in ("accept", "reject") or (answer == "reject" and "options" in task):
        yield None, "", None
    elif "options" in task or "accept" in task:
        names = {str(one.get("id")): one.get("text") for one in records(task.get("options"))}
        for chosen in _as_list(task.get("accept")) if answer == "accept" else ():
            yield annotator, "label", names.get(str(chosen), chosen) if isinstance(chosen, int) else chosen
    elif not any(label_word(label) in labels for labels in LABELS.values()):
        yield annotator, str(label or "answer"), "yes" if answer == "accept" else "no"
    elif answer == "accept":
        yield annotator, "label", label
    elif LABELS[Question.CHECK_WORTHY].get(label_word(label)) and "worthy" in label_word(label):
        yield annotator, "check_worthy", "no"
    else:
        yield None, "", None


def _doccano_choices(example: Record) -> Iterator[Choice]:
    """It writes a file for each annotator, so the reader takes the name from the file's."""
    labels = example.get("label") or example.get("labels") or example.get("cats")
    for answer in labels.split("#") if isinstance(labels, str) else _as_list(labels):
        yield "", "label", answer
    for annotation in records(example.get("annotations")):
        yield str(annotation.get("user", "")), "label", f"number {annotation.get('label')}"


def _with_metadata(record: Record) -> Record:
    metadata = dig(record, "meta", "metadata")
    return {**metadata, **record} if isinstance(metadata, dict) else record


def _prodigy_fields(task: Record) -> Record:
    """Its `_timestamp` is the time of the labelling, and not of the post."""
    return {key: value for key, value in _with_metadata(task).items() if key != "_timestamp"}


def _doccano_fields(example: Record) -> Record:
    return {"text" if key == "data" else key: value for key, value in _with_metadata(example).items()}


FORMATS = (
    Format(
        "Label Studio",
        "data, annotations | data, completions",
        own_fields=lambda task: task["data"] if isinstance(task["data"], dict) else {"text": task["data"]},
        choices=_label_studio_choices,
        in_tables=False,
    ),
    Format(
        "Label Studio",
        "annotation_id, annotator, lead_time",
        own_fields=lambda row: {key: row[key] for key in row if key not in _ABOUT_THE_ANNOTATION},
        choices=_flat_label_studio_choices,
    ),
    Format(
        "Prodigy",
        "_task_hash, answer | _input_hash, answer | _view_id, answer | text, label, answer=accept"
        " | text, label, answer=reject | text, label, answer=ignore",
        own_fields=_prodigy_fields,
        choices=_prodigy_choices,
    ),
    Format(
        "doccano",
        "text, label, Comments | text, cats, entities | text, annotations, annotation_approver",
        own_fields=_doccano_fields,
        choices=_doccano_choices,
    ),
    Format("doccano", "id, data, label", own_fields=_doccano_fields, choices=_doccano_choices),
)
