"""Saving the lines of reviews files as revisions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from capreview.core.model.caption import Caption, Pass
from capreview.core.model.clip import loose_key
from capreview.core.model.identity import reviewer_key
from capreview.core.model.review import Review
from capreview.formats.findings import Findings
from capreview.formats.parsing.json_text import json_records
from capreview.formats.parsing.text import read_text
from capreview.formats.reviews import ReviewLine, read_review
from capreview.store import kinds
from capreview.store.chains import chain, review_heads
from capreview.store.contents import Contents
from capreview.store.records import Note
from capreview.store.writer import Writer
from capreview.study.imports.written_order import written_order


def import_reviews(
    writer: Writer, paths: Sequence[Path], findings: Findings, encoding: str | None
) -> tuple[int, int]:
    """Returns how many passes were saved, and how many their reviewers had saved before."""
    saved = known = 0
    # Rulings go last, so that each has seen the reviews that came with it.
    contents = writer.file.contents
    lines = sorted(_lines(contents, paths, findings, encoding), key=lambda line: line.is_ruling)
    for line in lines:
        for which, review in line.passes.items():
            if _saved_before(writer, line, which, review):
                known += 1
                continue
            saved += 1
            if line.is_ruling:
                saw = review_heads(writer.file, line.caption.id, which)
                writer.save_ruling(line.caption, which, line.reviewer, review, saw or None)
            else:
                cut = contents.footage.get(line.caption.clip)
                note = Note(imported=True, footage=cut.fingerprint if cut else None)
                writer.save_review(line.caption, which, line.reviewer, review, note)
    return saved, known


def _lines(
    contents: Contents, paths: Sequence[Path], findings: Findings, encoding: str | None
) -> Iterator[ReviewLine]:
    order = partial(written_order, contents)
    for path in paths:
        captions: dict[object, Caption] = {**contents.captions}  # type: ignore[dict-item]
        captions |= {(c.clip, c.model): c for c in contents.captions.values()}
        alike = Counter((loose_key(c.clip), c.model) for c in contents.captions.values())
        for caption in contents.captions.values():
            if alike[key := (loose_key(caption.clip), caption.model)] == 1:
                captions[*key, "loosely"] = caption
        for place, record in json_records(path, read_text(path, findings, encoding), findings):
            with findings.record(place):
                yield read_review(record, captions, contents.settings.modes, order)


def _saved_before(writer: Writer, line: ReviewLine, which: Pass, review: Review) -> bool:
    person = reviewer_key(line.reviewer)
    key = (line.caption.id, which.value)
    if line.is_ruling:
        rulings = chain(writer.file, kinds.RULING, key)
        earlier = [each.content for each in rulings.revisions] if rulings else []
        return any(ruling.by == person and ruling.review == review for ruling in earlier)
    reviews = chain(writer.file, kinds.REVIEW, (*key, person))
    return reviews is not None and any(each.content.review == review for each in reviews.revisions)
