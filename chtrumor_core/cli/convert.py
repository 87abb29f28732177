"""`chtrumor convert`."""

from chtrumor_core.cli.inputs import PathsArgument
from chtrumor_core.cli.output import OutputOption, open_output
from chtrumor_core.cli.reading import (
    ColumnOption,
    DayFirstOption,
    EncodingOption,
    SheetOption,
    print_report,
    read_options,
)
from chtrumor_core.readers import ReadReport, read_posts
from chtrumor_core.writers import post_to_record, write_json_lines


def convert(
    paths: PathsArgument,
    output: OutputOption = None,
    column: ColumnOption = None,
    day_first: DayFirstOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
) -> None:
    """Print posts as they are read, as JSON lines."""
    report = ReadReport()
    posts = read_posts(paths, options=read_options(column, day_first, encoding, sheet), report=report)
    with open_output(output, paths) as out:
        write_json_lines(map(post_to_record, posts), out)
    print_report(report)
