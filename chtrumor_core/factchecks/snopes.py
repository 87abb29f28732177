"""The Snopes claims of CheckThat! 2020, task 2."""

import tempfile
from pathlib import Path

from chtrumor_core.datasets.catalog import Dataset, RemoteFile
from chtrumor_core.datasets.fetch import fetch
from chtrumor_core.errors import DownloadError, InputError
from chtrumor_core.factchecks.reading import read_fact_checks
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.records.fact_checks import FactCheck

_FILE = RemoteFile(
    "v3.zip", "https://raw.githubusercontent.com/sshaar/clef2020-factchecking-task2/master/data/v3.zip"
)
SNOPES = Dataset(
    name="checkthat2020-claims",
    title="Snopes (CheckThat! 2020)",
    summary="About 10,000 claims that Snopes checked before COVID, without ratings, dates or links.",
    credit="Shaar et al. 2020",
    terms="Free for research use",
    has_threads=False,
    splits=("all",),
    files=(_FILE,),
)


def download_snopes(report: ReadReport, progress: Progress) -> list[FactCheck]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            fetch(SNOPES, _FILE, Path(folder), progress)
            return list(read_fact_checks([Path(folder) / _FILE.name], report=report))
        except (DownloadError, InputError) as error:
            cause = str(error).partition(" Nothing was changed.")[0]  # what follows is advice about posts
            raise DownloadError(
                f"{cause} Try again, or save {_FILE.url} with a browser and import it as a file."
            ) from error
