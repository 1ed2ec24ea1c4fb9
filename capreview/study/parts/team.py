"""`study.team`: the settings, the practice round, handing out packs, and rulings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption
from capreview.core.model.repairs import repairs_in
from capreview.core.model.review import WITHDRAWN
from capreview.core.model.settings import Settings
from capreview.core.model.sharing import Terms
from capreview.core.progress import Progress, no_progress
from capreview.core.words import quoted
from capreview.store import kinds
from capreview.store.contents import Contents
from capreview.store.records import PracticeRecord
from capreview.store.writer import Writer
from capreview.study.handle import StudyPart
from capreview.study.rounds.forecast import Forecast, ForecastRequest, forecast, forecast_basis
from capreview.study.team.amending import AMENDERS, Amendment
from capreview.study.team.assigning import (
    Assigned,
    check_parcels,
    estimate,
    news_for_all,
    packs_of,
    parcels_for,
    record_shares,
    require_lead_s_study,
)
from capreview.study.team.leaks import NamesInPacks
from capreview.study.team.letters import post_letter
from capreview.study.team.mixing import shares_with_checks
from capreview.study.team.packing import Packer
from capreview.study.team.practice import answers_by, practice_record, usable, varied
from capreview.study.team.reassigning import (
    HEADINGS,
    Doubted,
    DoubtedCaption,
    doubted_caption,
    second_opinions,
)
from capreview.study.team.rulings import Dispute, pass_name, pass_named, save_ruling
from capreview.study.team.settings import check_settings, mode_id, with_amounts, with_mode
from capreview.study.team.shares import Shares

if TYPE_CHECKING:
    from capreview.study.team.planning import PlanBasis

__all__ = [
    "HEADINGS",
    "Amendment",
    "Assigned",
    "Dispute",
    "DoubtedCaption",
    "Forecast",
    "ForecastRequest",
    "NamesInPacks",
    "TeamPart",
    "mode_id",
    "pass_name",
    "with_amounts",
    "with_mode",
]


class TeamPart(StudyPart):
    """Settings, practice, packs and rulings."""

    def configure(self, settings: Settings) -> None:
        """Check the settings, and save those that differ from the present ones."""
        file = self._file
        check_settings(file.path, settings)
        with file.transaction():
            old = file.contents.settings
            for model in sorted(
                {*settings.prices, *settings.latencies} - {*old.prices, *old.latencies}
            ):
                file.contents.require_model(model)
            Writer(file).save_settings(settings)

    def forecast(self, wanted: ForecastRequest | None = None) -> Forecast:
        """The rounds, reviews and hours still to do. Refuses a study of under two models."""
        return forecast(wanted or ForecastRequest(), forecast_basis(self._contents))

    def plan_basis(self) -> PlanBasis:
        """What the reviews so far say of how big a study must be."""
        from capreview.study.team.planning import basis_of  # It loads SciPy.

        return basis_of(self._contents)

    def practice(self) -> list[Caption]:
        """The captions that every reviewer tries first."""
        return [c for c in self._contents.captions.values() if c.id in self._contents.practice]

    def fit_for_practice(self, lead: str) -> int:
        """How many more of the captions that `lead` has reviewed could be used for practice."""
        return len(usable(self._contents, lead))

    def own_answer_to(self, caption: Caption) -> str | None:
        """The last lead or reviewer to use this file, if they have reviewed all of a caption."""
        names = filter(None, (self._file.local("lead"), self._file.local("reviewer")))
        return next((name for name in names if answers_by(self._contents, caption, name)), None)

    def add_practice(self, lead: str, captions: Sequence[Caption] = (), pick: int = 0) -> None:
        """Use these captions for practice, and `pick` more. `lead`'s reviews are the answers."""
        with self._file.transaction():
            self._contents.require_reviewer(lead)
            self._add_practice(lead, captions)
            self._add_practice(lead, varied(self._contents, lead, pick))

    def drop_practice(self, captions: Iterable[Caption]) -> None:
        """Put practice captions back in the report."""
        with self._file.transaction():
            writer = Writer(self._file)
            for caption in captions:
                writer.revise(kinds.PRACTICE, (caption.id,), PracticeRecord())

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
        share = partial(shares_with_checks, reviewers=reviewers, terms=terms, resend=resend)
        return self._hand_out(share, folder, with_clips, allow_names, progress)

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
        """What `assign` would hand out, or refuse. Nothing is written, so no pack has a path."""
        file = self._file
        require_lead_s_study(file)
        shares = shares_with_checks(file.contents, reviewers, terms, resend)
        packer = Packer(file, folder)
        done, sizes = estimate(file.contents, shares)
        if shares.is_void:
            return done
        parcels = parcels_for(file, shares, packer, with_clips)
        done.warnings += check_parcels(file, parcels, packer, allow_names)
        for parcel in parcels if folder else ():
            packer.place_for(parcel.person)
        done.packs = packs_of(shares, sizes, parcels, {})
        return done

    def doubted(self, reviewer: str, everything: bool = False) -> Doubted:
        """The captions that put a reviewer in doubt; or with `everything`, all that they did."""
        contents = self._contents
        contents.require_reviewer(reviewer)
        name = contents.roster.name_of(contents.roster.person_named(reviewer))
        entries = list(contents.quality.troubles())
        own = [each for each in entries if each.reviewer == name] or [
            each for each in entries if each.reviewer is None and name in each.evidence[0].others
        ]
        if not own and not everything:
            raise Refusal(
                f"{contents.file.path}: nothing in the work of {quoted(name)} needs attention. "
                "To take all that they have reviewed, give --all."
            )
        shown = {caption for each in own for caption in each.captions}
        listing = [
            doubted_caption(contents, caption)
            for caption in contents.captions.values()
            if caption.id in shown or (everything and caption.id not in contents.practice)
        ]
        theirs = [c for c in listing if c.id in shown or name in c.accepted_by + c.rejected_by]
        return Doubted(name, [each.text for each in own], theirs)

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
        share = partial(second_opinions, captions=captions, reviewers=reviewers)
        return self._hand_out(share, folder, with_clips, allow_names, progress)

    def amend(self, amendment: Amendment, *names: str) -> str:
        """Mend a mistake about a model or a reviewer. Returns what was done, in words."""
        with self._file.transaction():
            return AMENDERS[amendment](self._file, *names)

    def disputes(self) -> list[Dispute]:
        """The passes that wait for a ruling, in an order that says nothing of their models."""
        contents = self._contents
        found = []
        for key in sorted(contents.open_disputes, key=lambda k: (contents.live[k[0]].clip, k)):
            caption, stands = contents.captions[key[0]], contents.standings[key]
            originals = caption.originals(key[1])
            reviews = [(saved, repairs_in(originals, saved.review)) for saved in stands.verdicts]
            ruled, conflict = stands.counted.is_ruling, key in contents.conflicts
            found.append(Dispute(pass_name(key), caption.clip, key[1], ruled, reviews, conflict))
        return found

    def rule_for(self, dispute: str, reviewer: str, lead: str | None = None) -> str:
        """Settle a dispute for one reviewer. Returns their name as the study spells it."""
        with self._file.transaction():
            contents, key = self._contents, pass_named(self._contents, dispute)
            name = contents.roster.name_of(contents.roster.person_named(reviewer))
            taken = [s.review for s in contents.standings[key].verdicts if s.reviewer == name]
            if not taken:
                cause = f"there is no verdict by {quoted(reviewer)} on {dispute}."
                raise Refusal(f"{self._file.path}: {cause}")
            save_ruling(self._file, key, lead, taken[0])
            return name

    def withdraw_ruling(self, dispute: str, lead: str | None = None) -> None:
        """Take a ruling back, and leave the pass to its reviewers again."""
        with self._file.transaction():
            key = pass_named(self._contents, dispute)
            if not self._contents.standings[key].counted.is_ruling:
                raise Refusal(f"{self._file.path}: there is no ruling on {dispute}.")
            save_ruling(self._file, key, lead, WITHDRAWN)

    def send_news(
        self, folder: Path, allow_names: bool = False, progress: Progress = no_progress
    ) -> tuple[dict[str, Path], list[str]]:
        """Write a pack for each reviewer who has news. Returns them, and any warnings."""
        done = self._hand_out(news_for_all, folder, None, allow_names, progress)
        return {pack.reviewer: pack.path for pack in done.packs if pack.path}, done.warnings

    def _add_practice(self, lead: str, captions: Iterable[Caption]) -> None:
        contents, writer = self._contents, Writer(self._file)
        for caption in captions:
            writer.revise(kinds.PRACTICE, (caption.id,), practice_record(contents, caption, lead))

    def _hand_out(
        self,
        share: Callable[[Contents], Shares],
        folder: Path,
        with_clips: bool | None,
        allow_names: bool,
        progress: Progress,
    ) -> Assigned:
        """Record the shares that `share` works out, and write their packs.

        With None for `with_clips`, a pack has clips if its reviewer's last pack had.
        """
        file = self._file
        require_lead_s_study(file)
        # The packs get their names only once the assignments are on disk.
        with ExitStack() as packs, file.transaction():
            shares = share(file.contents)
            done, sizes = estimate(file.contents, shares)
            if shares.is_void:
                return done
            writer = Writer(file)
            record_shares(writer, shares)
            packer = Packer(file, folder)
            parcels = parcels_for(file, shares, packer, with_clips)
            done.warnings += check_parcels(file, parcels, packer, allow_names)
            places = {parcel.person: packer.place_for(parcel.person) for parcel in parcels}
            for number, parcel in enumerate(parcels):
                progress(number, len(parcels))
                post_letter(writer, parcel.person, parcel.letter)
                packs.enter_context(packer.writing(parcel))
            done.packs = packs_of(shares, sizes, parcels, places)
        return done
