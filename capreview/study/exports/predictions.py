"""A model's structured replies, as the prediction file that `score structured` reads."""

import re
from contextlib import suppress
from pathlib import Path

from capreview.core.disk.names import path_from
from capreview.core.disk.whole import write_text
from capreview.core.errors import BadValue, Refusal
from capreview.core.words import count, listed
from capreview.formats.captions.structured import tracks_of
from capreview.formats.parsing.json_text import Record, json_lines, loose_values
from capreview.servers.messages import Reply
from capreview.store.links import links
from capreview.study.exports.rows import Selection

_START = re.compile(r"""\{\s*["']""")


def write_predictions(selection: Selection, target: Path) -> str:
    """Each `video_path` leads from the study's folder to the clip."""
    captions, failures = selection.captions(), selection.failures()
    models = sorted({each.model or "" for each in captions} | {each.model for each in failures})
    if len(models) > 1:
        raise Refusal(f"{target}: it takes one model. Choose among {listed(models)} with --model.")
    found: dict[str, Record | None] = dict.fromkeys(failure.clip for failure in failures)
    for caption in captions:
        replies = selection.contents.replies_of(caption.id)
        found[caption.clip] = next(filter(None, map(_tracks_in, replies)), None)
    if not any(found.values()):
        raise Refusal(
            f"{selection.file.path}: it has no structured reply to export. "
            "Get some with `capreview caption --structured`."
        )
    home, paths = selection.file.path.resolve().parent, links(selection.file)
    rows = [
        {
            "video_path": path_from(home, paths[clip]) if clip in paths else clip,
            "status": "success" if tracks else "failed",
            "model_prediction": tracks,
        }
        for clip, tracks in sorted(found.items())
    ]
    write_text(target, json_lines(rows))
    failed = sum(not tracks for tracks in found.values())
    return count(len(rows), "prediction") + (f" ({failed:,} marked as failed)" if failed else "")


def _tracks_in(raw: str) -> Record | None:
    text = Reply(raw).text
    with suppress(BadValue):
        if start := _START.search(text):
            values, _ = loose_values(text[start.start() :])
            return next((value for value in values if "shots" in tracks_of(value)), None)
    return None
