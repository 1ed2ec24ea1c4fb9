"""A caption's windows and gaps as blocks, with what is flagged in each."""

from collections.abc import Sequence

from msgspec.structs import replace

from capreview.core.model.camera import Camerawork
from capreview.core.model.caption import Caption, Window, fitted
from capreview.core.model.contradictions import contradictions
from capreview.core.model.flags import uncovered
from capreview.gui.player.lanes import Block, warnings_of


def blocks_of(caption: Caption, duration: int | None, work: Camerawork | None) -> list[Block]:
    """The windows and the gaps, in time order and numbered so."""
    caption = fitted(caption, duration)
    flagged = zip(caption.windows, warnings_of(caption.windows, duration), strict=True)
    flagged_and_hinted = [
        (w, "; ".join(filter(None, [why, *_hints(w, work)]))) for w, why in flagged
    ]
    remark = "end inferred" if caption.inferred_ends else ""
    blocks = [
        Block(0, w.start, w.end, w.text, warning=why, remark=remark)
        for w, why in flagged_and_hinted
    ]
    for gap in uncovered(caption.windows, duration):
        blocks.append(
            Block(0, gap.start, gap.end, f"gap of {(gap.end - gap.start) / 1000:.1f} s", "gap")
        )
    return [replace(b, id=n) for n, b in enumerate(sorted(blocks, key=lambda block: block.start))]


def flagged_blocks(blocks: Sequence[Block]) -> list[Block]:
    """The gaps, and the windows with a warning."""
    return [block for block in blocks if block.warning or block.tone == "gap"]


def overview_hints(caption: Caption, work: Camerawork | None) -> list[str]:
    """What the measured camera contradicts in a caption's overview."""
    return _hints(Window(0, work.duration if work else 0, caption.overview or ""), work)


def _hints(window: Window, work: Camerawork | None) -> list[str]:
    return contradictions(window, work) if work else []
