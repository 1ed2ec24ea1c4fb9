"""Adding records to a study, inside a transaction."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import TypeVar

import msgspec

from capreview.core.disk.installation import installation
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.identity import canonical, reviewer_key
from capreview.core.model.review import Review
from capreview.core.model.settings import Settings
from capreview.store import kinds
from capreview.store.chains import chain, revision_id
from capreview.store.figures import figure_rows, regrade, store_figures
from capreview.store.file import StudyFile
from capreview.store.kinds import Key, Kind
from capreview.store.records import Note, Record, ReviewerRecord, ReviewRecord, RulingRecord
from capreview.store.settings import mode_records, setting_records

Content = TypeVar("Content", bound=Record)
ADD_CAPTION = (
    "INSERT INTO captions (id, clip, model, content, batch) VALUES (?, ?, ?, ?, ?)"
    " ON CONFLICT (id) DO UPDATE SET model = excluded.model, named_in = excluded.batch"
    " WHERE model IS NULL AND excluded.model IS NOT NULL"
)
ADD_REVISION = (
    "INSERT INTO revisions (id, kind, key, parents, content, batch) VALUES (?, ?, ?, ?, ?, ?)"
    " ON CONFLICT DO NOTHING"
)
ADD_NOTE = "INSERT INTO notes VALUES (?, ?, ?) ON CONFLICT DO NOTHING"


def now() -> str:
    """The time in UTC, as notes and batches hold it."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Writer:
    """Adds records to a study, marked with `batch` so that an import or merge can be undone."""

    def __init__(self, file: StudyFile, batch: int | None = None) -> None:
        self.file = file
        self.batch = batch
        self._settings = file.contents.settings
        self._stamp = {"at": now(), "installation": installation()}
        self._enrolled: set[str] = set()

    def add_captions(self, captions: Iterable[Caption]) -> None:
        rows = ((c.id, c.clip, c.model, c.content, self.batch) for c in captions)
        self.file.run_many(ADD_CAPTION, rows)

    def revise(
        self, kind: Kind[Content], key: Key, content: Content, note: Note | None = None
    ) -> int | None:
        """Put `content` after every head. Returns its row, or None if it already stands alone."""
        assert type(content) is kind.content, kind.name
        written = canonical(msgspec.to_builtins(content))
        existing = chain(self.file, kind, key)
        heads = existing.heads if existing else []
        if heads and all(head.written == written for head in heads):
            return None
        parents = existing.revisions if existing and kind.packed_alone else heads
        parts = kind.name, canonical(key), canonical(sorted(p.id for p in parents)), written
        identity = revision_id(*parts)
        self.file.run(ADD_REVISION, [identity, *parts, self.batch])
        number: int = self.file.value("SELECT last_insert_rowid()")
        stamped = msgspec.to_builtins(note or Note()) | self._stamp
        self.file.run(ADD_NOTE, [identity, canonical(stamped), self.batch])
        return number

    def enrol(self, reviewer: str) -> str:
        """The reviewer's key. The first spelling that a study meets is the one that it shows."""
        key = reviewer_key(reviewer)
        if key not in self._enrolled and not chain(self.file, kinds.REVIEWER, (key,)):
            self.revise(kinds.REVIEWER, (key,), ReviewerRecord(reviewer))
        self._enrolled.add(key)
        return key

    def save_review(
        self,
        caption: Caption,
        which: Pass,
        reviewer: str,
        review: Review,
        note: Note | None = None,
    ) -> None:
        key = (caption.id, which.value, self.enrol(reviewer))
        number = self.revise(kinds.REVIEW, key, ReviewRecord.of(review), note)
        self._measure(number, caption, which, review)

    def save_ruling(
        self, caption: Caption, which: Pass, lead: str, review: Review, saw: Sequence[str] | None
    ) -> None:
        """Save a ruling. `saw` is the ids of the reviews that the lead had seen, if known."""
        content = RulingRecord.of(
            review, by=self.enrol(lead), saw=None if saw is None else tuple(sorted(saw))
        )
        number = self.revise(kinds.RULING, (caption.id, which.value), content)
        self._measure(number, caption, which, review)

    def save_settings(self, settings: Settings) -> None:
        """Save the settings that differ, so that two leads' changes to different ones both hold."""
        old = self._settings
        self._revise_changed(kinds.SETTING, setting_records(old), setting_records(settings))
        self._revise_changed(kinds.MODE, mode_records(old.modes), mode_records(settings.modes))
        if settings.thresholds != old.thresholds:
            regrade(self.file, settings.thresholds)
        self._settings = settings

    def _revise_changed(
        self, kind: Kind[Content], before: Mapping[Key, Content], after: Mapping[Key, Content]
    ) -> None:
        for key, content in after.items():
            if content != before.get(key):
                self.revise(kind, key, content)

    def _measure(self, number: int | None, caption: Caption, which: Pass, review: Review) -> None:
        if number is not None:
            limits = self._settings.thresholds
            store_figures(self.file, list(figure_rows(number, caption, which, review, limits)))
