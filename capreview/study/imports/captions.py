"""Adding captions to a study, none of which may replace another."""

from collections import Counter, defaultdict
from collections.abc import Callable

from capreview.core.errors import BadValue
from capreview.core.model.caption import Caption, fitted
from capreview.core.model.flags import Flag, flags
from capreview.core.model.identity import canonical, digest
from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.inputs.caption_file import ReadCaption
from capreview.formats.inputs.checking import oddities
from capreview.store import kinds
from capreview.store.contents import Contents
from capreview.store.records import NameRecord, TextRecord, WithdrawalRecord
from capreview.store.writer import Writer
from capreview.study.imports.earlier import how_to_replace
from capreview.study.imports.written_order import record_orders

_IMPOSSIBLE = (Flag.BACKWARDS, Flag.EMPTY, Flag.OVERRUN)


def add_captions(writer: Writer, placed: list[ReadCaption], findings: Findings) -> tuple[int, int]:
    """Add the captions. Returns how many were new, and how many the study had."""
    contents = writer.file.contents
    held = {(c.clip, c.model): ("the study", c) for c in contents.captions.values()}
    accepted: list[Caption] = []
    renamed: set[tuple[str | None, str | None]] = set()
    known = 0
    for each in placed:
        place, caption = each.place, each.caption
        with findings.record(place):
            entry = contents.live.get(caption.id)
            if entry and entry.model not in (None, caption.model):
                renamed.add((caption.model, entry.model))
                known += 1
                continue
            where, earlier = held.setdefault((caption.clip, caption.model), (place, caption))
            if earlier is not caption and _same(earlier, caption, contents):
                known += 1
                continue
            if earlier.id != caption.id and where != "the study":
                raise BadValue(
                    f"{quoted(caption.clip)} by {quoted(caption.model)} is given twice, with "
                    f"different text; the first is at {where}. Keep one, or name another model."
                )
            if earlier.id != caption.id:
                raise BadValue(
                    f"{where} already has another caption of {quoted(caption.clip)} by "
                    f"{quoted(caption.model)}, and reviews refer to the original. "
                    f"{how_to_replace(contents, caption.model)} To keep both, import this one "
                    "under another name with --model."
                )
            accepted.append(caption)
    writer.add_captions(accepted)
    record_orders(writer, (each.caption for each in placed))
    new = {caption.id for caption in accepted}
    for each in placed:
        if each.reply is not None and each.caption.id in new:
            key = each.caption.id, digest(canonical(each.reply))
            writer.revise(kinds.REPLY, key, TextRecord(each.reply))
    for caption in accepted:
        if (entry := contents.entries.get(caption.id)) and entry.withdrawn:
            writer.revise(kinds.WITHDRAWAL, (caption.id,), WithdrawalRecord(False))
            if entry.model not in (None, caption.model):
                writer.revise(kinds.NAME, (caption.id,), NameRecord(caption.model or ""))
    findings.warnings += [
        f"These captions by {quoted(old)} are already there, renamed to {quoted(new)}."
        for old, new in sorted(renamed)
    ]
    return len(accepted), known


def count_mistakes(
    placed: list[ReadCaption], length_of: Callable[[str], int | None], findings: Findings
) -> None:
    """Warn of impossible times. Overlaps and repeats are ordinary, and are left to `check`."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for each in placed:
        length = length_of(each.caption.clip) or each.stated_length
        windows = fitted(each.caption, length).windows
        if not all(0 <= w.start < w.end <= (length or w.end) for w in windows):
            found = (flag for own in flags(windows, length) for flag in own)
            tallies[each.caption.model or ""].update(flag for flag in found if flag in _IMPOSSIBLE)
    findings.warnings += [
        f"Windows by {quoted(model)} are kept as written, and flagged: {oddities(tally)}."
        for model, tally in sorted(tallies.items())
        if tally
    ]


def _same(earlier: Caption, caption: Caption, contents: Contents) -> bool:
    """Whether two captions say the same, once open times have been worked out."""
    caption = fitted(caption, contents.length_of(caption.clip))
    return (earlier.overview, earlier.windows) == (caption.overview, caption.windows)
