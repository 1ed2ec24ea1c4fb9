import json
from copy import deepcopy

import pytest

from capreview.scoring.omnicap.references.editing.item_json import read_tracks, write_tracks
from capreview.scoring.omnicap.references.editing.items import ItemTrack, Spot
from tests.scoring.omnicap.references.editing.samples import opened, saved, shown, slot, yard

ODD = [None, 0, 7.5, True, "", "0:01-0:02", [], [None, 3], [1, 2, 3], {}, {"a": [1]}, float("nan")]


def places(value, path=()):
    """The path of every value inside this one."""
    inside = value.items() if isinstance(value, dict) else enumerate(value)
    for key, each in inside:
        yield (*path, key)
        if isinstance(each, dict | list):
            yield from places(each, (*path, key))


@pytest.mark.parametrize("odd", [*ODD, ...], ids=repr)
def test_any_value_anywhere_in_an_item_is_written_back_as_it_was(odd):
    sound = yard()["mtss_caption"]
    for *steps, last in (path for path in places(sound) if len(path) > 1):
        holder = caption = deepcopy(sound)
        for step in steps:
            holder = holder[step]
        if odd is ...:
            del holder[last]
        else:
            holder[last] = odd
        before = json.dumps(caption)
        assert json.dumps(write_tracks(read_tracks(caption))) == before


def test_a_change_to_one_field_leaves_the_odd_ones_beside_it(clips):
    video = yard()
    shot = video["mtss_caption"]["shots"][1]
    shot |= {"time_range": ["0:03", 6, "sure"], "active_events": 3, "mood": None}
    shot["camera"] |= {"angle": ["low"], "lens": 35}
    editor = opened(clips, video)
    editor.select(Spot(ItemTrack.SHOT, 1))
    editor.type(slot(editor, "Movement"), "pan")
    editor.reference.save()
    shot["camera"]["movement"] = "pan"
    assert json.dumps(saved()) == json.dumps(video)


def test_entering_a_badly_spelt_time_as_it_reads_mends_it(clips):
    video = yard()
    video["mtss_caption"]["events"][0]["time_range"] = "0:01-0:02"
    editor = opened(clips, video)
    editor.select(Spot(ItemTrack.EVENT, 0))
    editor.enter(slot(editor, "End"), shown(editor, "End"))
    editor.reference.save()
    assert saved() == yard()


def test_a_new_id_reaches_fields_that_we_do_not_know(clips):
    video = yard()
    video["mtss_caption"]["events"][0] |= {"source_ref": "PERSON_1", "note": "By [PERSON_1]."}
    editor = opened(clips, video)
    editor.select(Spot(ItemTrack.ENTITY, 0))
    editor.enter(slot(editor, "Id"), "PERSON_2")
    editor.reference.save()
    (event,) = saved()["mtss_caption"]["events"]
    assert (event["source_ref"], event["note"]) == ("PERSON_2", "By [PERSON_2].")


def test_a_journal_in_the_stored_form_comes_back(clips):
    changed = yard() | {"duration_bucket": "short"}
    journal = opened(clips, yard()).reference.journal.path
    journal.parent.mkdir(parents=True, exist_ok=True)
    left = {"key": ["videos/yard.mp4", 0], "stored": yard(), "record": changed}
    journal.write_text(json.dumps([left]), encoding="utf-8")
    opened(clips).reference.save()
    assert saved() == changed
