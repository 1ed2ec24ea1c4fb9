"""Guidelines are typed without loss, and reviewers hear of changes and of answers to everyone."""

from dataclasses import replace
from pathlib import Path

import pytest

from capreview.core.errors import BadValue
from capreview.core.model.modes import DEFAULT_MODES, Mode
from capreview.study.parts.guidelines import GuidelinesText
from capreview.study.study import Study
from tests.bundles import members
from tests.commands import as_json, make_study, refused, run
from tests.questions import asked_study, questions


def inbox_from(pack):
    with Study.open(Study.take_in_pack(Path(pack))) as work:
        inbox = work.inbox(work.last_reviewer)
        inbox.mark_read()
        return inbox


def to_everyone(study, text):
    name = next(each["question"] for each in questions(study) if "mug" in each["note"])
    return run("questions", study, "--answer", name, text, "--everyone")


def test_a_draft_outlives_its_editor_and_saves_only_what_was_typed():
    with Study(make_study()) as study:
        draft = study.guidelines.draft()
        draft.typed = GuidelinesText("Mind the cups.", (*DEFAULT_MODES, Mode("", "Sound")))
        draft.keep()
        run("settings", study.path, "--mode", "timing", "Late")
        study.guidelines.save(study.guidelines.draft())
        labels = {mode.id: mode.label for mode in study.settings.modes}
        assert (labels["timing"], labels["sound"]) == ("Late", "Sound")
        assert study.settings.guidelines == "Mind the cups." and not draft.place.exists()


def test_a_mode_with_no_name_waits_in_the_draft_while_the_text_is_saved():
    with Study(make_study()) as study:
        draft = study.guidelines.draft()
        draft.typed = GuidelinesText("Look twice.", (*DEFAULT_MODES, Mode("", "", "Mishears.")))
        with pytest.raises(BadValue, match="7 needs a name"):
            study.guidelines.save(draft)
        assert (study.settings.guidelines, study.settings.modes) == ("Look twice.", DEFAULT_MODES)
        assert study.guidelines.draft().typed.modes[-1].definition == "Mishears."


def test_a_copy_from_another_study_replaces_nothing_written_here():
    first, second, *rest = DEFAULT_MODES
    ours = GuidelinesText("Ours.", (replace(first, label="Invented"), second, *rest))
    theirs = (replace(first, label="Made up"), replace(second, label="Gap"), Mode("sound", "Sound"))
    both = ours.with_copy_of(GuidelinesText("Theirs.", theirs))
    labels = [mode.label for mode in both.modes]
    assert both.text == "Ours.\n\nTheirs." and labels[:2] + labels[6:] == [
        "Invented",
        "Gap",
        "Sound",
    ]
    assert both.with_copy_of(GuidelinesText("Theirs.", theirs)) == both


def test_a_changed_mode_is_announced_once_and_so_is_changing_it_back():
    study = asked_study()
    for before, after in (("Timing", "Late"), ("Late", "Timing")):
        run("settings", study, "--mode", "timing", after)
        inbox = inbox_from(as_json("questions", study, "--send", after)["packs"]["Tomas"])
        assert inbox.news == "changed guidelines"
        assert [(old.label, new.label) for old, new in inbox.changed_modes] == [(before, after)]
        assert as_json("questions", study, "--send", "none")["packs"] == {}


def test_an_answer_to_everyone_reaches_the_others_without_the_question_or_its_asker():
    study = asked_study()
    to_everyone(study, "Either word will do.")
    packs = as_json("questions", study, "--send", "out")["packs"]
    asker, other = inbox_from(packs["Ines"]), inbox_from(packs["Tomas"])
    assert (asker.news, len(asker.messages), asker.notices) == ("1 answer", 1, [])
    assert other.news == "1 answer" and [n.text for n in other.notices] == ["Either word will do."]
    inside = b"".join(members(packs["Tomas"]).values()).decode().casefold()
    assert "ines" not in inside.replace("lines", "") and "or a mug" not in inside
    assert as_json("questions", study, "--send", "none")["packs"] == {}


@pytest.mark.parametrize("text", ["Well asked, Ines.", "Tomas knows.", "zebra-model does that."])
def test_an_answer_to_everyone_that_names_anyone_is_not_sent(text):
    study = asked_study()
    assert "names" in to_everyone(study, text).stderr
    assert "names the" in refused("questions", study, "--send", "out")
    assert not list(Path().glob("out/*"))
