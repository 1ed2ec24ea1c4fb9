"""`export --format sidecars`."""

import os
import shutil
from pathlib import Path

from tests.commands import (
    STREET,
    YARD,
    add_reviews,
    exported,
    fix,
    make_study,
    refused,
    review,
    run,
)


def texts_in(folder):
    return {path.stem: path.read_text("utf-8").strip() for path in Path(folder).glob("*.txt")}


def export(study, folder="out", *options):
    return run("export", study, "--format", "sidecars", "-o", folder, *options).stdout


def test_they_go_out_corrected_and_come_back_under_the_same_keys():
    keys = ["plain", "雨 #1 100%", "take.2", "l" * 120, *(["what? a:b", "con"] * (os.name != "nt"))]
    Path("m").mkdir()
    for key in keys:
        Path("m", f"{key}.txt").write_text("A man lifts a café cup.", "utf-8")
    run("import", "a.capreview", "m")
    add_reviews("a.capreview", review("r", {"clip": "plain", "model": "m"}, overview=fix("Rain.")))
    assert f"{len(keys) - 1} not yet fully reviewed" in export("a.capreview")
    run("import", "b.capreview", "out")
    back = {row["clip"]: row["overview"] for row in exported("b.capreview", "captions")}
    assert back == dict.fromkeys(keys, "A man lifts a café cup.") | {"plain": "Rain."}


def test_only_an_unchanged_file_of_an_earlier_export_is_replaced():
    study = make_study(captions=[STREET, YARD])
    Path("originals").mkdir()
    Path("originals/yard.txt").write_text("Mine.")
    assert "yard.txt" in refused("export", study, "--format", "sidecars", "-o", "originals")
    assert len([*Path("originals").iterdir()]) == 1 and texts_in("originals") == {"yard": "Mine."}
    export(study)
    add_reviews(study, review("r", overview=fix("Rain.")))
    export(study, "out", "--clip", "street")
    export(study)
    assert texts_in("out") == {"street": "Rain.", "yard": YARD["overview"]}
    Path("out/street.txt").write_text("Edited.")
    assert "changed since" in refused("export", study, "--format", "sidecars", "-o", "out")


def test_a_file_is_named_as_its_clips_file_is_and_a_name_that_cannot_be_is_told(clips):
    Path("media").mkdir()
    shutil.copy(clips / "street.mp4", "media/Street.mp4")
    timed = {"clip": "é" * 200, "model": "zebra-model", "windows": YARD["windows"]}
    told = export(make_study(captions=[STREET, timed], clips="media"))
    texts = texts_in("out")
    assert texts.pop("Street") == STREET["overview"]
    ((stem, text),) = texts.items()
    assert text == "A gate opens. It shuts." and f"is in {stem}.txt" in told


def test_two_models_need_a_choice_and_an_unsure_fix_stays_out():
    unsure = review("r", overview=fix("Rain."), unsure={"overview": [{"note": "Snow?"}]})
    study = make_study(reviews=[unsure])
    assert "--model" in refused("export", study, "--format", "sidecars", "-o", "out")
    assert "1 without a fix that is marked unsure" in export(study, "out", "--model", "zebra-model")
    assert texts_in("out")["street"] == STREET["overview"]
