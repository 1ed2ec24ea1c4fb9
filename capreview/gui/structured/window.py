"""A structured prediction against its reference: what matched, was missed or was invented."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtWidgets import QComboBox, QGridLayout

from capreview.formats.captions.structured import event_text, shot_text
from capreview.gui.player.lanes import Block, Lane
from capreview.gui.player.stage import Stage
from capreview.gui.preferences import Preferences
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import (
    STRETCH,
    ShortLabel,
    column,
    framed,
    label,
    scrolling,
    tip,
    yielding,
)
from capreview.scoring.omnicap.alignment import Alignment, align
from capreview.scoring.omnicap.caption import Event, Shot, Subshot
from capreview.scoring.omnicap.files import save_matching
from capreview.scoring.omnicap.metrics import HEADLINES, metrics_of
from capreview.scoring.omnicap.pairing import Pairing

Timed = Shot | Subshot | Event


class StructuredWindow(Shell):
    """The scores and the matching of references, over a lane for each kind of item."""

    def __init__(self, pairing: Pairing, preferences: Preferences, engine: str | None) -> None:
        super().__init__(preferences)
        self.stage = Stage(self, engine, wide_timeline=True)
        self.player, self.picture = self.stage.player, self.stage.picture
        self.timeline = self.stage.timeline
        self._pairing = pairing
        self.alignment = align(pairing.truth, pairing.prediction, pairing.names)
        self.setWindowTitle(f"{pairing.clip.name} · against the reference · capreview")
        title = ShortLabel("title")
        title.setText(pairing.video)
        self.scores = {name: label(role="title") for name in HEADLINES}
        grid = QGridLayout()
        for place, (name, figure) in enumerate(self.scores.items()):
            grid.addLayout(column(figure, label(name, "small"), spacing=0), place // 5, place % 5)
        self.boxes: dict[str, QComboBox] = {}
        self.missed = label(role="small", wrap=True)
        matching = column(
            *map(self._matcher, {r.id: r for r in pairing.prediction.references if r.id}),
            self.missed,
            STRETCH,
        )
        self.panel = framed(
            column(
                grid,
                4,
                label("EACH PREDICTED REFERENCE IS…", "heading"),
                scrolling(framed(matching)),
            ),
            "card",
            (14, 10),
        )
        self.stage.set_side(self.panel, 50)
        about = label(f"{pairing.file.stem} against the reference", "muted")
        self.lay_out([title, about, STRETCH], self.stage)
        self.footer.show_hints(
            ("Click", "a block to go there"),
            (self.keys.hint("play"), "play"),
            (self.keys.hint("keys"), "all keys"),
        )
        self.player.load(pairing.clip)
        self.player.enter(None, play=False)
        self.player.changed.connect(self._follow_playhead)
        self.timeline.show_lanes(lanes_of(self.alignment))
        self._show_scores()

    def _matcher(self, own: str) -> QGridLayout:
        pairing, box = self._pairing, QComboBox()
        box.setAccessibleName(f"The true reference for {own}")
        box.addItem("＋ invented")
        for true in pairing.truth.references:
            box.addItem(f"{true.id}: {true.detail or true.type}", true.id)
        box.activated.connect(lambda _: self.attempt(partial(self._rematch, own)))
        said = next(r for r in pairing.prediction.references if r.id == own)
        name = ShortLabel()
        name.setText(f"{own}: {said.detail or said.type}")
        name.setToolTip(tip(name.text()))
        self.boxes[own], both = box, QGridLayout()
        for place, part in enumerate((name, box)):
            yielding(part)
            both.addWidget(part, 0, place)
            both.setColumnStretch(place, 1)
        return both

    def _rematch(self, own: str) -> None:
        """One true reference stands for at most one predicted."""
        pairing, true = self._pairing, self.boxes[own].currentData()
        names = {p: t for p, t in self.alignment.names.items() if p != own and t != true}
        names |= {own: true} if true else {}
        self.alignment = align(pairing.truth, pairing.prediction, names)
        self._show_scores()
        path = save_matching(pairing.file, pairing.video, names)
        self.footer.say(f"Saved in {path.name}, which `capreview score` uses too.", "good")

    def _show_scores(self) -> None:
        figures, names = metrics_of(self.alignment), self.alignment.names
        for name, shown in self.scores.items():
            value = figures[name]
            shown.setText("–" if value is None else f"{100 * value:.1f}")
        for own, box in self.boxes.items():
            box.setCurrentIndex(max(0, box.findData(names.get(own, ""))))
        missed = [r.id for r in self._pairing.truth.references if r.id not in names.values()]
        self.missed.setText(
            f"✕ Missed: {', '.join(missed)}" if missed else "✓ No reference is missed."
        )

    def _follow_playhead(self) -> None:
        time = self.player.time
        under = [
            f"{lane.title.partition(' ')[0]}: {block.text}"
            for lane in self.timeline.lanes[2:4]
            for block in lane.blocks
            if block.start <= time < block.end
        ]
        self.picture.show_text("\n".join(under))


def lanes_of(a: Alignment) -> list[Lane]:
    """The true and the predicted lane of shots, subshots and events."""
    subshots = [(said, true) for group, true in a.subshots for said in group]
    return [
        *_two_lanes("shots", a.truth.shots, a.prediction.shots, a.shots),
        *_two_lanes("subshots", a.truth.subshots, a.prediction.subshots, subshots),
        *_two_lanes("events", a.truth.events, a.prediction.events, a.events),
    ]


def _two_lanes(
    what: str, true: Sequence[Timed], said: Sequence[Timed], pairs: Iterable[tuple[Timed, Timed]]
) -> list[Lane]:
    """An item whose range is invalid is a stub at the start."""
    links = tuple((true.index(t), said.index(p)) for p, t in pairs)

    def blocks(items: Sequence[Timed], side: int, unmatched: str, tone: str) -> tuple[Block, ...]:
        matched = {link[side] for link in links}
        return tuple(
            Block(
                n,
                round(1000 * item.times[0]) if item.times else 0,
                round(1000 * item.times[1]) if item.times else 0,
                text=f"{'✓' if n in matched else unmatched} {_text(item)}",
                tone="good" if n in matched else tone,
                warning="" if item.times else "invalid range",
            )
            for n, item in enumerate(items)
        )

    return [
        Lane(f"True {what}", blocks(true, 0, "✕ missed:", "moderate"), guide=True, links=links),
        Lane(f"Predicted {what}", blocks(said, 1, "＋ invented:", "critical"), guide=True),
    ]


def _text(item: Timed) -> str:
    if isinstance(item, Subshot):
        return str(item.text)
    return shot_text(item.record) if isinstance(item, Shot) else event_text(item.record)
