"""A study, or one reviewer's, model's or clip's part of it, as a bundle."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from capreview.core.disk.whole import written_whole
from capreview.core.words import count, listed
from capreview.store import kinds
from capreview.store.bundle.choosing import for_an_export
from capreview.store.bundle.lines import RevisionLine, caption_lines
from capreview.store.bundle.writing import write_bundle
from capreview.store.kinds import kind_named
from capreview.store.links import present_links
from capreview.study.exports.outputs import check_nothing_lost
from capreview.study.exports.rows import Selection


def export_bundle(selection: Selection, target: Path, with_clips: bool = False) -> str:
    """Write a bundle, or with clips an archive. Returns what it holds, in words."""
    file, contents = selection.file, selection.contents
    person = selection.reviewer and contents.roster.person_named(selection.reviewer)
    chosen = {
        i for i, entry in contents.entries.items() if selection.takes(entry.clip, entry.model)
    }
    whole = selection.model is None and selection.clip is None
    work: defaultdict[tuple[str, str], set[str]] = defaultdict(set)

    others_failures = {
        (clip, model)
        for (clip, model), record in contents.failure_records.items()
        if not selection.takes(clip, record.model or model)
    }

    def counted() -> Iterator[RevisionLine]:
        for line in for_an_export(file, person, None if whole else chosen):
            kind = kind_named(line.kind)
            if kind is kinds.FAILURE and tuple(json.loads(line.key)) in others_failures:
                continue
            if kind.is_work:
                work[kind.noun].add(line.key)
            yield line

    needed = {contents.entries[identity].clip for identity in chosen} if with_clips else set()
    needed.update(failure.clip for failure in selection.failures() if with_clips)
    clips = {clip: path for clip, path in present_links(file).items() if clip in needed}
    captions = (line for line in caption_lines(file) if line.id in chosen)
    with written_whole(target) as scratch:
        write_bundle(scratch, file.study_id, captions, counted(), clips)
        check_nothing_lost(target, scratch)
    parts = [] if person else [count(len(chosen), "caption")]
    parts += [count(len(keys), *noun) for noun, keys in work.items()] or [
        count(0, *kinds.REVIEW.noun)
    ]
    if with_clips:
        lacking = sorted(needed - clips.keys())
        parts.append(count(len(clips), "clip"))
        parts[-1] += f" (no file is linked for {listed(lacking)})" if lacking else ""
    return listed(parts)
