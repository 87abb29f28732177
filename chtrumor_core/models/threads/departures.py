"""How a thread model differs from the paper's Coupled Hierarchical Transformer, for its card."""

from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.threads.presets import PRESETS
from chtrumor_core.models.threads.settings import ThreadSettings

# A sentence for each setting, used where it is not the paper's. `{0}` is ours, and `{1}` the paper's.
WORDING = {
    "encoder": "The encoder is as named above, not bert-base-uncased tuned in full.",
    "tokens_per_post": "A post has up to {0} tokens, not {1}.",
    "posts_per_subthread": "The number of posts in a subthread is {0}, not {1}.",
    "training_subthreads": "Training reads up to {0} subthreads of a thread, not {1}.",
    "heads": "The global layers have {0} heads, not {1}.",
    "dropout": "Dropout is {0}, not {1}.",
    "preprocessing": "Links and handles become placeholders, and the handles that open a reply are dropped.",
    "pack_posts": "Posts are not padded to one length.",
    "post_slot": "A post's [CLS] slot also holds the mean of its tokens.",
    "reads_context": (
        "A subthread is one reply with its source and its parent, and only the reply's states go on. The "
        "encoder is tuned on stances first, and the stance layer then corrects that output's logits."
    ),
    "width": "The global layers are {0} wide, behind a linear projection.",
    "cues": "A post's place in the thread, and a few lexical cues, are added to its states.",
    "more_cues": "So are sixteen more cues from its wording.",
    "tasks": "It learns {0} alone.",
    "global_layers": "There is no global layer, and only the first subthread is read.",
    "cross_task": "There is no cross-task Transformer.",
    "post_attention": "There is no post-level attention.",
    "stance_weighting": "In the loss, a stance weighs its inverse frequency to the power {0:g}.",
    "veracity_weighting": "In the loss, a veracity weighs its inverse frequency to the power {0:g}.",
    "reply_vote": "A linear model of the replies' wording, fitted within events, adds to the verdict.",
    "pooled": (
        "The post-level attention pools the posts' stances alone, and the verdict reads the source as the "
        "encoder gave it. So a reply reaches the verdict only by its stance and its attention."
    ),
    "balances_events": "In training, verdicts weigh alike within an event, and some replies are left out.",
    "source_hidden": "The source's own states are blanked in {0:.0%} of the training threads.",
    "resampled": "For each real training thread, {0:g} more are made from replies that lean one way.",
    "other_languages": "A second encoder reads the posts that are not in English.",
    "highest_temperature": "Calibration divides the verdict's logits by at most {0:g}.",
    "fewest_replies": "It gives no verdict on fewer than {0} replies.",
    "least_confidence": "It gives no verdict where the likeliest is under {0:.0%}.",
}


def departures(settings: ThreadSettings, schedule: Schedule) -> list[str]:
    paper = PRESETS["paper"]
    pairs = {name: (getattr(settings, name), getattr(paper.settings, name)) for name in WORDING}
    if settings.balances_events:  # which takes the place of those weights
        del pairs["veracity_weighting"]
    found = [WORDING[name].format(ours, theirs) for name, (ours, theirs) in pairs.items() if ours != theirs]
    if schedule.learning_rate != paper.schedule.learning_rate:
        found.append(
            f"The learning rate is {schedule.learning_rate:g}, not {paper.schedule.learning_rate:g}."
        )
    if settings.tasks == "both" and schedule.batch_size != paper.schedule.batch_size:
        found.append(f"A batch has {schedule.batch_size} threads, not {paper.schedule.batch_size}.")
    if settings.tasks != "veracity":
        found.append("The stance loss is divided by the mean number of labelled posts in a thread.")
    if settings.post_attention and settings.tasks != "stance":
        found.append("The source takes part in the post-level attention, as in Figure 6.")
    if settings.global_layers:
        found.append("Once trained, it reads posts past the paper's 102.")
    return [*found, "Dropout on the encoder's states uses one mask for a whole thread."]
