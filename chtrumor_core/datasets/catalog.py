"""Which public sets there are, who made them, and where they are published."""

from dataclasses import dataclass

from chtrumor_core.datasets import storage
from chtrumor_core.datasets.plain_tables import CHECKTHAT_2022_LANGUAGES
from chtrumor_core.errors import InputError


@dataclass(frozen=True, slots=True)
class RemoteFile:
    name: str
    url: str
    md5: str | None = None  # as its publisher states it
    optional: bool = False  # the set is usable when the server no longer has this file


@dataclass(frozen=True, slots=True, kw_only=True)
class Dataset:
    """A public set. Its labels are the work of the people in `credit`."""

    name: str
    title: str
    summary: str
    credit: str
    terms: str
    has_threads: bool
    labelled: bool = True  # False where only the texts are used
    splits: tuple[str, ...]
    optional_splits: tuple[str, ...] = ()  # those of `splits` that a whole copy may lack
    files: tuple[RemoteFile, ...]

    @property
    def required_splits(self) -> tuple[str, ...]:
        return tuple(split for split in self.splits if split not in self.optional_splits)

    @property
    def showcase_split(self) -> str:
        """The split to open in the dashboard: test where the stored set has one, else dev, else all."""
        at_hand = {*self.required_splits, *storage.stored_parts(self.name)}
        return next(split for split in ("test", "dev", "all") if split in at_hand)


_CHECKTHAT_2020 = "https://raw.githubusercontent.com/sshaar/clef2020-factchecking-task1/master"
_CHECKTHAT_2022 = (
    "https://gitlab.com/checkthat_lab/clef2022-checkthat-lab/clef2022-checkthat-lab"
    "/-/raw/main/task1/data/subtasks-{language}"
)
_ENGLISH_2022 = _CHECKTHAT_2022.format(language="english")
_SEMEVAL_TRAIN = "https://s3-eu-west-1.amazonaws.com/downloads.gate.ac.uk/pheme"
_SEMEVAL_TEST = "http://alt.qcri.org/semeval2017/task8/data/uploads"
_FIGSHARE = "https://ndownloader.figshare.com/files"


def _file_in(folder_url: str, name: str, *, optional: bool = False) -> RemoteFile:
    return RemoteFile(name, f"{folder_url}/{name}", optional=optional)


def _on_github(repository: str, commit: str, *paths: str) -> tuple[RemoteFile, ...]:
    folder = f"https://raw.githubusercontent.com/{repository}/{commit}"
    return tuple(RemoteFile(path.rpartition("/")[2], f"{folder}/{path}") for path in paths)


def _whole_repository(repository: str, commit: str) -> tuple[RemoteFile, ...]:
    name = repository.partition("/")[2]
    return (RemoteFile(f"{name}.zip", f"https://github.com/{repository}/archive/{commit}.zip"),)


_DATASETS = (
    Dataset(
        name="checkthat2020",
        title="CheckThat! 2020",
        summary="962 COVID tweets from March 2020, each marked as worth a fact-check or not.",
        credit="Shaar et al. 2020",
        terms="Free for research use",
        has_threads=False,
        splits=("train", "dev", "test"),
        files=(
            _file_in(f"{_CHECKTHAT_2020}/data", "v2.zip"),
            _file_in(f"{_CHECKTHAT_2020}/test-input", "test-input.zip"),
        ),
    ),
    Dataset(
        name="checkthat2022",
        title="CheckThat! 2022",
        summary="Over 2,000 COVID tweets, mostly from 2021, each marked as worth a fact-check or not.",
        credit="Nakov et al. 2022",
        terms="Free for research use; first released by Alam et al. 2021 under CC BY-NC-SA",
        has_threads=False,
        splits=("train", "dev", "dev_test", "test"),
        optional_splits=("dev_test", "test"),
        files=(
            _file_in(_ENGLISH_2022, "CT22_english_1A_checkworthy.zip"),
            _file_in(f"{_ENGLISH_2022}/test", "CT22_english_1A_checkworthy_test_gold.zip", optional=True),
            _file_in(_ENGLISH_2022, "CT22_english_1B_claim.zip", optional=True),
            _file_in(_ENGLISH_2022, "CT22_english_1C_harmful.zip", optional=True),
        ),
    ),
    Dataset(
        name="semeval2017",
        title="SemEval-2017 rumours",
        summary="325 Twitter conversations about news rumours, with stances and how each turned out.",
        credit="Derczynski et al. 2017",
        terms="Published for a research shared task; see the terms that come with it",
        has_threads=True,
        splits=("train", "dev", "test"),
        files=(
            _file_in(_SEMEVAL_TRAIN, "semeval2017-task8-dataset.tar.bz2"),
            _file_in(_SEMEVAL_TEST, "rumoureval2017-test.tar.bz2"),
            _file_in(_SEMEVAL_TEST, "subtaska.json"),
            _file_in(_SEMEVAL_TEST, "subtaskb.json"),
        ),
    ),
    Dataset(
        name="rumoureval2019",
        title="RumourEval 2019",
        summary="The SemEval-2017 conversations again, with more rumours from Reddit and Twitter.",
        credit="Gorrell et al. 2019",
        terms="CC BY 4.0",
        has_threads=True,
        splits=("train", "dev", "test"),
        optional_splits=("test",),
        files=(
            RemoteFile("rumoureval2019.tar.bz2", f"{_FIGSHARE}/16188500", "85b37dc70106c2b9f584e63164fcbb92"),
        ),
    ),
    Dataset(
        name="pheme",
        title="PHEME",
        summary="6,425 Twitter conversations from nine news events, with each rumour marked true, false or "
        "unverified.",
        credit="Kochkina, Liakata and Zubiaga 2018",
        terms="Labels under CC BY 4.0",
        has_threads=True,
        splits=("all",),
        files=(
            RemoteFile("PHEME_veracity.tar.bz2", f"{_FIGSHARE}/11767817", "11530d4c0c7127fc78bbc1e46f2498f8"),
        ),
    ),
    Dataset(
        name="covid-rumor",
        title="COVID-19 rumours",
        summary="About 1,300 COVID claims marked true, false or unverified, with the replies that they drew.",
        credit="Cheng et al. 2021",
        terms="MIT licence",
        has_threads=True,
        splits=("all",),
        files=(
            RemoteFile(
                "COVID-19-rumor-dataset-master.zip",
                "https://github.com/MickeysClubhouse/COVID-19-rumor-dataset/archive/refs/heads/master.zip",
            ),
        ),
    ),
    Dataset(
        name="twitter15-16",
        title="Twitter15 and Twitter16",
        summary="About 2,100 tweets without replies, for research. Rumours count as check-worthy.",
        credit="Ma, Gao and Wong 2017",
        terms="See the publisher's terms",
        has_threads=False,
        splits=("all",),
        files=(
            RemoteFile(
                "rumdetect2017.zip", "https://www.dropbox.com/s/7ewzdrbelpmrnxu/rumdetect2017.zip?dl=1"
            ),
        ),
    ),
    Dataset(
        name="checkthat2022-languages",
        title="CheckThat! 2022 in five languages",
        summary="15,000 Arabic, Bulgarian, Dutch, Spanish and Turkish tweets, each marked as worth a "
        "fact-check or not.",
        credit="Nakov et al. 2022",
        terms="Free for research use",
        has_threads=False,
        splits=("train", "dev"),
        files=tuple(
            _file_in(
                _CHECKTHAT_2022.format(language=language),
                f"CT22_{language}_{task}.zip",
                optional=task != "1A_checkworthy",
            )
            for language in CHECKTHAT_2022_LANGUAGES
            for task in ("1A_checkworthy", "1B_claim", "1C_harmful")
            if language != "spanish" or task == "1A_checkworthy"
        ),
    ),
    Dataset(
        name="checkthat2025",
        title="CheckThat! 2025 posts",
        summary="8,000 posts in 13 languages that fact-checkers checked. All count as check-worthy.",
        credit="Sundriyal, Chakraborty and Nakov 2025",
        terms="No terms are stated; downloaded from a third party's copy",
        has_threads=False,
        splits=("all",),
        files=_whole_repository("eduardo-morales/checkthat_2025", "48b4a35d2f1df99851442d22febf894906154082"),
    ),
    Dataset(
        name="claimbuster",
        title="ClaimBuster",
        summary="23,000 sentences of US presidential debates, each marked as worth a fact-check or not.",
        credit="Arslan et al. 2020",
        terms="No terms are stated in the third party's copy that is downloaded",
        has_threads=False,
        splits=("train", "test"),
        files=_whole_repository(
            "TonyTTTTT/Claim-Detection-in-Tweets", "b4a2fafae9851694012752e559632e755de4e068"
        ),
    ),
    Dataset(
        name="factchecktweet",
        title="FactCheckTweet",
        summary="3,000 tweets that fact-checks link to. All count as check-worthy, but some are evidence.",
        credit="Kazemi et al. 2022, split by Magomere et al. 2025",
        terms="For research use",
        has_threads=False,
        splits=("train", "dev"),
        files=_on_github(
            "JabezNzomo99/claim-matching-robustness",
            "d1b0f4ea66dd7d34d275146a5d1d2aabfa330534",
            "fact-check_tweet_dataset/FC-EN-Train_Queries.tsv",
            "fact-check_tweet_dataset/FC-EN-Dev_Queries.tsv",
        ),
    ),
    Dataset(
        name="constraint2021",
        title="Constraint 2021 posts",
        summary="8,000 COVID claims and official posts, without their labels, which follow the source.",
        credit="Patwa et al. 2021",
        terms="No terms are stated for the data; downloaded from a third party's copy",
        has_threads=False,
        labelled=False,
        splits=("all",),
        files=_on_github(
            "diptamath/covid_fake_news",
            "030deba36d118c124709fd72d7d5f14c7bc69053",
            "data/Constraint_Train.csv",
            "data/Constraint_Val.csv",
        ),
    ),
    Dataset(
        name="covidsenti",
        title="COVIDSenti",
        summary="90,000 short COVID tweets from early 2020, without labels.",
        credit="Naseem et al. 2021",
        terms="See the publisher's terms",
        has_threads=False,
        labelled=False,
        splits=("all",),
        files=_whole_repository("usmaann/COVIDSenti", "HEAD"),
    ),
    Dataset(
        name="scitweets",
        title="SciTweets",
        summary="1,261 tweets on science and on everyday life, without their labels.",
        credit="Hafid et al. 2022",
        terms="CC BY 4.0",
        has_threads=False,
        labelled=False,
        splits=("all",),
        files=_on_github(
            "AI-4-Sci/SciTweets", "5542b78c051b1964a4aacc58ef4333650988e56e", "annotations/annotations.tsv"
        ),
    ),
    Dataset(
        name="srq",
        title="Stance in Replies and Quotes",
        summary="5,000 replies and quotes on US politics, each with its stance to the tweet that it answers.",
        credit="Villa-Cox et al. 2020",
        terms="No terms are stated in the third party's copy that is downloaded",
        has_threads=True,
        splits=("all",),
        files=_whole_repository("jakeyap/Stance_Dataset_CMU", "dee0b7e8c37088403cd56059a24fe154bc01e9de"),
    ),
    Dataset(
        name="qazvinian2011",
        title="Rumor has it",
        summary="Tweets that endorse, deny or question three rumours of 2009, under a statement of each.",
        credit="Qazvinian et al. 2011",
        terms="MIT licence",
        has_threads=True,
        splits=("all",),
        files=_on_github(
            "vahedq/rumors",
            "0757b5be92a05ca315feacf5e8302977a69c104f",
            *(f"data/{rumour}.txt" for rumour in ("airfrance", "michelle", "palin")),
        ),
    ),
    Dataset(
        name="reddit-agreement",
        title="Reddit agreement",
        summary="2,900 Reddit replies on vaccines and masks that agree or disagree with a comment.",
        credit="Lei and Huang 2022",
        terms="No terms are stated",
        has_threads=True,
        splits=("all",),
        files=_on_github(
            "YuanyuanLei69/SubReddit_agreement_dataset",
            "692fbddc754c6a5ba1386d8305a0eb9d9bc2d45c",
            "SubReddit-CovidVaccine.csv",
            "SubReddit-MaskMandate.csv",
        ),
    ),
)

CATALOG: dict[str, Dataset] = {dataset.name: dataset for dataset in _DATASETS}

# The sets that hold the posts graded in assets/training/ranker.
GRADED_SOURCES = tuple(
    name for name in CATALOG if name not in ("semeval2017", "rumoureval2019", "srq", "qazvinian2011")
)


def named(name: str) -> Dataset:
    if name not in CATALOG:
        raise InputError(f"There is no data set called {name!r}. Choose one of: {', '.join(CATALOG)}.")
    return CATALOG[name]
