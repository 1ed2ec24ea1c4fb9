"""`study.team`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.progress import Progress, no_progress
from capreview.study.handle import Part

if TYPE_CHECKING:
    from capreview.core.model.caption import Caption
    from capreview.core.model.settings import Settings
    from capreview.core.model.sharing import Terms
    from capreview.study.team.amending import Amendment
    from capreview.study.team.assigning import Assigned
    from capreview.study.team.planning import PlanBasis
    from capreview.study.team.reassigning import Doubted
    from capreview.study.team.rulings import Dispute


class TeamPart(Part):
    """Settings, practice, packs and rulings."""

    def configure(self, settings: Settings) -> None:
        """Save the settings that differ from the present ones."""
        from capreview.study.team.settings import configure

        with self._file.transaction():
            configure(self._file, settings)

    def plan_basis(self) -> PlanBasis:
        """What the reviews so far say of how big a study must be."""
        from capreview.study.team.planning import basis_of

        return basis_of(self._file.contents)

    def practice(self) -> list[Caption]:
        """The captions that every reviewer tries first."""
        chosen = self._file.contents.practice
        return [
            caption for caption in self._file.contents.captions.values() if caption.id in chosen
        ]

    def own_answer_to(self, caption: Caption) -> str | None:
        """The name, of those last used in this file, that has reviewed all of a caption."""
        from capreview.study.team.practice import answers_by

        names = filter(None, (self._file.local("lead"), self._file.local("reviewer")))
        return next((n for n in names if answers_by(self._file.contents, caption, n)), None)

    def add_practice(self, lead: str, captions: Sequence[Caption] = (), pick: int = 0) -> None:
        """Use these captions for practice, and `pick` more. `lead`'s reviews are the answers."""
        from capreview.study.team.practice import add_practice, varied

        with self._file.transaction():
            self._file.contents.require_reviewer(lead)
            add_practice(self._file, captions, lead)
            add_practice(self._file, varied(self._file.contents, lead, pick), lead)

    def drop_practice(self, captions: Iterable[Caption]) -> None:
        """Put practice captions back in the report."""
        from capreview.study.team.practice import drop_practice

        with self._file.transaction():
            drop_practice(self._file, [caption.id for caption in captions])

    def assign(
        self,
        reviewers: Sequence[str],
        terms: Terms,
        folder: Path,
        *,
        with_clips: bool = True,
        resend: bool = False,
        allow_names: bool = False,
        progress: Progress = no_progress,
    ) -> Assigned:
        """Write one blind pack a reviewer, of what they owe and what nobody has yet."""
        from capreview.study.team.assigning import assign
        from capreview.study.team.mixing import round_with_checks

        share = partial(round_with_checks, reviewers=reviewers, terms=terms, resend=resend)
        return assign(self._file, share, folder, with_clips, allow_names, progress)

    def foresee(
        self,
        reviewers: Sequence[str],
        terms: Terms,
        folder: Path | None = None,
        *,
        with_clips: bool = True,
        resend: bool = False,
        allow_names: bool = False,
    ) -> Assigned:
        """The captions and hours that `assign` would give each reviewer. Nothing is written."""
        from capreview.study.team.assigning import foresee
        from capreview.study.team.mixing import round_with_checks

        share = partial(round_with_checks, reviewers=reviewers, terms=terms, resend=resend)
        return foresee(self._file, share, folder, with_clips, allow_names)

    def doubted(self, reviewer: str, everything: bool = False) -> Doubted:
        """The captions that a reviewer's attention entry is about, or all that they reviewed."""
        from capreview.study.team.reassigning import doubted

        return doubted(self._file.contents, reviewer, everything)

    def reassign(
        self,
        captions: Sequence[str],
        reviewers: Sequence[str],
        folder: Path,
        with_clips: bool = True,
        progress: Progress = no_progress,
        allow_names: bool = False,
    ) -> Assigned:
        """Write packs that give each of these captions, by id, one more reviewer."""
        from capreview.study.team.assigning import assign
        from capreview.study.team.reassigning import second_opinions

        share = partial(second_opinions, captions=captions, reviewers=reviewers)
        return assign(self._file, share, folder, with_clips, allow_names, progress)

    def amend(self, amendment: Amendment, *names: str) -> str:
        """Mend a mistake about a model or a reviewer. Returns what was done, in words."""
        from capreview.study.team.amending import amend

        with self._file.transaction():
            return amend(self._file, amendment, *names)

    def disputes(self) -> list[Dispute]:
        """The passes that wait for a ruling."""
        from capreview.study.team.rulings import disputes

        return disputes(self._file.contents)

    def rule_for(self, dispute: str, reviewer: str, lead: str | None = None) -> str:
        """Settle a dispute for one reviewer. Returns their name as the study spells it."""
        from capreview.study.team.rulings import rule_for

        with self._file.transaction():
            return rule_for(self._file, dispute, reviewer, lead)

    def withdraw_ruling(self, dispute: str, lead: str | None = None) -> None:
        """Take a ruling back."""
        from capreview.study.team.rulings import withdraw_ruling

        with self._file.transaction():
            withdraw_ruling(self._file, dispute, lead)

    def send_news(
        self, folder: Path, allow_names: bool = False, progress: Progress = no_progress
    ) -> tuple[dict[str, Path], list[str]]:
        """Write a pack for each reviewer who has news. Returns them, and any warnings."""
        from capreview.study.team.assigning import assign, news_for_all

        done = assign(self._file, news_for_all, folder, None, allow_names, progress)
        return {pack.reviewer: pack.path for pack in done.packs if pack.path}, done.warnings
