"""The choices in a labelling tool's export, as annotators' votes on our three questions."""

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from chtrumor_core.readers.formats.declaration import Choice
from chtrumor_core.readers.repair import storable
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.tables.columns import known_field
from chtrumor_core.readers.values import LABELS, header_key, label_word
from chtrumor_core.records.labels import NO, YES
from chtrumor_core.records.posts import ASKED, Question, Vote

_UNSPECIFIC_NAMES = ("label", "labels", "choice", "choices", "class", "answer")
_LONGEST_NAME = 80


def votes_in(
    choices: Iterable[Choice], tool: str, chosen: Mapping[str, str], log: FileLog
) -> tuple[Vote, ...]:
    """`chosen` maps a question to its name in the tool, as --column does."""
    votes = []
    for annotator, name, answer in choices:
        if answer is None:
            log.leave_out("labels of skipped or rejected tasks")
        elif question := _question(name, label_word(answer), chosen, log):
            label = LABELS[question][label_word(answer)]
            if annotator == "":
                annotator = PurePosixPath(log.name).stem
            # The tool's name keeps these votes apart from those of a person who logs in under the same name.
            voter = f"{storable(annotator or 'unnamed')[:_LONGEST_NAME]} ({tool})"
            if label is not None:
                value = (YES if label else NO) if isinstance(label, bool) else label.value
                votes.append(Vote(voter, question, value))
    return tuple(votes)


def _question(name: str, word: str, chosen: Mapping[str, str], log: FileLog) -> Question | None:
    fitting = [question for question in ASKED if word in LABELS[question]]
    named = [one for one in ASKED if header_key(chosen.get(one, "")) == header_key(name)]
    named = named or [one for one in ASKED if one == known_field(name) and one not in chosen]
    if named:
        fitting = [question for question in fitting if question in named]
    elif len(fitting) > 1:  # yes, no, true and false
        is_check_worthy = header_key(name) in _UNSPECIFIC_NAMES and word in ("yes", "no", "1", "0")
        fitting = [Question.CHECK_WORTHY] * is_check_worthy
        if is_check_worthy and Question.CHECK_WORTHY not in chosen:
            log.warn(f"{name!r} was read as check-worthiness. If it isn't, add --column check_worthy=.")
    if len(fitting) == 1:
        return fitting[0] if named or fitting[0] not in chosen else None
    log.note(
        f"labels under {name[:40]!r} were left out, as they answer no known question; if they do, add "
        f"--column check_worthy={name[:40]}, or the same with stance or veracity",
        word,
    )
    return None
