"""Which sentences have a corrected claim in them again."""

import pytest
import regex

from capreview.core.model.caption import Pass, Window, new_caption
from capreview.core.model.review import ACCEPTED, RepairedWindow, review_of
from capreview.core.model.standing import SavedReview
from capreview.scoring.recheck.facts import FactKind, Source
from capreview.scoring.recheck.passages import Passages
from capreview.scoring.recheck.trials import ClipFacts, Untried


def source(before, after=None, mode="wrong_detail"):
    caption = new_caption("clip", "old", before, [])
    change = RepairedWindow((0,), after, modes=(mode,))
    review = review_of(caption.originals(Pass.OVERVIEW), [change]) if after else ACCEPTED
    return Source(caption, SavedReview("", caption.id, Pass.OVERVIEW, "r1", review))


def found(sources, text, kind=FactKind.ERROR):
    trials = ClipFacts(sources).by_words(Passages([Window(0, 0, text)]), sources, Untried())
    return [bool(trial.sighting) for trial in trials if trial.fact.kind is kind]


def each(rows):
    return [
        pytest.param(before, after, text, is_there, id=text[:60])
        for before, after, hits, misses in rows
        for texts, is_there in ((hits, True), (misses, False))
        for text in texts
    ]


ERRORS = [
    (
        "A man walks. He opens the door and leaves.",
        "A man walks.",
        ["The man opens a door."],
        ["A man walks past a door."],
    ),
    (
        "A cat sleeps. A tiger leaps onto the table.",
        "A cat sleeps.",
        ["A tiger sits."],
        ["The cat leaps onto the table."],
    ),
    (
        "女人穿着红色的裙子。",
        "女人穿着蓝色的裙子。",
        ["她的裙子是红色的。"],
        ["红色的车旁有个穿蓝色裙子的女人。"],
    ),
    (
        "A man sits at a table. A tiger leaps onto the table.",
        "A man sits at a table.",
        [
            "Then a tiger leaps onto the table.",
            "Onto the table jumps a large striped tiger.",
            "Two TIGERS leapt up.",
            "The tiger's paws land on the wood.",
            "There is no dog, but a tiger prowls around.",
            "A man without a hat feeds a tiger.",
            "Not only a tiger is here.",
            "The man does not move as a tiger jumps up.",
        ],
        [
            "A man sits at the table.",
            "The man leaps up from his chair.",
            "No tiger leaps onto the table.",
            "There isn’t a tiger on the table.",
            "A tiger is not visible.",
            "The tiger never appears.",
            "A tiger does not leap onto the table.",
            "We see no dog, tiger or cat.",
            "It is a cat rather than a tiger.",
            "The tiger is absent.",
        ],
    ),
    (
        "A blue van waits under a blue sky.",
        "A grey van waits under a blue sky.",
        [
            "The van is blue.",
            "A blue delivery van stops.",
            "A van, painted blue, stops.",
            "Blue and white vans pass.",
            "The van beside the cyclist is blue.",
        ],
        [
            "A gray van waits beneath a blue sky.",
            "A man in a blue coat passes the van.",
            "The sky above the van is blue.",
            "The van is not blue.",
        ],
    ),
    (
        "Three jars stand in a row for three seconds.",
        "Four jars stand in a row for three seconds.",
        ["There are 3 glass jars.", "A trio of jars is here.", "Three of the jars are full."],
        ["Four jars stand there for three seconds.", "Three hands lift the jars."],
    ),
    (
        "A man lifts a cup while another man watches.",
        "A woman lifts a cup while another man watches.",
        ["The cup is lifted by a man.", "A man is raising a mug."],
        ["A man watches as a woman lifts a cup."],
    ),
    (
        "The man sits by the door.",
        "The man stands by the door.",
        ["He sat down.", "A person is sitting there."],
        ["A cup sits on a shelf.", "The man isn't sitting."],
    ),
    (
        "The woman is smiling.",
        "The woman is not smiling.",
        ["She smiles."],
        ["The woman never smiles.", "A woman waits."],
    ),
    (
        "A yard with no dog in it.",
        "A yard with a dog in it.",
        ["There are no dogs."],
        ["A dog lies in a yard."],
    ),
    (
        "A pedestrian strides from right to left.",
        "A pedestrian strides from left to right.",
        ["Someone is striding from the right to the left."],
        ["A pedestrian strides from left to right."],
    ),
    (
        "A silver car is on the left, and a red car is on the right.",
        "A silver car is on the right, and a red car is on the left.",
        ["On the left is a silver car."],
        ["A red car drives on the left."],
    ),
    (
        "A cat sleeps on the table.",
        "A cat sleeps under the table.",
        ["A cat is lying on a table."],
        ["A cat lies on a rug beneath the table.", "A vase stands on the table."],
    ),
    (
        "A cyclist waits. A man waves from a window.",
        "A cyclist waits.",
        ["Someone waves from the window."],
        ["A man waits on his bicycle."],
    ),
    (
        "A cyclist waits. The camera zooms in rapidly.",
        "A cyclist waits. The camera stays still.",
        ["The camera is zooming in on him."],
        ["The camera watches cars that pass rapidly.", "The camera does not zoom."],
    ),
    (
        "一个男人坐在桌子旁。一只老虎跳上了桌子。",
        "一个男人坐在桌子旁。",
        ["随后，老虎跳到了桌上。", "桌上有一只大老虎。"],
        ["画面中没有老虎。", "老虎没有出现。", "男人从桌子旁跳起来。", "老虎没有跳上桌子。"],
    ),
    (
        "蓝色的天空下停着一辆蓝色卡车。",
        "蓝色的天空下停着一辆红色卡车。",
        ["卡车是蓝色的。", "一辆蓝色的卡车驶过。"],
        ["天空是蓝色的，卡车是红色的。", "卡车不是蓝色的。"],
    ),
    (
        "三个带瓶盖的瓶子排成一行。",
        "四个带瓶盖的瓶子排成一行。",
        ["台面上有3个瓶子。"],
        ["三个人看着四个瓶子。"],
    ),
    (
        "骑手骑着摩托车，停在面包车旁。",
        "骑手骑着自行车，停在面包车旁。",
        ["一辆摩托车靠在墙上。", "他骑摩托。"],
        ["一辆自行车停在面包车旁。"],
    ),
]
OMISSIONS = [
    (
        "A woman holds a cup.",
        "A woman holds a cup. She drops the cup.",
        ["The cup is dropped.", "The lady is dropping her mug."],
        ["A woman holds a cup.", "She never drops the cup.", "Rain drops hit a roof."],
    ),
    (
        "A gate opens.",
        "A gate opens and a brown dog barks at the postman.",
        ["A dog is barking."],
        ["A brown gate opens.", "A dog sleeps."],
    ),
    ("门开了。", "门开了。一只狗跑了进来。", ["有条小狗跑进屋。"], ["门慢慢打开。"]),
]


def needs_words_of(text):
    if regex.search(r"\p{Han}", text):
        pytest.importorskip("rjieba", reason="Wine 8 cannot load it", exc_type=ImportError)


@pytest.mark.parametrize(("before", "after", "text", "is_there"), each(ERRORS))
def test_an_error_is_found_by_its_false_content(before, after, text, is_there):
    needs_words_of(text)
    tried = found([source(before, after)], text)
    assert tried and any(tried) is is_there


@pytest.mark.parametrize(("before", "after", "text", "is_there"), each(OMISSIONS))
def test_an_omission_is_covered_by_its_added_content(before, after, text, is_there):
    needs_words_of(text)
    assert found([source(before, after, "omission")], text, FactKind.OMISSION) == [is_there]


def test_what_another_accepted_caption_says_is_not_known_to_be_false():
    cut = source("A gate opens. A dog barks.", "A gate opens.")
    assert found([cut], "A dog barks.") == [True]
    assert found([cut, source("Dogs are barking.")], "A dog barks.") == []


def test_a_change_of_wording_is_no_fact():
    assert found([source("A big dog leaps.", "The large dog jumped.")], "A big dog leaps.") == []


def test_a_word_mended_many_times_is_one_fact_and_two_cut_sentences_are_two():
    before = "He rides a scooter. He parks the scooter. A dog barks. Snow falls."
    sources = [source(before, "He rides a bicycle. He parks the bicycle.")]
    assert sorted(found(sources, "Scooters pass a dog.")) == [False, True, True]
