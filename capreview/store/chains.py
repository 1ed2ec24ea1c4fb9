"""Whatever can change is a chain of revisions under a key. One mechanism serves every kind."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, Generic

import msgspec
from msgspec import Struct

from capreview.core.errors import Refusal
from capreview.core.model.identity import canonical, digest
from capreview.store import kinds
from capreview.store.connection import Connection
from capreview.store.kinds import Content, Key, Kind, kind_named
from capreview.store.records import Note

_COLUMNS = "SELECT key, number, id, parents, content FROM revisions"
_spelt = lru_cache(canonical)


class Revision(Struct, Generic[Content], frozen=True):
    """One saving of one record."""

    number: int
    """Its row in this file, which says nothing about order between computers."""
    id: str
    parents: tuple[str, ...]
    written: str
    """Its content as the canonical JSON that its id was made from."""
    content: Content


class Chain(Struct, Generic[Content], frozen=True):
    """Every revision under one key."""

    key: Key
    revisions: tuple[Revision[Content], ...]
    """Ordered by depth, then id. So the last one stands, and clocks play no part."""

    @property
    def head(self) -> Revision[Content]:
        """The revision that stands."""
        return self.revisions[-1]

    @property
    def heads(self) -> list[Revision[Content]]:
        """Every revision that nothing has replaced. More than one is a fork."""
        replaced = {parent for revision in self.revisions for parent in revision.parents}
        return [revision for revision in self.revisions if revision.id not in replaced]


def revision_id(kind: str, key: str, parents: str, content: str) -> str:
    """A revision's id, from the canonical JSON of its key, parents and content."""
    return digest(f"[{_spelt(kind)},{key},{parents},{content}]")


def chain(file: Connection, kind: Kind[Content], key: Key) -> Chain[Content] | None:
    """The chain under one key, if there is one."""
    return next(iter(list(_where(file, kind, "key = ?2", canonical(key)))), None)


def chains(
    file: Connection, kind: Kind[Content], first: str | None = None
) -> Iterator[Chain[Content]]:
    """Every chain of a kind, or only those whose key of several parts begins with `first`."""
    if first is None:
        return _where(file, kind, "1")
    prefix = "[" + canonical(first)
    return _where(file, kind, "key > ?2 AND key < ?3", prefix + ",", prefix + "-")


def heads(file: Connection, kind: Kind[Content]) -> dict[Key, Content]:
    """What stands under each key of a kind."""
    return {each.key: each.head.content for each in chains(file, kind)}


def written_heads(file: Connection, kind: Kind[Any]) -> Iterator[tuple[Key, Sequence[str], str]]:
    """Each key of a kind, the ids of its revisions, and the JSON of the revision that stands.

    This is quicker than `chains`, since a chain is built only where a key has several revisions.
    """
    sql = "SELECT key, count(*), id, content FROM revisions WHERE kind = ? GROUP BY key"
    read_key = kinds.key_decoder.decode
    for key, revisions, identity, written in file.rows(sql, [kind.name]):
        if revisions > 1 and (whole := chain(file, kind, read_key(key))):
            yield whole.key, [each.id for each in whole.revisions], whole.head.written
        else:
            yield read_key(key), (identity,), written


def holds(file: Connection, kind: Kind[Any]) -> bool:
    """Whether the study has any record of a kind."""
    return bool(file.value("SELECT 1 FROM revisions WHERE kind = ?", [kind.name]))


def review_heads(file: Connection, caption: str, which: str) -> list[str]:
    """The ids of the revisions that a ruling on this pass would see."""
    return [each.head.id for each in chains(file, kinds.REVIEW, caption) if each.key[1] == which]


def forked_chains(file: Connection) -> Iterator[tuple[Kind[Any], Chain[Any]]]:
    """The chains whose heads say different things, each with its kind."""
    revised = "key IN (SELECT key FROM revisions WHERE kind = ?1 GROUP BY key HAVING count(*) > 1)"
    for (name,) in list(file.rows("SELECT DISTINCT kind FROM revisions")):
        for each in _where(file, kind := kind_named(name), revised):
            if len({head.written for head in each.heads}) > 1:
                yield kind, each


def notes_of(file: Connection, revision: Revision[Any]) -> list[Note]:
    """A note for each time that a revision was saved. A damaged note is left out."""
    found = []
    for (written,) in file.rows("SELECT note FROM notes WHERE revision = ?", [revision.id]):
        with suppress(msgspec.DecodeError):
            found.append(msgspec.json.decode(written, type=Note))
    return found


def _where(
    file: Connection, kind: Kind[Content], condition: str, *values: str
) -> Iterator[Chain[Content]]:
    sql = f"{_COLUMNS} WHERE kind = ?1 AND {condition} ORDER BY key"
    decode, listed = kind.decoder.decode, kinds.key_decoder.decode
    for key, group in groupby(file.rows(sql, [kind.name, *values]), key=itemgetter(0)):
        revisions = []
        try:
            for _, number, identity, parents, written in group:
                before = () if parents == "[]" else listed(parents)
                revisions.append(Revision(number, identity, before, written, decode(written)))
        except msgspec.DecodeError as error:
            raise Refusal(
                f"{file.path}: a {kind.name} record is damaged ({error}). Use a copy, or merge "
                "the bundles again."
            ) from None
        yield Chain(listed(key), _by_depth(revisions) if len(revisions) > 1 else tuple(revisions))


def _by_depth(revisions: Sequence[Revision[Content]]) -> tuple[Revision[Content], ...]:
    known = {revision.id for revision in revisions}
    ordered: list[Revision[Content]] = []
    placed: set[str] = set()
    waiting = sorted(revisions, key=lambda revision: revision.id)
    while waiting:
        ready = [r for r in waiting if all(p in placed or p not in known for p in r.parents)]
        ordered += ready or waiting
        placed.update(revision.id for revision in ready or waiting)
        waiting = [revision for revision in waiting if revision.id not in placed]
    return tuple(ordered)
