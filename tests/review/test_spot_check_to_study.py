"""What a spot check only warns of does not get into a study."""

import shutil
from pathlib import Path

import pytest

from capreview.core.errors import Refusal
from capreview.review.spot_check import spot_check, study_of
from tests.commands import STREET, YARD, windows, write_lines


def test_an_unreadable_record_makes_no_study(clips):
    file = write_lines("c.jsonl", [STREET, YARD | {"windows": windows(("soon", 2, "It shuts."))}])
    check = spot_check(clips, [file])
    with pytest.raises(Refusal, match=r"c\.jsonl"):
        study_of(check)


def test_two_different_files_for_a_clip_make_no_study(clips):
    folder = Path(shutil.copytree(clips, "clips"))
    shutil.copy(folder / "more/yard.mp4", folder / "more/street.mp4")
    check = spot_check(folder, [write_lines("c.jsonl", [STREET])])
    with pytest.raises(Refusal, match="could be"):
        study_of(check)
