import json
import re
from pathlib import Path

import pytest

from tests.bundles import members
from tests.commands import (
    STREET,
    STREET_TOO,
    YARD,
    add_reviews,
    as_json,
    call,
    exported,
    fix,
    make_study,
    read_lines,
    refused,
    review,
    run,
    write_lines,
)
from tests.report.studies import study_of

REPAIRS = [
    {"sources": [0], "text": "A man sits down!"},
    {"sources": [1], "end": 2.2, "modes": ["timing"]},
    {"sources": [2], **fix("A cat walks by.", "unsupported")},
]


def prompted(study, text, *options):
    Path("prompt.txt").write_text(text)
    run("import", study, "--prompt", "prompt.txt", *options)


def test_a_pair_is_a_repair_that_changed_words():
    study = make_study(reviews=[review("r", overview="accept", windows=REPAIRS)])
    prompted(study, "Describe it.\n")
    (pair,) = exported(study, "pairs")
    assert "this stretch" in pair.pop("prompt")
    assert [pair] == [
        {
            "chosen": "A cat walks by.",
            "rejected": "A dog runs past.",
            "clip": "street",
            "model": "zebra-model",
            "pass": "windows",
            "start": 2,
            "end": 3,
            "modes": ["unsupported"],
            "severity": "critical",
        }
    ]


def test_the_fix_with_the_most_modes_is_used_unless_there_is_a_ruling():
    thorough = fix("Two women drop a glass.", "wrong_detail", "unsupported")
    study = make_study(
        reviews=[review("a", overview=fix("A boy lifts a cup.")), review("b", overview=thorough)]
    )
    assert [pair["chosen"] for pair in exported(study, "pairs")] == [thorough["text"]]
    add_reviews(study, review("lead", overview=fix("A girl."), adjudication=True))
    assert [pair["chosen"] for pair in exported(study, "pairs")] == ["A girl."]


def test_a_whole_example_needs_every_pass_and_is_a_caption_in_the_native_form():
    reviews = [
        review("r", overview="accept", windows=REPAIRS),
        review("r", STREET_TOO, overview="accept"),
    ]
    study = make_study(reviews=reviews)
    ((asked, answered),) = [row["messages"] for row in exported(study, "examples", "--whole")]
    assert '"windows"' in asked["content"] and "lasts" not in asked["content"]
    reply = json.loads(answered["content"])
    assert reply["overview"] == STREET["overview"] and reply["windows"][1]["end"] == 2.2
    (pair,) = exported(study, "pairs", "--whole")
    assert (
        pair["chosen"] == answered["content"]
        and json.loads(pair["rejected"])["windows"] == STREET["windows"]
    )


def test_each_model_keeps_the_prompt_that_came_with_it_and_no_pack_holds_one():
    study = Path("a.capreview")
    one, two = ({**row, "windows": []} for row in (STREET, STREET_TOO))
    prompted(study, "First secret.", write_lines("one.jsonl", [one]))
    prompted(study, "Second secret.", write_lines("two.jsonl", [two]))
    add_reviews(study, *(review("r", row, overview=fix("No.")) for row in (STREET, STREET_TOO)))
    run("amend", study, "--rename-model", "quokka-model", "q")
    prompts = {pair["model"]: pair["prompt"] for pair in exported(study, "pairs")}
    assert prompts == {"zebra-model": "First secret.", "q": "Second secret."}
    make_study(captions=[YARD])
    run("assign", study, "--reviewers", "x", "-o", "packs")
    assert b"secret" not in b"".join(members("packs/x.capbundle").values())


def test_filters():
    study = study_of({"a": ".ouw", "b": "uu.."})
    assert len(exported(study, "pairs", "--mode", "unsupported", "--model", "b")) == 4
    minor = exported(study, "examples", "--whole", "--severity", "minor")
    assert [example["clip"] for example in minor] == ["c1", "c3"]
    assert len(exported(study, "examples", "--whole", "--severity", "none")) == 3
    assert "no failure mode" in refused(
        "export", study, "-o", "x", "--format", "pairs", "--mode", "x"
    )
    assert call("export", study, "-o", "x", "--mode", "camera").exit_code == 2


def test_a_split_never_divides_a_clip_and_is_the_same_for_both_formats():
    study, held = study_of({"a": "w" * 20, "b": "u" * 20}), []
    for form in ("pairs", "examples"):
        run("export", study, "-o", "t.jsonl", "--format", form, "--test-share", 0.25)
        train, test = (
            {r["clip"] for r in read_lines(f"t-{part}.jsonl")} for part in ("train", "test")
        )
        assert (len(train), len(test)) == (15, 5) and not train & test
        held.append(test)
    assert held[0] == held[1]


@pytest.mark.parametrize("options", [("pairs",), ("examples",), ("pairs", "--whole")])
def test_text_alone_has_the_rows_of_a_trainers_folder(clips, options):
    added = {"sources": [], "start": 0.2, "end": 0.6, **fix("A bird lands.", "omission")}
    changes = [{"sources": [0], **fix("", "unsupported")}, added, REPAIRS[2]]
    study = make_study(reviews=[review("r", overview=fix("Rain."), windows=changes)], clips=clips)
    run("export", study, "--format", *options, "--for", "swift", "-o", "out")
    plain = [
        [turn["content"] for turn in row["messages"]]
        if "messages" in row
        else [row["prompt"], row["chosen"]]
        for row in exported(study, *options)
    ]
    shaped = [
        [turn["content"].removeprefix("<video>") for turn in row["messages"]]
        for row in read_lines(f"out/{options[0]}.jsonl")
    ]
    assert plain == shaped != []


BOY = {"sources": [0], **fix("A boy sits down.")}


def study_in_doubt(**doubt):
    unsure = {"windows": [doubt]}
    mended = review("r", overview=fix("Rain."), windows=[BOY, REPAIRS[2]], unsure=unsure)
    return make_study(reviews=[mended])


def chosen(study, *options):
    return [pair["chosen"] for pair in exported(study, "pairs", *options)]


@pytest.mark.parametrize(
    ("about", "kept"),
    [
        ("dog runs past → cat walks by", ["A boy sits down.", "He lifts a cup, then drinks."]),
        ("A boy sits down.", ["He lifts a cup, then drinks.", "A cat walks by."]),
        ("He lifts a cup, then drinks.", ["A boy sits down.", "A cat walks by."]),
        ("", []),
        ("words that have since gone", []),
    ],
)
def test_what_a_reviewer_is_unsure_of_makes_no_row(about, kept):
    study = study_in_doubt(about=about, at=1.5)
    answers = [row["messages"][1]["content"] for row in exported(study, "examples")]
    assert answers == ["Rain.", *kept]
    assert chosen(study) == [text for text in answers if not text.startswith("He")]
    assert chosen(study, "--whole") == []


def test_a_ruling_or_a_dismissal_lets_an_unsure_fix_in_and_an_answer_does_not():
    study = study_in_doubt(about="man → boy")
    told = run("export", study, "--format", "pairs", "-o", "x.jsonl").stderr
    (question,) = (each["question"] for each in as_json("questions", study)["questions"])
    run("questions", study, "--answer", question, "No, it is a man.")
    assert BOY["text"] not in chosen(study)
    run("questions", study, "--dismiss", question)
    assert BOY["text"] in chosen(study)
    run("questions", study, "--reopen", question)
    assert BOY["text"] not in chosen(study)
    run("adjudicate", study, "--take", re.search(r"--take (\S+)", told)[1], "r")
    assert BOY["text"] in chosen(study) and BOY["text"] in chosen(study, "--reviewer", "r")
