"""Load an export with its trainer's own loader, and open every row's footage as it would.

    python tests/trainers/load.py trl|swift|llamafactory DIR

Run it with a Python that has the trainer, and for ms-swift `qwen-vl-utils` and `decord`. Each
trainer needs PyTorch, so CI does not run this. It needs no model, and does not import capreview.
"""

import json
import os
import sys
from pathlib import Path


def trl_rows(name):
    import datasets
    from trl.data_utils import is_conversational, prepare_multimodal_messages

    rows = datasets.load_dataset("json", data_files=name, split="train")
    for row in rows.cast_column("images", datasets.List(datasets.Image())):
        assert is_conversational(row)
        asked = prepare_multimodal_messages(row.get("messages") or row["prompt"], row["images"])
        shown = [part["image"] for part in asked[0]["content"] if part["type"] == "image"]
        yield [image.convert("RGB") for image in shown]


def swift_rows(name):
    from qwen_vl_utils import fetch_image, fetch_video
    from swift.dataset import load_dataset

    rows, _ = load_dataset([name], strict=True)
    for row in rows:
        images, videos = row.get("images") or [], row.get("videos") or []
        text = "".join(message["content"] for message in row["messages"])
        assert (text.count("<image>"), text.count("<video>")) == (len(images), len(videos))
        assert name.startswith("pairs") == bool(row.get("rejected_response"))
        yield [
            *(fetch_image({"image": image["path"]}) for image in images),
            *(frame for video in videos for frame in fetch_video({"video": video})),
        ]


def llamafactory_rows(name):
    from llamafactory.data.loader import _load_single_dataset
    from llamafactory.data.mm_plugin import get_mm_plugin
    from llamafactory.data.parser import get_dataset_list
    from llamafactory.hparams import DataArguments, ModelArguments
    from transformers import Seq2SeqTrainingArguments

    (described,) = get_dataset_list([name.removesuffix(".jsonl")], ".")
    plugin = get_mm_plugin("qwen2_vl", image_token="<|image_pad|>", video_token="<|video_pad|>")
    sizes = {"image_max_pixels": 256 * 256, "image_min_pixels": 32 * 32}
    for row in _load_single_dataset(
        described,
        ModelArguments(model_name_or_path="none"),
        DataArguments(dataset_dir=".", overwrite_cache=True),
        Seq2SeqTrainingArguments(),
    ):
        assert row["_prompt"] and len(row["_response"]) == (2 if name.startswith("pairs") else 1)
        images, videos = row["_images"] or [], row["_videos"] or []
        for answer in row["_response"]:
            plugin._validate_messages([*row["_prompt"], answer], images, videos, [])
        opened = plugin._regularize_videos(videos, video_fps=2.0, video_maxlen=128, **sizes)
        yield [
            *plugin._regularize_images(images, **sizes)["images"],
            *(frame for video in opened["videos"] for frame in video),
        ]


def main(trainer, folder):
    load = {"trl": trl_rows, "swift": swift_rows, "llamafactory": llamafactory_rows}[trainer]
    os.chdir(folder)
    files = sorted(Path().glob("*.jsonl"))
    assert files, f"{folder} has no rows"
    for file in files:
        written = [json.loads(line) for line in file.read_bytes().splitlines()]
        frames = [len(opened) for opened in load(file.name)]
        assert len(frames) == len(written) and all(frames)
        print(f"{file.name}: {len(frames)} rows loaded, and {sum(frames)} frames opened")


if __name__ == "__main__":
    main(*sys.argv[1:])
