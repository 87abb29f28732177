from streamlit.testing.v1 import AppTest

from chtrumor_core.desk.cases import cases
from tests.cases.saved import POSTS, read
from tests.workspaces import add, only_sqlite, post


def thread_page(store):
    from chtrumor_core.desk.posts.conversation import open_conversation
    from chtrumor_core.ui.cases import save_case_button
    from tests.cases.saved import POSTS, model

    save_case_button(store, open_conversation(store, POSTS[0].id, "", model().id), model())


@only_sqlite
def test_the_dialog_stays_open_while_a_reply_arrives_and_saves_what_was_shown(store):
    add(store, "tips", POSTS)
    app = AppTest.from_function(thread_page, args=(store,), default_timeout=60).run()
    assert app.button(key="save-case").disabled
    read(store)
    app.run().button(key="save-case").click().run()
    add(store, "tips", [post(7, parent=0)])
    app.run().text_input[0].set_value("Wells")
    next(button for button in app.button if button.label == "Save").click().run()
    assert [(one.title, one.replies) for one in cases.all_cases(store)] == [("Wells", 6)]
    assert not app.run().text_input
