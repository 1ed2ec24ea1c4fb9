"""A study's corrected windows, as references for the dense scores."""

from capreview.core.errors import Refusal
from capreview.core.model.caption import Pass
from capreview.core.model.review import corrected
from capreview.core.words import count
from capreview.scoring.dense.windows import Videos, segments
from capreview.store.file import StudyFile
from capreview.study.exports.rows import Selection


def dense_references(file: StudyFile, model: str | None) -> tuple[dict[str, Videos], list[str]]:
    """A set for each model that has reviewed windows, or for this one; and any warnings."""
    selection, waiting = Selection(file, model=model), 0
    found: dict[str, Videos] = {}
    for caption in selection.captions():
        saved = selection.correction(caption, Pass.WINDOWS)
        if saved is None:
            waiting += bool(caption.windows)
        elif (caption.id, Pass.WINDOWS) not in selection.repeats:
            own = found.setdefault(f"{file.path} ({caption.model})", {})
            own[caption.clip] = segments(corrected(caption.windows, saved.review))
    if not any(windows for own in found.values() for windows in own.values()):
        raise Refusal(f"{file.path}: it has no reviewed windows, so it cannot be a reference yet.")
    warnings = [
        f"{file.path}: corrected windows keep much of their model's wording and timing, so they "
        "favour that model and its relatives."
    ]
    if waiting:
        warnings.append(
            f"{file.path}: left out {count(waiting, 'caption')} with unreviewed windows."
        )
    return found, warnings
