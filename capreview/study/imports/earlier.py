"""Captions that an earlier import misread, and how to replace them."""

from collections.abc import Iterable, Sequence

from capreview.formats.findings import Findings
from capreview.formats.parsing.origins import is_prompt
from capreview.inputs.caption_file import CaptionFile
from capreview.model.caption import Caption
from capreview.model.clip import clip_key
from capreview.store.batches import only_model_undone
from capreview.store.contents import Contents
from capreview.words import quoted


def how_to_replace(contents: Contents, model: str | None) -> str:
    """The commands that take a model's earlier captions out of the study, as advice."""
    study = _typed(str(contents.file.path))
    ways = [f"`capreview amend {study} --withdraw-model {_typed(model or '')}`"]
    if model and model == only_model_undone(contents):
        ways.insert(0, f"`capreview undo {study}`")
    return f"To replace it, run {' or '.join(ways)}; then import all of that model's files again."


def doubt_earlier(contents: Contents, sources: Sequence[CaptionFile], findings: Findings) -> None:
    """Warn where the study seems to have these files already, under a wrong clip or model.

    Call before they are added. No caption is in their way, so nothing else would say so.
    """
    held = {(each.clip, each.model): each for each in contents.captions.values()}
    prompted = {(each.clip, each.content): each for each in held.values() if is_prompt(each.model)}
    for source in sources if held else ():
        captions = [each.caption for each in source.captions]
        stem = clip_key(source.path.stem)
        models = {source.path.stem, *(each.model for each in captions)}
        if all(each.clip != stem for each in captions):
            for earlier in filter(
                None, (held.get((stem, model)) for model in sorted(models, key=str))
            ):
                if _words([earlier]) & _words(captions):
                    cause = f"as one clip called {quoted(stem)}"
                    findings.gather(_misread(contents, earlier, cause), str(source.path))
        for each in captions if prompted else ():
            if (same := prompted.get((each.clip, each.content))) and same.model != each.model:
                cause = f"with the prompt {quoted(same.model)} as its model"
                findings.gather(_misread(contents, same, cause), str(source.path))


def _misread(contents: Contents, earlier: Caption, cause: str) -> str:
    return f"the study already has this text, {cause}. {how_to_replace(contents, earlier.model)}"


def _words(captions: Iterable[Caption]) -> set[str]:
    texts = (text for c in captions for text in (c.overview, *(w.text for w in c.windows)))
    return {text.strip() for text in texts if text}


def _typed(argument: str) -> str:
    return f'"{argument}"' if " " in argument else argument
