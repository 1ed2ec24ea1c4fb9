"""Moving among a reference's videos, items and findings, with the player following."""

from functools import partial
from typing import TYPE_CHECKING

from capreview.core.errors import BadValue
from capreview.gui.reference.chooser import RowChooser
from capreview.gui.shell.window import Commands
from capreview.scoring.omnicap.references.editing.fields import seen_at
from capreview.scoring.omnicap.references.editing.findings import Remark
from capreview.scoring.omnicap.references.editing.items import ItemTrack, Spot, Times
from capreview.scoring.omnicap.references.editing.pages import VideoPage

if TYPE_CHECKING:
    from capreview.gui.reference.window import ReferenceWindow


class Moving:
    """Going to an item plays it. A change to the item leaves the playhead where it is."""

    def __init__(self, window: "ReferenceWindow") -> None:
        self._window, self._editor, self._player = window, window.editor, window.player
        self._page: VideoPage | None = None
        self.finding: Remark | None = None
        """The one that was last gone to."""

    def commands(self) -> Commands:
        return {
            "previous_window": partial(self.step, -1),
            "next_window": partial(self.step, 1),
            "previous_clip": partial(self._editor.turn, -1),
            "next_clip": partial(self._editor.turn, 1),
            "next_finding": partial(self._step_finding, 1),
            "previous_finding": partial(self._step_finding, -1),
            "queue": self._find_video,
        }

    def follow(self) -> None:
        """Give the player the open video's clip, and the selected item's times."""
        editor = self._editor
        if self.finding not in editor.remarks:
            self.finding = None
        if editor.page is not self._page:
            self._page = editor.page
            self._player.load(editor.clip, editor.why_no_clip)
            self._player.enter(self._span(), play=False)
        else:
            self._player.reshape(self._span())

    def step(self, way: int) -> None:
        """To the next or the previous item."""
        if spot := self._editor.neighbour(way):
            self._go(spot)
        elif way > 0 and self._editor.spot:
            key = self._window.keys.hint("mark_checked")
            raise BadValue(f"That was the last item. {key} marks this video as checked.")

    def change_lane(self, way: int) -> None:
        """To the item that is nearest to the playhead in the next lane that has any."""
        rows, spot, now = self._window.rows, self._editor.spot, self._player.time
        tracks = [track for track in ItemTrack if any(row.spot.track is track for row in rows)]
        if spot is not None:
            track = tracks[(tracks.index(spot.track) + way) % len(tracks)]
            own = {row.spot: row.times or (0, 0) for row in rows if row.spot.track is track}
            self._editor.select(
                min(own, key=lambda s: max(own[s][0] - now, now + 1 - own[s][1], 0))
            )

    def pick(self, row: int) -> None:
        """To the item in this row of the list."""
        self._go(self._window.rows[row].spot)

    def go_to_finding(self, number: int) -> None:
        """Select its item, and say what to do."""
        window = self._window
        if number >= len(self._editor.remarks):
            return
        finding = self.finding = self._editor.remarks[number]
        window.form.abandon()
        if finding.spot:
            self._go(finding.spot)
        else:
            window.refresh()
        edit = f"   {window.keys.hint('edit')} edits that field." if finding.slot else ""
        window.footer.say(f"{finding.where}: {finding.cause} {finding.advice}{edit}")

    def _step_finding(self, way: int) -> None:
        remarks, rows = self._editor.remarks, self._window.rows
        if not remarks:
            raise BadValue("The rules find nothing in this video.")
        if self.finding in remarks and self.finding.spot in (None, self._editor.spot):
            # Counted from the last of its equals, or two alike would never be left.
            equal = [n for n, each in enumerate(remarks) if each == self.finding]
            self.go_to_finding((equal[-1 if way > 0 else 0] + way) % len(remarks))
            return
        order = [row.spot for row in rows]
        ahead = set(order[order.index(self._editor.spot) :] if self._editor.spot else ())
        first = next((n for n, r in enumerate(remarks) if r.is_error or r.spot in ahead), 0)
        self.go_to_finding((first + min(way, 0)) % len(remarks))

    def _find_video(self) -> None:
        pages = list(self._editor.reference.pages)
        rows = [[(page.name, "text"), (page.standing, "muted")] for page in pages]
        chooser = RowChooser(
            self._window, "Go to which video?", rows, pages.index(self._editor.page)
        )
        if (chosen := chooser.ask()) is not None:
            self._editor.go(pages[chosen])

    def _go(self, spot: Spot) -> None:
        self._editor.select(spot)
        entry, span = self._editor.entry, self._span()
        if entry is None or entry.track is not ItemTrack.ENTITY:
            self._player.enter(span, play=span is not None)
        elif (moment := seen_at(entry)) is not None or span:
            self._player.seek(moment if moment is not None else span[0] if span else 0)

    def _span(self) -> Times | None:
        times = next((r.times for r in self._window.rows if r.spot == self._editor.spot), None)
        return (max(0, min(times)), max(times)) if times else None
