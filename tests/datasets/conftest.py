"""Tiny invented sets in the published layouts, and a loopback server that stands in for the publishers."""

import hashlib
import io
import json
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from chtrumor_core.datasets import CATALOG
from chtrumor_core.datasets.plain_tables import TABLES

FIRST_ID = 1240000000000000001


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def as_json(value):
    return json.dumps(value).encode()


def tweet(number, parent=None):
    return {
        "id_str": str(FIRST_ID + number),
        "text": f"Invented tweet {number}",
        "created_at": f"Tue Mar 17 10:{number:02}:00 +0000 2020",
        "in_reply_to_status_id_str": None if parent is None else str(FIRST_ID + parent),
        "user": {"screen_name": f"account{number}", "followers_count": 100 + number},
    }


def table(label, first, topic="topic_id"):
    rows = [f"{topic}\ttweet_id\ttweet_url\ttweet_text\t{label}"]
    rows += [f"covid-19\t{FIRST_ID + n}\t\tTable text {n}\t{int(n == first)}" for n in (first, first + 1)]
    return "\n".join(rows).encode() + b"\n"


def thread(folder, number, source_folder="source-tweet", reply_folder="replies"):
    source, reply = FIRST_ID + number, FIRST_ID + number + 1
    return {
        f"{folder}/{source}/{source_folder}/{source}.json": as_json(tweet(number)),
        f"{folder}/{source}/{reply_folder}/{reply}.json": as_json(tweet(number + 1, parent=number)),
        f"{folder}/{source}/structure.json": as_json({source: {reply: []}}),
    }


def stances(number):
    return {FIRST_ID + number: "support", FIRST_ID + number + 1: "query"}


def veracity(number, label):
    return {FIRST_ID + number: label}


def key_2019(number, label):
    return as_json({"subtaskaenglish": stances(number), "subtaskbenglish": veracity(number, label)})


def checkthat2020():
    training = {
        "v2/training_v2.tsv": table("check_worthiness", 0),
        "v2/training_v2.json": as_json(tweet(0)) + b"\n",
        "v2/dev_v2.tsv": table("check_worthiness", 10),
    }
    test = {"test-input/test-gold.tsv": table("claim_worthiness", 20)}
    return {"v2.zip": zipped(training), "test-input.zip": zipped(test)}


def checkthat2022():
    def task(name, **splits):
        return zipped(
            {f"{name}_{split}.tsv": table("class_label", n, "topic") for split, n in splits.items()}
        )

    main, claim = "CT22_english_1A_checkworthy", "CT22_english_1B_claim"
    return {
        f"{main}.zip": task(main, train=0, dev=10, dev_test=30),
        f"{main}_test_gold.zip": task(main, test_gold=20),
        f"{claim}.zip": task(claim, train=40),
    }


def semeval2017():
    root = "semeval2017-task8-dataset"
    training = {
        **thread(f"{root}/rumoureval-data/flood", 0),
        **thread(f"{root}/rumoureval-data/fire", 10),
        f"{root}/traindev/rumoureval-subtaskA-train.json": as_json(stances(0)),
        f"{root}/traindev/rumoureval-subtaskB-train.json": as_json(veracity(0, "true")),
        f"{root}/traindev/rumoureval-subtaskA-dev.json": as_json(stances(10)),
        f"{root}/traindev/rumoureval-subtaskB-dev.json": as_json(veracity(10, "unverified")),
    }
    return {
        f"{root}.tar.bz2": tarred(training, "bz2"),
        "rumoureval2017-test.tar.bz2": tarred(thread("semeval2017-task8-test-data", 20), "bz2"),
        "subtaska.json": as_json(stances(20)),
        "subtaskb.json": as_json(veracity(20, "false")),
    }


def rumoureval2019():
    train, test = "rumoureval-2019-training-data", "rumoureval-2019-test-data"
    training = {
        **thread(f"{train}/twitter-english/flood", 0),
        **thread(f"{train}/twitter-english/fire", 10),
        f"{train}/train-key.json": key_2019(0, "true"),
        f"{train}/dev-key.json": key_2019(10, "unverified"),
    }
    outer = {
        f"rumoureval2019/{train}.zip": zipped(training),
        f"rumoureval2019/{test}.zip": zipped(thread(f"{test}/twitter-en-test-data/storm", 20)),
        "rumoureval2019/final-eval-key.json": key_2019(20, "false"),
    }
    return {"rumoureval2019.tar.bz2": tarred(outer, "bz2")}


def pheme():
    rumours = "all-rnr-annotated-threads/flood-all-rnr-threads/rumours"
    files = {
        "._all-rnr-annotated-threads": b"\0\5\26\7",
        **thread(rumours, 20, "source-tweets", "reactions"),
        f"{rumours}/{FIRST_ID + 20}/annotation.json": as_json({"misinformation": 1, "true": 0}),
    }
    return {"PHEME_veracity.tar.bz2": tarred(files, "gz")}


def covid_rumor():
    folder = "COVID-19-rumor-dataset-master/Data/twitter"
    claims = (
        "\ufeffNo.,label,content,source,sentiment\n"
        "1,T,A claim without replies,111,3\n"
        '2,F,"They say qwertyu soup, hot, cures it",222,3\n'
        "3,U,A second claim about the same tweet,222,3\n"
    )
    replies = (
        "Twitter ID,release date,comment,time,replies,retweets,likes,timestamp,stance\n"
        "222,Thu Mar 12 2020,Says who?,Thu Mar 12 20:52:38 +0000 2020,0,0,0,28:07.4,Query \n"
        "222,Thu Mar 12 2020,,Thu Mar 12 20:53:00 +0000 2020,0,0,0,28:07.4,comment\n"
        "222,Thu Mar 12 2020,I like soup,Thu Mar 12 20:54:00 +0000 2020,0,0,0,28:07.4,coment\n"
    )
    files = {f"{folder}/Twitter.csv": claims, f"{folder}/222.csv": replies}
    return {"COVID-19-rumor-dataset-master.zip": zipped(files)}


def twitter15_16():
    files = {}
    for year, number in (("twitter15", 0), ("twitter16", 1)):
        folder, first = f"rumor_detection_acl2017/{year}", FIRST_ID + number
        files[f"{folder}/label.txt"] = f"false:{first}\nnon-rumor:{first + 10}\n"
        files[f"{folder}/source_tweets.txt"] = (
            f"{first}\tan invented rumour URL\n{first + 10}\tsoup &amp; bread\n"
        )
    return {"rumdetect2017.zip": zipped(files)}


def plain_tables():
    languages = {}
    for number, file in enumerate(CATALOG["checkthat2022-languages"].files):
        name = file.name.removesuffix(".zip")
        splits = {"train": 100 + 4 * number, "dev": 102 + 4 * number}
        languages[file.name] = zipped(
            {f"{name}_{s}.tsv": table("class_label", n, "topic") for s, n in splits.items()}
        )
    thrice = "An invented post that its publisher has stored three times over. " * 3 + "None"
    normalised = {
        f"task2/{table.names[0]}": f"post,normalized claim\n{thrice},A claim\n"
        for table in TABLES["checkthat2025"]["all"]
    }
    debate = "Sentence_id,Text,Verdict\n1,Wages fell by half.,1\n2,Thank you.,-1\n"
    reply = {"response_id": "12", "target_id": "11", "label": "Explicit_Denial", "event": "Flood"}
    reply |= {"target_text": "The dam broke", "response_text": "It did not"}
    on_a_rumour = b'2009-06-16 10:54:58\twren\tThat is "made up\t12\n2009-06-16 10:55:00\tpike\tLunch\t0\n'
    on_reddit = b"quote_text,response_text,relation\nMasks itch,They do,2\n"
    return {
        "checkthat2022-languages": languages,
        "checkthat2025": {"checkthat_2025.zip": zipped(normalised)},
        "claimbuster": {
            "Claim-Detection-in-Tweets.zip": zipped(
                {"a/crowdsourced.csv": debate, "a/groundtruth.csv": debate}
            )
        },
        "factchecktweet": {
            f"FC-EN-{split}_Queries.tsv": b'iclaim_id\ticlaim\n1.2e+18\t"Two\nlines"\n'
            for split in ("Train", "Dev")
        },
        "constraint2021": {
            f"Constraint_{split}.csv": b"id,tweet,label\n1,Soup,fake\n" for split in ("Train", "Val")
        },
        "covidsenti": {"COVIDSenti.zip": zipped({"a/COVIDSenti.csv": "tweet,label\nSoup &amp; bread,neu\n"})},
        "scitweets": {"annotations.tsv": b"tweet_id\ttext\n1\tKnees are sore\n"},
        "srq": {"Stance_Dataset_CMU.zip": zipped({"a/stance_dataset.json": as_json(reply)})},
        "qazvinian2011": {f"{rumour}.txt": on_a_rumour for rumour in ("airfrance", "michelle", "palin")},
        "reddit-agreement": {
            f"SubReddit-{forum}.csv": on_reddit for forum in ("CovidVaccine", "MaskMandate")
        },
    }


@pytest.fixture
def published():
    """Set name -> file name -> bytes."""
    makers = (checkthat2020, checkthat2022, semeval2017, rumoureval2019, pheme, covid_rumor, twitter15_16)
    return {make.__name__.replace("_", "-"): make() for make in makers} | plain_tables()


@pytest.fixture
def saved(published, tmp_path):
    """A folder with every set's files, as a browser would save them."""
    for name, files in published.items():
        (tmp_path / "saved" / name).mkdir(parents=True)
        for file, content in files.items():
            (tmp_path / "saved" / name / file).write_bytes(content)
    return tmp_path / "saved"


class Publisher(BaseHTTPRequestHandler):
    """Serves bytes. A function in their place answers by itself."""

    def do_GET(self):
        _, name, file = self.path.split("/")
        content = self.server.published[name].get(file)
        if content is None:
            self.send_error(404)
        elif callable(content):
            content(self)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def mirror(published, monkeypatch):
    """Always on, so that no test here can reach a real address."""
    for name, dataset in CATALOG.items():
        files = [
            replace(file, md5=file.md5 and hashlib.md5(published[name][file.name]).hexdigest())
            for file in dataset.files
        ]
        monkeypatch.setitem(CATALOG, name, replace(dataset, files=tuple(files)))
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.published = published
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("CHTRUMOR_DATASETS_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture
def workspace_files(home):
    return lambda: {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
