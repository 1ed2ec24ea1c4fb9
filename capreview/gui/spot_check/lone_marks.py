"""Finding the words that no other model uses, without holding up the picture."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from capreview.core.disk.builds import is_reviewers_build
from capreview.core.edits.alignment import Span
from capreview.core.model.caption import Caption
from capreview.gui.player.player import Player
from capreview.gui.spot_check.background import Errands

MS_AFTER_THE_PICTURE = 120


class LoneMarks(QObject):
    """The lone words of the captions that are shown. The reviewer's build finds none."""

    changed = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._player = player
        self._captions: tuple[Caption, ...] = ()
        self.found: Sequence[Mapping[str, Sequence[Span]]] | None = ()
        """For each caption, the spans in each of its texts. None until they are known."""
        self._waits_for_picture = False
        self._errands = Errands(self, most=1)
        self._errands.done.connect(self._take)
        self._due = QTimer(self, singleShot=True, interval=MS_AFTER_THE_PICTURE)
        self._due.timeout.connect(self._seek)
        player.changed.connect(self._start_if_shown)

    def want(self, captions: tuple[Caption, ...]) -> None:
        """Look in these captions, once the player shows its next picture."""
        self._due.stop()
        self._captions = captions
        self._waits_for_picture = len(captions) > 1 and not is_reviewers_build()
        self.found = None if self._waits_for_picture else ()

    def stop(self) -> None:
        self._due.stop()
        self._errands.stop()

    def _start_if_shown(self) -> None:
        if self._waits_for_picture and (self._player.picture or self._player.failure):
            self._waits_for_picture = False
            self._due.start()

    def _seek(self) -> None:
        from capreview.review.spotting.lone_words import lone_words

        self._errands.ask(self._captions, partial(lone_words, self._captions))

    def _take(
        self, captions: Sequence[Caption], found: Sequence[Mapping[str, Sequence[Span]]] | None
    ) -> None:
        if tuple(captions) == self._captions:
            self.found = found or ()
            self.changed.emit()
