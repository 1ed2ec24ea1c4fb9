"""A made-up study of CaptionBench's size and shape, any number of times over."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from capreview.core.model.caption import Caption, Pass, Window, new_caption
from capreview.core.model.identity import canonical
from capreview.core.model.modes import DEFAULT_MODES
from capreview.core.model.review import ACCEPTED, Doubt, RepairedWindow, Review, review_of
from capreview.store.bundle.lines import CaptionLine, RevisionLine
from capreview.store.bundle.writing import write_bundle
from capreview.store.chains import revision_id
from capreview.store.records import ReviewRecord

CLIPS, MODELS, REVIEWERS, WINDOWS = 191, 6, 4, 4
WORDS = [
    "a",
    "the",
    "man",
    "woman",
    "child",
    "dog",
    "cyclist",
    "worker",
    "red",
    "blue",
    "striped",
    "empty",
    "two",
    "three",
    "lifts",
    "opens",
    "carries",
    "wipes",
    "pushes",
    "chair",
    "cup",
    "door",
    "sign",
    "towel",
    "bottle",
    "left",
    "right",
    "near",
    "beside",
    "under",
    "camera",
    "pans",
    "still",
]


def sentence(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(WORDS, k=words)).capitalize() + "."


def _review(chance: random.Random, caption: Caption, which: Pass) -> Review:
    """A third of overviews are rejected, and half of window passes."""
    if chance.random() > (0.34 if which is Pass.OVERVIEW else 0.5):
        return ACCEPTED
    originals = caption.originals(which)
    changes = []
    for source in chance.sample(range(len(originals)), min(len(originals), chance.randint(1, 2))):
        words = originals[source].text.split()
        text = " ".join([*words[: chance.randrange(len(words))], sentence(chance, 6)])
        changes.append(
            RepairedWindow((source,), text, modes=(chance.choice(DEFAULT_MODES[:5]).id,))
        )
    return review_of(originals, changes)


def _captions(copies: int) -> Iterator[tuple[int, Caption]]:
    for clip in range(CLIPS * copies):
        chance = random.Random(clip)
        for model in range(MODELS):
            windows = [
                Window(n * 3000, n * 3000 + 3000, sentence(chance, 14)) for n in range(WINDOWS)
            ]
            yield clip, new_caption(f"clip{clip}", f"model-{model}", sentence(chance, 42), windows)


def sentence_rows(model: str, copies: int) -> list[dict[str, str]]:
    """Another model's overview of each clip, to import."""
    chance = random.Random(model)
    return [
        {"clip": f"clip{clip}", "model": model, "overview": sentence(chance, 200)}
        for clip in range(CLIPS * copies)
    ]


def _revision(kind: str, key: list[str], content: object, person: str) -> RevisionLine:
    parts = kind, canonical(key), "[]", canonical(content)
    note = canonical({"at": "2026-01-01T00:00:00Z", "installation": person})
    return RevisionLine(revision_id(*parts), *parts, [note])


def bundles(folder: Path, copies: int, unsure: float = 0) -> list[Path]:
    """One for each reviewer. Two of them review each caption, and mostly agree.

    That share of the reviews is `unsure`, with a note.
    """
    folder.mkdir()
    every = list(_captions(copies))
    paths, doubting = [], random.Random(0)
    for number in range(REVIEWERS):
        person = f"r{number}"
        own = [c for clip, c in every if (clip + number) % REVIEWERS in (0, 1 + clip // 4 % 3)]
        revisions = [_revision("reviewer", [person], {"name": person}, person)]
        for caption in own:
            chance = random.Random(
                caption.id + person * (random.Random(caption.id).random() < 0.05)
            )
            for which in Pass:
                review = _review(chance, caption, which)
                if doubting.random() < unsure:
                    review = replace(review, unsure=(Doubt(sentence(doubting, 12)),))
                content = msgspec.to_builtins(ReviewRecord.of(review))
                revisions.append(_revision("review", [caption.id, which, person], content, person))
        revisions += [
            _revision(
                "tag", [clip, f"tag{n}"], {"level": random.Random(f"{clip}{n}").choice("abc")}, ""
            )
            for clip in {caption.clip for caption in own}
            for n in range(3)
        ]
        records = [CaptionLine(c.id, c.clip, c.model, c.content) for c in own]
        paths.append(folder / f"{person}.capbundle")
        write_bundle(paths[-1], "replica", sorted(records), sorted(revisions, key=lambda r: r[1:3]))
    return paths
