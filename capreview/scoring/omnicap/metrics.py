"""One video's rule metrics.

As in the benchmark, a reference that is scored against itself falls short of full marks on `WHEN`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf

from capreview.scoring.omnicap.alignment import Alignment, align
from capreview.scoring.omnicap.caption import Event, Structured, id_of, structured
from capreview.scoring.omnicap.completeness import completeness
from capreview.scoring.omnicap.measures import (
    Range,
    jaccard,
    line_score,
    mean,
    over,
    overlap,
    recall_precision_f1,
    set_overlap,
)

Metrics = dict[str, float | None]
HEADLINES = ("SGC", "Ref", "RefUse", "CCC", "WHEN", "EVSA", "Event", "Dialog", "Subshot")
STRUCTURAL = (
    "Ref_Subject_F1",
    "Ref_Scene_F1",
    "shot_f1",
    "Shot_tIoU",
    "Subshot_tIoU",
    "Event_tIoU",
    "Speaker_F1",
)
SUBJECTS = ("person", "animal", "object")
_ALIASES = {
    "WHEN_H": "Shot_tIoU",
    "WHEN_E": "Event_tIoU",
    "WHEN_S": "Subshot_tIoU",
    "Event": "event_f1",
    "Subshot": "Subshot_F1",
    "CCC_macro": "CCC",
    "sgc_score": "SGC",
    "DialogueLineScore": "Dialog",
    "WHAT_dialogue_sem": "Dialog",
}


def metrics_of(a: Alignment) -> Metrics:
    """Every metric that needs no judge, under the benchmark's names."""
    found: Metrics = {
        **completeness(a.truth, a.prediction),
        "gt_schema_valid": float(a.truth.valid),
    }
    for part in (_references, _matches, _timing, _dialogue, _use, _consistency, _links):
        found |= part(a)
    return found | {alias: found[name] for alias, name in _ALIASES.items()}


def metrics_of_no_answer(truth: Structured) -> Metrics:
    """0 on each metric that a right answer would have a value for. The truth's counts are kept."""
    empty = metrics_of(align(truth, structured(None), None))
    return {
        name: empty[name] if name.startswith(("num_", "gt_")) else None if best is None else 0.0
        for name, best in metrics_of(align(truth, truth, None)).items()
    }


def _named(names: str, values: Iterable[float | None]) -> Metrics:
    return dict(zip(names.split(), values, strict=False))


def _references(a: Alignment) -> Metrics:
    def scores(types: Sequence[str] | None) -> tuple[float | None, ...]:
        true, said = (
            [r.id for r in c.references if not types or r.type in types]
            for c in (a.truth, a.prediction)
        )
        found = {t for t in a.names.values() if not types or t in true}
        right = [p for p in a.names if not types or p in said]
        return recall_precision_f1(len(found), len(true), len(right), len(said))

    every, counts = (
        scores(None),
        (len(a.truth.references), len(a.prediction.references), len(a.names)),
    )
    return {
        **_named("ref_recall ref_precision", every),
        "Ref": mean(every[:2]) or 0.0,
        **_named("Ref_Subject_Recall Ref_Subject_Precision Ref_Subject_F1", scores(SUBJECTS)),
        **_named("Ref_Scene_Recall Ref_Scene_Precision Ref_Scene_F1", scores(["scene"])),
        **_named("num_gt_refs num_pred_refs num_matched_refs", counts),
    }


def _matches(a: Alignment) -> Metrics:
    found: Metrics = {}
    for name, matched, true, said in (
        ("shot", len(a.shots), len(a.truth.shots), len(a.prediction.shots)),
        ("event", len(a.events), len(a.truth.events), len(a.prediction.events)),
    ):
        found |= _named(
            f"{name}_recall {name}_precision {name}_f1",
            recall_precision_f1(matched, true, matched, said),
        )
        found |= _named(
            f"num_gt_{name}s num_pred_{name}s num_matched_{name}s", (true, said, matched)
        )
    used = {subshot for group, _ in a.subshots for subshot in group}
    right = sum(
        len({str(s.id) if s.id else s for s in shot.subshots if s in used}) for shot, _ in a.shots
    )
    counts = len(a.subshots), len(a.truth.subshots), right, len(a.prediction.subshots)
    names = "num_matched_gt_subshots num_gt_subshots num_matched_pred_subshots num_pred_subshots"
    return (
        found
        | _named(names, counts)
        | _named("Subshot_Recall Subshot_Precision Subshot_F1", recall_precision_f1(*counts))
    )


def _timing(a: Alignment) -> Metrics:
    parts = [
        mean(overlap(said.times, true.times) for said, true in a.shots),
        mean(overlap(said.times, true.times) for said, true in a.events),
        mean(
            set_overlap([t.times], [s.times for s in group if s.times])
            for group, t in a.subshots
            if t.times
        ),
    ]
    return _named("Shot_tIoU Event_tIoU Subshot_tIoU WHEN", [*parts, mean(parts) or 0.0])


def _dialogue(a: Alignment) -> Metrics:
    def spoken(caption: Structured) -> list[Event]:
        lines = (
            e for e in caption.events if e.is_dialogue and str(e.content.get("line") or "").strip()
        )
        return sorted(lines, key=lambda event: event.times[0] if event.times else inf)

    pairs = [(said, true) for said, true in a.events if true.is_dialogue]
    right = [
        a.names.get(said.speaker, said.speaker) == true.speaker
        for said, true in pairs
        if true.speaker
    ]
    sides = spoken(a.truth), spoken(a.prediction)
    true_words, said_words = ([word for event in side for word in event.words] for side in sides)
    return {
        "Dialog": mean(line_score(true.words, said.words) for said, true in pairs),
        "DialogueMergedScore": line_score(true_words, said_words) if any(sides) else None,
        "Speaker_F1": over(sum(right), len(right)) if right else None,
    }


def _use(a: Alignment) -> Metrics:
    def translated(ids: Iterable[str]) -> set[str]:
        """The true id for each predicted one. An unmatched id stays, and can still earn credit."""
        return {a.names.get(each, each) for each in ids}

    key = "references_in_shot"
    parts = [
        mean(
            jaccard(
                translated(id_of(i) for i in said.listed(key) if i),
                {str(i).upper() for i in true.listed(key)},
            )
            for said, true in a.shots
        ),
        mean(jaccard(translated(said.mentioned), true.mentioned) for said, true in a.events),
        mean(
            float(true.mentioned <= translated(i for s in group for i in s.mentioned))
            for group, true in a.subshots
        ),
    ]
    return _named("WHO_shot WHO_event WHO_sub RefUse", [*parts, mean(parts) or 0.0])


def _consistency(a: Alignment) -> Metrics:
    def on_screen(caption: Structured) -> dict[str, list[Range]]:
        found = defaultdict(list)
        for subshot in caption.subshots:
            if subshot.times:
                for each in subshot.mentioned:
                    found[each].append(subshot.times)
        return found

    true, said = on_screen(a.truth), on_screen(a.prediction)
    matched: dict[str, list[Range]] = defaultdict(list)
    for own, name in a.names.items():
        matched[name] += said[own]
    return {"CCC": mean(set_overlap(true[r.id], matched[r.id]) for r in a.truth.references) or 0.0}


def _links(a: Alignment) -> Metrics:
    def links(caption: Structured) -> set[tuple[str, str]]:
        return {
            (id_of(event), shot.id)
            for shot in caption.shots
            for event in shot.listed("active_events")
        }

    events, shots = {p.id: t.id for p, t in a.events}, {p.id: t.id for p, t in a.shots}
    true = links(a.truth)
    said = {(events[e], shots[s]) for e, s in links(a.prediction) if events.get(e) and shots.get(s)}
    both = len(true & said)
    scores = (
        recall_precision_f1(both, len(true), both, len(said))
        if true and said
        else (0.0 if true or said else None,) * 3
    )
    counts = _named(
        "num_gt_event_shot_links num_pred_event_shot_links_mapped", (len(true), len(said))
    )
    return _named("EVSA_R EVSA_P EVSA", scores) | counts
