"""Corrected windows for other tools: subtitles, and ActivityNet's two forms."""

import json
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from capreview.core.disk.names import distinct_names
from capreview.core.disk.whole import write_text, written_whole
from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Pass, Window
from capreview.core.model.clock import seconds
from capreview.core.words import count, listed
from capreview.study.exports.outputs import check_replaceable
from capreview.study.exports.rows import Selection, corrected_caption, unreviewed_remark


def write_subtitles(
    selection: Selection, target: Path, ending: str, text_of: Callable[[Iterable[Window]], str]
) -> str:
    """One caption is the file `target`. Several go in it as a folder, as MODEL/CLIP files."""
    captions = _with_windows(selection)
    alone = len(captions) == 1 and not target.is_dir() and bool(target.suffix)
    if not alone and target.is_file():
        raise Refusal(
            f"{target}: {count(len(captions), 'caption')} need a folder, and this is a file. Name "
            "a folder, or one caption with --model and --clip."
        )
    # From the whole study, so that a filter does not change what a file is called.
    clips = distinct_names(selection.contents.clips)
    models = distinct_names(c.model or c.id for c in selection.contents.captions.values())
    with ExitStack() as together:
        for each in captions:
            inside = target / models[each.model or each.id] / f"{clips[each.clip]}{ending}"
            if not alone:
                check_replaceable(inside, ending)
            scratch = together.enter_context(written_whole(target if alone else inside))
            scratch.write_text(text_of(each.windows), encoding="utf-8", newline="")
    windows = [window for each in captions for window in each.windows]
    odd = sum(not 0 <= window.start < window.end for window in windows)
    return (
        count(len(windows), "window")
        + ("" if alone else f" in {count(len(captions), 'file')}, as MODEL/CLIP{ending}")
        + (f" ({odd:,} with times that a player will pass over)" if odd else "")
        + _unreviewed(selection, captions)
    )


def write_activitynet(selection: Selection, target: Path) -> str:
    """One model's corrected windows, as ActivityNet Captions."""
    captions, footage = _one_a_clip(selection, target), selection.contents.footage
    videos = {
        each.clip: {
            "duration": seconds(
                footage[each.clip].duration
                if each.clip in footage
                else max(max(w.start, w.end) for w in each.windows)
            ),
            "timestamps": [[seconds(w.start), seconds(w.end)] for w in each.windows],
            "sentences": [w.text for w in each.windows],
        }
        for each in captions
    }
    write_text(target, json.dumps(videos, ensure_ascii=False) + "\n")
    guessed = len(videos.keys() - footage.keys())
    remark = (
        f" ({guessed:,} with no clip linked, whose duration is their last time)" if guessed else ""
    )
    return count(len(videos), "caption") + _unreviewed(selection, captions) + remark


def write_submission(selection: Selection, target: Path) -> str:
    """One model's corrected windows, in the form that the ActivityNet challenge takes."""
    captions = _one_a_clip(selection, target)
    results = {
        each.clip: [
            {"sentence": w.text, "timestamp": [seconds(w.start), seconds(w.end)]}
            for w in each.windows
        ]
        for each in captions
    }
    # The challenge asks what the model was trained on, which a study does not know.
    external = {"used": False, "details": ""}
    submission = {"version": "VERSION 1.0", "results": results, "external_data": external}
    write_text(target, json.dumps(submission) + "\n")
    told = count(len(results), "caption") + _unreviewed(selection, captions)
    return f'{told} (fill in "external_data" before you submit them)'


def require_one_a_clip(selection: Selection, captions: list[Caption], target: Path) -> None:
    """Refuse captions among which a clip has two."""
    if len({each.clip for each in captions}) < len(captions):
        raise Refusal(
            f"{target}: this form has one caption a clip. Choose "
            f"{listed(selection.contents.models, 20).replace(' and ', ' or ')} with --model."
        )


def _one_a_clip(selection: Selection, target: Path) -> list[Caption]:
    captions = _with_windows(selection)
    require_one_a_clip(selection, captions, target)
    return captions


def _unreviewed(selection: Selection, captions: list[Caption]) -> str:
    return unreviewed_remark(sum(not selection.is_judged(c, Pass.WINDOWS) for c in captions))


def _with_windows(selection: Selection) -> list[Caption]:
    found = [
        c for each in selection.captions() if (c := corrected_caption(selection, each)).windows
    ]
    if not found:
        raise Refusal(
            f"{selection.contents.file.path}: none of these captions has a window to export."
        )
    return found
