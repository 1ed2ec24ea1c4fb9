"""Cutting a JSON object down to the one caption that is wanted of it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from capreview.formats.options import TEXT_ROLES
from capreview.formats.parsing.columns import Chosen, columns_of, meanings_of, plain, present
from capreview.formats.parsing.json_text import Record, RepeatedKeys
from capreview.formats.parsing.origins import Origin, is_prompt
from capreview.formats.parsing.paths import (
    key_in,
    leaves_of,
    lists_in,
    value_at,
    without_start,
)
from capreview.formats.shapes.caption_texts import best_texts, by_choice, chosen_texts, overview_for
from capreview.formats.shapes.json_rivals import outputs_below, rivals_in, sample_of
from capreview.formats.shapes.json_windows import Fields
from capreview.formats.shapes.rivals import (
    CONVERSATIONS,
    ENVELOPES,
    UNMARKED,
    Rival,
    TextChooser,
)
from capreview.formats.shapes.unnamed import own_times

TIME_ROLES = ("start", "end", "time")


def lifted(record: Record, chosen: Chosen) -> Fields:
    """With what each chosen path leads to as a key of its own, and with no prompt as its model."""
    if not chosen and "model" not in (fields := Fields(record, ())).columns.at:
        return fields
    paths = [name for _, name in chosen if ("." in name or "[" in name) and name not in record]
    found = {path: value for path in paths if (value := value_at(record, path)) is not None}
    fields = Fields(record | found if found else record, chosen, record)
    if "model" in fields.columns.at and "model" not in dict(chosen):
        name = fields.name("model")
        if plain(name) == "system" and is_prompt(record[name]):
            return Fields({k: v for k, v in fields.record.items() if k != name}, chosen, record)
    return fields


def rebased(chosen: Chosen, start: str) -> Chosen:
    """The choices as they are seen from inside `start`."""
    return tuple((role, without_start(name, start) or name) for role, name in chosen)


def within(chosen: Chosen, value: Any) -> Chosen:
    """The choices of text and times that name some key inside a model's own output."""
    own = tuple(pair for pair in chosen if pair[0] not in ("clip", "model"))
    return own and present(own, [key for path, _ in leaves_of(value) for key in path.split(".")])


def chosen_windows(
    place: str, record: Record, chosen: Chosen, chooser: TextChooser
) -> tuple[str, list[Record]] | None:
    """The list, at any depth, whose timed objects have the text or the times that were chosen."""
    if not (given := dict(chosen)):
        return None
    role = next((role for role in ("text", "reply", "start", "time") if role in given), None)
    if role is None or key_in(record, given[role]) is not None:
        return None
    found: dict[tuple[int, int], list[tuple[str, list[Record]]]] = {}
    for path, objects in lists_in(record):
        inner = rebased(chosen, path)
        rest = dict(inner)[role]
        if any(
            value_at(o, rest) is not None and lifted(o, inner).columns.timed for o in objects[:9]
        ):
            found.setdefault((len(rest), path.count(".")), []).append((path, objects))
    if not found:
        return None
    first, *others = found[min(found)]
    if others:
        rivals = [
            Rival(f"{p}.{given[role]}", sample_of(objects)) for p, objects in (first, *others)
        ]
        raise chooser.question(place, rivals, role)
    return first


def has_one_text(fields: Fields, chooser: TextChooser, every_record: bool) -> bool:
    """Whether there is nothing to choose: one text by a usual name, and else only names and times.

    Most records are like that, and are read quickly.
    """
    record, (usual, others) = fields.record, _free_names(tuple(fields.record))
    if fields.chosen or usual is None or type(record[usual]) is not str:
        return False
    if any(type(record[name]) not in (int, float, bool) for name in others):
        return False
    if any(type(value) is list and value and type(value[0]) is dict for value in record.values()):
        return False
    chooser.take(usual, every_record)
    return True


@lru_cache(256)
def _free_names(names: tuple[str, ...]) -> tuple[str | None, list[str]]:
    """The key that is a text by its name, and the other keys that play no role."""
    at = columns_of(names).at
    usual = next((names[at[role]] for role in ("text", "reply") if role in at), None)
    busy = {names[place] for role, place in at.items() if role not in TEXT_ROLES}
    return usual, [name for name in names if name != usual and name not in busy]


def window_fields(place: str, fields: Fields, chooser: TextChooser, alone: bool) -> Fields:
    """A window's object with one text. It is `alone` if it is a record, and not in a caption."""
    if isinstance(fields.record, RepeatedKeys) or (
        "text" in fields.columns.at and has_one_text(fields, chooser, alone)
    ):
        return fields
    rivals = rivals_in(fields)
    for inner in (each for each in rivals if each.timed and each.whose is not Origin.ASIDE):
        chooser.left_out(inner.name, inner.sample, "It holds windows within a window.")
    overview = fields.name("overview") if "overview" in fields.columns.at else None
    texts = [each for each in rivals if not each.timed]
    texts = [each for each in texts if each.name != overview] or texts
    taken = by_choice(fields, texts, ("reply", "text"))
    if taken is None and not dict(fields.chosen).keys() & {"text", "reply"}:
        named = [each for each in texts if chooser.may_take(each)]
        # A model's own windows have whatever keys it likes, and so may a speech recogniser's.
        sure = not alone and any((chooser.rank(each) or 0) <= UNMARKED for each in named)
        taken = chooser.best(place, named if sure else texts)
    if taken is None:
        return fields
    others = [each for each in texts if each is not taken]
    chosen = _given(fields.chosen, "text", taken.name)
    if chooser.is_marked(taken):
        chosen = _with_own_times(chosen, fields.record, chooser)
        others += [each for each in rivals if each.name == overview and _is_unmarked(each, fields)]
    chooser.settle([taken], others, every_record=alone)
    return Fields(_without(fields.record, (each.name for each in others)), chosen)


def _is_unmarked(overview: Rival, fields: Fields) -> bool:
    return overview.whose is Origin.CAPTION and "overview" not in dict(fields.chosen)


def caption_fields(place: str, fields: Fields, chooser: TextChooser, outermost: bool) -> Fields:
    """A caption's object, with no text left in it but its own overview, windows or reply."""
    record, chosen = fields.record, fields.chosen
    if isinstance(record, RepeatedKeys):
        return fields
    rivals = rivals_in(fields)
    if listed := chosen_windows(place, fields.source, chosen, chooser):
        path, objects = listed
        chosen = rebased(chosen, path)
        record = _without(record, (name for _, name in fields.chosen if without_start(name, path)))
        record = _without(record, (key for key in record if without_start(path, key)))
        rivals = [each for each in rivals if each.name in record and each.name != path]
        record |= {path: objects}
        windows = Rival(path, sample_of(objects), True)
        text = Rival(dict(chosen).get("text", path), "")
        own = chooser.is_marked(text) or chooser.is_marked(windows)
        rivals = [windows, *rivals]
        taken = [windows, *overview_for(place, fields, rivals, chooser, windows, own)]
    elif dict(chosen).keys() & set(TEXT_ROLES):
        taken = chosen_texts(place, fields, rivals, chooser)
    else:
        if not any(chooser.is_marked(each) and each.sample for each in rivals):
            rivals += outputs_below(record)
        taken = best_texts(place, fields, rivals, chooser)
    if not taken:
        return fields
    others = [each for each in rivals if each not in taken]
    chooser.settle(taken, others, every_record=outermost)
    names = {each.name for each in taken}
    lost = {each.name for each in others if chooser.rank(each) is not None or each.timed}
    lost |= {key for key in record if key not in names and _would_be_read(key, record[key])}
    # The native form's events are part of its caption, even one with no windows.
    native = "windows" in names or ("overview" in names and record.get("windows") == [])
    record = _without(record, lost - {"windows", "events"} if native else lost)
    record |= {name: value_at(fields.record, name) for name in names if name not in record}
    return Fields(record, _roles(taken, record, chosen, chooser), fields.source)


def _would_be_read(key: str, value: Any) -> bool:
    """Whether a key that is not the caption would still be taken for it, by its name."""
    if key in ("windows", "overview") and not isinstance(value, str if key == "overview" else list):
        return False  # So that the wrong type is reported.
    has_role = any(role in TEXT_ROLES for role, *_ in meanings_of(key))
    return has_role or key in CONVERSATIONS or value == []


def _roles(taken: list[Rival], record: Record, chosen: Chosen, chooser: TextChooser) -> Chosen:
    """The choices that make the general reader take exactly these."""
    given = {key_in(record, name): role for role, name in chosen if role in TEXT_ROLES}
    for each in taken:
        value = record[each.name]
        listed = each.timed and not (isinstance(value, list) and _are_bare_texts(value, record))
        if listed or each.name in (*ENVELOPES, *CONVERSATIONS):
            if each.name in given:
                chosen = tuple(pair for pair in chosen if pair[0] != given[each.name])
        elif each.timed:
            chosen = _given(chosen, "text", each.name)
        elif len(taken) > 1 and any(other.timed for other in taken):
            chosen = (*(pair for pair in chosen if pair[0] != "overview"), ("overview", each.name))
        elif each.name not in given and not each.roles.keys() & set(TEXT_ROLES):
            chosen = (*chosen, ("reply" if each.whose is Origin.MODEL else "text", each.name))
    if chooser.is_marked(taken[0]):
        chosen = _with_own_times(chosen, record, chooser)
    return chosen


def _are_bare_texts(value: list[Any], record: Record) -> bool:
    has_times = columns_of(tuple(record)).timed or any(
        isinstance(other, list) and other is not value and len(other) == len(value)
        for other in record.values()
    )
    return has_times and all(isinstance(each, str) for each in value)


def _given(chosen: Chosen, role: str, name: str) -> Chosen:
    return (*(pair for pair in chosen if pair[0] not in ("text", "reply")), (role, name))


def _with_own_times(chosen: Chosen, record: Record, chooser: TextChooser) -> Chosen:
    if dict(chosen).keys() & set(TIME_ROLES):
        return chosen
    return (*chosen, *own_times(list(record), chooser.options.ground_truth).items())


def _without(record: Record, names: Iterable[str]) -> Record:
    gone = set(names)
    return {key: value for key, value in record.items() if key not in gone}
