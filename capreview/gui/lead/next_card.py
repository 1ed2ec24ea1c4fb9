"""The card that gives the one thing to do now, with its button."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QFrame

from capreview.core.words import listed
from capreview.gui.widgets.parts import button, column, label, literal, row
from capreview.report.deciding.verdict import NextStep, StepKind


class Move(NamedTuple):
    """Where a kind of next step belongs, and its buttons: each a text and an action's name."""

    page: str
    main: tuple[str, str]
    other: tuple[str, str] | None = None


_CAPTIONING = Move("Models", ("Get captions…", "get_captions"), ("Add caption files…", "add_files"))
_MERGE, _ALONE = ("Add returned bundles…", "merge_bundles"), ("Review it myself", "review")
_PACKS, _HAND_ON = ("Write the packs…", "assign"), ("Hand it to others…", "hand_on")
MOVES = {
    StepKind.ADD_CLIPS: Move("Clips", ("Add clips…", "add_clips")),
    StepKind.ADD_CAPTIONS: _CAPTIONING,
    StepKind.CAPTION_CLIPS: _CAPTIONING,
    StepKind.HAND_OUT: Move("Review", _PACKS, _ALONE),
    StepKind.REVIEW: Move("Review", _ALONE, _PACKS),
    StepKind.TAKE_IN: Move("Review", _MERGE, _HAND_ON),
    StepKind.RELEASE: Move("Review", _MERGE, _HAND_ON),
    StepKind.SHARE_REVIEWERS: Move("Review", _PACKS),
    StepKind.READ_REPORT: Move(
        "Decide", ("Save the report…", "save_report"), ("Read it", "decide")
    ),
}


class NextCard(QFrame):
    """It says what `status` gives as `next`: the first clause large, and the rest under it."""

    def __init__(self, run: Callable[[str], None]) -> None:
        super().__init__()
        self.setProperty("role", "next")
        self._actions = ["", ""]
        self.headline = label("Reading the study…", "headline", wrap=True)
        self.detail = label(" ", wrap=True)
        self.main = button("", lambda: run(self._actions[0]), "primary", focus=True)
        self.other = button("", lambda: run(self._actions[1]), focus=True)
        words = column(label("NEXT", "heading"), self.headline, self.detail, spacing=2)
        layout = row(words, 8, self.other, self.main, spacing=10)
        layout.setStretch(0, 1)
        layout.setContentsMargins(18, 10, 18, 12)
        self.setLayout(layout)
        self.main.hide()
        self.other.hide()

    def show_wait(self, models: list[str]) -> None:
        """While models are captioning, the next step would be planned on half of their captions."""
        self.headline.setText("Wait for the captions")
        self.detail.setText(
            f"Still to finish: {listed(models)}. You can write the guidelines meanwhile."
        )
        self.detail.show()
        for part in (self.main, self.other):
            part.hide()

    def show_step(self, step: NextStep, in_view: Callable[[str], bool]) -> None:
        """A button is left out while what its action brings up is `in_view`."""
        headline, *rest = re.split(r"[.:] ", step.text, maxsplit=1)
        detail = "".join(rest)
        self.headline.setText(headline.removesuffix("."))
        self.detail.setText(detail)
        self.detail.setVisible(bool(detail))
        move = MOVES[step.step]
        for place, (part, offer) in enumerate(((self.main, move.main), (self.other, move.other))):
            text, self._actions[place] = offer or ("", "")
            part.setText(literal(text))
            part.setVisible(offer is not None and not in_view(offer[1]))
