"""Adding what a study knows besides its captions: tags, references and prompts."""

from collections.abc import Callable

from capreview.core.model.caption import Caption
from capreview.core.model.clip import loose_key
from capreview.core.model.identity import canonical, digest
from capreview.core.model.tags import tag_key, usual_spellings
from capreview.core.words import count, listed
from capreview.formats.findings import Findings
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.records import TagRecord, TextRecord
from capreview.store.writer import Writer


def add_tags(
    writer: Writer, levels: dict[tuple[str, str], str], clips: list[str], findings: Findings
) -> int:
    """Returns how many levels were new."""
    own = _as_study_has(clips)
    levels = {(own(clip) or clip, tag): level for (clip, tag), level in levels.items()}
    if strays := sorted({clip for clip, _ in levels}.difference(clips)):
        findings.warnings.append(
            f"Kept the tags of {count(len(strays), 'clip')} with no caption: {listed(strays)}."
        )
    held = heads(writer.file, kinds.TAG)
    names = usual_spellings(tag for _, tag in held)
    spellings = {(tag_key(tag), tag_key(c.level or "")): c.level for (_, tag), c in held.items()}
    keys: dict[tuple[str, str], list[kinds.Key]] = {}
    for key in held:
        keys.setdefault((key[0], tag_key(key[1])), []).append(key)
    new = 0
    for (clip, tag), level in levels.items():
        name = tag_key(tag)
        spelt = spellings.setdefault((name, tag_key(level)), level)
        revised = []
        # A study may hold one clip's tag under several spellings, and each takes the level.
        for key in keys.get((clip, name), [(clip, names.get(name, tag))]):
            same = key in held and tag_key(held[key].level or "") == tag_key(level)
            revised.append(writer.revise(kinds.TAG, key, held[key] if same else TagRecord(spelt)))
        new += any(revised)
    return new


def add_references(
    writer: Writer, truths: list[Caption], clips: list[str], findings: Findings
) -> int:
    """Add ground-truth texts for the study's clips. Returns how many were new."""
    own = _as_study_has(clips)
    texts = [(own(caption.clip), caption.summary) for caption in truths]
    if strays := sorted({c.clip for c, (clip, _) in zip(truths, texts, strict=True) if not clip}):
        findings.warnings.append(
            f"Left out the references of {count(len(strays), 'clip')} with no caption: "
            f"{listed(strays)}."
        )
    return sum(
        bool(writer.revise(kinds.REFERENCE, (clip, digest(canonical(text))), TextRecord(text)))
        for clip, text in texts
        if clip and text.strip()
    )


def add_prompt(writer: Writer, text: str, models: set[str], named: str | None) -> None:
    """For the models that came with it; else for the one named; else for them all."""
    contents = writer.file.contents
    if named and not models:
        contents.require_model(named)
        models = {named}
    others = {""} if models and not contents.prompts else set()
    for model in sorted(models | others or {"", *contents.prompts}):
        writer.revise(kinds.PROMPT, (model,), TextRecord(text))


def _as_study_has(clips: list[str]) -> Callable[[str], str | None]:
    """The study's key for a clip that is named a little differently."""
    exact, loose = set(clips), {loose_key(clip): clip for clip in clips}
    return lambda clip: clip if clip in exact else loose.get(loose_key(clip))
