"""Handing out the reviews that a checkpoint's verdict needs next."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QLabel, QWidget

from capreview.core.model.identity import join_names
from capreview.core.model.sharing import SECOND_REVIEWER_SHARE, RoundTerms, Terms
from capreview.gui.lead import work
from capreview.gui.lead.review.assign_form import PacksForm
from capreview.gui.shell.jobs import in_process
from capreview.study.parts.checkpoints import CheckpointStanding

FURTHER_HOURS = 1.0
"""The size of a round that goes on past a verdict of no worse."""


class CheckpointRoundForm(PacksForm):
    """Asks who is to review a checkpoint. With `release`, they take over those people's work."""

    def __init__(
        self,
        parent: QWidget,
        study: Path,
        baseline: str,
        own: CheckpointStanding,
        release: Sequence[str] = (),
    ) -> None:
        super().__init__(parent, "checkpoint_round", study, "packs")
        self._models, self._release = (baseline, own.model), tuple(release)
        self.part(QLabel, "title").setText(f"Have {own.model} reviewed")
        self._hours = FURTHER_HOURS if own.may_be_better else None
        what = "Hand out up to an hour more of review." if self._hours else own.next.text
        self.part(QLabel, "what").setText(
            f"Those whom you name take over what {', '.join(release)} has not finished."
            if release
            else f"{what} Where it can, a clip goes to whoever reviewed {baseline} on it."
        )
        self.reviewers.setText("" if release else join_names(own.next.reviewers, ", "))
        self.reviewers.setFocus()

    def submit(self) -> None:
        order = self.order()
        terms = Terms(
            min(Terms().overlap, len(order.reviewers)),
            SECOND_REVIEWER_SHARE,
            release=self._release,
            replace_released=True,
            round=RoundTerms(self._hours, self._models),
        )
        self.write_packs(
            lambda allowed: in_process(self._study, work.assign, order, terms, False, allowed)
        )
