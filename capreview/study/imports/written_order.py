"""The order in which a caption's windows were written, which its id and content leave out."""

from collections.abc import Iterable
from contextlib import suppress

from capreview.core.errors import BadValue, Refusal
from capreview.core.model.caption import Caption
from capreview.formats.findings import Findings
from capreview.formats.inputs.caption_file import no_clips
from capreview.formats.inputs.timing import timed_caption
from capreview.formats.options import Options
from capreview.store import kinds
from capreview.store.contents import Contents
from capreview.store.records import OrderRecord
from capreview.store.writer import Writer


def record_orders(writer: Writer, captions: Iterable[Caption]) -> None:
    """Remember the order of those captions, as just read, that were not written in time order."""
    for caption in [c for c in captions if c.written and c.id in writer.file.contents.live]:
        writer.revise(kinds.ORDER, (caption.id,), OrderRecord(caption.written))


def written_order(contents: Contents, caption: Caption) -> tuple[int, ...]:
    """As `Caption.written`, for a study's caption: from its record, or else its raw reply."""
    if len(caption.windows) < 2:
        return ()
    recorded = contents.written_orders.get(caption.id, ())
    if sorted(recorded) == list(range(len(caption.windows))):
        return recorded
    for reply in contents.replies_of(caption.id):
        from capreview.formats.replies.reply import read_reply

        with suppress(BadValue, Refusal):
            parsed = read_reply(caption.clip, reply, Options(), Findings())
            again = timed_caption(parsed, caption.clip, "", Options(), no_clips, Findings())
            if again and len(again.windows) == len(caption.windows):
                return again.written
    return ()
