"""Merging as a union of records, so that order, repeats and grouping cannot matter."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from capreview.core.edits.measure import Thresholds
from capreview.core.errors import BadValue, Refusal
from capreview.core.model.caption import Caption, Pass, stored_caption
from capreview.core.words import quoted
from capreview.store import kinds
from capreview.store.bundle.lines import CaptionLine
from capreview.store.bundle.sources import MergeSource
from capreview.store.chains import chains
from capreview.store.figures import Row, figure_rows, regrade, store_figures
from capreview.store.file import StudyFile
from capreview.store.kinds import PASS_KINDS, in_sql
from capreview.store.links import link, present_links
from capreview.store.writer import ADD_CAPTION, ADD_NOTE, ADD_REVISION

Item = TypeVar("Item")
Advance = Callable[[int], None]
_PASS_NAMES = {kind.name for kind in PASS_KINDS}
AT_A_TIME = 900  # Below the fewest variables that any SQLite allows in one statement.


@dataclass(frozen=True, slots=True)
class Added:
    """What one input brought, and how much of it the study already had."""

    path: Path
    captions: int
    known_captions: int
    reviews: int
    known_reviews: int
    verdicts: int
    """New ones, on checklist items."""
    reviewed: int
    """The captions that the new `reviews` are of. Those count each pass and revision."""


def merge_sources(
    file: StudyFile, sources: Sequence[MergeSource], batch: int, advance: Advance = lambda _: None
) -> list[Added]:
    """Call inside a transaction. `advance` is told of twice each source's size, in steps."""
    file.run("PRAGMA cache_size = -98304")
    limits = file.contents.settings.thresholds
    added = [_merge_one(file, source, batch, limits, advance) for source in sources]
    if (merged_limits := file.contents.settings.thresholds) != limits:
        regrade(file, merged_limits)
    remeasure_open_times(file)
    return added


def remeasure_open_times(file: StudyFile) -> None:
    """A repair's overlap follows its caption's times, which may follow the clip's length."""
    contents = file.contents
    for identity, clip, written in list(
        file.rows(
            "SELECT id, clip, content FROM captions"
            """ WHERE instr(content, '"inferred":true') OR instr(content, '"unit":"percent"')"""
        )
    ):
        caption = stored_caption(identity, clip, None, written, contents.length_of(clip))
        for each in (c for kind in PASS_KINDS for c in list(chains(file, kind, identity))):
            for revision in each.revisions:
                which, review = Pass(each.key[1]), revision.content.review
                limits = contents.settings.thresholds
                store_figures(
                    file, list(figure_rows(revision.number, caption, which, review, limits))
                )


def _merge_one(
    file: StudyFile, source: MergeSource, batch: int, limits: Thresholds, advance: Advance
) -> Added:
    last_before = file.value("SELECT coalesce(max(number), 0) FROM revisions")
    captions = known_captions = reviews = 0
    for some in _in_lots(source.captions()):
        captions += len(some)
        known, named = _known(file, source, some)
        known_captions += known
        file.run_many(ADD_CAPTION, [(*r, batch) for r in some if r.id not in named])
        advance(len(some))
    for lot in _in_lots(source.revisions()):
        reviews += sum(record.kind in _PASS_NAMES for record in lot)
        file.run_many(ADD_REVISION, [(*record[:5], batch) for record in lot])
        file.run_many(
            ADD_NOTE, [(record.id, note, batch) for record in lot for note in record.notes]
        )
        advance(len(lot))
    new_reviews = _measure_new(file, source, last_before, limits, advance)
    new = "SELECT count(*) FROM revisions WHERE kind = ? AND number > ?"
    verdicts = file.value(new, [kinds.VERDICT.name, last_before])
    reviewed = file.value(
        "SELECT count(DISTINCT json_extract(key, '$[0]')) FROM revisions NOT INDEXED"
        f" WHERE number > ? AND kind IN {in_sql(*PASS_KINDS)}",
        [last_before],
    )
    if offered := source.links():
        linked = present_links(file)
        link(file, {clip: path for clip, path in offered.items() if clip not in linked}, batch)
    return Added(
        source.path,
        captions - known_captions,
        known_captions,
        new_reviews,
        reviews - new_reviews,
        verdicts,
        reviewed,
    )


def _known(
    file: StudyFile, source: MergeSource, records: list[CaptionLine]
) -> tuple[int, set[str]]:
    """How many of these the study has, and the ids of those that lack not even a model's name.

    A blind caption's id proves nothing, so its text is compared with what the study holds.
    """
    arriving = {record.id: record for record in records}
    marks = ",".join("?" * len(arriving))
    known = list(
        file.rows(
            f"SELECT id, clip, content, model FROM captions WHERE id IN ({marks})", [*arriving]
        )
    )
    for identity, clip, content, _ in known:
        if (clip, content) != (arriving[identity].clip, arriving[identity].content):
            raise Refusal(
                f"{source.path}: a caption of the clip {quoted(clip)} differs from the one merged "
                "earlier under the same id, so one of the two was altered. Ask for it again."
            )
    return len(known), {identity for identity, *_, model in known if model is not None}


def _measure_new(
    file: StudyFile, source: MergeSource, last_before: int, limits: Thresholds, advance: Advance
) -> int:
    """Compute the figures of the reviews that have just arrived, and say how many those are."""
    new = f"number > ? AND kind IN {in_sql(*PASS_KINDS)}"
    rows = file.rows(
        "SELECT number, json_extract(key, '$[1]'), r.content, c.id, clip, c.content"
        " FROM revisions r NOT INDEXED LEFT JOIN captions c ON c.id = json_extract(key, '$[0]')"
        f""" WHERE {new} AND (c.id IS NULL OR instr(r.content, '"changes"'))""",
        [last_before],
    )
    total: int = file.value(
        f"SELECT count(*) FROM revisions NOT INDEXED WHERE {new}", [last_before]
    )
    caption: Caption | None = None
    left = source.size
    for lot in _in_lots(rows):
        figures: list[Row] = []
        for number, which, content, identity, clip, written in lot:
            if identity is None:
                raise Refusal(f"{source.path}: it holds a review of a caption that it lacks.")
            if caption is None or caption.id != identity:
                caption = stored_caption(identity, clip, None, written, None)
            review = kinds.REVIEW.decoder.decode(content).review
            try:
                figures += figure_rows(number, caption, Pass(which), review, limits)
            except BadValue as cause:
                raise Refusal(f"{source.path}, a review on {quoted(clip)}: {cause}") from None
        store_figures(file, figures)
        advance(len(lot))
        left -= len(lot)
    advance(left)
    return total


def _in_lots(items: Iterator[Item]) -> Iterator[list[Item]]:
    while lot := list(islice(items, AT_A_TIME)):
        yield lot
