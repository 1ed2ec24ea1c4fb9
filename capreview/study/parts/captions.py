"""`study.captions`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from capreview.study.handle import Part

if TYPE_CHECKING:
    from capreview.core.model.caption import Caption
    from capreview.study.status.history import HistoryEntry
    from capreview.study.status.listing import CaptionList


class CaptionsPart(Part):
    """Look up captions and their history."""

    _list: CaptionList | None = None

    def all(self) -> list[Caption]:
        """All but the withdrawn, in order of clip and model."""
        return list(self._file.contents.captions.values())

    def listing(self) -> CaptionList:
        """The captions with their states, to search and sort."""
        from capreview.study.status.listing import CaptionList

        if self._list is None or self._list.contents is not self._file.contents:
            self._list = CaptionList(self._file.contents)
        return self._list

    def get(self, identity: str) -> Caption | None:
        """The caption with this id, unless it is withdrawn."""
        return self._file.contents.captions.get(identity)

    def of_clip(self, clip: str, model: str | None = None) -> list[Caption]:
        """Refuses a clip or model that the study lacks."""
        from capreview.study.status.history import captions_of

        return captions_of(self._file.contents, clip, model)

    def history(self, caption: Caption) -> list[HistoryEntry]:
        """Every revision of every review of a caption."""
        from capreview.study.status.history import history

        return history(self._file.contents, caption)

    def replies(self, caption: Caption) -> list[str]:
        """The model's raw replies that a caption was read from."""
        return self._file.contents.replies_of(caption.id)

    def failed_replies(self, clip: str, model: str | None = None) -> list[tuple[str, str]]:
        """The raw replies about a clip that held no caption, each after its model."""
        from capreview.study.status.history import failed_replies

        return failed_replies(self._file.contents, clip, model)
