import json
from functools import partial

import pytest

from capreview.core.errors import BadValue
from capreview.scoring.omnicap.references.editing import entities, timing
from capreview.scoring.omnicap.references.editing.item_json import read_tracks
from capreview.scoring.omnicap.references.editing.items import ItemTrack, Spot
from capreview.scoring.omnicap.references.editing.names import Naming
from tests.scoring.omnicap.references.editing.samples import (
    entity,
    opened,
    shown,
    slot,
    subshots,
    written,
    yard,
)

GARDENER, CHILD = Spot(ItemTrack.ENTITY, 0), Spot(ItemTrack.ENTITY, 1)
CALL, FIRST_SHOT, WAVE = (
    Spot(ItemTrack.EVENT, 0),
    Spot(ItemTrack.SHOT, 0),
    Spot(ItemTrack.SUBSHOT, 1, 0),
)


@pytest.fixture
def at(clips):
    def selected(spot, video=None):
        editor = opened(clips, video or yard())
        editor.select(spot)
        return editor

    return selected


def links(editor, key):
    return [each[key] for each in written(editor)["shots"]]


def test_mentions_read_as_names_and_are_stored_as_ids(at):
    editor = at(WAVE)
    assert shown(editor, "Seen") == "[gardener] waves at [child]."
    editor.type(slot(editor, "Seen"), "[Child] hugs [gardener] [sic].")
    assert subshots(written(editor))[0][1][2] == "[PERSON_10] hugs [PERSON_1] [sic]."


def test_namesakes_and_odd_names_lead_back_to_their_own_ids():
    names = [
        "A man.",
        "The man",
        "",
        "PERSON_1",
        "A [tall] one\nhere",
        "老板，戴帽子",
        "word " * 50,
    ]
    own = [entity(f"PERSON_{n}", name, "") for n, name in enumerate(names, 1)]
    naming, text = (
        Naming(read_tracks({"references": own})),
        " ".join(f"[{e['ref_id']}]" for e in own),
    )
    assert naming.stored(naming.shown(text)) == text
    assert naming.shown("[PERSON_2] sees person_6.") == "[man · PERSON_2] sees [老板]."


def test_a_mention_links_its_shot_unless_it_is_rubbed_out(at):
    editor = at(Spot(ItemTrack.SUBSHOT, 0, 1))
    editor.type(slot(editor, "Seen"), "[child] and [gardener]")
    assert links(editor, "references_in_shot")[1] == ["PERSON_10", "PERSON_1"]
    editor.type(slot(editor, "Seen"), "[child] and ")
    assert links(editor, "references_in_shot")[1] == ["PERSON_10"]


def test_a_new_id_reaches_every_use_and_no_longer_id(at):
    editor = at(GARDENER)
    editor.enter(slot(editor, "Id"), "person_2")
    expected = json.dumps(yard()).replace('PERSON_1"', 'PERSON_2"').replace("_1]", "_2]")
    assert editor.page.video.written == json.loads(expected)
    with pytest.raises(BadValue, match="merge them"):
        editor.enter(slot(editor, "Id"), "PERSON_10")


def test_the_id_follows_the_type(at):
    editor = at(CHILD)
    editor.enter(slot(editor, "Type"), "animal")
    assert subshots(written(editor))[1] == [(3, 6, "[ANIMAL_1] runs.")] and not editor.remarks


def test_of_two_with_one_id_the_other_keeps_the_mentions(at):
    video = yard()
    video["mtss_caption"]["references"].append(entity("PERSON_1", "A twin.", "Alike."))
    editor = at(Spot(ItemTrack.ENTITY, 2), video)
    editor.enter(slot(editor, "Id"), "PERSON_3")
    assert written(editor)["shots"] == yard()["mtss_caption"]["shots"]


def test_merging_entities_leaves_one_everywhere(at):
    editor = at(GARDENER)
    editor.change_item(
        lambda tracks, own: entities.merge_entities(tracks, own, tracks.entities[-1])
    )
    assert links(editor, "references_in_shot") == [["PERSON_10"], ["PERSON_10"]]
    assert written(editor)["events"][0]["content"]["speaker"] == "PERSON_10"
    assert shown(editor, "Name") == "A child." and not editor.remarks


def test_a_deleted_entity_stays_in_the_text_as_plain_words(at):
    editor = at(GARDENER)
    editor.change_item(timing.delete)
    assert subshots(written(editor))[0][0] == (0, 1, "gardener sweeps.")
    assert links(editor, "references_in_shot")[0] == ["PERSON_10"] and not editor.remarks


def test_moving_a_cut_moves_the_next_shot_the_subshots_and_the_given_cuts(at):
    editor = at(FIRST_SHOT)
    editor.change_item(partial(timing.retime, start=0, end=1500, together=True))
    assert (
        links(editor, "time_range")
        == editor.page.video.written["shot_time"]
        == [[0, 1.5], [1.5, 6]]
    )
    assert [[s[:2] for s in own] for own in subshots(written(editor))] == [
        [(0, 1), (1, 1.5)],
        [(1.5, 6)],
    ]
    assert links(editor, "active_events") == [["DIALOGUE_1"], ["DIALOGUE_1"]]


def test_a_refused_change_changes_nothing(at):
    editor = at(FIRST_SHOT)
    with pytest.raises(BadValue, match="leaves nothing"):
        editor.change_item(partial(timing.retime, start=0, end=6000, together=True))
    with pytest.raises(BadValue, match='"soon" is not a time'):
        editor.enter(slot(editor, "End"), "soon")
    assert editor.page.video.written == yard() and not editor.page.unsaved


def test_an_event_and_a_subshot_go_to_the_shot_of_their_new_time(at):
    editor = at(CALL)
    editor.enter(slot(editor, "Start"), "0:04")
    assert editor.item.times == (4000, 5000)
    assert links(editor, "active_events") == [[], ["DIALOGUE_1"]]
    editor.select(WAVE)
    editor.change_item(partial(timing.retime, start=4000, end=5000, together=False))
    assert editor.spot == Spot(ItemTrack.SUBSHOT, 1, 1) and not editor.remarks


def test_a_split_shot_shares_out_its_subshots_and_events_and_merges_back(at):
    editor = at(FIRST_SHOT)
    editor.change_item(partial(timing.split, at=1000))
    assert links(editor, "shot_id") == ["shot_1", "shot_2", "shot_3"]
    assert links(editor, "active_events") == [[], ["DIALOGUE_1"], []]
    assert list(map(len, subshots(written(editor)))) == [1, 1, 1] and not editor.remarks
    editor.select(FIRST_SHOT)
    editor.change_item(timing.merge_with_next)
    assert editor.page.video.written == yard()


def test_a_line_is_split_and_merged_with_its_words(at):
    editor = at(CALL)
    editor.change_item(partial(timing.split, at=1500, words=("Come ", "here.")))
    assert (editor.item.id, shown(editor, "Line")) == ("DIALOGUE_2", "here.")
    editor.select(CALL)
    editor.change_item(timing.merge_with_next)
    assert editor.page.video.written == yard()


def test_shots_start_only_at_the_cuts_that_have_none(at):
    editor = at(FIRST_SHOT)
    editor.change(lambda tracks: timing.cut_into_shots(tracks, [3200, 5800], 6000))
    assert links(editor, "time_range") == [[0, 3], [3, 5.8], [5.8, 6]]


def test_links_and_speakers_are_set_by_name(at):
    editor = at(Spot(ItemTrack.SHOT, 1))
    editor.type(slot(editor, "Events"), "[Come here] ")
    editor.select(CALL)
    assert (shown(editor, "In shots"), shown(editor, "Speaker")) == ("1 2", "[gardener]")
    editor.type(slot(editor, "In shots"), "2")
    editor.type(slot(editor, "Speaker"), "[child]")
    assert links(editor, "active_events") == [[], ["DIALOGUE_1"]]
    assert written(editor)["events"][0]["content"]["speaker"] == "PERSON_10"


def test_attributes_that_are_not_retyped_keep_their_values(at):
    video, traits = yard(), {"age": 40, "clothes": ["hat", "boots"], "hair": "grey; short"}
    video["mtss_caption"]["references"][0]["appearance_anchor"]["attributes"] = traits
    editor = at(GARDENER, video)
    editor.type(slot(editor, "Attributes"), shown(editor, "Attributes") + "; build: thin")
    assert written(editor)["references"][0]["appearance_anchor"]["attributes"] == traits | {
        "build": "thin"
    }


def test_undo_goes_back_to_the_video_and_item_of_the_change(at):
    editor = at(WAVE)
    for text in ("S", "St", "Stop"):
        editor.type(slot(editor, "Seen"), text)
    editor.turn(1)
    editor.undo()
    assert (editor.page.video.written, editor.spot) == (yard(), WAVE)
    editor.redo()
    assert shown(editor, "Seen") == "Stop"


def test_a_video_with_an_error_cannot_be_marked_as_checked(at):
    editor = at(FIRST_SHOT, yard() | {"shot_time": [[0, 6]]})
    with pytest.raises(BadValue, match="Mend"):
        editor.mark_checked()
    assert "checked_by" not in editor.page.video.written


def test_the_clip_s_length_is_held_against_the_record_s_or_stands_in_for_it(at):
    (remark,) = at(FIRST_SHOT, yard() | {"duration_sec": 4}).remarks
    assert remark.cause == "It says 4 s, and the clip lasts 6 s."
    editor = at(FIRST_SHOT, {k: v for k, v in yard().items() if not k.startswith("duration")})
    editor.mark_checked()
    assert editor.page.video.written == yard() | {"labelling": "checked", "checked_by": ["r1"]}
