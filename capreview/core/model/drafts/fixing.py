"""Making fixes in few keys, and choosing their modes. Each function returns a new draft."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from capreview.core.edits.alignment import Span
from capreview.core.edits.tokens import tokens
from capreview.core.errors import BadValue
from capreview.core.model.caption import Pass
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.drafts.editing import reverted
from capreview.core.model.drafts.open_repair import TIMES, OpenRepair
from capreview.core.model.drafts.piece import Choice
from capreview.core.model.modes import SEGMENTATION, UNSUPPORTED
from capreview.core.model.repairs import fitted
from capreview.core.model.review import Fix
from capreview.core.model.sentence_repairs import SentenceRepair


def toggled(draft: Draft, mode: str, parts: Sequence[int], *, alone: bool = False) -> Draft:
    """Switch a mode on these parts of the current repair: off if all have it, and otherwise on.

    It replaces any preset mode. Unless `alone`, the other fixes of one "change them all" follow.
    """
    repair = draft.repair_of(draft.current)
    if mode == SEGMENTATION:
        return _segmentation_toggled(draft, repair, parts if alone else None)
    if repair is None or not parts:
        modes = set(draft.current.modes) ^ {mode}
        return draft.with_changed(replace(draft.current, modes=tuple(sorted(modes))))
    now = {part: repair.chosen_for(part) for part in parts}
    off = all(mode in modes for modes in now.values())
    chosen = {
        p: tuple(sorted(modes - {mode} if off else modes | {mode})) for p, modes in now.items()
    }
    if alone:
        return draft.with_changed(*repair.with_modes(chosen, dict.fromkeys(parts, 0)))
    families = {repair.fixes[p].family: modes for p, modes in chosen.items() if p != TIMES}
    return _followed(draft.with_changed(*repair.with_modes(chosen)), families)


def with_only(draft: Draft, mode: str, part: int) -> Draft:
    """Give one part of the current repair this mode, in place of all that it has."""
    repair = draft.repair_of(draft.current)
    assert repair is not None
    draft = draft.with_changed(*repair.with_modes({part: ()}))
    if mode == SEGMENTATION and part == TIMES:
        return replace(draft, segmentation=True)
    return toggled(draft, mode, (part,), alone=mode == SEGMENTATION)


def taken_back(draft: Draft, part: int) -> Draft:
    """The draft with one fix of the current repair undone, or its new times. The rest stays."""
    repair = draft.repair_of(draft.current)
    assert repair is not None
    if part == TIMES and repair.originals and not repair.divided:
        return _with_old_times(draft, repair)
    if not repair.originals or (len(repair.parts) == 1 and not repair.changes[1:]):
        return reverted(draft)
    if part == TIMES:
        raise BadValue("A split or a merge is taken back with its words, by Revert.")
    fix = repair.fixes[part]
    if draft.piece(fix.piece).deleted:
        return draft.with_changed(replace(draft.piece(fix.piece), deleted=False, modes=()))
    if fix.whole != fix.span:
        raise BadValue("This fix lies in two windows. Revert takes it back, with the split.")
    draft = draft.with_changed(*repair.with_modes({}))
    piece = draft.piece(fix.piece)
    others = tuple(choice for choice in piece.choices if (choice.start, choice.end) != fix.whole)
    piece = replace(piece, choices=others).spliced(fix.span, fix.removed, typed=False)
    return draft.with_changed(piece)


def with_suggestions(draft: Draft, otherwise: str | None = None) -> Draft:
    """Give each part of the current repair that has no mode the obvious one, or `otherwise`."""
    repair = draft.repair_of(draft.current)
    if repair is None:
        return draft
    suggested = {part: repair.suggestion(part) or otherwise for part in repair.lacking}
    chosen = {part: (mode,) for part, mode in suggested.items() if mode}
    if chosen.get(TIMES) == (SEGMENTATION,):
        del chosen[TIMES]
        draft = replace(draft, segmentation=True)
    return draft.with_changed(*repair.with_modes(chosen)) if chosen else draft


def settled(draft: Draft) -> Draft:
    """The draft with the current piece's typed stretches narrowed to the fixes that they made.

    A later change to a word that was only typed again is then a fix of its own.
    """
    piece, repair = draft.current, draft.repair_of(draft.current)
    fixes = [fix for fix in repair.fixes if fix.piece == piece.id] if repair else []
    choices = []
    for choice in piece.choices:
        own = [fix.whole for fix in fixes if choice.is_for(fix.span, fix.reach, fix.abuts)]
        choices += [replace(choice, start=start, end=end) for start, end in own]
        choices += [] if own or choice.only_typed else [choice]
    return draft.with_changed(replace(piece, choices=tuple(dict.fromkeys(choices))))


def cut(draft: Draft, sentence: Span, modes: Sequence[str] = (UNSUPPORTED,)) -> tuple[Draft, int]:
    """Cut a sentence with one of its spaces. Also returns where it stood.

    These modes are preset for it, unless the reviewer chose one before changing anything.
    """
    draft = settled(draft)
    if (earlier := draft.repair_of(draft.current)) is None:
        modes = () if draft.current.modes else modes
    elif earlier.fixes:
        draft = draft.with_changed(*earlier.with_modes({}))
    text, (start, end) = draft.current.text, sentence
    before, after = text[:start], text[end:].lstrip(" \t")
    if before[-1:] in ("", "\n"):
        after = after.lstrip()
    if not after.strip():
        before, after = before.rstrip(), ""
    elif after[0] in "\r\n":
        before = before.rstrip(" \t")
    gap = len(before), len(text) - len(after)
    draft = draft.with_changed(draft.current.spliced(gap, "", typed=False))
    if repair := draft.repair_of(draft.current):
        # Among like sentences, the alignment may find the cut at another of them.
        here = repair.fixes_at(draft.cursor, (len(before), len(before)))
        gone = tokens(text[start:end])
        like = [n for n in repair.lacking if n != TIMES and tokens(repair.fixes[n].removed) == gone]
        chosen = {n: tuple(sorted({*repair.modes_of(n), *modes})) for n in here or like[:1]}
        draft = draft.with_changed(*repair.with_modes(chosen, as_preset=True))
    return draft, len(before)


def repaired_again(draft: Draft, span: Span, earlier: SentenceRepair) -> tuple[Draft, int]:
    """Repeat an earlier repair at `span`, with its modes preset. Also returns the new end."""
    if not earlier.after:
        return cut(draft, span, earlier.modes_for(Fix(draft.current.text[slice(*span)], "")))
    draft = draft.with_changed(settled(draft).current.spliced(span, earlier.after, typed=False))
    start, end = span[0], span[0] + len(earlier.after)
    if repair := draft.repair_of(draft.current):
        runs = repair.runs_at(draft.cursor, (start, end))
        repair = repair.with_fixes(fitted(repair.alignment, runs, earlier.fixes)[0])
        chosen = {
            n: tuple(sorted({*fix.modes, *earlier.modes_for(fix.fix)}))
            for n, fix in enumerate(repair.fixes)
            if fix.piece == draft.cursor and fix.span[0] <= end and fix.span[1] >= start
            if not fix.modes or (fix.added and fix.span[0] < end and fix.span[1] > start)
        }
        draft = draft.with_changed(*repair.with_modes(chosen, as_preset=True))
    return draft, end


def swapped_again(draft: Draft, places: Iterable[tuple[Span, str]], modes: Sequence[str]) -> Draft:
    """Put words at places in the current piece, as fixes with these modes preset."""
    piece, preset = settled(draft).current, tuple(modes)
    for (start, end), words in sorted(places, reverse=True):
        piece = piece.spliced((start, end), words, typed=False)
        choice = Choice(start, start + len(words), preset, preset=preset)
        piece = replace(piece, choices=(*piece.choices, choice))
    return draft.with_changed(piece)


def changed_everywhere(
    draft: Draft, first: Sequence[int], places: Mapping[int, Iterable[tuple[Span, str]]]
) -> Draft:
    """Put words at the given places, as fixes that take the modes of the fixes in `first`."""
    repair = draft.repair_of(draft.current)
    assert repair is not None
    modes = tuple(sorted({mode for part in first for mode in repair.modes_of(part)}))
    preset = tuple(mode for mode in modes if all(mode not in repair.chosen_for(n) for n in first))
    family = 1 + max((c.family for piece in draft.changed for c in piece.choices), default=0)
    draft = draft.with_changed(*repair.with_modes({}, dict.fromkeys(first, family)))
    changed = []
    for identity, found in places.items():
        piece = draft.piece(identity)
        for (start, end), words in sorted(found, reverse=True):
            piece = piece.spliced((start, end), words, typed=False)
            choice = Choice(start, start + len(words), modes, family, preset)
            piece = replace(piece, choices=(*piece.choices, choice))
        changed.append(piece)
    return draft.with_changed(*changed)


def _with_old_times(draft: Draft, repair: OpenRepair) -> Draft:
    """The current window at the model's times, with any neighbour that followed its edge."""
    now, was = draft.current, repair.originals[0]
    followers = []
    for other in (each for each in draft.changed if each.id != now.id and each.sources):
        if (other.start, draft.was(other).start) == (now.end, was.end):
            followers.append(replace(other, start=was.end))
        elif (other.end, draft.was(other).end) == (now.start, was.start):
            followers.append(replace(other, end=was.start))
    own = next(piece for piece in repair.with_modes({}) if piece.id == now.id)
    return draft.with_changed(replace(own, start=was.start, end=was.end, modes=()), *followers)


def _segmentation_toggled(
    draft: Draft, repair: OpenRepair | None, only: Sequence[int] | None
) -> Draft:
    """Switch the pass's Segmentation mode, which also covers words changed for a split or merge."""
    if draft.which is Pass.OVERVIEW:
        raise BadValue("Segmentation is judged on the windows, not the overview.")
    waiting = {*repair.lacking} - {TIMES} if repair and repair.divided else set()
    if repair and (bare := waiting if only is None else waiting & {*only}):
        covered = repair.with_modes(dict.fromkeys(bare, (SEGMENTATION,)))
        return replace(draft.with_changed(*covered), segmentation=True)
    return replace(draft, segmentation=not draft.segmentation)


def _followed(draft: Draft, families: Mapping[int, tuple[str, ...]]) -> Draft:
    def followed(choice: Choice) -> Choice:
        own = families.get(choice.family) if choice.family else None
        return choice if own is None else replace(choice, modes=own, preset=())

    if not any(families):
        return draft
    return draft.with_changed(
        *(replace(piece, choices=tuple(map(followed, piece.choices))) for piece in draft.changed)
    )
