"""Replaces accounts with @user1, @user2..., and removes the links and ids that would lead back to them."""

import re
from dataclasses import replace

from chtrumor_core.cases import Case
from chtrumor_core.posts import Post, Thread

# A shorter handle, written without its "@", is masked only as spelled: "WHO", but not "who".
_ANY_CASE_FROM = 5
_SHORTEST_BARE = 3

# Without the scripts that put no space after a word: Thai, and those of East Asia.
_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]"
_NAME = rf"{_LETTER}+(?:[.\-]{_LETTER}+)*"
_HOST = r"(?:[A-Za-z0-9\-]{1,63}\.){1,8}[A-Za-z]{2,24}"
_STARTS = rf"(?<!{_LETTER})"
_MENTION = rf"(?:[@＠]|{_STARTS}/?u/)(?P<mention>{_NAME}|\w+)(?P<server>@{_HOST})?"
_PARTS = (
    rf"(?P<link>(?:(?:https?|at)://|{_STARTS}(?:www\.|did:(?:plc|web):|{_HOST}/))\S*[^\s.,;:!?)\]'\"”’…])",
    rf"(?P<email>(?<![\w.+\-])[A-Za-z0-9_.+\-]+@{_HOST})",
    r"(?P<phone>(?<![\w.])(?:\+\d[\d ().\-]{7,16}\d|\(?\d{3,5}\)?[ .\-]?\d{3}[ .\-]\d{3,4}|\d{10})(?!\w))",
    _MENTION,
    rf"(?P<word>{_NAME})",
)
_LONG_NUMBER = re.compile(r"\d{11,}")


def masked(case: Case) -> Case:
    """Ids and times stay, to join and order the posts by. Whoever shows the result must not print them."""
    snapshot = case.snapshot
    mask = _Mask(case)
    thread = Thread(tuple(map(mask.post, snapshot.thread.posts)))
    claim = snapshot.findings.claim
    snapshot = replace(
        snapshot, thread=thread, findings=replace(snapshot.findings, claim=claim and mask.text(claim))
    )
    return replace(case, title=mask.text(case.title), note=mask.text(case.note), by="", snapshot=snapshot)


class _Mask:
    """Numbers the accounts as they first appear, so the source's author is @user1."""

    def __init__(self, case: Case) -> None:
        posts = case.snapshot.thread.posts
        authors = list(dict.fromkeys(post.author for post in posts if post.author))
        self._numbers: dict[str, int] = {}
        self._accounts = {author.casefold(): author.casefold() for author in authors}  # by any spelling
        self._spelled = set(authors)
        for author in authors:  # a mention may leave out the server
            name = re.split("@|\\.bsky\\.social$", author)[0]
            self._accounts.setdefault(name.casefold(), author.casefold())
            self._spelled.add(name)

        # Some files give a display name as the author.
        names = sorted((one for one in authors if not re.fullmatch(_NAME, one)), key=len, reverse=True)
        names = [re.escape(name) for name in names if len(name.strip()) > 1]
        whole_names = [rf"[@＠]?{_STARTS}(?P<name>{'|'.join(names)})(?!{_LETTER})"] if names else []
        self._pattern = re.compile("|".join([_PARTS[0], *whole_names, *_PARTS[1:]]), re.IGNORECASE)

        texts = [case.title, case.note, case.snapshot.findings.claim or ""]
        texts += [text for post in posts for text in (post.text, post.quoted_text or "")]
        for found in (one for text in texts for one in self._pattern.finditer(text) if one["mention"]):
            handle, _ = self._mentioned(found)
            self._accounts.setdefault(handle.casefold(), handle.casefold())
            self._spelled.add(handle)

    def post(self, post: Post) -> Post:
        return replace(
            post,
            author=post.author and self._alias(post.author).removeprefix("@"),
            text=self.text(post.text),
            quoted_text=post.quoted_text and self.text(post.quoted_text),
            url=None,
        )

    def text(self, text: str) -> str:
        """In one pass, since a real account may be called user1."""
        return self._pattern.sub(self._replacement, text)

    def _replacement(self, found: re.Match[str]) -> str:
        if found["link"]:
            return "[link]"
        if found["phone"]:
            return "[phone]"
        if found["email"]:
            return self._alias(found[0]) if found[0].casefold() in self._accounts else "[address]"
        if found["mention"]:
            handle, rest = self._mentioned(found)
            return self._alias(handle) + self._words(rest)
        return self._words(found["word"]) if found["word"] else self._alias(found["name"])

    def _mentioned(self, found: re.Match[str]) -> tuple[str, str]:
        """The handle, and what only follows it, as in "@ann.Really?"."""
        name = found["mention"]
        if found["server"] or name.casefold() in self._accounts:
            return name + (found["server"] or ""), ""
        first = re.split(r"[.\-]", name)[0]
        is_one_name = first.casefold() not in self._accounts
        return (name, "") if is_one_name or name.endswith(".social") else (first, name[len(first) :])

    def _words(self, joined: str) -> str:
        if self._is_handle(joined):
            return self._alias(joined)
        parts = re.split(r"([.\-])", joined)
        return "".join(
            self._alias(part) if self._is_handle(part) else _LONG_NUMBER.sub("[id]", part) for part in parts
        )

    def _is_handle(self, word: str) -> bool:
        if len(word) >= _ANY_CASE_FROM:
            return word.casefold() in self._accounts
        return len(word) >= _SHORTEST_BARE and word in self._spelled

    def _alias(self, handle: str) -> str:
        account = self._accounts.get(handle.casefold(), handle.casefold())
        return f"@user{self._numbers.setdefault(account, len(self._numbers) + 1)}"
