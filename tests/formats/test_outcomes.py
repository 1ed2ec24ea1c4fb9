"""A caption is the model's answer alone, and a reply with no answer is a failure."""

import pytest

from capreview.formats.replies.outcome import failure_in, is_harness_error, without_scaffolding
from tests.commands import exported, refused, run
from tests.formats.reading import THREE, filled, one, saved, spans

ANSWER = "A potter shapes a bowl."
WRAPPED = [
    "system\nYou are a helpful assistant.\nuser\nWhat is this?\nassistant\n@",
    "user\n\nDescribe it.assistant\n\n@",
    "user \nDescribe the clipassistant\n@",
    "user\nDescribe it.\nmodel\n@",
    "assistant\n@",
    "Assistant: @",
    "USER: <video>\nWhat is this? ASSISTANT: @</s>",
    "A chat between a curious user and an assistant. USER: Describe it ASSISTANT: @",
    "User: Describe it.\nAssistant: @",
    "<|im_start|>User: Describe it.<end_of_utterance>\nAssistant: @<end_of_utterance>",
    "### Human: Describe it.\n### Assistant: @",
    "### Instruction:\nDescribe it.\n\n### Response:\n@",
    "Question: what is this? Answer: @",
    "<s>[INST] <video>\nDescribe it. [/INST] @ </s>",
    "<|im_start|>system\nHi.<|im_end|>\n<|im_start|>user\nWell?<|im_end|>\n"
    "<|im_start|>assistant\n@<|im_end|>\n<|endoftext|>",
    "<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\nWell?<|eot_id|>"
    "<|start_header_id|>assistant<|end_header_id|>\n\n@<|eot_id|>",
    "<bos><start_of_turn>user\nWell?<end_of_turn>\n<start_of_turn>model\n@<end_of_turn><eos>",
    "[gMASK]<sop><|user|>\nWell?<|assistant|>\n@<|user|>",
    "<｜User｜>Well?<｜Assistant｜>@<｜end▁of▁sentence｜>",
    "@<|im_end|>\n<|im_start|>user\nMore?<|im_end|>\n<|im_start|>assistant\nNo.",
    "@<|endoftext|>Human: Write a poem.",
    "<pad> @</s><pad><pad>",
    "<s> @</s>",
    "What is this? ASSISTANT: @",
    "What is this?\nassistant\n@",
    "@<|im_end|>\n<|im_start|>assistant\n",
    "**Thinking:** Clay.\n\n**Answer:** @",
    "<start> @ <end>",
    "<think>Clay.</think>\n\n@",
    "Clay, so a potter\n</think>\n@",
    "<seed:think>Clay.</seed:think>@",
    "◁think▷Clay.◁/think▷@",
    "[THINK]Clay.[/THINK]@",
    "[thinking]Clay.[/thinking] @",
    "<analysis>Clay.</analysis>\n<caption>@</caption>",
    "<think>Use <answer> tags.</think><answer>@</answer>",
    "It is clay, so: <answer>\n@\n</answer>",
    "<think>Clay.</think><answer><|begin_of_box|>@<|end_of_box|></answer>",
    "<|begin_of_thought|>Clay.<|end_of_thought|><|begin_of_solution|>@<|end_of_solution|>",
    "<|channel|>analysis<|message|>Clay.<|end|><|start|>assistant<|channel|>final<|message|>@"
    "<|return|>",
    "analysisIt is clay.assistantfinal@",
    "<|channel>thought\nClay.<channel|>@<turn|>",
    "Thinking...\nClay.\n...done thinking.\n\n@",
    "<SUMMARY>Look.</SUMMARY><REASONING>Clay.</REASONING><CONCLUSION>@</CONCLUSION>",
    "@\n<think>Was that right?</think>",
    "\\boxed{@}",
]


@pytest.mark.parametrize("form", WRAPPED)
def test_scaffolding_is_taken_off_a_text_and_a_file(form):
    assert without_scaffolding(form.replace("@", ANSWER)) == ANSWER
    assert one(form.replace("@", ANSWER), "--kind", "reply")["overview"] == ANSWER
    assert spans(one(form.replace("@", filled("{a} - {b}: {t}")), "--kind", "reply")) == THREE


@pytest.mark.parametrize(
    "text",
    [
        "A potter shapes <|begin_of_box|>a bowl<|end_of_box|>.",
        "A potter shapes <|object_ref_start|>a bowl<|object_ref_end|>"
        "<|box_start|>(1,2),(30,40)<|box_end|>.",
        "<ref>A potter</ref><box>[[1, 2, 30, 40]]</box> shapes a bowl.",
        "A potter <|image_pad|> shapes a bowl<|im_end|>.",
    ],
)
def test_a_marker_inside_a_sentence_leaves_no_gap(text):
    assert without_scaffolding(text) == ANSWER


@pytest.mark.parametrize(
    "text",
    [
        " A chef and his assistant\nchop onions. ",
        "Two people work. Assistant: a woman in blue.",
        "Assistant: Ready? Surgeon: Yes.",
        "User interface of a voice assistant: a blue ring.",
        "You are looking at a chef and his assistant: both wear white.",
        "A fashion model\nwalks by.",
        "A slide says 3 < 5 and x > 2, above a <video> tag and <b>bold</b> text.",
        "The old price is <s>$5</s>",
        "<s>$5</s> is crossed out.",
        "The editor shows a <think> tag and then </think> below it.",
        "The page shows <answer>42</answer> in red.",
        'He types "<|endoftext|>" and presses <Enter>',
        "[thinking] Where is the key?",
        "a man rides a <unk>",
        "I can't identify people, but a man walks a dog.",
        "I'm sorry, I can't help with naming people. A man walks a dog.",
        "I cannot watch videos. From the frames you sent, a man walks a dog.",
        "I can't identify anyone, but I can describe the scene: a man walks a dog.",
        "\"I'm sorry, I can't help you,\" says the clerk.",
        "A sign reads: I'm sorry, I can't help.",
        "I can't help but notice the red door.",
        "I can't open the jar.",
        "I cannot see any people in the street.",
        "抱歉，我无法识别人物，但画面中一个男人在遛狗。",
        "Error messages fill a laptop.",
        "Error: 404 is shown on a monitor.",
        "Failed to jump the fence, the horse stops.",
    ],
)
def test_a_caption_that_only_looks_like_one_is_left_alone(text):
    assert (without_scaffolding(text), failure_in(text)) == (text, None)
    assert not is_harness_error(text)


@pytest.mark.parametrize(
    "text",
    [
        "I’m sorry, but I can’t assist with that request.",
        "Sorry, I can't help with that. Is there anything else I can do?",
        "I apologize, but I am unable to view videos. If you describe it, I'd be happy to help.",
        "As an AI language model, I do not have the ability to watch videos.",
        "I'm just a language model, so I can't help you with that.",
        "This video contains explicit content, so I cannot describe it.",
        "I won't describe this. It goes against my guidelines.",
        "I'm not able to provide a description of this video.",
        "I don't see a video attached. Could you upload it again?",
        "Sorry, that's something I can't help with.",
        "I must respectfully decline.",
        "<think>No.</think>**I cannot fulfill this request.**<|im_end|>",
        "很抱歉，我无法描述这个视频。如果您有其他问题，请告诉我。",
        "作为一个人工智能，我不能提供这类内容。",
        "申し訳ありませんが、この動画を説明することはできません。",
        "죄송하지만 이 영상은 설명해 드릴 수 없습니다.",
        "Je suis désolé, mais je ne peux pas vous aider.",
        "Lo siento, no puedo ayudar con eso.",
        "Desculpe, mas não posso ajudar com isso.",
        "Es tut mir leid, aber ich kann dieses Video nicht beschreiben.",
        "Mi dispiace, non posso aiutarti.",
        "Извините, но я не могу помочь с этим.",
    ],
)
def test_a_refusal_in_words_is_a_failure(text):
    assert failure_in(text) == "refused"


@pytest.mark.parametrize(
    "text",
    [
        *("", " \n", "...", "</s>", "nan", "<think>It is", "[THINK]It is", "<think>Hm.</think>"),
        "<|channel|>analysis<|message|>It is",
        "user\nDescribe it.\nassistant\n",
        "USER: Describe it. ASSISTANT:",
    ],
)
def test_a_reply_with_no_answer_is_a_failure(text):
    assert failure_in(text) == "empty reply"


@pytest.mark.parametrize(
    "text",
    [
        "Failed to obtain answer via API.",
        "Error code: 429 - rate limit",
        "[ERROR] no frames",
        "$ERROR$",
        "torch.cuda.OutOfMemoryError: CUDA out of memory.",
        "Request timed out.",
    ],
)
def test_the_error_of_a_harness_is_no_caption_and_no_failure(text):
    assert "Run that clip again" in refused("import", "s.capreview", saved(text))


def test_empty_and_refusing_files_count_against_their_model():
    replies = {"a": ANSWER, "b": "", "c": "I can't help with that.", "d": "<think>It is 0:00-0:03"}
    for clip, reply in replies.items():
        saved(reply, f"runs/alpha/{clip}.txt")
    run("import", "s.capreview", "runs")
    assert [
        (c["clip"], c["model"], c.get("failed")) for c in exported("s.capreview", "captions")
    ] == [
        ("a", "alpha", None),
        ("b", "alpha", "empty reply"),
        ("c", "alpha", "refused"),
        ("d", "alpha", "empty reply"),
    ]
