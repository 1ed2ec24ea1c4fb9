"""Which windows an imported repair is of, where its `sources` could be counted in two ways.

A study counts a caption's windows in time order. Another tool may count them as they were written.
"""

from collections.abc import Sequence
from dataclasses import replace

from capreview.core.edits.tokens import tokens
from capreview.core.errors import BadValue
from capreview.core.model.caption import Window, joined
from capreview.core.model.review import RepairedWindow, check_sources
from capreview.core.words import quoted

Sources = tuple[int, ...]
UNLIKE, ALIKE = 0.35, 0.75
"""The shares of words in common that mark a new text as unrelated to a window, or its repair."""
_ADVICE = 'Add "before" to the repair, with the text that it mends.'


def placed_changes(
    changes: Sequence[RepairedWindow],
    befores: Sequence[str],
    windows: Sequence[Window],
    written: Sequence[int],
    exported: bool,
) -> list[RepairedWindow]:
    """The changes with their sources in time order, or `BadValue` if that cannot be told.

    `befores` has the text that each says it mends, if any. `written` has each window's place in
    time order, in the order of writing, if the two are known to differ. `exported` is whether the
    line has the very form of capreview's own export.
    """
    groups: dict[Sources, list[tuple[RepairedWindow, str]]] = {}
    for change, before in zip(changes, befores, strict=True):
        check_sources(change, windows)
        groups.setdefault(change.sources, []).append((change, before))
    meant = {
        sources: _meant(
            [change for change, _ in group],
            [before for _, before in group if before.strip()],
            windows,
            written,
            exported,
        )
        for sources, group in groups.items()
        if sources
    }
    return [replace(change, sources=meant.get(change.sources, ())) for change in changes]


def _meant(
    changes: list[RepairedWindow],
    befores: list[str],
    windows: Sequence[Window],
    written: Sequence[int],
    exported: bool,
) -> Sources:
    """One repair's windows, which share their sources, with the sources that were meant."""
    given = changes[0].sources
    readings = [given]
    if written and {*(other := tuple(sorted(written[source] for source in given)))} != {*given}:
        readings.append(other)

    def text(sources: Sources) -> str:
        return _spaced(joined(windows[source] for source in sources).text)

    after = _spaced(" ".join(change.text or "" for change in changes))
    fitting = readings
    if befores:
        said = list(map(_spaced, befores))
        singles = [(place,) for place in range(len(windows))] if len(given) == 1 else []
        fitting = (
            [each for each in readings if all(text(each) == part for part in said)]
            or [each for each in readings if all(part in text(each) for part in said)]
            or [each for each in singles if all(text(each) == part for part in said)]
        )
        if not fitting:
            raise BadValue(
                f'"before" is {quoted(befores[0])}, but sources {list(given)} read '
                f'{quoted(text(given))}. Correct "before" or "sources".'
            )
    elif len(readings) == 1:
        if not (exported or written or changes[0].fixes) and len(given) == 1:
            _refuse_if_of_another(given[0], after, windows)
        return given
    if len(fitting) > 1 and (fixes := [f for c in changes for f in c.fixes if f.before.strip()]):
        fitting = [s for s in fitting if all(_spaced(f.before) in text(s) for f in fixes)]

        def mended(sources: Sources) -> str:
            found = text(sources)
            for fix in fixes:
                found = found.replace(_spaced(fix.before), fix.after, 1)
            return _spaced(found)

        fitting = [each for each in fitting if mended(each) == after] or fitting or readings
    if len(fitting) == 1:
        return fitting[0]
    alike = len(set(map(text, fitting))) == 1
    if exported and given in fitting:
        if all(_likeness(after, text(s)) <= _likeness(after, text(given)) + 0.1 for s in fitting):
            return given
    elif alike:
        for each in fitting:
            span = joined(windows[source] for source in each)
            if (span.start, span.end) == (changes[0].start, changes[-1].end):
                return each
    first, second = (joined(windows[source] for source in each) for each in fitting[:2])
    cause = "this caption's windows were written out of time order, so " if written else ""
    advice = 'Give the repair that window\'s "start" and "end".' if alike else _ADVICE
    raise BadValue(
        f"{cause}sources {list(given)} could be {first.span} {quoted(first.text)} or "
        f"{second.span} {quoted(second.text)}. {advice}"
    )


def _refuse_if_of_another(source: int, after: str, windows: Sequence[Window]) -> None:
    """Refuse a repair whose words fit another window, as the written order may be unrecorded."""
    if not after or _likeness(after, windows[source].text) >= UNLIKE:
        return
    for window in windows:
        if ALIKE <= _likeness(after, window.text) < 1:
            raise BadValue(
                f"in time order, sources [{source}] is {quoted(windows[source].text)}, but the new "
                f"text reads as a repair of {quoted(window.text)}. {_ADVICE}"
            )


def _likeness(one: str, other: str) -> float:
    first, second = set(tokens(one)), set(tokens(other))
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _spaced(text: str) -> str:
    return " ".join(text.split())
