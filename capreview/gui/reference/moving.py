"""Moving among a reference's videos, items and findings, with the player following."""

from collections.abc import Callable
from functools import partial

from capreview.core.errors import BadValue
from capreview.gui.player.player import Player
from capreview.gui.reference.chooser import RowChooser
from capreview.gui.reference.form import ItemForm
from capreview.gui.shell.footer import Footer
from capreview.gui.shell.window import Commands
from capreview.scoring.omnicap.references.editing.editor import ReferenceEditor
from capreview.scoring.omnicap.references.editing.items import EditedEntity, ItemTrack, Spot, Times
from capreview.scoring.omnicap.references.editing.pages import VideoPage


class Moving:
    """Going to an item plays it. A change to the item leaves the playhead where it is."""

    def __init__(
        self,
        editor: ReferenceEditor,
        player: Player,
        form: ItemForm,
        footer: Footer,
        key_of: Callable[[str], str],
    ) -> None:
        """`key_of` gives the key of an action, for messages."""
        self._editor, self._player, self._form = editor, player, form
        self._footer, self._key_of = footer, key_of
        self._page: VideoPage | None = None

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
        if editor.finding not in editor.remarks:
            editor.finding = None
        if editor.page is not self._page:
            self._page = editor.page
            self._player.load(editor.clip, editor.why_no_clip)
            self._player.enter(self._span(), play=False)
        else:
            self._player.reshape(self._span())

    def step(self, way: int) -> None:
        """Go to the next or the previous item."""
        if spot := self._editor.neighbour(way):
            self._go(spot)
        elif way > 0 and self._editor.spot:
            key = self._key_of("mark_checked")
            raise BadValue(f"That was the last item. {key} marks this video as checked.")

    def change_lane(self, way: int) -> None:
        """Go to the item that is nearest to the playhead in the next lane that has any."""
        rows, spot, now = self._editor.outline, self._editor.spot, self._player.time
        tracks = [track for track in ItemTrack if any(row.spot.track is track for row in rows)]
        if spot is not None:
            track = tracks[(tracks.index(spot.track) + way) % len(tracks)]
            own = {row.spot: row.times or (0, 0) for row in rows if row.spot.track is track}
            self._editor.select(
                min(own, key=lambda s: max(own[s][0] - now, now + 1 - own[s][1], 0))
            )

    def pick(self, row: int) -> None:
        """Go to the item in this row of the list."""
        self._go(self._editor.outline[row].spot)

    def go_to_finding(self, number: int) -> None:
        """Select a finding's item, and say what to do."""
        if number >= len(self._editor.remarks):
            return
        finding = self._editor.finding = self._editor.remarks[number]
        self._form.abandon()
        if finding.spot:
            self._go(finding.spot)
        else:
            self._editor.select(self._editor.spot)
        edit = f"   {self._key_of('edit')} edits that field." if finding.slot else ""
        self._footer.say(f"{finding.where}: {finding.cause} {finding.advice}{edit}")

    def _step_finding(self, way: int) -> None:
        remarks, rows = self._editor.remarks, self._editor.outline
        if not remarks:
            raise BadValue("The rules find nothing in this video.")
        if self._editor.finding in remarks and self._editor.finding.spot in (
            None,
            self._editor.spot,
        ):
            # Counted from the last of its equals, or two alike would never be left.
            equal = [n for n, each in enumerate(remarks) if each == self._editor.finding]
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
            self._form.window(), "Go to which video?", rows, pages.index(self._editor.page)
        )
        chooser.ask(lambda chosen: self._editor.go(pages[chosen]))

    def _go(self, spot: Spot) -> None:
        self._editor.select(spot)
        item, span = self._editor.item, self._span()
        if not isinstance(item, EditedEntity):
            self._player.enter(span, play=span is not None)
        elif item.moment is not None:
            self._player.seek(item.moment)
        elif span:
            self._player.seek(span[0])

    def _span(self) -> Times | None:
        times = next((r.times for r in self._editor.outline if r.spot == self._editor.spot), None)
        return (max(0, min(times)), max(times)) if times else None
