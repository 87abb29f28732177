"""Decides which posts are the same, and gives every other post an id of its own.

A post is identified by a namespace and its id as written. Its parent and conversation ids share that
namespace. The namespace is a platform when the post's record says so, and otherwise its file.

A post keeps the id as written unless another namespace has used that id, for a post or in a link to one.
Then the id gets its own namespace's suffix: "7" becomes "7~2" or "7~reddit".
"""

import hashlib
import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from chtrumor_core.records.copies import have_same_text, words_key
from chtrumor_core.records.posts import FILE, MASTODON, Post, is_content_id, is_distinctive_id

# A file is recognised by this many of its first rows.
_ROWS_COMPARED = 20_000
_NAMESPACES_COMPARED = 3
# Two files must share this many characters to be one, since "Source?" is row 2 of many.
_LEAST_EVIDENCE = 40
_SHORTEST_PLATFORM_ID = 6  # Reddit's


class Link(NamedTuple):
    target: str
    namespace: str  # of the post that links to the target
    is_parent: bool  # else the target is that post's conversation


class KnownPosts(Protocol):
    """The posts that already have their ids: those in the database, or those of the files read so far."""

    def posts(self, ids: Iterable[str]) -> Mapping[str, Post]: ...

    def links_to(self, ids: Iterable[str]) -> Iterable[Link]:
        """Returns the links to these ids from other posts."""

    def namespaces_with_rows(self, row_keys: Iterable[int]) -> Counter[str]: ...

    def has_suffixed_posts(self, namespace: str) -> bool: ...

    def size(self, namespace: str, at_most: int) -> int: ...

    def new_file_namespace(self) -> str: ...


def suffix(namespace: str) -> str:
    return "~" + namespace.removeprefix(FILE).replace("https://", "")


def written_id(post: Post) -> str:
    return post.id.removesuffix(suffix(post.namespace))


def row_key(post: Post) -> int | None:
    """A post whose id has a suffix is found by this hash when its file is read again."""
    return _row_hash(written_id(post), post.text) if "~" in post.id and written_id(post) != post.id else None


def _row_hash(post_id: str, text: str) -> int:
    digest = hashlib.sha256(f"{post_id}\n{words_key(text)}".encode()).digest()
    return int.from_bytes(digest[:7])


def with_ids(post: Post, new_id: Callable[[str], str]) -> Post:
    old = post.id, post.parent_id, post.conversation_id
    own, parent, conversation = new = tuple(one and new_id(one) for one in old)
    return post if new == old else replace(post, id=str(own), parent_id=parent, conversation_id=conversation)


def _as_written(post: Post) -> Post:
    if not post.namespace or not any("~" in (one or "") for one in _ids_in(post)):
        return post
    return with_ids(post, lambda post_id: post_id.removesuffix(suffix(post.namespace)))


def _ids_in(post: Post) -> tuple[str, str | None, str | None]:
    return post.id, post.parent_id, post.conversation_id


class Identities:
    """For one import, or for one of several files that are read together."""

    def __init__(self, previous_namespace: str | None = None) -> None:
        """A file may continue the previous one, as a file of replies continues a file of posts."""
        self._suffixed: list[str] = []
        self._second_texts: list[str] = []  # the ids given to posts whose id was taken by another text
        self._previous = previous_namespace
        self._read_before: set[str] = set()  # the namespaces of files that were recognised
        self._collections: set[str] = set()  # those of files that hold known posts of several, as exports do

    def warnings(self) -> Iterator[str]:
        if self._suffixed:
            yield (
                f"Other posts already have the ids of {len(self._suffixed):,} of these, "
                f"so those ids have a suffix, such as {self._suffixed[0]}."
            )
        if self._second_texts:
            yield (
                f"For {len(self._second_texts):,} of these posts, the id is already known with another text. "
                f"Both versions are kept, the new one with a suffix, such as {self._second_texts[0]}."
            )

    def in_namespaces(self, posts: Iterable[Post], known: KnownPosts) -> Iterator[Post]:
        """Gives the posts of each file the namespace that the file had before, or else a new one."""
        remaining, ahead = map(_as_written, posts), deque[Post]()
        chosen: dict[str, str] = {}
        while post := ahead.popleft() if ahead else next(remaining, None):
            if post.platform:
                yield post
                continue
            if post.namespace not in chosen:
                ahead.extend(itertools.islice(remaining, max(0, _ROWS_COMPARED - len(ahead))))
                rows = {one.id: one for one in (post, *ahead) if one.namespace == post.namespace}
                chosen[post.namespace] = (
                    self._same_file(rows, known) or self._continued(rows, known) or known.new_file_namespace()
                )
            yield replace(post, namespace=chosen[post.namespace])

    def _same_file(self, rows: Mapping[str, Post], known: KnownPosts) -> str | None:
        bare = known.posts(rows)
        owners = Counter(post.namespace for post in bare.values() if have_same_text(post, rows[post.id]))
        hashes = (_row_hash(post.id, post.text) for post in rows.values())
        votes = owners + known.namespaces_with_rows(hashes)
        likeliest = [name for name, _ in votes.most_common() if name.startswith(FILE)][:_NAMESPACES_COMPARED]
        if likeliest and owners.total() > votes[likeliest[0]] and _mostly_agree(rows, bare, len(rows)):
            self._collections.add(likeliest[0])
            return likeliest[0]
        for namespace in likeliest:
            if _mostly_agree(rows, _posts_in(namespace, rows, known), known.size(namespace, len(rows))):
                self._read_before.add(namespace)
                return namespace
        return None

    def _continued(self, rows: Mapping[str, Post], known: KnownPosts) -> str | None:
        """Returns the namespace of a file that a reply links these rows to, if they share no id with it."""
        parents = {post.parent_id for post in rows.values() if post.parent_id}
        conversations = {post.conversation_id for post in rows.values() if post.conversation_id != post.id}
        outside = {one for one in parents | conversations if one and one not in rows}
        named = [post.namespace for post in known.posts(filter(is_distinctive_id, outside)).values()]
        named += [link.namespace for link in known.links_to(filter(is_distinctive_id, rows))]
        for namespace in list(dict.fromkeys([self._previous or "", *named]))[: 1 + _NAMESPACES_COMPARED]:
            if not namespace.startswith(FILE) or _posts_in(namespace, rows, known):
                continue
            theirs = _posts_in(namespace, outside, known).keys()
            ids = [one + ending for one in (*rows, *outside) for ending in ("", suffix(namespace))]
            links = [link for link in known.links_to(ids) if link.namespace == namespace]
            their_parents, their_conversations = (
                {link.target.removesuffix(suffix(namespace)) for link in links if link.is_parent is kind}
                for kind in (True, False)
            )
            if parents & theirs or their_parents & rows.keys():
                return namespace
            # Two files that each hold replies in a conversation "1" have numbered their own conversations.
            is_linked = conversations & theirs or their_conversations & rows.keys()
            if is_linked and not conversations & their_conversations:
                return namespace
        return None

    def with_unique_ids(self, posts: Sequence[Post], known: KnownPosts) -> list[Post]:
        """Each post must have its namespace. Add the result to the known posts before the next call."""
        places = defaultdict(list)
        for place, post in enumerate(posts):
            places[post.namespace].append(place)
        placed, so_far = list(posts), _AlsoKnown(known)
        for namespace, its_places in places.items():
            batch = self._placed([posts[place] for place in its_places], namespace, so_far)
            so_far.add(batch if len(places) > 1 else ())
            for place, post in zip(its_places, batch, strict=True):
                placed[place] = post
        return placed

    def _placed(self, posts: list[Post], namespace: str, known: KnownPosts) -> list[Post]:
        ids, held = self._ids_for(posts, namespace, known)
        placed = [with_ids(post, ids.__getitem__) for post in posts]
        for place, (written, post) in enumerate(zip(posts, placed, strict=True)):
            self._suffixed += [post.id] * (post.id != written.id)
            versions = (replace(written, id=f"{written.id}~v{number}") for number in itertools.count(2))
            while post.id in held and not have_same_text(held[post.id], post):
                version = next(versions)
                version_ids, also_held = self._ids_for([version], namespace, known)
                held |= also_held
                # The link belongs to the post that has the id.
                post = replace(post, id=version_ids[version.id], url=None if post.platform else post.url)
            if post.id != placed[place].id:
                self._second_texts.append(post.id)
                placed[place] = post
        return placed

    def _ids_for(
        self, posts: Sequence[Post], namespace: str, known: KnownPosts
    ) -> tuple[dict[str, str], dict[str, Post]]:
        """The unique id for each id that these posts have or link to, and the known posts under those."""
        own = {post.id: post for post in posts}
        ids = {one: one for post in posts for one in _ids_in(post) if one}
        held = dict(known.posts(ids))
        is_platform = not namespace.startswith(FILE)
        free = [one for one in ids if one not in held and not (is_platform and is_distinctive_id(one))]
        owners = {link.target: link.namespace for link in known.links_to(free)}
        owners |= {post.id: post.namespace for post in held.values()}
        foreign = {one for one, owner in owners.items() if owner != namespace}
        # An id keeps its suffix after the post that forced it has been deleted.
        asked = [one + suffix(namespace) for one in (ids if known.has_suffixed_posts(namespace) else foreign)]
        held |= (suffixed := known.posts(asked))
        ours = {post.id for post in suffixed.values() if post.namespace == namespace}
        ours |= {link.target for link in known.links_to(asked) if link.namespace == namespace}
        if namespace in self._collections:  # its ids are the stored ones
            ours = set()
        for one in ids if ours else foreign:
            other = one + suffix(namespace)
            if other in ours or (
                one in foreign
                and not self._is_shared(one, namespace, owners[one], own.get(one), held.get(one))
            ):
                ids[one] = other
        return ids, held

    def _is_shared(self, post_id: str, ours: str, theirs: str, new: Post | None, old: Post | None) -> bool:
        """Whether an id means the same post in two namespaces, as in a bare table and an export of X."""
        if new and old and not have_same_text(old, new):
            return False
        if ours in self._collections:
            return True
        if ours.startswith(MASTODON) and new and old and new.url != old.url:
            return False  # a server chooses its own ids, and must not pass its posts off as others
        files = ours.startswith(FILE) + theirs.startswith(FILE)
        is_found_again = files == 2 and ours in self._read_before and bool(new and old)
        if files == 1 and new and old and len(post_id) >= _SHORTEST_PLATFORM_ID and not post_id.isdigit():
            return True
        return is_distinctive_id(post_id) and (files == 1 or is_found_again)


def _posts_in(namespace: str, ids: Collection[str], known: KnownPosts) -> dict[str, Post]:
    """Returns the namespace's posts with these ids, by their ids as written."""
    found = known.posts(one + ending for one in ids for ending in ("", suffix(namespace)))
    posts = {written_id(post): post for post in found.values() if post.namespace == namespace}
    return {post_id: post for post_id, post in posts.items() if post_id in ids}


def _mostly_agree(rows: Mapping[str, Post], known: Mapping[str, Post], size: int) -> bool:
    """Whether the rows come from the same file as `size` known posts. Long texts weigh more."""
    same = {one for one, post in known.items() if have_same_text(post, rows[one])}
    agreeing = sum(len(rows[one].text) for one in same)
    differing = float(sum(len(rows[one].text) for one in known.keys() - same))
    # Rows without ids can't clash, so each counts against as long as a known post is unaccounted for too.
    if new := [len(post.text) for one, post in rows.items() if one not in known and is_content_id(one)]:
        differing += sum(new) * min(1, (size - len(known)) / len(new))
    whole = sum(len(post.text) for post in rows.values())
    return bool(same) and agreeing >= differing + min(_LEAST_EVIDENCE, whole / 3)


class PostsInMemory:
    """Known posts that no database holds."""

    def __init__(self, by_id: MutableMapping[str, Post] | None = None) -> None:
        self.by_id = {} if by_id is None else by_id
        self._links: dict[str, set[Link]] = {}
        self._rows: dict[int, list[str]] = {}
        self._sizes: Counter[str] = Counter()
        self._with_suffixes: set[str] = set()
        self._files = itertools.count(1)

    def add(self, posts: Iterable[Post]) -> None:
        for post in posts:
            self._sizes[post.namespace] += post.id not in self.by_id
            self.by_id[post.id] = post
            for target, is_parent in ((post.parent_id, True), (post.conversation_id, False)):
                if target and target != post.id:
                    self._links.setdefault(target, set()).add(Link(target, post.namespace, is_parent))
            if (key := row_key(post)) is not None:
                self._rows.setdefault(key, []).append(post.namespace)
                self._with_suffixes.add(post.namespace)

    def posts(self, ids: Iterable[str]) -> Mapping[str, Post]:
        return {one: self.by_id[one] for one in ids if one in self.by_id}

    def links_to(self, ids: Iterable[str]) -> Iterable[Link]:
        return [link for one in ids for link in self._links.get(one, ())]

    def namespaces_with_rows(self, row_keys: Iterable[int]) -> Counter[str]:
        return Counter(name for key in (row_keys if self._rows else ()) for name in self._rows.get(key, ()))

    def has_suffixed_posts(self, namespace: str) -> bool:
        return namespace in self._with_suffixes

    def size(self, namespace: str, at_most: int) -> int:
        return min(at_most, self._sizes[namespace])

    def new_file_namespace(self) -> str:
        return f"{FILE}{next(self._files)}"


class _AlsoKnown(PostsInMemory):
    """The known posts, and those that one call has placed so far."""

    def __init__(self, earlier: KnownPosts) -> None:
        super().__init__()
        self._earlier = earlier

    def posts(self, ids: Iterable[str]) -> Mapping[str, Post]:
        listed = list(ids)
        return {**super().posts(listed), **self._earlier.posts(listed)}

    def links_to(self, ids: Iterable[str]) -> Iterable[Link]:
        listed = list(ids)
        return [*super().links_to(listed), *self._earlier.links_to(listed)]

    def has_suffixed_posts(self, namespace: str) -> bool:
        return super().has_suffixed_posts(namespace) or self._earlier.has_suffixed_posts(namespace)
