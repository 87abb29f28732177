"""`chtrumor group`."""

from enum import StrEnum

import chtrumor_core
from chtrumor_core.cli.inputs import PathsArgument, posts_in
from chtrumor_core.cli.output import OutputOption, note, open_output, terminal_progress
from chtrumor_core.cli.reading import reads_files
from chtrumor_core.cli.tables import write_text_table
from chtrumor_core.phrasing import counted
from chtrumor_core.readers import ReadOptions
from chtrumor_core.writers import write_json_lines


class GroupFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


@reads_files
def group(
    paths: PathsArgument,
    format: GroupFormat = GroupFormat.TABLE,
    output: OutputOption = None,
    *,
    options: ReadOptions,
) -> None:
    """Group posts into claims (repeats) and stories (one rumour in any wording or language)."""
    posts = posts_in(paths, options)
    with open_output(output, paths) as out:
        with terminal_progress() as progress:
            grouped = chtrumor_core.group(posts, progress=progress)
        if format is GroupFormat.JSONL:
            write_json_lines(
                ({"id": one.post.id, "claim": one.claim, "story": one.story} for one in grouped), out
            )
        else:
            rows = [(one.post.id, one.claim, one.story, one.post.text) for one in grouped]
            write_text_table(("id", "claim", "story", "text"), rows, out)
    claims, stories = len({one.claim for one in grouped}), len({one.story for one in grouped})
    groups = f"{counted(claims, 'claim')} and {counted(stories, 'story', 'stories')}"
    note(f"{counted(len(grouped), 'post')} in {groups}.")
