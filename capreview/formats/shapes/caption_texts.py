"""Which of the texts in a JSON object are its caption: one text, or windows and an overview."""

import re
from collections.abc import Iterable

from capreview.errors import BadValue
from capreview.formats.parsing.columns import VAGUE, plain
from capreview.formats.parsing.origins import words_of
from capreview.formats.parsing.paths import (
    is_key_in,
    item_of,
    value_at,
)
from capreview.formats.shapes.json_rivals import sample_of
from capreview.formats.shapes.json_windows import Fields, missing
from capreview.formats.shapes.rivals import (
    CONVERSATIONS,
    NATIVE,
    OTHER_SIDE,
    SECOND,
    SPOKEN,
    UNMARKED,
    Rival,
    TextChooser,
)

_OVERVIEW_WORDS = frozenset({"summary", "overview", "caption", "description"})


def best_texts(
    place: str, fields: Fields, rivals: list[Rival], chooser: TextChooser
) -> list[Rival]:
    """Those that their names speak for. Any windows come first."""
    ranks = {each: rank for each in rivals if (rank := chooser.rank(each)) is not None}
    marked = [each for each, rank in ranks.items() if rank <= SECOND]
    if not any(each.timed for each in marked) and (best := chooser.best(place, marked)):
        if not _was_parsed(place, best, fields, ranks, chooser):
            return [best]
        ranks = {each: rank for each, rank in ranks.items() if each not in marked}
    windows = chooser.best(place, [each for each in ranks if each.timed])
    texts = [each for each in ranks if not each.timed]
    if windows is None:
        return _listed(chooser.best(place, texts))
    others = [each for each in texts if ranks[each] <= UNMARKED and not _repeats(windows, each)]
    if others and ranks[windows] >= OTHER_SIDE:
        if any(map(chooser.may_take, others)):
            return _listed(chooser.best(place, texts))
        raise chooser.question(place, [*others, windows])
    answers = [e for e in others if e.sample and (e.name in CONVERSATIONS or "reply" in e.roles)]
    if answers and ranks[windows] > NATIVE:
        raise chooser.question(place, [windows, *answers])
    own = chooser.is_marked(windows)
    return [windows, *overview_for(place, fields, list(ranks), chooser, windows, own)]


def _was_parsed(
    place: str, reply: Rival, fields: Fields, ranks: dict[Rival, int], chooser: TextChooser
) -> bool:
    """Whether the record's windows or overview were made from the reply that is beside them."""
    parsed = [e for e, rank in ranks.items() if rank == NATIVE or (e.timed and rank < OTHER_SIDE)]
    # A prediction may well repeat the truth's sentences, with times of its own.
    if not parsed or "pred" in plain(reply.name):
        return False
    said = set(re.findall(r"\w+", reply.sample))
    for each in parsed:
        value = fields.record[each.name]
        texts = map(sample_of, value) if isinstance(value, list) else [each.sample]
        if (words := set(re.findall(r"\w+", " ".join(texts)))) and words <= said:
            return True
    if "raw" in words_of(reply.name) and all(ranks[each] != NATIVE for each in parsed):
        raise chooser.question(place, [*parsed, reply])
    return "raw" in words_of(reply.name)


def chosen_texts(
    place: str, fields: Fields, rivals: list[Rival], chooser: TextChooser
) -> list[Rival]:
    """Those that the user chose. Any windows come first."""
    given = dict(fields.chosen)
    text = by_choice(fields, rivals, ("reply", "text"))
    overview = by_choice(fields, rivals, ("overview",))
    if text is None and (wanted := given.get("reply") or given.get("text")):
        # It may be a key of the JSON in a model's reply.
        holders = [each for each in rivals if not each.timed and is_key_in(wanted, each.sample)]
        if "reply" in given or (text := chooser.best(place, holders)) is None:
            raise missing(wanted)
    if text is not None and text.timed:
        return [text, *overview_for(place, fields, rivals, chooser, text, chooser.is_marked(text))]
    lists = [each for each in rivals if each.timed and each is not overview]
    if text is not None:
        # A recogniser gives its whole text under the same key as each segment's.
        for each in lists if "text" in given else ():
            if value_at(fields.record, f"{each.name}.{text.name}") and _repeats(each, text):
                return [each, text]
        return [text, *_listed(overview)]
    own = overview is not None and chooser.is_marked(overview)
    lists = [each for each in lists if chooser.is_marked(each) or not own]
    lists = [each for each in lists if (chooser.rank(each) or 0) < OTHER_SIDE]
    if not (taken := [*_listed(chooser.best(place, lists)), *_listed(overview)]):
        raise missing(given["overview"])
    return taken


def overview_for(
    place: str, fields: Fields, rivals: list[Rival], chooser: TextChooser, windows: Rival, own: bool
) -> list[Rival]:
    """The text that goes with these windows, if any. If they are marked as `own`, so must it be."""
    texts = [e for e in rivals if not e.timed and type(item_of(fields.record.get(e.name))) is str]
    if "overview" in dict(fields.chosen):
        return _listed(by_choice(fields, texts, ("overview",)))
    if own:
        texts = [e for e in texts if chooser.is_marked(e) and _OVERVIEW_WORDS & {*words_of(e.name)}]
    else:
        texts = [each for each in texts if "overview" in each.roles] or [
            each
            for each in texts
            if "text" in each.roles
            and plain(each.name) not in VAGUE["text"]
            and isinstance(fields.record[each.name], str)
            and (chooser.rank(each) != SPOKEN or _repeats(windows, each))
        ]
    return _listed(chooser.best(place, texts, "overview"))


def by_choice(fields: Fields, rivals: list[Rival], roles: Iterable[str]) -> Rival | None:
    """The rival that the user chose for the first of these roles, if the record has it."""
    for role in roles:
        if role in dict(fields.chosen) and role in fields.columns.at:
            name = fields.name(role)
            if fields[role] is None:
                raise BadValue(f'"{name}" has no text.')
            return next((each for each in rivals if each.name == name), Rival(name, ""))
    return None


def _repeats(windows: Rival, text: Rival) -> bool:
    start = windows.sample.strip()[:30]
    return bool(start) and start in text.sample


def _listed(rival: Rival | None) -> list[Rival]:
    return [rival] if rival else []
