"""The Queue's counts of denials, and the order by them."""

from dataclasses import replace

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims import claims
from chtrumor_core.desk.queue.queue import denial_counts, queue_page, unread_count
from chtrumor_core.records.denials import Denials
from chtrumor_core.records.posts import Question, Stance, Thread
from chtrumor_core.records.predictions import CantJudge
from chtrumor_core.store.engine import migration
from chtrumor_core.store.predictions import predictions
from chtrumor_core.store.queue.query import QueueQuery, Sort
from chtrumor_core.ui.queue.denials import denial_chip
from tests.cases.saved import read, reading_of
from tests.workspaces import RANKER, READER, add, post, score, thread_of, tweet_id


def conversation(source, denying, replies, **fields):
    texts = ["not true"] * denying + ["hm"] * (replies - denying)
    return [post(source, **fields), *(post(source + n, source, text=text) for n, text in enumerate(texts, 1))]


def counts(store, stream, source=0, model_id=READER):
    return denial_counts(store, stream.id, model_id, [tweet_id(source)])[tweet_id(source)]


def order(store, stream, **asked):
    query = QueueQuery(
        stream_id=stream.id, model_id=RANKER, thread_model_id=READER, sort=Sort.DENIALS, **asked
    )
    return [int(entry.scored.post.id) - int(tweet_id(0)) for entry in queue_page(store, query, 1).entries]


def test_many_denials_come_before_a_high_share_of_few_and_unread_threads_come_last(store):
    shapes = {100: (1, 1), 200: (12, 30), 300: (4, 4), 400: (0, 9), 500: (3, 3), 600: (0, 0), 700: (13, 90)}
    stream = add(
        store, "tips", [one for source, shape in shapes.items() for one in conversation(source, *shape)]
    )
    score(store, {source: 1 - source / 1000 for source in shapes} | {500: 0.99})
    assert order(store, stream) == [500, 100, 200, 300, 400, 600, 700]
    for source in (100, 200, 300, 400, 700):
        read(store, source=source)
    assert order(store, stream) == [200, 300, 700, 100, 400, 500, 600]
    assert order(store, stream, denial_share=0.4) == [200, 300, 100]
    assert unread_count(store, stream.id, READER) == 1


def test_a_claims_card_shows_the_post_that_earned_its_place(store):
    same = {"text": "Garlic water cures the virus overnight"}
    posts = [*conversation(0, 0, 2, language="en", **same), *conversation(10, 5, 6, **same)]
    stream = add(store, "tips", posts + conversation(20, 1, 6, language="en"))
    score(store, {0: 0.9, 10: 0.2, 20: 0.95})
    claims.claims_of(store, [tweet_id(number) for number in (0, 10, 20)])
    for source in (0, 10, 20):
        read(store, source=source)
    assert order(store, stream, grouped=True) == [10, 20]
    assert order(store, stream, grouped=True, language="en") == [20, 0]


def test_labels_overrule_the_model_and_an_unread_thread_shows_no_zero(store):
    stream = add(store, "tips", conversation(0, 2, 5, text="not true"))
    assert "not read yet" in denial_chip(counts(store, stream))
    annotate(store, tweet_id(5), Question.STANCE, "deny", "ann")
    assert ">1 of 1 labelled denies<" in denial_chip(counts(store, stream))
    read(store)
    assert ">3 of 5 deny<" in denial_chip(counts(store, stream))
    annotate(store, tweet_id(1), Question.STANCE, "query", "ann")
    annotate(store, tweet_id(2), Question.STANCE, "cant_tell", "ann")
    assert counts(store, stream) == Denials(denying=2, known=5, labelled=2, replies=5, is_read=True)
    assert not counts(store, stream, model_id="thread-other").is_read
    add(store, "tips", [post(6, parent=0)])
    assert counts(store, stream) == Denials(denying=1, known=2, labelled=2, replies=6, is_read=False)


def test_a_files_labels_count_in_its_own_stream_and_past_the_models_limit(store):
    posts = conversation(0, 1, 5)
    plain = add(store, "plain", posts)
    gold = add(store, "gold", [replace(one, stance=Stance.DENY) for one in (posts[0], posts[2], posts[5])])
    thread = thread_of(store, tweet_id(0))
    with store.writing() as connection:
        predictions.save_reading(connection, READER, thread, reading_of(Thread(thread.posts[:4]), left_out=2))
    assert [(one.denying, one.known) for one in (counts(store, plain), counts(store, gold))] == [
        (1, 3),
        (3, 4),
    ]


def test_a_thread_in_which_no_reply_can_be_judged_counts_as_read(store):
    stream = add(store, "tips", conversation(0, 1, 3))
    thread = thread_of(store, tweet_id(0))
    reading = reading_of(thread)
    unjudged = tuple(replace(one, cant_judge=CantJudge.UNKNOWN_LANGUAGE) for one in reading.posts)
    with store.writing() as connection:
        predictions.save_reading(connection, READER, thread, replace(reading, posts=unjudged))
    assert counts(store, stream) == Denials(denying=0, known=0, labelled=0, replies=3, is_read=True)
    assert "judge the replies" in denial_chip(counts(store, stream))


def test_the_migration_counts_the_readings_that_were_already_stored(store):
    stream = add(store, "tips", conversation(0, 2, 5, text="not true"))
    read(store)
    with store.rebuilding() as connection:
        connection.exec_driver_sql("DROP TABLE read_denials")
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '0010'")
        migration.upgrade(connection, "0011")
    assert counts(store, stream) == Denials(denying=2, known=5, labelled=0, replies=5, is_read=True)
