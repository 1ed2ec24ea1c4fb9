"""A caption's history, as a page to read that never names the model."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from capreview.core.model.caption import Caption
from capreview.core.model.modes import Mode
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.gui.widgets.parts import escaped
from capreview.gui.widgets.side_by_side import muted, review_html
from capreview.study.parts.captions import HistoryEntry
from capreview.study.study import Study


def history_html(
    caption: Caption, events: Sequence[HistoryEntry], modes: Sequence[Mode], texts: bool = True
) -> str:
    """Every revision of each pass's reviews; with `texts`, after the pass as the model wrote it."""
    parts = []
    for which in caption.passes:
        originals = caption.originals(which)
        parts.append(f"<h3>{which.capitalize()}</h3>")
        parts += [f"<p>{muted(w.span)} {escaped(w.text)}</p>" for w in originals if texts]
        own = [event for event in events if event.saved.which is which]
        for event in own:
            when = event.at.replace("T", " ").replace("Z", " UTC")
            repairs = review_html(originals, event.saved.review, modes)
            parts.append(f"<p><b>{escaped(event.heading)}</b> &nbsp; {muted(when)}</p>")
            parts.append(f'<div style="margin-left:18px">{repairs}</div>' if repairs else "")
        parts.append("" if own else f"<p>{muted('Not reviewed yet.')}</p>")
    return "".join(parts)


class HistoryDialog(PageDialog):
    """A caption's history, in a dialog."""

    def __init__(self, parent: QWidget, study: Study, caption: Caption) -> None:
        page = history_html(caption, study.captions.history(caption), study.settings.modes)
        super().__init__(parent, f"History of a caption of {caption.clip}", page)
