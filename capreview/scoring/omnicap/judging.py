"""What needs a model judge: matching references by meaning, and the scores from 1 to 5."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from capreview.scoring.omnicap.alignment import Alignment, Names, align
from capreview.scoring.omnicap.caption import Reference, Shot, Structured, Subshot
from capreview.scoring.omnicap.files import Predictions, Video
from capreview.scoring.omnicap.measures import mean, recall_precision_f1
from capreview.servers.judge import Judge, prompt

MATCHED_TYPES = ("person", "scene", "object")
"""The benchmark never sends animals to its matcher, so they never match."""
NEAR = 2
Task = tuple[str, str]
"""A metric, and the prompt for one item of it."""


def matched_references(
    judge: Judge, videos: Sequence[Video], said: Predictions
) -> tuple[dict[str, Names], int]:
    """The judge's matching of references by video, and how many answers could not be had."""
    asks: list[tuple[str, list[Reference], list[Reference]]] = []
    paths = {v.path: v for v in videos if v.path in said.captions and v.path not in said.names}
    for path, video in paths.items():
        for kind in MATCHED_TYPES:
            own, true = (
                [r for r in c.references if r.type == kind]
                for c in (said.captions[path], video.truth)
            )
            asks += [(path, own, true)] if own and true else []
    prompts = [
        prompt("references", kind=own[0].type, truth=_listing(true), predicted=_listing(own))
        for _, own, true in asks
    ]
    answers = judge.ask_all(prompts, _read_pairs, longest=800)
    found: dict[str, dict[str, str]] = {path: {} for path in paths}
    for (path, own, true), pairs in zip(asks, answers, strict=True):
        names = found[path]
        for a, b in pairs or ():
            known = a in {r.id for r in own} and b in {r.id for r in true}
            if known and a not in names and b not in names.values():
                names[a] = b
    return dict(found), answers.count(None)


def semantic_scores(
    judge: Judge, alignments: Sequence[Alignment], unanswered: Sequence[Structured] = ()
) -> dict[str, dict[str, Any]]:
    """The judge's scores from 0 to 1, pooled over items. An unreadable answer is unjudged.

    Each item of the `unanswered` references scores 0, and the judge is not asked about it.
    """
    tasks = [task for a in alignments for task in _direct(a)]
    subshots = [each for a in alignments for each in _subshots(a)]
    present = judge.ask_all([ask for _, ask, _ in subshots], _read_match, longest=64)
    tasks += [
        (metric, rating)
        for (metric, _, rating), there in zip(subshots, present, strict=True)
        if there
    ]
    by_metric: dict[str, list[float | None]] = defaultdict(list)
    for (metric, _), score in zip(
        tasks, judge.ask_all([ask for _, ask in tasks], _read_score, longest=64), strict=True
    ):
        by_metric[metric].append(None if score is None else (score - 1) / 4)
    for (metric, _, _), there in zip(subshots, present, strict=True):
        by_metric[metric.replace("subshot", "subshot_match")].append(there)
    if alignments:
        judge.refuse_if_nothing_judged()
    for perfect in (align(truth, truth, None) for truth in unanswered):
        for metric, _ in _direct(perfect):
            by_metric[metric].append(0)
        for metric, _, _ in _subshots(perfect):
            by_metric[metric].append(0)
            by_metric[metric.replace("subshot", "subshot_match")].append(0)
    found = {
        metric: {
            "value": mean(own),
            "judged": len(own) - own.count(None),
            "unjudged": own.count(None),
        }
        for metric, own in sorted(by_metric.items())
    }
    sides = [
        [v for v in by_metric[f"LLM_subshot_match_{side}"] if v is not None]
        for side in ("recall", "precision")
    ]
    if all(sides):
        true, said = sides
        _, _, f1 = recall_precision_f1(int(sum(true)), len(true), int(sum(said)), len(said))
        found["LLM_subshot_match_f1"] = {
            "value": f1,
            "judged": sum(map(len, sides)),
            "unjudged": present.count(None),
        }
    return found


def _rating(target: object, candidate: object, context: str = "") -> str:
    return prompt("coverage", target=target, candidate=candidate, context=context)


def _direct(a: Alignment) -> Iterator[Task]:
    true, said = ({r.id: r for r in caption.references} for caption in (a.truth, a.prediction))
    for own, name in a.names.items():
        if own in said and name in true:
            metric = "LLM_scene_ref" if true[name].type == "scene" else "LLM_person_ref"
            about = f"Both describe a {true[name].type}."
            yield f"{metric}_recall", _rating(true[name].detail, said[own].detail, about)
            yield f"{metric}_precision", _rating(said[own].detail, true[name].detail, about)
    for predicted, event in (pair for pair in a.events if not pair[1].is_dialogue):
        about = f"Both describe a sound of the type {event.record.get('type')}. {_key(a)}"
        yield (
            "LLM_event",
            _rating(event.content.get("description"), predicted.content.get("description"), about),
        )
    for guess, shot in a.shots:
        if shot.record.get("camera") or shot.record.get("shot_transfer"):
            yield (
                "LLM_shot_fact",
                _rating(_facts(shot), _facts(guess), "Both describe the camera in one shot."),
            )


def _subshots(a: Alignment) -> Iterator[tuple[str, str, str]]:
    """Each subshot's metric, whether it is there at all, and how well it is covered."""
    for said, true in a.shots:
        for side, own, other, mine, theirs in (
            ("recall", true, said, a.truth, a.prediction),
            ("precision", said, true, a.prediction, a.truth),
        ):
            for place, target in enumerate(own.subshots if other.subshots else ()):
                anchor = other.subshots[min(place, len(other.subshots) - 1)]
                near = _told(_neighbours(theirs, other, anchor))
                around = _told([s for s in _neighbours(mine, own, target) if s is not target])
                ask = prompt("presence", target=_told([target]), candidate=near, context=_key(a))
                yield (
                    f"LLM_subshot_{side}",
                    ask,
                    _rating(_told([target]), near, f"{_key(a)}\nAround the target:\n{around}"),
                )


def _neighbours(caption: Structured, shot: Shot, subshot: Subshot) -> list[Subshot]:
    at = caption.shots.index(shot)
    reach = [s for each in caption.shots[max(0, at - NEAR) : at + NEAR + 1] for s in each.subshots]
    place = reach.index(subshot)
    return reach[max(0, place - NEAR) : place + NEAR + 1]


def _told(subshots: Sequence[Subshot]) -> str:
    return "\n".join(f"{list(s.times) if s.times else 'untimed'}: {s.text}" for s in subshots)


def _facts(shot: Shot) -> str:
    return json.dumps(
        {key: shot.record.get(key) for key in ("camera", "shot_transfer")}, ensure_ascii=False
    )


def _key(a: Alignment) -> str:
    details = {r.id: r.detail for r in a.truth.references}
    return " ".join(
        f"The prediction's {p} is the reference's {t} ({details.get(t)})."
        for p, t in a.names.items()
    )


def _listing(references: Sequence[Reference]) -> str:
    return "\n".join(f"{n}. {r.id}: {r.detail or ''}" for n, r in enumerate(references, 1))


def _read_pairs(reply: str) -> list[tuple[str, str]] | None:
    try:
        matches = json.loads(reply[reply.index("{") : reply.rindex("}") + 1])["matches"]
        return [
            (m["pred_ref_id"].upper(), m["gt_ref_id"].upper())
            for m in matches
            if m.get("match", 1) == 1
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def _tagged(reply: str, tag: str, digits: str) -> int | None:
    found = set(re.findall(rf"<{tag}>\s*([{digits}])\s*</{tag}>", reply))
    bare = re.fullmatch(rf"\s*([{digits}])\.?\s*", reply)
    return int(bare[1]) if bare else int(found.pop()) if len(found) == 1 else None


def _read_score(reply: str) -> int | None:
    return _tagged(reply, "score", "1-5")


def _read_match(reply: str) -> int | None:
    return _tagged(reply, "match", "01")
