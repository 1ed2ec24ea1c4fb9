"""What the Guidelines step has done off the window's thread. It loads no Qt."""

from __future__ import annotations

from pathlib import Path

from capreview.core.model.caption import Caption
from capreview.study.parts.guidelines import GuidelinesText
from capreview.study.study import Study


def guidelines_of(path: Path) -> GuidelinesText:
    """Another study's."""
    with Study.open(path) as study:
        return study.guidelines.read()


def practice(study: Study) -> tuple[list[Caption], str, int]:
    """The practice captions, the lead's name, and how many more of their reviews could be used."""
    lead = study.last_lead or study.last_reviewer or ""
    return study.team.practice(), lead, study.team.fit_for_practice(lead) if lead else 0


def pick_practice(study: Study, lead: str, number: int) -> None:
    """Use this many more of the lead's reviews for practice."""
    study.team.add_practice(lead, pick=number)
