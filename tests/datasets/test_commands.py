import subprocess
import sys

from chtrumor_core import datasets
from tests.commands.conftest import chtrumor

__all__ = ["chtrumor"]


def test_the_list_gives_state_credit_and_terms(saved, chtrumor):
    assert not chtrumor("datasets", "add", "semeval2017", *(saved / "semeval2017").iterdir()).failed

    listing = chtrumor("datasets").out

    assert listing == chtrumor("datasets", "list").out
    assert "semeval2017: ready (train, dev, test)" in listing
    assert "pheme: not downloaded" in listing
    assert all(
        dataset.credit in listing and dataset.terms in listing for dataset in datasets.CATALOG.values()
    )


def test_download_skips_what_is_there_unless_asked(published, chtrumor):
    assert not chtrumor("datasets", "download", "checkthat2020", "covid-rumor").failed
    assert datasets.is_present("checkthat2020")
    assert datasets.is_present("covid-rumor")

    published["checkthat2020"].clear()
    assert "already in the workspace" in chtrumor("datasets", "download", "checkthat2020").out
    refused = chtrumor("datasets", "download", "checkthat2020", "--again")
    assert refused.failed
    assert "404" in refused.err


def test_a_typo_is_reported_before_any_download(chtrumor):
    refused = chtrumor("datasets", "download", "checkthat2020", "phem")
    assert refused.failed
    assert "'phem'" in refused.err
    assert not datasets.is_present("checkthat2020")


def test_listing_imports_nothing_heavy():
    program = "import sys, chtrumor_core.datasets; print(*{'torch', 'pandas', 'requests'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
