"""What has happened in the demo study before its visitor comes, done as a lead would do it.

A first round put one model out. The second is done, but for the end of the visitor's share.
Meanwhile the leader was trained on the corrections, and its checkpoint waits for a round.

The visitor's share is made up too, except for the leader's captions. So the gap on those clips is
in the leader's favour whether the visitor mends the mistakes or accepts them.
"""

import random
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from capreview.core.model.caption import Caption, Pass
from capreview.core.model.clock import seconds
from capreview.core.model.review import ACCEPTED, Doubt, Review
from capreview.core.model.sharing import SECOND_REVIEWER_SHARE, RoundTerms, Terms
from capreview.formats.inputs.given import Inputs
from capreview.formats.parsing.json_text import Record, json_lines
from capreview.store.records import Note
from capreview.store.writer import Writer
from capreview.study.demo.captioners import BASELINE, CHECKPOINT, attempt, script
from capreview.study.demo.story import BEAT, Story
from capreview.study.parts.exports import Recipe, TrainingRequest
from capreview.study.rounds.stock import take_stock
from capreview.study.study import Study

VISITOR = "demo-visitor"
TEAM = ("demo-reviewer-1", "demo-reviewer-2")
ROUND = Terms(share=SECOND_REVIEWER_SHARE, round=RoundTerms())
TRAINING = Recipe(test_share=0.5, seed=13)
"""The seed puts the visitor's clips in training, so the checkpoint does not wait for them."""
CHANCE_OF_MISSING_A_MISTAKE = 0.1


def lead_to_mid_course(study: Study, clips: Mapping[Path, Story]) -> None:
    """Fill a new study. The files and packs that pass in and out of it are not kept."""
    stories = {story.clip: story for story in clips.values()}
    study.imports.begin()
    with TemporaryDirectory() as name, study.as_one_change():
        folder = Path(name)
        captions = _caption_file(folder / "captions.jsonl", script().captioners, stories)
        tags = folder / "tags.csv"
        rows = (f"{clip},{story.crossing.place.setting}\n" for clip, story in stories.items())
        tags.write_text("clip,setting\n" + "".join(rows), encoding="utf-8")
        study.imports.add_files(Inputs([captions], clips=list(clips), tags=tags))
        _configure(study)

        study.team.assign(TEAM, ROUND, folder, with_clips=False)
        _review_what_is_owed(study, stories)
        study.team.assign([*TEAM, VISITOR], ROUND, folder, with_clips=False)
        _review_what_is_owed(study, stories)
        _ask_a_question(study)

        wanted = TrainingRequest("examples", None, TRAINING)
        study.exports.for_trainer(folder / "examples.jsonl", wanted)
        captions = _caption_file(folder / "checkpoint.jsonl", [CHECKPOINT], stories)
        study.imports.add_files(Inputs([captions], base=BASELINE))
        prices = study.settings.prices
        study.team.configure(
            replace(study.settings, prices=prices | {CHECKPOINT: prices[BASELINE]})
        )
        study.file.set_local("reviewer", VISITOR)
        study.review_in_rounds(True)


def _review_what_is_owed(study: Study, stories: Mapping[str, Story]) -> None:
    """Have everyone do their packs, but leave the leader's captions for the visitor."""
    contents, writer = study.file.contents, Writer(study.file)
    owing, seen = take_stock(contents).owing, set()
    for person, captions in sorted(owing.items()):
        for caption in (c for c in captions if (person, c.model) != (VISITOR, BASELINE)):
            chance = random.Random(f"{person} {caption.id}")
            answers = attempt(stories[caption.clip], caption.model or "").answers
            for which, answer in answers.items():
                misses = caption.id in seen and chance.random() < CHANCE_OF_MISSING_A_MISTAKE
                review = ACCEPTED if misses else answer
                note = _time_taken(caption, which, review, chance)
                writer.save_review(caption, which, person, review, note)
            seen.add(caption.id)


def _time_taken(caption: Caption, which: Pass, review: Review, chance: random.Random) -> Note:
    active = chance.randint(8_000, 14_000) + 6_000 * len(review.changes)
    return Note(active_ms=active, played=(1.0,) * len(caption.originals(which)))


def _caption_file(path: Path, models: Collection[str], stories: Mapping[str, Story]) -> Path:
    captions = (attempt(story, model).caption for model in models for story in stories.values())
    path.write_text(json_lines(map(_record, captions)), encoding="utf-8")
    return path


def _record(caption: Caption) -> Record:
    return {
        "clip": caption.clip,
        "model": caption.model,
        "overview": caption.overview,
        "windows": [
            {"start": seconds(window.start), "end": seconds(window.end), "text": window.text}
            for window in caption.windows
        ],
    }


def _configure(study: Study) -> None:
    captioners = script().captioners
    settings = replace(
        study.settings,
        made_up=True,
        title="Which model should caption our cartoons?",
        guidelines=script().guidelines,
        currency="$",
        prices={model: each.price for model, each in captioners.items()},
        latencies={model: each.seconds for model, each in captioners.items()},
    )
    study.team.configure(settings)


def _ask_a_question(study: Study) -> None:
    contents, asker = study.file.contents, TEAM[0]
    caption = contents.captions[min(contents.assignments[asker])]
    review = contents.reviews_of(caption)[asker][Pass.WINDOWS].review
    asking = replace(review, unsure=(Doubt(script().question, at=BEAT),))
    note = _time_taken(caption, Pass.WINDOWS, review, random.Random(caption.id))
    Writer(study.file).save_review(caption, Pass.WINDOWS, asker, asking, note)
