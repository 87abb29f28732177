"""Replaces accounts with @user1, @user2..., and removes the links and ids that would lead back to them."""

import re
from dataclasses import replace
from functools import cache

from spellchecker import SpellChecker

from chtrumor_core.records.cases import Case
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.writers.phones import MAYBE_A_PHONE, is_phone

# A shorter handle, written without its "@", is masked only as spelled: "WHO", but not "who".
_ANY_CASE_FROM = 5
_SHORTEST_BARE = 3
# A bare handle stays if it is a word with this count in the dictionary. Names rarely reach the second count.
_ORDINARY_WORD, _ORDINARY_CAPITALISED_WORD = 200, 10_000

# Thai and East Asian scripts are excluded, because they put no space after a word.
_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]"
_NAME = rf"{_LETTER}+(?:[.\-]{_LETTER}+)*"
_HOST = r"(?:[A-Za-z0-9\-]{1,63}\.){1,8}[A-Za-z]{2,24}"
_STARTS = rf"(?<!{_LETTER})"
_MENTION = rf"(?:[@＠]|{_STARTS}/?u/)(?P<mention>{_NAME}|\w+)(?P<server>@{_HOST})?"
_PARTS = (
    rf"(?P<link>(?:(?:https?|at)://|{_STARTS}(?:www\.|did:(?:plc|web):|{_HOST}/))\S*[^\s.,;:!?)\]'\"”’…])",
    rf"(?P<email>(?<![\w.+\-])[A-Za-z0-9_.+\-]+@{_HOST})",
    MAYBE_A_PHONE,
    _MENTION,
    rf"(?P<word>(?:tel|phone|ph|mob)(?=[.\-]\d)|{_NAME})",  # "Tel.555-0100" is not one word
)
_LONG_NUMBER = re.compile(r"\d{11,}")
_WORD_BOUNDARY = re.compile(r"(?<=_)|(?=_)|(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])")


def masked(case: Case) -> Case:
    """Returns the masked case.

    It keeps ids and times for ordering the posts, so callers must not print them.
    """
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

        languages = {"en", *(post.language for post in posts)} & set(SpellChecker.languages())
        self._dictionaries = [_dictionary(language) for language in languages]
        # These are also found inside a hashtag or a longer word, with or without their underscores.
        self._distinctive = {
            spelling: handle
            for handle in self._accounts
            for spelling in (handle.replace("_", ""), handle)
            if len(spelling) >= _ANY_CASE_FROM and not self._is_ordinary(spelling)
        }
        longest_first = map(re.escape, sorted(self._distinctive, key=len, reverse=True))
        self._inside = re.compile(f"({'|'.join(longest_first) or '(?!)'})", re.IGNORECASE)

    def post(self, post: Post) -> Post:
        return replace(
            post,
            author=post.author and self._alias(post.author).removeprefix("@"),
            text=self.text(post.text),
            quoted_text=post.quoted_text and self.text(post.quoted_text),
            url=None,
        )

    def text(self, text: str) -> str:
        """Masks a text in one pass, because a real account may be called user1."""
        return self._pattern.sub(self._replacement, text)

    def _replacement(self, found: re.Match[str]) -> str:
        if found["link"]:
            return "[link]"
        if found["phone"]:
            return "[phone]" if is_phone(found) else self._words(found[0])
        if found["email"]:
            return self._alias(found[0]) if found[0].casefold() in self._accounts else "[address]"
        if found["mention"]:
            handle, rest = self._mentioned(found)
            return self._alias(handle) + self._words(rest)
        return self._words(found["word"]) if found["word"] else self._alias(found["name"])

    def _mentioned(self, found: re.Match[str]) -> tuple[str, str]:
        """Splits a mention into the handle and the text that follows it, as in "@ann.Really?"."""
        name = found["mention"]
        if found["server"] or name.casefold() in self._accounts:
            return name + (found["server"] or ""), ""
        first = re.split(r"[.\-]", name)[0]
        is_one_name = first.casefold() not in self._accounts
        return (name, "") if is_one_name or name.endswith(".social") else (first, name[len(first) :])

    def _words(self, joined: str) -> str:
        if self._is_handle(joined):
            return self._alias(joined)
        if self._is_ordinary(joined):
            return joined
        return "".join(
            self._alias(self._distinctive.get(piece.casefold(), piece)) if at % 2 else self._parts(piece)
            for at, piece in enumerate(self._inside.split(joined))
        )

    def _parts(self, joined: str) -> str:
        """Finds short handles, as in "ann-ish" and "#TeamAnn"."""
        parts = []
        for word in re.split(r"([.\-])", joined):
            parts += [word] if self._is_handle(word) else _WORD_BOUNDARY.split(word)
        return "".join(self._alias(part) if self._is_handle(part) else _without_ids(part) for part in parts)

    def _is_handle(self, word: str) -> bool:
        if len(word) >= _ANY_CASE_FROM:
            is_known = word.casefold() in self._accounts
        else:
            is_known = len(word) >= _SHORTEST_BARE and bool(
                {word, word[0].lower() + word[1:]} & self._spelled
            )
        return is_known and not self._is_ordinary(word)

    def _is_ordinary(self, word: str) -> bool:
        """Whether it reads as a word of the language: "news" and "News" do, and @WHO's "WHO" does not."""
        if not (word.islower() or word.istitle() or (word.isupper() and word not in self._spelled)):
            return False
        least = _ORDINARY_CAPITALISED_WORD if word.istitle() else _ORDINARY_WORD
        return any(dictionary[word.lower()] >= least for dictionary in self._dictionaries)

    def _alias(self, handle: str) -> str:
        account = self._accounts.get(handle.casefold(), handle.casefold())
        return f"@user{self._numbers.setdefault(account, len(self._numbers) + 1)}"


@cache
def _dictionary(language: str) -> SpellChecker:
    return SpellChecker(language)


def _without_ids(word: str) -> str:
    return _LONG_NUMBER.sub(lambda number: number[0] if number[0].endswith("000000") else "[id]", word)
