"""A table with separators inside a code fence, as a chat shows one."""

import re

from capreview.formats.parsing.grids import Grid, Rate, text_grid

# A spreadsheet that saves the file again pads a fence's line with separators.
_FENCE = re.compile(r"""^[ \t]*+"?(?:`{3,}+|~{3,}+)[\w-]*+"?[ \t,;]*+$""", re.M)


def fenced_table(place: str, text: str, rate: Rate) -> tuple[Grid, str] | None:
    """The table that is the text's one fenced block, and the text around that block."""
    if "```" not in text and "~~~" not in text:
        return None
    before, *blocks = _FENCE.split(text, 3)
    if len(blocks) not in (1, 2) or blocks[0].lstrip()[:1] in "[{":
        return None
    header = blocks[0].strip().partition("\n")[0]
    if text_grid(place, header, rate) is None:
        return None
    # Empty lines stand for what came before, so that rows keep their numbers.
    grid = text_grid(place, "\n" * before.count("\n") + blocks[0], rate)
    around = re.sub(r"(?m)[,;\t]+$", "", "\n".join([before, *blocks[1:]]))
    return grid and (grid, around)
