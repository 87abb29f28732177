import pytest

from chtrumor_core.ui.shared import markup


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Run `chtrumor import <file>`.", "Run <code>chtrumor import &lt;file&gt;</code>."),
        ("Set `SOME_KEY` first.", "Set <code>SOME_KEY</code> first."),
        ("a`b.csv and c`d.csv are empty.", None),
        ("There is no stream called “`chtrumor tips`”.", None),
        ("“it`s” is gone. See `chtrumor streams`.", "“it`s” is gone. See <code>chtrumor streams</code>."),
    ],
)
def test_only_our_own_backticks_mark_code(monkeypatch, text, shown):
    drawn = []
    monkeypatch.setattr(markup.st, "html", drawn.append)
    markup.show_note(text)
    markup.show_message("info", text)
    assert [f">{shown or text}</div>" in one for one in drawn] == [True, True]
