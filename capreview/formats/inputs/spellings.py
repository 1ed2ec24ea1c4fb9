"""Names that are so nearly alike that they were probably meant to be one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from capreview.core.words import listed, quoted
from capreview.formats.findings import Findings


def doubt_models(models: Iterable[str], findings: Findings) -> None:
    """Warn of models whose names differ only in letter case, spaces or punctuation."""
    spellings = defaultdict(list)
    for model in sorted(set(models)):
        loose = re.sub(r"[\s_.。,;:-]+", "", unicodedata.normalize("NFKC", model).casefold())
        spellings[loose].append(model)
    findings.warnings += [
        f"These count as different models, though nearly alike: {listed(map(quoted, alike))}. "
        "If they are one, spell them one way. `capreview undo` takes back an import."
        for alike in spellings.values()
        if len(alike) > 1
    ]
