"""One checkpoint in three cards: its verdict, its screen, and what changed."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QFrame

from capreview.core.figures.numbers import percent
from capreview.core.words import count
from capreview.gui.lead.checkpoints.work import SeenChanges, SeenClip, SeenScreen
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.parts import STRETCH, button, column, escaped, framed, label, row
from capreview.gui.widgets.side_by_side import muted
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import hex_of
from capreview.report.deciding.change import ChangeVerdict
from capreview.study.parts.checkpoints import CheckpointStanding

HEADINGS = ("Clip", "Change", "")
MOST_KINDS = 6


class CheckpointDetails(QFrame):
    """What is known of the chosen checkpoint. The screen and the changes may come later."""

    wants_clip = Signal(int)
    """The place in `clips` of one to see at the footage."""

    def __init__(
        self, untrack: Callable[[], None], release: Callable[[], None], more: Callable[[], None]
    ) -> None:
        super().__init__()
        self.headline = label(role="title", wrap=True)
        self.verdict, self.screen_text, self.kinds = DiffView(), DiffView(), DiffView()
        for view, name in (
            (self.verdict, "Verdict"),
            (self.screen_text, "Quick screen"),
            (self.kinds, "Kinds of mistake"),
        ):
            view.setAccessibleName(name)
        self.clips: list[SeenClip] = []
        self.table = TableView("Clips to look at", text_columns=3, stretch=2)
        self.table.horizontalHeader().hide()
        self.table.clicked.connect(self._open)
        self.table.activated.connect(self._open)
        self._no_clips = label(role="muted", wrap=True)
        self.release = button("Hand it to others…", release, "chip", focus=True)
        self.more = button("Review some more…", more, "chip", focus=True)
        why = "Put it back among the models to choose from"
        foot = row(
            button("Not a checkpoint", untrack, "chip", why, focus=True),
            self.release,
            self.more,
            STRETCH,
        )
        screen = column(label("Quick screen", "title"), self.screen_text)
        kinds = column(label("Kinds of mistake", "title"), self.kinds)
        clips = column(label("Clips to look at", "title"), self._no_clips, self.table)
        clips.setStretch(2, 1)
        verdict = column(self.headline, self.verdict, foot)
        cards = [framed(each, "card", (16, 12)) for each in (verdict, screen, kinds, clips)]
        middle = column(cards[1], cards[2], spacing=10)
        middle.setStretch(0, 6)
        middle.setStretch(1, 5)
        layout = row(cards[0], middle, cards[3], spacing=10)
        for place in range(3):
            layout.setStretch(place, 1)
        self.setLayout(layout)

    def show_checkpoint(
        self,
        baseline: str,
        own: CheckpointStanding,
        screen: SeenScreen | None,
        changes: SeenChanges | None,
    ) -> None:
        self.headline.setText(own.headline)
        self.verdict.show_html(_verdict_html(baseline, own, screen))
        self.screen_text.show_html(_screen_html(screen) if screen else muted("Screening…"))
        self.kinds.show_html(_kinds_html(own, changes) if changes else muted("Comparing…"))
        clips = [*(changes.clips if changes else ()), *(screen.hits if screen else ())]
        if clips != self.clips:
            self.clips = clips
            self.table.clearSelection()
            self.table.show_rows(HEADINGS, [(c.clip, c.why, c.figure) for c in clips])
        self._no_clips.setText(
            "Click one to see both captions at the footage. A figure is the share repaired."
            if clips
            else "The clips that got most better and worse will be listed here."
        )

    def _open(self, index: QModelIndex) -> None:
        self.wants_clip.emit(index.row())


def _verdict_html(baseline: str, own: CheckpointStanding, screen: SeenScreen | None) -> str:
    told, step = [], own.next.text
    if (gap := own.repair) and gap.clips:
        told.append(
            f"On {count(gap.clips, 'clip')}, {percent(gap.checkpoint)} of its words had to be "
            f"repaired, against {percent(gap.baseline)} of {baseline}'s."
        )
        if own.reviews:
            told[0] += f" People reviewed {count(own.reviews, 'caption')} for that."
    if not own.held_out:
        step += " If it never saw the training data, say so under Amend."
    elif own.verdict is ChangeVerdict.UNKNOWN and screen and screen.passed is False:
        step = "It fails the screen, so it is hardly worth reviewing. Mend it, and add the next."
    remarks = f"<p>{muted(' '.join(own.remarks))}</p>" if own.remarks else ""
    return f"{_paragraphs(told)}<p><b>Next</b><br>{escaped(step)}</p>{remarks}"


def _screen_html(screen: SeenScreen) -> str:
    if screen.passed is None:
        return muted(
            "There is nothing to try it on until the baseline has reviewed held-out clips."
        )
    ink = hex_of("critical")
    faults = "".join(f'<p style="color:{ink}">{escaped(each)}</p>' for each in screen.faults)
    has_baseline = any(rate.endswith("%") for _, rate, _ in screen.figures)
    rows = [
        (escaped(name), escaped(f"{was} → {now}" if has_baseline else now))
        for name, was, now in screen.figures
    ]
    basis = f"Estimated from earlier reviews of {count(screen.clips, 'clip')}. It is no verdict."
    return f"{faults}{_table(rows)}<p>{muted(basis)}</p>"


def _kinds_html(own: CheckpointStanding, changes: SeenChanges) -> str:
    if not changes.kinds:
        is_reviewed = own.repair is not None and own.repair.clips
        return muted("None fell or rose." if is_reviewed else "These show once it is reviewed.")
    rows = []
    for kind in changes.kinds[:MOST_KINDS]:
        words, ink = ("▼ fell", "good") if kind.after < kind.before else ("▲ rose", "critical")
        way = f'<span style="color:{hex_of(ink if kind.is_sure else "muted")}">{words}</span>'
        rows.append((escaped(kind.label), f"{kind.before:,} → {kind.after:,} clips", way))
    unsure = not all(kind.is_sure for kind in changes.kinds[:MOST_KINDS])
    return _table(rows) + (f"<p>{muted('A change in grey could be chance.')}</p>" if unsure else "")


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escaped(text)}</p>" for text in texts)


def _table(rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already. All but the first stand at the right."""
    lines = (
        f"<tr><td>{first}</td>{''.join(f'<td align=right>{cell}</td>' for cell in rest)}</tr>"
        for first, *rest in rows
    )
    return f'<table width="100%" cellpadding="2">{"".join(lines)}</table>'
