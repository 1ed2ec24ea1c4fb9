"""Signs that a file's times are not in the unit that they were read in."""

from collections.abc import Callable, Iterable

from capreview.core.model.caption import WHOLE_CLIP
from capreview.formats.inputs.caption_file import CaptionFile, ReadCaption

FAR_PAST, FAR_SHORT = 1.5, 0.05


def unit_doubt(source: CaptionFile, length_of: Callable[[str], int | None]) -> str | None:
    """A warning if most of a file's times misfit their clips, which suggests another unit."""
    timed = [placed for placed in source.captions if placed.caption.windows]
    known = [(p, n) for p in timed if (n := length_of(p.caption.clip) or p.stated_length)]
    if source.unit == "percent":
        unknown = "its times are shares of each clip, and stay provisional until that is linked."
        return unknown if len(known) < len(timed) else None
    past = sum(_last(p) > FAR_PAST * length + 1000 for p, length in known) > len(known) / 2
    short = (
        sum(
            _last(p) < FAR_SHORT * length or _last(p) <= 1000 < length / 3
            for p, length in known
            if not p.caption.open_times
        )
        > len(known) / 2
    )
    guess = None if source.unit_given or not timed else _likely(source, timed, past, known)
    if not (past or short or guess):
        return None
    fit = "run far past the end of" if past else "cover almost none of" if short else None
    signs = [
        fit and f"{fit} the {'clips' if len(known) > 1 else 'clip'}",
        guess and f"look like {guess[1]}",
    ]
    advice = f"If they are, use --time-unit {guess[0]}." if guess else "Check --time-unit."
    return (
        f"its times were read as {source.unit}, but {' and '.join(filter(None, signs))}. {advice}"
    )


def _last(placed: ReadCaption) -> int:
    caption = placed.caption
    return max(w.start if caption.open_times else max(w.start, w.end) for w in caption.windows)


def _likely(
    source: CaptionFile, timed: list[ReadCaption], past: bool, known: list[tuple[ReadCaption, int]]
) -> tuple[str, str] | None:
    if source.whole_minutes and (past or not known):
        return "mm:ss:ff", "minutes, seconds and frames"
    if any(
        w.start % 1000 or (w.end % 1000 and not p.caption.open_times)
        for p in timed
        for w in p.caption.windows
    ):
        return None
    ends = [_last(placed) for placed in timed]
    full = [end >= 0.99 * WHOLE_CLIP for end in ends]
    other = [abs(length - WHOLE_CLIP) > 2000 for _, length in known]
    if (
        max(ends) <= WHOLE_CLIP
        and sum(full) > len(ends) / 2
        and (not known or sum(other) > len(other) / 2)
    ):
        return "percent", "hundredths of the clip"
    if past:
        ratio = _middle(_last(placed) / length for placed, length in known)
        if ratio > 200:
            return "ms", "milliseconds"
        if max(ends) <= WHOLE_CLIP and ratio < 12:
            return "percent", "hundredths of the clip"
        return ("frames", "frame numbers") if ratio > 8 else None
    lengths = [abs(w.end - w.start) for placed in timed for w in placed.caption.windows]
    return ("ms", "milliseconds") if not known and _middle(lengths) >= 600_000 else None


def _middle(values: Iterable[float]) -> float:
    # `view` would wait for this import on every start.
    from statistics import median

    return median(values)
