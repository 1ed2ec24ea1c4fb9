"""How to replace captions that an earlier import brought."""

from capreview.store.batches import only_model_undone
from capreview.store.contents import Contents


def how_to_replace(contents: Contents, model: str | None) -> str:
    """The commands that take a model's earlier captions out of the study, as advice."""
    study = _typed(str(contents.file.path))
    ways = [f"`capreview amend {study} --withdraw-model {_typed(model or '')}`"]
    if model and model == only_model_undone(contents):
        ways.insert(0, f"`capreview undo {study}`")
    return f"To replace it, run {' or '.join(ways)}; then import all of that model's files again."


def _typed(argument: str) -> str:
    return f'"{argument}"' if " " in argument else argument
