"""Cutting a JSON object down to the one caption that is wanted of it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from capreview.errors import BadValue
from capreview.formats.options import TEXT_ROLES
from capreview.formats.parsing.columns import Chosen, columns_of, meanings_of, plain, present
from capreview.formats.parsing.json_text import Record, RepeatedKeys
from capreview.formats.parsing.origins import Origin, is_prompt, words_of
from capreview.formats.parsing.paths import (
    is_key_in,
    item_of,
    key_in,
    leaves_of,
    lists_in,
    value_at,
    without_start,
)
from capreview.formats.shapes.json_rivals import outputs_below, rivals_in, sample_of
from capreview.formats.shapes.json_windows import Fields, missing
from capreview.formats.shapes.rivals import (
    CONVERSATIONS,
    ENVELOPES,
    NATIVE,
    OTHER_SIDE,
    SECOND,
    SPOKEN,
    UNMARKED,
    Rival,
    TextChooser,
)
from capreview.formats.shapes.unnamed import own_times

TIME_ROLES = ("start", "end", "time")
_OVERVIEW_WORDS = frozenset({"summary", "overview", "caption", "description"})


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
    taken = _by_law(fields, texts, ("reply", "text"))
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
        rivals = [r for r in rivals if r.name in record and r.name != path]
        record |= {path: objects}
        windows = Rival(path, sample_of(objects), True)
        whose = Rival(dict(chosen).get("text", path), "")
        own = chooser.is_marked(whose) or chooser.is_marked(windows)
        rivals = [windows, *(r for r in rivals if without_start(path, r.name) is None)]
        taken = [windows, *_overview(place, fields, rivals, chooser, windows, own)]
    elif dict(chosen).keys() & set(TEXT_ROLES):
        taken = _chosen_texts(place, fields, rivals, chooser)
    else:
        if not any(chooser.is_marked(each) and each.sample for each in rivals):
            rivals += outputs_below(record)
        taken = _best_texts(place, fields, rivals, chooser)
    if not taken:
        return fields
    others = [each for each in rivals if each not in taken]
    chooser.settle(taken, others, every_record=outermost)
    names = {each.name for each in taken}
    lost = {each.name for each in others if chooser.rank(each) is not None or each.timed}
    lost |= {key for key in record if key not in names and _is_for_text(key, record[key], taken)}
    record = _without(record, lost - _kept_anyway(record, names))
    record |= {name: value_at(fields.record, name) for name in names if name not in record}
    return Fields(record, _roles(taken, record, chosen, chooser), fields.source)


def _kept_anyway(record: Record, taken: set[str]) -> set[str]:
    """The native form's own keys, and those that an API's response is told by."""
    if taken & {"windows", "overview"} and "windows" in record:
        return {"windows", "events"} if "windows" in taken or not record["windows"] else set()
    return set()


def _is_for_text(key: str, value: Any, taken: list[Rival]) -> bool:
    """Whether a key that holds no text would still be taken for one, by its name."""
    roles = {role for role, *_ in meanings_of(key)}
    if key == "windows" or (
        roles & set(TEXT_ROLES) and not isinstance(value, str | list | dict | None)
    ):
        # A wrong type under the very name of a caption is an error to report.
        return key not in ("windows", "overview")
    return bool(roles & set(TEXT_ROLES)) or key in CONVERSATIONS or value == []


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


def _best_texts(
    place: str, fields: Fields, rivals: list[Rival], chooser: TextChooser
) -> list[Rival]:
    ranks = {each: rank for each in rivals if (rank := chooser.rank(each)) is not None}
    lists = [each for each in ranks if each.timed]
    marked = [each for each, rank in ranks.items() if rank <= SECOND]
    parsed = [each for each in lists if ranks[each] < OTHER_SIDE]
    if marked and not any(each.timed for each in marked):
        best = chooser.best(place, marked)
        assert best is not None
        # Windows that were parsed out of the reply beside them say the same.
        parsed += [each for each, rank in ranks.items() if rank == NATIVE and not each.timed]
        raw = "raw" in words_of(best.name)
        if not any(raw or (each.sample.strip() or "\0") in best.sample for each in parsed):
            return [best]
        ranks = {each: rank for each, rank in ranks.items() if each not in marked}
    windows = chooser.best(place, lists)
    texts = [each for each in ranks if not each.timed]
    if windows is None:
        return list(filter(None, [chooser.best(place, texts)]))
    if ranks[windows] >= OTHER_SIDE and (
        other := [e for e in texts if ranks[e] <= UNMARKED and not _repeats(windows, e)]
    ):
        if any(map(chooser.may_take, other)):
            return list(filter(None, [chooser.best(place, texts)]))
        raise chooser.question(place, [*other, windows])
    whole = [
        each
        for each in texts
        if (each.name in CONVERSATIONS or "reply" in each.roles) and ranks[each] == UNMARKED
    ]
    if ranks[windows] > NATIVE and (
        whole := [e for e in whole if e.sample and not _repeats(windows, e)]
    ):
        raise chooser.question(place, [windows, *whole])
    own = chooser.is_marked(windows)
    return [windows, *_overview(place, fields, list(ranks), chooser, windows, own)]


def _repeats(windows: Rival, text: Rival) -> bool:
    return windows.sample.strip()[:30] in text.sample


def _overview(
    place: str, fields: Fields, rivals: list[Rival], chooser: TextChooser, windows: Rival, own: bool
) -> list[Rival]:
    """The text that goes with these windows. If they are marked as `own`, it must be too."""
    texts = [
        e for e in rivals if isinstance(item_of(fields.record.get(e.name)), str) and not e.timed
    ]
    if "overview" in dict(fields.chosen):
        return list(filter(None, [_by_law(fields, texts, ("overview",))]))
    if own:
        texts = [e for e in texts if chooser.is_marked(e) and _OVERVIEW_WORDS & {*words_of(e.name)}]
    else:
        texts = [each for each in texts if "overview" in each.roles] or [
            each
            for each in texts
            if each.roles.get("text", 3) < 3
            and isinstance(fields.record[each.name], str)
            and (chooser.rank(each) != SPOKEN or _repeats(windows, each))
        ]
    return list(filter(None, [chooser.best(place, texts, "overview")]))


def _chosen_texts(
    place: str, fields: Fields, rivals: list[Rival], chooser: TextChooser
) -> list[Rival]:
    given = dict(fields.chosen)
    text = _by_law(fields, rivals, ("reply", "text"))
    overview = _by_law(fields, rivals, ("overview",))
    if text is None and (wanted := given.get("reply") or given.get("text")):
        # It may be a key of the JSON in a model's reply.
        holders = [e for e in rivals if not e.timed and is_key_in(wanted, e.sample)]
        if "reply" in given or (text := chooser.best(place, holders)) is None:
            raise missing(wanted)
    if text is not None and text.timed:
        return [text, *_overview(place, fields, rivals, chooser, text, chooser.is_marked(text))]
    if text is not None:
        # A recogniser gives its whole text under the same key as each segment's.
        parts = [each for each in rivals if each.timed and _repeats(each, text)]
        return (
            [*parts[:1], text] if parts and "text" in given else [text, *filter(None, [overview])]
        )
    own = overview is not None and chooser.is_marked(overview)
    lists = [
        e for e in rivals if e.timed and e is not overview and (chooser.is_marked(e) or not own)
    ]
    lists = [each for each in lists if (chooser.rank(each) or 0) < OTHER_SIDE]
    if not (taken := list(filter(None, [chooser.best(place, lists), overview]))):
        raise missing(given["overview"])
    return taken


def _by_law(fields: Fields, rivals: list[Rival], roles: Iterable[str]) -> Rival | None:
    """The rival that the user chose for the first of these roles, if the record has it."""
    for role in roles:
        if role in dict(fields.chosen) and role in fields.columns.at:
            name = fields.name(role)
            if fields[role] is None:
                raise BadValue(f'"{name}" has no text.')
            return next((each for each in rivals if each.name == name), Rival(name, ""))
    return None


def _given(chosen: Chosen, role: str, name: str) -> Chosen:
    return (*(pair for pair in chosen if pair[0] not in ("text", "reply")), (role, name))


def _with_own_times(chosen: Chosen, record: Record, chooser: TextChooser) -> Chosen:
    if dict(chosen).keys() & set(TIME_ROLES):
        return chosen
    return (*chosen, *own_times(list(record), chooser.options.ground_truth).items())


def _without(record: Record, names: Iterable[str]) -> Record:
    gone = set(names)
    return {key: value for key, value in record.items() if key not in gone}
