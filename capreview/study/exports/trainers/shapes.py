"""Each trainer's shape of row, the files that it wants beside them, and its command."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from capreview.formats.parsing.json_text import Record

BASE_MODEL = "Qwen/Qwen2.5-VL-3B-Instruct"
OUTPUT = "../trained"
"""Outside the folder, which a later export replaces."""


class Exchange(NamedTuple):
    """One row, before it is given a trainer's shape."""

    images: Sequence[str]
    videos: Sequence[str]
    prompt: str
    right: str
    wrong: str | None


@dataclass(frozen=True, slots=True)
class DataFiles:
    """The JSON Lines files of one export."""

    is_pairs: bool
    train: str
    test: str | None
    columns: Mapping[str, Sequence[str]]
    """By file, the keys of its rows."""


@dataclass(frozen=True, slots=True)
class Trainer:
    """A program that trains models, and what it asks of its data."""

    title: str
    takes_video: bool
    """If not, it is given frames."""
    turns: Callable[[Exchange], Record]
    """A row's text. Its footage is under `images` and `videos` for every trainer."""
    command: Callable[[DataFiles], list[str]]
    """In lines, to be run in the folder."""
    remarks: Callable[[DataFiles], list[str]]
    """What to know before running the command."""
    settings: Callable[[DataFiles], dict[str, str]] = lambda files: {}
    """Further files, by name."""


def _message(role: str, content: str) -> Record:
    return {"role": role, "content": content}


def _with_placeholders(row: Exchange) -> str:
    return "<image>" * len(row.images) + "<video>" * len(row.videos) + row.prompt


def _trl_turns(row: Exchange) -> Record:
    asked, right = _message("user", row.prompt), _message("assistant", row.right)
    if row.wrong is None:
        return {"messages": [asked, right]}
    return {"prompt": [asked], "chosen": [right], "rejected": [_message("assistant", row.wrong)]}


def _trl_command(files: DataFiles) -> list[str]:
    return [
        f"trl {'dpo' if files.is_pairs else 'sft'} --config trl.yaml",
        f"--model_name_or_path {BASE_MODEL} --use_peft --output_dir {OUTPUT}",
    ]


def _trl_remarks(files: DataFiles) -> list[str]:
    told = ["`trl.yaml` turns off the limit on length, which would cut into the frames' tokens."]
    if files.test:
        told.append(f"It does not name `{files.test}`, so TRL neither trains nor tests on that.")
    return told


def _trl_settings(files: DataFiles) -> dict[str, str]:
    lines = [
        "datasets:",
        "  - path: json",
        f"    data_files: {files.train}",
        "# Any limit would cut into the frames' tokens.",
        "max_length: null",
        "per_device_train_batch_size: 1",
        "lora_target_modules: [q_proj, v_proj]",
    ]
    return {"trl.yaml": "\n".join(lines) + "\n"}


def _swift_turns(row: Exchange) -> Record:
    messages = [_message("user", _with_placeholders(row)), _message("assistant", row.right)]
    return {"messages": messages} | ({} if row.wrong is None else {"rejected_response": row.wrong})


def _swift_command(files: DataFiles) -> list[str]:
    test = f" --val_dataset {files.test}" if files.test else ""
    method = "rlhf --rlhf_type dpo" if files.is_pairs else "sft"
    return [
        f"swift {method} --dataset {files.train}{test}",
        f"--model {BASE_MODEL} --use_hf true --max_length 32768 --output_dir {OUTPUT}",
    ]


def _swift_remarks(files: DataFiles) -> list[str]:
    return [
        "First run `pip install qwen-vl-utils decord`. ms-swift needs them to read the clips.",
        "ms-swift and LLaMA-Factory need separate Python environments.",
        "Without `--use_hf true`, the model comes from ModelScope and not from Hugging Face.",
    ]


def _llamafactory_turns(row: Exchange) -> Record:
    asked = {"from": "human", "value": _with_placeholders(row)}
    right = {"from": "gpt", "value": row.right}
    if row.wrong is None:
        return {"conversations": [asked, right]}
    wrong = {"from": "gpt", "value": row.wrong}
    return {"conversations": [asked], "chosen": right, "rejected": wrong}


def _llamafactory_command(files: DataFiles) -> list[str]:
    test = f" --eval_dataset {_data_set(files.test)} --do_eval" if files.test else ""
    return [
        f"llamafactory-cli train --do_train --stage {'dpo' if files.is_pairs else 'sft'}",
        f"--dataset_dir . --dataset {_data_set(files.train)}{test}",
        f"--model_name_or_path {BASE_MODEL} --template qwen2_vl",
        f"--cutoff_len 32768 --per_device_train_batch_size 1 --output_dir {OUTPUT}",
    ]


def _llamafactory_remarks(files: DataFiles) -> list[str]:
    return [
        "LLaMA-Factory and ms-swift need separate Python environments.",
        "LLaMA-Factory shrinks video to 65,536 pixels a frame, which can hide the detail that a "
        "correction is about. `--video_max_pixels` raises that.",
        "It gives a window of under a second one frame. `--video_fps` raises that.",
    ]


def _llamafactory_settings(files: DataFiles) -> dict[str, str]:
    known = ("videos", "images", "chosen", "rejected")
    described = {
        _data_set(name): {
            "file_name": name,
            "formatting": "sharegpt",
            **({"ranking": True} if files.is_pairs else {}),
            "columns": {"messages": "conversations"} | {key: key for key in known if key in keys},
        }
        for name, keys in files.columns.items()
    }
    return {"dataset_info.json": json.dumps(described, indent=1) + "\n"}


def _data_set(file_name: str) -> str:
    return file_name.removesuffix(".jsonl")


TRAINERS = {
    "trl": Trainer("TRL", False, _trl_turns, _trl_command, _trl_remarks, _trl_settings),
    "swift": Trainer("ms-swift", True, _swift_turns, _swift_command, _swift_remarks),
    "llamafactory": Trainer(
        "LLaMA-Factory",
        True,
        _llamafactory_turns,
        _llamafactory_command,
        _llamafactory_remarks,
        _llamafactory_settings,
    ),
}
