"""What the lead's window has done to a study, mostly in another process, which loads no Qt."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.errors import BadValue, Refusal
from capreview.study.study import Study
from capreview.study.worker import tell_progress

if TYPE_CHECKING:
    from capreview.core.model.caption import Caption
    from capreview.core.model.settings import Settings
    from capreview.core.model.sharing import Terms
    from capreview.study.parts.captions import HistoryEntry
    from capreview.study.parts.exports import TrainingRequest
    from capreview.study.parts.imports import Imported, Merged
    from capreview.study.parts.questions import ReviewerQuestion
    from capreview.study.parts.status import StudySummary
    from capreview.study.parts.team import Amendment, Assigned, DoubtedCaption, Forecast

LONGEST_REPLY = 50_000


@dataclass(frozen=True, slots=True)
class CaptionStory:
    """A caption, every revision of its reviews, and the start of each raw reply."""

    caption: Caption
    history: list[HistoryEntry]
    replies: list[str]


@dataclass(frozen=True, slots=True)
class PackOrder:
    """Whose packs to write, and where."""

    reviewers: list[str]
    folder: Path
    with_clips: bool


def nothing(study: Study) -> None:
    """A job that ends once the jobs queued before it have."""


def summary(study: Study) -> StudySummary:
    """All that the window's first page shows."""
    return study.status.summary()


def story_of(study: Study, identity: str) -> CaptionStory | None:
    """None if the caption is no longer in the study."""
    if (caption := study.captions.get(identity)) is None:
        return None
    replies = [reply[:LONGEST_REPLY] for reply in study.captions.replies(caption)]
    return CaptionStory(caption, study.captions.history(caption), replies)


def caption_and_lead(study: Study, identity: str) -> tuple[Caption, str | None]:
    """A caption, and the name under which the lead has reviewed it, if that is known."""
    if (caption := study.captions.get(identity)) is None:
        raise BadValue("This caption is no longer in the study.")
    return caption, study.team.own_answer_to(caption)


def doubted(study: Study, reviewer: str) -> tuple[list[DoubtedCaption], list[DoubtedCaption]]:
    """The captions of a reviewer's that are in doubt, and all that they reviewed."""
    return study.team.doubted(reviewer).captions, study.team.doubted(reviewer, True).captions


def questions_and_clips(study: Study) -> tuple[list[ReviewerQuestion], dict[str, Path]]:
    """The reviewers' questions, and each clip's file."""
    return study.questions.all(), study.clip_paths()


def foresee(study: Study, reviewers: list[str], terms: Terms, resend: bool) -> Assigned | str:
    """What `assign` would give each reviewer, or why it would give nothing."""
    try:
        return study.team.foresee(
            reviewers, terms, with_clips=False, resend=resend, allow_names=True
        )
    except (BadValue, Refusal) as cause:
        return str(cause).removeprefix(f"{study.path}: ")


def forecast(study: Study, people: int, hours: float | None) -> Forecast:
    """The rounds still to come, for so many people with so many hours left."""
    from capreview.study.parts.team import ForecastRequest

    return study.team.forecast(ForecastRequest(reviewers=people or None, hours=hours))


def keep_plan(path: Path, people: list[str], hours: float | None) -> None:
    """Remember the people and hours, on a thread."""
    with Study(path) as study:
        study.status.keep_plan(people, hours)


def assign(
    study: Study, order: PackOrder, terms: Terms, resend: bool, allow_names: bool
) -> Assigned:
    """Write each reviewer's pack."""
    return study.team.assign(
        order.reviewers,
        terms,
        order.folder,
        with_clips=order.with_clips,
        resend=resend,
        allow_names=allow_names,
        progress=tell_progress,
    )


def reassign(study: Study, order: PackOrder, captions: list[str], allow_names: bool) -> Assigned:
    """Write packs that give each of these captions one more reviewer."""
    return study.team.reassign(
        captions,
        order.reviewers,
        order.folder,
        with_clips=order.with_clips,
        progress=tell_progress,
        allow_names=allow_names,
    )


def send_news(study: Study, folder: Path, allow_names: bool) -> tuple[dict[str, Path], list[str]]:
    """Write a pack for each reviewer who has news."""
    return study.team.send_news(folder, allow_names, tell_progress)


def merge(study: Study, inputs: Sequence[Path], combine: bool, dry_run: bool = False) -> Merged:
    """Add bundles and studies."""
    return study.imports.merge(inputs, tell_progress, dry_run=dry_run, combine=combine)


def measure(study: Study) -> tuple[int, list[str]]:
    """Tag the clips with measured scene factors. Returns how many, and any warnings."""
    tags, warnings = study.imports.measure_footage(tell_progress)
    return len(tags), warnings


def relink(study: Study, folder: Path) -> Imported:
    """Find the clips again in a folder."""
    return study.imports.relink(folder)


def undo(study: Study) -> str:
    """Take back the last import or merge. Returns what was done, in words."""
    return str(study.imports.undo())


def amend(study: Study, amendment: Amendment, names: list[str]) -> str:
    """Mend a mistake about a model or a reviewer."""
    return study.team.amend(amendment, *names)


def configure(study: Study, settings: Settings) -> None:
    """Save the settings."""
    study.team.configure(settings)


def describe(
    study: Study,
    title: str,
    description: str,
    currency: str,
    prices: dict[str, str],
    latencies: dict[str, str],
) -> None:
    """Save the settings that only the report uses. The amounts are as typed, by model."""
    from capreview.study.parts.team import with_amounts

    old = study.settings
    study.team.configure(
        replace(
            old,
            title=title,
            description=description,
            currency=currency,
            prices=with_amounts(old.prices, prices, "price"),
            latencies=with_amounts(old.latencies, latencies, "latency"),
        )
    )


def add_practice(study: Study, lead: str, caption: Caption) -> None:
    """Use a caption for practice, with this lead's review as the answer."""
    study.team.add_practice(lead, [caption])


def drop_practice(study: Study, caption: Caption) -> None:
    """Put a practice caption back in the report."""
    study.team.drop_practice([caption])


def export(
    study: Study, target: Path, form: str, reviewer: str | None, model: str | None
) -> tuple[str, list[str]]:
    """Write one file. Returns what, in words, and no warnings."""
    return study.exports.write(target, form, reviewer=reviewer, model=model), []


def export_for_trainer(
    study: Study, target: Path, wanted: TrainingRequest
) -> tuple[str, list[str]]:
    """Write training data, and record it. Returns what, in words, and any warnings."""
    return study.exports.for_trainer(target, wanted, tell_progress)


def answer(path: Path, question: str, text: str | None, everyone: bool) -> list[str]:
    """Store the answer to a question, on a thread. Returns any warnings."""
    with Study(path) as study:
        return study.questions.answer(question, text, everyone)


def keep_drafts(path: Path, drafts: Mapping[str, str]) -> None:
    """Store half-typed answers, on a thread."""
    with Study(path) as study:
        study.questions.keep_drafts(drafts)
