"""The questions as they are put, and what each answer means."""

from chtrumor_core.records.labels import ANSWERS, CANT_TELL, NO, OFF_TOPIC, OTHER_ANSWERS, YES
from chtrumor_core.records.posts import Question, Stance, Veracity
from chtrumor_core.ui.shared.labelling import button_word
from chtrumor_core.ui.shared.markup import escape

NAMES = {Question.CHECK_WORTHY: "Check-worthiness", Question.STANCE: "Stance", Question.VERACITY: "Veracity"}
PROMPTS = {
    Question.CHECK_WORTHY: "Is this post worth a fact-check?",
    Question.STANCE: "What is this post's stance towards the claim?",
    Question.VERACITY: "Is the claim in this post true?",
}
_PRINCIPLES = {
    Question.CHECK_WORTHY: "Judge whether it deserves a check, not whether it is true.",
    Question.STANCE: "Judge the stance towards the claim, not towards the parent. "
    "“Exactly!” under a denial denies. A source usually supports its own claim.",
    Question.VERACITY: "Judge the claim as it stood when it was posted, by evidence and not by the mood of "
    "the replies. Put your source in a comment.",
}
_MEANINGS: dict[Question, dict[str, str]] = {
    Question.CHECK_WORTHY: {
        YES: "It makes a specific, checkable claim that may well be false or misleading, "
        "and that matters if it is believed.",
        NO: "A routine headline or official count, an opinion, a joke, personal news, or a harmless claim.",
    },
    Question.STANCE: {
        Stance.SUPPORT: "It says or implies that the claim is true.",
        Stance.DENY: "It says or implies that the claim is false.",
        Stance.QUERY: "It asks for evidence, or whether the claim is true.",
        Stance.COMMENT: "It reacts, but takes no side on whether the claim is true.",
    },
    Question.VERACITY: {
        Veracity.TRUE: "Reliable evidence confirms it.",
        Veracity.FALSE: "Reliable evidence refutes it.",
        Veracity.UNVERIFIED: "You looked, and the evidence doesn't settle it.",
        OFF_TOPIC: "It makes no claim, or is spam, or has nothing to do with this stream's subject.",
    },
}
_FOR_EVERY_QUESTION = {
    CANT_TELL: "You would need a picture, a link or a language that you don't have.",
    OFF_TOPIC: "Spam, or nothing to do with this stream's subject.",
}


def guidelines_html(question: Question) -> str:
    own = _FOR_EVERY_QUESTION | _MEANINGS[question]
    meanings = "".join(
        f"<dt>{escape(button_word(answer))}</dt><dd>{escape(own[answer])}</dd>"
        for answer in (*ANSWERS[question], *OTHER_ANSWERS)
    )
    principle = escape(_PRINCIPLES[question])
    return f'<aside class="guidelines"><b>Guidelines</b><p>{principle}</p><dl>{meanings}</dl></aside>'
