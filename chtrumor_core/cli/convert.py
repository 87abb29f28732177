"""`chtrumor convert`."""

from chtrumor_core.cli.inputs import PathsArgument
from chtrumor_core.cli.output import OutputOption, open_output
from chtrumor_core.cli.reading import print_report, reads_files
from chtrumor_core.readers import ReadOptions, ReadReport, read_posts
from chtrumor_core.writers import post_to_record, write_json_lines


@reads_files
def convert(
    paths: PathsArgument,
    output: OutputOption = None,
    *,
    options: ReadOptions,
) -> None:
    """Print posts as they are read, as JSON lines."""
    report = ReadReport()
    posts = read_posts(paths, options=options, report=report)
    with open_output(output, paths) as out:
        write_json_lines(map(post_to_record, posts), out)
    print_report(report)
