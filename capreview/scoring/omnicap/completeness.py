"""SGC: whether a prediction has all its parts. It says nothing of whether they are right."""

from collections.abc import Iterable, Sequence
from typing import Any

from capreview.scoring.omnicap.caption import Structured
from capreview.scoring.omnicap.measures import mean


def completeness(truth: Structured, said: Structured) -> dict[str, float]:
    """The SGC score, and each of the seven parts that it is the mean of."""
    pairs = (
        (said.references, truth.references),
        (said.events, truth.events),
        (said.shots, truth.shots),
    )
    parts = {
        "schema_valid": float(said.valid),
        "ref_completeness": _passed(
            (
                r.id,
                r.type,
                _filled(r.record.get("semantic_description", "")),
                r.detail and _filled(r.detail),
            )
            for r in said.references
        ),
        "event_completeness": _passed(
            (
                e.id,
                e.record.get("type"),
                e.times,
                _filled(e.content.get("description", "")),
                not e.is_dialogue or _filled(e.content.get("line", "")),
            )
            for e in said.events
        ),
        "shot_completeness": _passed(
            (
                s.id,
                s.times,
                "shot_transfer" in s.record,
                isinstance(s.record.get("visual_description"), list),
                isinstance(s.record.get("camera"), dict),
            )
            for s in said.shots
        ),
        "subshot_completeness": mean(
            _passed((s.times, _filled(s.text)) for s in shot.subshots) for shot in said.shots
        )
        or 0.0,
        "link_field_completeness": _passed(
            [isinstance(s.record.get(key), list) for key in ("active_events", "references_in_shot")]
            for s in said.shots
        ),
        "count_coverage": sum(min(1, len(own) / max(1, len(true))) for own, true in pairs) / 3,
    }
    return {"SGC": sum(parts.values()) / len(parts), **{f"sgc_{k}": v for k, v in parts.items()}}


def _filled(value: Any) -> bool:
    """Whether a field holds text. As in the benchmark, a null reads as "None", and so passes."""
    return bool(str(value).strip())


def _passed(checks: Iterable[Sequence[object]]) -> float:
    return mean([sum(map(bool, own)) / len(own) for own in checks]) or 0.0
