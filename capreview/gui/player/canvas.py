"""Laying out and painting a timeline, without changing any state."""

import math
from collections.abc import Sequence

from msgspec import Struct, field
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from capreview.core.model.clock import clock
from capreview.gui.player.images import paint_picture, upright_size
from capreview.gui.player.lanes import Block, Lane, Scale, stacked
from capreview.gui.widgets.theme import colour, scaled
from capreview.media.strip import PEAK_MS, Strip

NARROWEST_MS_SHARE = 1 / 110
"""A block that covers no time of the clip still takes this share of the view, to be clicked."""
NARROWEST_LETTERS = 3
"""The least average width of a character in any text, in pixels."""
FILMSTRIP_HEIGHT, BAR_HEIGHT = 44, 8
MOST_ROWS = 5
"""The most rows in a lane. Further windows that overlap share the last row."""
_TICKS = (
    20,
    50,
    100,
    200,
    500,
    *(1000 * s for s in (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)),
)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Placed(Struct, frozen=True):
    """A block, and where it is painted."""

    lane: int
    block: Block
    area: QRectF


class Layout(Struct):
    """Where each part of a timeline is painted."""

    frames: QRectF
    sound: QRectF | None
    lanes: list[tuple[str, QRectF]] = field(default_factory=list)
    blocks: list[Placed] = field(default_factory=list)
    cuts: list[QLineF] = field(default_factory=list)
    links: list[QLineF] = field(default_factory=list)
    height: int = 0


def lay_out(
    lanes: Sequence[Lane], scale: Scale, with_sound: bool, with_frames: bool = True
) -> Layout:
    """Place the frames, or a plain bar for them, the sound and the blocks that are in view."""

    def band(top: float, height: float) -> QRectF:
        return QRectF(scale.left, top, scale.width, height)

    frames = band(scaled(20), FILMSTRIP_HEIGHT if with_frames else BAR_HEIGHT)
    layout = Layout(frames, band(frames.bottom() + 6, scaled(16)) if with_sound else None)
    top = (layout.sound.bottom() if layout.sound else frames.bottom() + 3) + 5
    for number, lane in enumerate(lanes):
        spans = [_span(block, scale) for block in lane.blocks]
        # A gap lies behind the windows, and takes no row from them.
        solid = [index for index, block in enumerate(lane.blocks) if block.tone != "gap"]
        rows = dict(zip(solid, stacked([spans[n] for n in solid], MOST_ROWS), strict=True))
        count = max(rows.values(), default=0) + 1
        pitch = max(scaled(21), scaled(26 if lane.guide else 30) / count)
        layout.lanes.append((lane.title, band(top, pitch * count - 2)))
        # Of blocks that would lie exactly on each other, one is enough.
        shown = {
            (spans[n], rows.get(n, 0), block.selected): n for n, block in enumerate(lane.blocks)
        }
        for ((first, last), row, _), index in shown.items():
            block = lane.blocks[index]
            left, right = (
                max(scale.x(first), scale.left - 20),
                min(scale.x(last), frames.right() + 20),
            )
            if right > scale.left and left < frames.right():
                area = QRectF(left, top + pitch * row, max(3, right - left), pitch - 2)
                layout.blocks.append(Placed(number, block, area))
        top += pitch * count + 3
        layout.cuts += [
            QLineF(x, top - pitch * count - 5, x, top - 3) for x in map(scale.x, lane.cuts)
        ]
        top += scaled(10) if lane.links else 0
    areas = {(placed.lane, placed.block.id): placed.area for placed in layout.blocks}
    for number, lane in enumerate(lanes):
        for upper, lower in lane.links:
            if (a := areas.get((number, upper))) and (b := areas.get((number + 1, lower))):
                layout.links.append(QLineF(a.center().x(), a.bottom(), b.center().x(), b.top()))
    layout.blocks.sort(key=lambda placed: (placed.block.tone != "gap", placed.block.selected))
    layout.height = math.ceil(top)
    return layout


def _span(block: Block, scale: Scale) -> tuple[float, float]:
    first, last = (max(0, min(scale.duration, time)) for time in (block.first, block.last))
    if first < last:
        return first, last
    stub = scale.length * NARROWEST_MS_SHARE
    return min(first, scale.duration - stub), min(first + stub, scale.duration)


def paint_footage(painter: QPainter, layout: Layout, scale: Scale, strip: Strip | None) -> None:
    """Paint the ruler, the frames and the sound, which are the same for all of a clip's texts."""
    _ruler(painter, layout, scale)
    titles = [("Frames", layout.frames)] if layout.frames.height() == FILMSTRIP_HEIGHT else []
    titles += [("Sound", layout.sound)] if layout.sound else []
    _title_and_clip(painter, titles, layout, scale)
    fill(painter, layout.frames, "raised")
    if strip is not None:
        _filmstrip(painter, layout.frames, scale, strip)
        if layout.sound and strip.peaks:
            _waveform(painter, layout.sound, scale, strip)


def paint_lanes(painter: QPainter, layout: Layout, scale: Scale) -> None:
    """Paint the lanes, with their blocks, links and cuts."""
    _title_and_clip(painter, layout.lanes, layout, scale)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour("good"), 1.2))
    for line in layout.links:
        painter.drawLine(line)
    for placed in layout.blocks:
        _block(painter, placed.block, placed.area.adjusted(1, 0.5, -1, -0.5), scale)
    painter.setPen(QPen(colour("moderate"), 2))
    for line in layout.cuts:
        painter.drawLine(line)


def fill(painter: QPainter, area: QRectF, role: str) -> None:
    """Fill an area with a theme colour. `fillRect` would first spend 4 ms loading gradients."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(role))
    painter.drawRect(area)


def _title_and_clip(
    painter: QPainter, bands: Sequence[tuple[str, QRectF]], layout: Layout, scale: Scale
) -> None:
    for title, area in bands:
        _words(painter, QRectF(0, area.top(), scale.left - 8, area.height()), title, "muted")
    painter.setClipRect(QRectF(scale.left - 2, 0, scale.width + 4, layout.height))


def filmstrip_slots(area: QRectF, scale: Scale, strip: Strip) -> list[tuple[QRectF, range]]:
    """Each tile, with the one frame that is on screen at its middle.

    Tiles are fixed to the clip's time, so scrolling reuses their thumbnails. The last is cut short.
    """
    if area.height() < FILMSTRIP_HEIGHT:
        return []
    width, height = strip.index.size if strip.index.turn[0] else strip.index.size[::-1]
    shape = max(0.7, min(2.4, width / height))
    step = area.height() * shape * scale.length / scale.width
    frames = strip.index.frames
    slots = []
    for n in range(int(scale.first // step), math.ceil((scale.first + scale.length) / step)):
        middle = round((n * step + min((n + 1) * step, scale.duration)) / 2)
        tile = QRectF(scale.x(n * step), area.top(), area.height() * shape, area.height())
        slots.append((tile, frames.within(middle, middle + 1)))
    return slots


def _ruler(painter: QPainter, layout: Layout, scale: Scale) -> None:
    least = scaled(72) * scale.length / scale.width
    step = next(
        (tick for tick in _TICKS if tick >= least), math.ceil(least / 3_600_000) * 3_600_000
    )
    for time in range(
        math.ceil(scale.first / step) * step, int(scale.first + scale.length) + 1, step
    ):
        x, top = scale.x(time), layout.frames.top()
        painter.setPen(colour("line"))
        painter.drawLine(QLineF(x, top - 14, x, top))
        text = clock(time) if step % 1000 else clock(time).removesuffix(".00")
        if x + 4 + painter.fontMetrics().horizontalAdvance(text) < layout.frames.right():
            _words(painter, QRectF(x + 4, 0, 200, top - 2), text, "muted")


def _filmstrip(painter: QPainter, area: QRectF, scale: Scale, strip: Strip) -> None:
    for slot, frames in filmstrip_slots(area, scale, strip):
        if picture := strip.thumbnail(frames):
            size = upright_size(picture).scaled(
                slot.size(), Qt.AspectRatioMode.KeepAspectRatioByExpanding
            )
            target = QRectF(QPointF(), size)
            target.moveCenter(slot.center())
            painter.save()
            painter.setClipRect(slot.adjusted(0, 0, -1, 0) & area)
            paint_picture(painter, picture, target)
            painter.restore()


def _waveform(painter: QPainter, area: QRectF, scale: Scale, strip: Strip) -> None:
    peaks, middle = strip.peaks, area.center().y()
    loudest = max(3000, max(peaks))
    lines = []
    for x in range(int(area.left()), int(area.right()), 2):
        first = max(0, scale.time(x) // PEAK_MS)
        if some := peaks[first : max(first + 1, scale.time(x + 2) // PEAK_MS)]:
            reach = max(0.5, max(some) / loudest * area.height() / 2)
            lines.append(QLineF(x, middle - reach, x, middle + reach))
    painter.setPen(colour("muted"))
    painter.drawLines(lines)


def _block(painter: QPainter, block: Block, area: QRectF, scale: Scale) -> None:
    quiet = block.tone in ("waiting", "gap")
    if block.tone == "plain":
        edge, inside = "moderate" if block.warning else "line", "raised"
    elif quiet:
        edge, inside = "line", "panel"
    else:
        edge, inside = block.tone, f"{block.tone}_soft"
    if block.selected and (quiet or block.tone == "plain"):
        inside = "accent_soft"
    pen = QPen(colour("accent" if block.selected else edge), 2 if block.selected else 1)
    if block.tone == "gap":
        pen = QPen(
            colour("accent" if block.selected else "muted"), pen.width(), Qt.PenStyle.DashLine
        )
    painter.setPen(pen)
    painter.setBrush(colour(inside))
    painter.drawRoundedRect(area, 4, 4)
    if block.selected and block.movable and area.width() > 16:
        for x in (area.left(), area.right()):
            grip = QRectF(x - 2.5, area.top() + area.height() / 4, 5, area.height() / 2)
            fill(painter, grip, "accent")
    room = area.adjusted(7, 0, -6, 0)
    room.setLeft(max(room.left(), scale.left + 4))
    if block.warning:
        text = f"⚠ {block.warning}"
        if painter.fontMetrics().horizontalAdvance(text) > room.width() / 2:
            text = "⚠"
        width = painter.fontMetrics().horizontalAdvance(text) + 1
        left = room.right() - width if room.width() > width else area.center().x() - width / 2
        _words(painter, QRectF(left, room.top(), width, room.height()), text, "moderate")
        room.setRight(left - 6)
    if room.width() > 12:
        # Every character is measured, even past the ellipsis.
        words = " ".join(block.text[:400].split())[: int(room.width() / NARROWEST_LETTERS)]
        _words(painter, room, words, "muted" if quiet and not block.selected else "text")


def _words(painter: QPainter, area: QRectF, text: str, role: str) -> None:
    painter.setPen(colour(role))
    short = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, _LEFT, short)
