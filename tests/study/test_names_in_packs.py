"""No pack is written with a model's name in it, unless the lead allows that."""

from pathlib import Path

import pytest

from capreview.study.team.blinding import Spellings
from tests.bundles import members
from tests.commands import (
    STREET,
    YARD,
    add_reviews,
    as_json,
    fix,
    make_study,
    refused,
    review,
    run,
    write_lines,
)
from tests.questions import answer, asked_study
from tests.servers.mock import chat_server, says

LEAKS = [
    ("qwen2.5vl", "As Qwen, I see a cup."),
    ("qwen2.5vl", "as qwen i see a cup"),
    ("qwen2.5vl", "Ｑｗｅｎ sees a cup."),
    ("Qwen/Qwen2.5-VL-7B-Instruct", "I am QwenVL."),
    ("qwenvl", "Qwen's view."),
    ("gemini-2.5-pro", "我是Gemini模型"),
    ("gemini-2.5-pro", "i am gemini"),
    ("gpt-4o", "ChatGPT cannot watch this."),
    ("Video-LLaVA", "LLaVA sees a cup."),
    ("InternVL3-8B", "InternVL sees a cup."),
    ("sft-llama-3", "Written by llama3."),
    ("aurora", "As Aurora, I see a cup."),
    ("aurora", "我是aurora模型"),
    ("通义千问", "我是通义千问。"),
    ("alpha", "Be strict with Alpha."),
    ("base", "As Base, I see a cup."),
    ("A", "This one is by model A."),
    ("model-1", "Mind model-1."),
    ("o3", "I am o3."),
]
PROSE = [
    ("aurora", "A green aurora glows."),
    ("llama-3", "A llama chews."),
    ("base", "Base jumpers leap from the base, by a sign for Base Camp."),
    ("alpha", "Alpha wolves howl. The alpha leads."),
    ("A", "A model walks past Gate A. A man waves."),
    ("model-1", "Model trains pass. The model 1 metre long is model-10."),
    ("Video-LLaVA", "Video of a man. The VIDEO ends."),
    ("large", "Large trucks pass a large model, size Large."),
    ("qwen-2fps-instruct", "Instruct them to watch at 30 fps."),
    ("blue-run-2", "Blue cars pass. Run 2 laps."),
    ("模型A", "一个模型在桌上。"),
    ("модель-1", "На столе модель."),
]
QWEN = {**STREET, "model": "qwen2.5vl"}


@pytest.mark.parametrize(("model", "text"), LEAKS)
def test_a_name_is_found_as_people_and_models_write_it(model, text):
    assert Spellings(model).search(text)


@pytest.mark.parametrize(("model", "text"), PROSE)
def test_ordinary_prose_is_no_leak(model, text):
    assert not Spellings(model).search(text)


def assign(study, *options, team="r1"):
    return ["assign", study, "--reviewers", team, "-o", "packs", *options]


def guide(study, text):
    Path("guide.txt").write_text(text)
    run("settings", study, "--guidelines", "guide.txt")


def in_folder():
    return b"".join(raw for pack in Path("packs").iterdir() for raw in members(pack).values())


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_each_place_is_listed_once_and_nothing_is_written_until_allowed(options):
    said = {**YARD, "windows": [{"start": 0, "end": 1, "text": "As Qwen, I see a gate."}]}
    study = make_study(captions=[QWEN, said, {**YARD, "clip": "qwen_07"}])
    guide(study, "Qwen is wordy.")
    run("settings", study, "--mode", "timing", "Timing", "--definition", "As with Qwen.")
    add_reviews(study, review("lead", QWEN, overview=fix("Qwen erred."), windows="accept"))
    run("practice", study, "--by", "lead", "--pick", 1)
    items = [{"Tags": "object", "Question": "Does Qwen say gate?"}]
    lists = write_lines("lists.jsonl", [{"id": "yard", "instance_checklist": items}])
    run("import", study, "--checklist", lists)
    before = study.read_bytes()
    *places, advice = refused(*assign(study, *options, team="r1,r2")).splitlines()
    wanted = ('caption of "yard"', "key", "guidelines", "kind of mistake", "practice", "checklist")
    assert [sum(word in line for line in places) for word in wanted] == [1] * 6
    assert "--allow-names" in advice
    assert study.read_bytes() == before and not Path("packs").exists()
    run(*assign(study, *options, "--allow-names"))
    assert Path("packs").exists() != bool(options)


def test_a_model_s_earlier_names_count():
    study = make_study(captions=[QWEN])
    for old, new in (("qwen2.5vl", "molmo"), ("molmo", "A")):
        run("amend", study, "--rename-model", old, new)
    for name in ("Qwen", "Molmo"):
        guide(study, f"{name} is wordy.")
        assert name in refused(*assign(study))


def test_an_earlier_wording_that_would_travel_is_found_until_the_next_change():
    study, other = (make_study(name, [QWEN]) for name in ("a.capreview", "b.capreview"))
    guide(study, "Qwen is wordy.")
    guide(study, "Be brief.")
    guide(other, "Be exact.")
    run("merge", other, "-o", study)
    assert "earlier wording of the guidelines" in refused(*assign(study))
    guide(study, "Be brief and exact.")
    run(*assign(study))
    assert b"Qwen" not in in_folder()


def test_the_server_s_name_for_a_model_counts(clips):
    reply = says('{"overview": "As Qwen, I see.", "windows": []}')
    with chat_server(lambda _: reply) as (url, _):
        asking = ["--model", "A", "--server-model", "qwen2.5vl", "--server", f"{url}/v1"]
        run("caption", "a.capreview", "--clips", clips, *asking, "--max-frames", 1)
    assert "As Qwen" in refused(*assign("a.capreview"))


def test_reassigning_is_checked_too():
    said = {**QWEN, "overview": "As Qwen, I see a cup."}
    study = make_study(captions=[said], reviews=[review("r2", said, overview="accept")])
    command = ["reassign", study, "r2", "--all", "--to", "r1", "-o", "packs"]
    assert "As Qwen" in refused(*command)
    run(*command, "--allow-names")


def test_a_name_in_a_ruling_is_found():
    study = make_study(captions=[QWEN])
    run(*assign(study, team="r1,r2"))
    add_reviews(
        study, review("r1", QWEN, overview="accept"), review("r2", QWEN, overview=fix("By Qwen."))
    )
    run("adjudicate", study, "--take", as_json("adjudicate", study)[0]["dispute"], "r2")
    assert "Your choice" in refused("questions", study, "--send", "packs")


def test_a_pack_with_a_name_that_was_since_taken_out_does_not_stay_in_the_folder():
    study = make_study(captions=[QWEN])
    run("settings", study, "--mode", "timing", "Timing", "--example", "As with Qwen.")
    run(*assign(study, "--allow-names", team="r1,r2"))
    assert "nothing new" in run(*assign(study)).stdout and b"Qwen" in in_folder()
    run("settings", study, "--mode", "timing", "Timing", "--example", "Too late.")
    run(*assign(study))
    assert len(list(Path("packs").iterdir())) == 2 and b"Qwen" not in in_folder()


def test_nor_does_one_whose_answer_was_taken_back():
    study = asked_study()
    answer(study, "mug", "Tomas says mug.")
    (sent,) = as_json("questions", study, "--send", "out", "--allow-names")["packs"].values()
    name = next(q["question"] for q in as_json("questions", study)["questions"] if q["answer"])
    run("questions", study, "--reopen", name, "--send", "out")
    assert not Path(sent).exists() or b"Tomas" not in members(sent)["revisions.jsonl"]
