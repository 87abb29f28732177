"""The case studies that come with the product."""

import io

from chtrumor_core.desk.cases import cases
from chtrumor_core.desk.cases.examples import add_examples, missing_examples
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from tests.workspaces import assert_sound


def test_the_examples_are_added_once_up_to_date_and_the_last_is_a_mistake(store):
    add_examples(store)
    add_examples(store)
    added = [cases.find_case(store, one.id) for one in cases.all_cases(store)]
    right = [case.snapshot.reading.verdict == case.snapshot.findings.file_verdict for case in added]
    assert right == [True, True, False]
    assert not missing_examples(store)
    for case in added:
        assert case.snapshot.reading.verdict and case.snapshot.study.without
        assert all(post.invented for post in case.snapshot.thread.posts)
        assert cases.changes(store, case, find_model(ModelKind.THREAD, "default")).reasons == ()
        cases.export_case(store, case.id, out := io.BytesIO())
        assert case.snapshot.thread.source.author.encode() in out.getvalue()
    assert_sound(store)


def test_an_example_that_was_deleted_can_be_added_again(store):
    add_examples(store)
    cases.delete_case(store, cases.all_cases(store)[0].id)
    assert len(missing_examples(store)) == 1
    add_examples(store)
    assert len(cases.all_cases(store)) == 3
