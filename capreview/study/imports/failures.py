"""Recording the clips on which a model refused or returned nothing."""

from capreview.core.model.caption import Failure
from capreview.core.words import count, listed, quoted
from capreview.formats.findings import Findings
from capreview.store import kinds
from capreview.store.records import FailureRecord
from capreview.store.writer import Writer


def add_failures(writer: Writer, failures: list[Failure], findings: Findings) -> tuple[int, int]:
    """Call once the captions are in. Returns how many were new, and how many the study had."""
    if not failures:
        return 0, 0
    contents = writer.file.contents
    records = contents.failure_records
    captioned = {(entry.clip, entry.model) for entry in contents.live.values()}
    replaced: dict[str, list[str]] = {}
    new = known = 0
    for (clip, model), reason in {(f.clip, f.model): f.reason for f in failures}.items():
        earlier = records.get((clip, model))
        renamed = earlier.model if earlier and not earlier.withdrawn else None
        if (clip, renamed or model) in captioned:
            replaced.setdefault(model, []).append(clip)
        elif writer.revise(kinds.FAILURE, (clip, model), FailureRecord(reason, renamed)):
            new += 1
        else:
            known += 1
    findings.warnings += [
        f"Left out {count(len(clips), 'failure')} by {quoted(model)}, since it has a caption of "
        f"{listed(clips)}."
        for model, clips in replaced.items()
    ]
    return new, known
