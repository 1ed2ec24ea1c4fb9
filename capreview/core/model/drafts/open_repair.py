"""A repair while it is being made: its tracked changes, and which of them still need a mode."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from msgspec import Struct

from capreview.core.edits.alignment import Span, TextDifference, WordAlignment, aligned
from capreview.core.edits.measure import Measure, Thresholds, measure_counts
from capreview.core.edits.replacements import gathered
from capreview.core.edits.tokens import is_edit, tokens
from capreview.core.model.caption import Window, joined
from capreview.core.model.drafts.piece import Choice, Piece
from capreview.core.model.modes import OMISSION, SEGMENTATION, TIMING, UNSUPPORTED
from capreview.core.model.repairs import PlacedFix, SameFix
from capreview.core.model.review import Fix

TIMES = -1
"""The number of the part of a repair that is its change of times, split or merge."""


class TrackedChange(Struct, frozen=True):
    """One difference from the model's text, placed in a piece's text."""

    piece: int
    span: Span
    reach: Span
    """`span`, widened by the spaces and punctuation on both sides."""
    removed: str
    added: str
    is_fix: bool
    """False for case or punctuation, and for the tail of a fix that began in another piece."""
    modes: tuple[str, ...] = ()
    family: int = 0
    preset: tuple[str, ...] = ()
    """The modes that the desk gave this fix, and the reviewer did not choose."""
    whole: Span = (0, 0)
    """`span`, with any tail that lies beyond the piece."""
    abuts: bool = False
    """Whether only the end of a sentence parts it from another fix."""

    @property
    def fix(self) -> Fix:
        return Fix(self.removed.strip(), self.added.strip(), self.modes)

    @property
    def wording(self) -> str:
        """The fix as a note to the lead quotes it: `old → new`."""
        return f"{self.removed.strip()} → {self.added.strip()}".strip()

    def distance(self, position: int) -> int:
        start, end = self.span if self.abuts else self.reach
        return max(0, start - position, position - end)


@dataclass(frozen=True)
class OpenRepair:
    """A repair being made: the pieces that share a source, and their original windows."""

    originals: tuple[Window, ...]
    pieces: tuple[Piece, ...]
    modes: tuple[str, ...]
    """The modes set on the pieces themselves, not on a fix."""
    segmentation: bool

    @cached_property
    def results(self) -> tuple[Piece, ...]:
        """The pieces that stand as windows, including any that the model left blank."""
        stays = bool(self.originals) and not self.before.strip()
        kept = (p for p in self.pieces if not p.deleted and (stays or p.text.strip()))
        return tuple(sorted(kept, key=lambda p: (p.start, p.end, p.sources, p.text)))

    @cached_property
    def before(self) -> str:
        return joined(self.originals).text

    @cached_property
    def after(self) -> str:
        return " ".join(piece.text for piece in self.results if piece.text)

    @cached_property
    def moved(self) -> bool:
        """Whether any time changed, or the number of windows."""
        was = [(window.start, window.end) for window in self.originals]
        return was != [(piece.start, piece.end) for piece in self.results]

    @cached_property
    def edited(self) -> bool:
        return self.moved or bool(self.changes) or is_edit(self.before, self.after)

    @property
    def divided(self) -> bool:
        """Whether the repair is a split or a merge."""
        return bool(self.results) and max(len(self.originals), len(self.results)) > 1

    @property
    def has_times(self) -> bool:
        """Whether the repair changes times in a way that no fix accounts for."""
        return self.moved and (bool(self.originals and self.results) or not self.fixes)

    @cached_property
    def changes(self) -> tuple[TrackedChange, ...]:
        return tuple(self._tracked()) if self.before != self.after else ()

    @cached_property
    def fixes(self) -> tuple[TrackedChange, ...]:
        return tuple(change for change in self.changes if change.is_fix)

    @property
    def parts(self) -> tuple[int, ...]:
        """What takes a mode: each fix by its number, and `TIMES`."""
        return (*range(len(self.fixes)), *([TIMES] if self.has_times else []))

    def modes_of(self, part: int) -> tuple[str, ...]:
        if part != TIMES:
            return self.fixes[part].modes
        covered = [SEGMENTATION] if self.divided and self.segmentation else []
        timing = [TIMING] if any(TIMING in fix.modes for fix in self.fixes) else []
        return tuple(sorted({*self.modes, *covered, *timing}))

    def chosen_for(self, part: int) -> set[str]:
        """A part's own modes, without any that are only preset."""
        if part == TIMES:
            return {*self.modes}
        return {*self.fixes[part].modes} - {*self.fixes[part].preset}

    def fixes_at(self, piece: int, span: Span) -> tuple[int, ...]:
        """The numbers of the fixes that a stretch of a piece's text touches."""
        stretch = Choice(*span, ())
        near = {
            n: f for n, f in enumerate(self.fixes) if f.piece == piece and stretch.touches(f.reach)
        }
        return tuple(
            [n for n, f in near.items() if stretch.is_for(f.span, f.reach, f.abuts)] or near
        )

    @cached_property
    def lacking(self) -> tuple[int, ...]:
        """The parts that have no mode yet."""
        return tuple(part for part in self.parts if not self.modes_of(part))

    def suggestion(self, part: int) -> str | None:
        """The mode that is obvious from what was done, if one is."""
        if part == TIMES:
            return SEGMENTATION if self.divided else TIMING if self.results else UNSUPPORTED
        fix = self.fixes[part]
        if not tokens(fix.added):
            return UNSUPPORTED
        return None if tokens(fix.removed) else OMISSION

    def nearest_fix(self, piece: int, position: int) -> int | None:
        """The number of the fix at this place, or else of the closest one."""
        ranked = ((f.piece != piece, f.distance(position), n) for n, f in enumerate(self.fixes))
        return min(ranked)[2] if self.fixes else None

    def measure(self, limits: Thresholds) -> Measure:
        alignment = self.alignment
        kept, old, new = alignment.kept, len(alignment.old.tokens), len(alignment.new.tokens)
        return measure_counts(kept, old - kept, new - kept, limits, edited=self.edited)

    def with_modes(
        self,
        modes: Mapping[int, tuple[str, ...]],
        families: Mapping[int, int] | None = None,
        *,
        as_preset: bool = False,
    ) -> list[Piece]:
        """The repair's pieces, with the given parts' modes replaced and other fixes left alone.

        With `as_preset`, those that the reviewer had not already chosen are only preset.
        """
        chosen = [modes.get(n, fix.modes) for n, fix in enumerate(self.fixes)]
        if not self.results and self.pieces[0].deleted:
            own = tuple(sorted({*modes.get(TIMES, ())}.union(*chosen)))
            return [replace(piece, modes=own, choices=()) for piece in self.pieces]
        choices: dict[int, list[Choice]] = {piece.id: [] for piece in self.pieces}
        starts = {piece.id: start for piece, start, _ in self._placed}
        holder = self.pieces[0].id
        for n, fix in enumerate(self.fixes):
            if isinstance(chosen[n], SameFix):
                end = fix.whole[1] + starts[fix.piece] - starts[holder]
                begun = choices[holder].pop()
                choices[holder] += [begun] if fix.abuts and begun.start == begun.end else []
                choices[holder].append(replace(begun, end=end))
                continue
            holder = fix.piece
            family = (families or {}).get(n, fix.family)
            preset = fix.preset
            if n in modes:
                preset = tuple(sorted({*modes[n]} - self.chosen_for(n))) if as_preset else ()
            choices[fix.piece].append(Choice(*fix.whole, chosen[n], family, preset))
        return [
            replace(
                piece,
                modes=modes.get(TIMES, piece.modes) if self.has_times else (),
                choices=tuple(choices[piece.id]),
            )
            for piece in self.pieces
        ]

    def with_fixes(self, fixes: Iterable[PlacedFix]) -> "OpenRepair":
        """The repair with the runs of each given fix joined into one fix. No mode is set."""
        more: dict[int, list[Choice]] = {piece.id: [] for piece in self.pieces}
        for start, end in (each.place.new for each in fixes if len(each.runs) > 1):
            piece, at, _ = next(each for each in reversed(self._placed) if each[1] <= start)
            more[piece.id].append(Choice(start - at, end - at, (), only_typed=True))
        pieces = (replace(p, choices=(*p.choices, *more[p.id])) for p in self.pieces)
        return replace(self, pieces=tuple(pieces))

    def runs_at(self, piece: int, span: Span) -> list[TextDifference]:
        """The runs of changed words that a stretch of a piece's text touches."""
        at = next((start for own, start, _ in self._placed if own.id == piece), 0)
        start, end = at + span[0], at + span[1]
        return [run for run in self.alignment.runs if run.new[0] <= end and run.new[1] >= start]

    @property
    def alignment(self) -> WordAlignment:
        return aligned(self.before, self.after)

    @cached_property
    def _placed(self) -> list[tuple[Piece, int, int]]:
        """The pieces that hold the repair's text, with where each starts and ends in `after`."""
        placed, offset = [], 0
        for piece in [p for p in self.results if p.text] or self.pieces[:1]:
            placed.append((piece, offset, offset + len(piece.text) if self.after else offset))
            offset += len(piece.text) + 1
        return placed

    def _tracked(self) -> Iterator[TrackedChange]:
        placed = self._placed
        choices = [c.moved(at) for p, at, _ in placed if not p.deleted for c in p.choices]

        def choices_for(run: TextDifference) -> list[Choice]:
            return [c for c in choices if c.is_for(run.new, run.reach, run.abuts)]

        def made_together(run: TextDifference, following: TextDifference) -> bool:
            new, reach, abuts = following.new, following.reach, following.abuts
            return any(c.is_for(new, reach, abuts) for c in choices_for(run))

        for each in gathered(self.alignment, made_together):
            removed, added = self.before[slice(*each.old)], self.after[slice(*each.new)]
            own = [c for c in choices_for(each) if not c.only_typed]
            modes = self._fix_modes(own) if each.in_words else ()
            preset = _only_preset(own)
            family = max((choice.family for choice in own), default=0)
            is_fix = each.in_words
            for piece, start, end in placed:
                if each.new[0] <= end and each.new[1] >= start:
                    span, reach = (_within(s, start, end) for s in (each.new, each.reach))
                    whole = span[0], each.new[1] - start
                    place, marks = (piece.id, span, reach), (modes, family, preset)
                    yield TrackedChange(*place, removed, added, is_fix, *marks, whole, each.abuts)
                    removed, is_fix = "", False

    def _fix_modes(self, choices: list[Choice]) -> tuple[str, ...]:
        """A fix's modes: those chosen for it or before any change, but not a retiming's Timing."""
        found = {mode for choice in choices for mode in choice.modes}
        if not (self.moved and self.originals and self.results):
            found.update(self.modes)
        elif not choices:
            found.update(set(self.modes) - {TIMING})
        if not (self.divided and self.segmentation):
            found.discard(SEGMENTATION)
        return tuple(sorted(found))


def _only_preset(choices: Sequence[Choice]) -> tuple[str, ...]:
    chosen = {mode for choice in choices for mode in choice.modes if mode not in choice.preset}
    return tuple(sorted({mode for choice in choices for mode in choice.preset} - chosen))


def _within(span: Span, start: int, end: int) -> Span:
    return max(span[0], start) - start, min(span[1], end) - start
