"""The part of a mapping that says where a caption's texts and times are."""

import re
from dataclasses import replace
from typing import NamedTuple

from capreview.errors import Refusal
from capreview.formats.findings import Findings
from capreview.formats.options import TEXT_ROLES, Options
from capreview.formats.parsing.columns import VAGUE, Chosen, columns_of, meanings_of, plain
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.origins import MODEL_WORDS, TRUTH_WORDS, Origin, is_prose, words_of
from capreview.formats.parsing.paths import (
    is_key_in,
    item_of,
    lists_in,
    rebased,
    sample_of,
    steps_of,
    value_at,
    values_at,
)
from capreview.formats.parsing.times import is_range, is_time
from capreview.formats.shapes import envelopes, questions
from capreview.formats.shapes.claims import (
    Claim,
    Text,
    best,
    claim_of,
    is_known,
    question,
    tell_left_out,
    texts_in,
    wanted,
)
from capreview.formats.shapes.mapping import FieldMapping
from capreview.formats.shapes.records import Records
from capreview.formats.shapes.structured import structured_key
from capreview.formats.shapes.survey import TIME_ROLES, Survey
from capreview.formats.shapes.texts import has_own_times
from capreview.formats.shapes.windows import has_roles, holds_windows

_OVERVIEW_WORDS = frozenset({"summary", "overview", "caption", "description"})
_MARKED = (Claim.MARKED, Claim.RAW)


class TextChoice(NamedTuple):
    """Chooses among the texts of one file's records."""

    records: Records
    options: Options
    findings: Findings

    def mapping(self, survey: Survey, chosen: Chosen) -> FieldMapping:
        """For records that are each a window, or hold windows, or hold one text."""
        if not chosen and (key := next(filter(None, map(structured_key, survey.records)), None)):
            return FieldMapping(structured=key)
        texts = list(texts_in(survey, chosen))
        if path := self._chosen_list(survey, chosen):
            windows = Text(path, sample_of(value_at(survey.records[0], path)), timed=True)
            texts = [each for each in texts if not (each.timed or each.name.startswith(path))]
            return self._windows(windows, texts, survey, rebased(chosen, path))
        taken = self._chosen_text(texts, survey, chosen)
        if row := self._row(taken, texts, survey, chosen):
            return row
        if taken is None and not any(self._claim(each) in _MARKED for each in texts):
            texts += self._marked_below(survey)
        taken = taken or self._usual_text(texts, survey, chosen)
        if taken is None:
            return self._no_text(survey)
        if taken.timed:
            return self._windows(taken, texts, survey, chosen)
        return self._whole(taken, texts, survey, chosen)

    def _claim(self, text: Text) -> Claim | None:
        return claim_of(text, self.options)

    def _is_marked(self, text: Text) -> bool:
        return text.whose is wanted(self.options)

    def _best(self, texts: list[Text], survey: Survey, role: str = "text") -> Text | None:
        return best(self.records.place, texts, self.options, survey, role)

    def _tell(self, taken: list[Text | None], texts: list[Text]) -> None:
        own = list(filter(None, taken))
        tell_left_out(self.records.place, own, texts, self.options, self.findings)

    def _chosen_list(self, survey: Survey, chosen: Chosen) -> str | None:
        """The list, at any depth, whose timed objects have the chosen text or times."""
        given = dict(chosen)
        role = next((role for role in ("text", "reply", "start", "time") if role in given), None)
        if role is None or any(survey.spelling(given[role]) in r for r in survey.records):
            return None
        found: dict[tuple[int, int], list[Text]] = {}
        for path, objects in lists_in(survey.records):
            inner = rebased(chosen, path)
            own = Survey(objects, dict(inner).values())
            if own.spelling(name := dict(inner)[role]) and columns_of(own.names, inner).timed:
                depth = len(name), path.count(".")
                found.setdefault(depth, []).append(Text(path, sample_of(objects)))
        nearest = found[min(found)] if found else []
        if len(nearest) > 1:
            paths = [each._replace(name=f"{each.name}.{given[role]}") for each in nearest]
            raise question(self.records.place, paths, role)
        return nearest[0].name if nearest else None

    def _chosen_text(self, texts: list[Text], survey: Survey, chosen: Chosen) -> Text | None:
        given = dict(chosen).get("reply") or dict(chosen).get("text")
        if given is None:
            return None
        if name := survey.spelling(given):
            taken = next((each for each in texts if each.name == name), Text(name))
            # A recogniser gives its whole text under the same key as each segment's.
            same_key = (e for e in texts if value_at(survey.records[0], f"{e.name}.{name}"))
            return next((e for e in same_key if e.timed and _repeats(e, taken)), taken)
        # It may be a key of the JSON in a model's reply.
        holders = [each for each in texts if not each.timed and is_key_in(given, each.sample)]
        if holder := self._best(holders, survey):
            return holder
        raise questions.no_such(given, self.findings)

    def _chosen_overview(self, texts: list[Text], survey: Survey, chosen: Chosen) -> Text | None:
        if (given := dict(chosen).get("overview")) is None:
            return None
        if (name := survey.spelling(given)) is None:
            raise questions.no_such(given, self.findings)
        return next((each for each in texts if each.name == name), Text(name))

    def _marked_below(self, survey: Survey) -> list[Text]:
        """Texts in an object of any name that are marked as wanted, such as `eval.pred`."""
        inner = {n: v for n in survey.names if isinstance(v := survey.first(n), dict)}
        return [
            text
            for name, value in inner.items()
            if Text(name).whose in (Origin.UNKNOWN, Origin.ASIDE) and not Text(name).roles
            for key, leaf in value.items()
            if isinstance(item_of(leaf), str) and is_prose(item_of(leaf))
            if self._is_marked(text := Text(f"{name}.{key}", item_of(leaf)))
        ]

    def _usual_text(self, texts: list[Text], survey: Survey, chosen: Chosen) -> Text | None:
        """The marked text; or else the windows; or else the one text."""
        lists = [each for each in texts if each.timed and self._claim(each)]
        if overview := self._chosen_overview(texts, survey, chosen):
            lists = [e for e in lists if self._is_marked(e) or not self._is_marked(overview)]
            lists = [e for e in lists if self._claim(e) not in (Claim.OTHER_SIDE, Claim.SPEECH)]
            return self._best(lists, survey) or overview
        if (key := envelopes.own_key(survey.records[0])) in ("output", "content"):
            return Text(key, envelopes.last_text(survey.records[0]), nested=True)
        wholes = [each for each in texts if not each.timed]
        marked = [each for each in wholes if self._claim(each) in _MARKED]
        if marked and not any(self._claim(each) in _MARKED for each in lists):
            reply = self._best(marked, survey)
            if reply and not self._was_parsed(reply, texts, survey):
                return reply
            wholes = [each for each in wholes if each not in marked]
        windows = self._best(lists, survey)
        usual = [e for e in wholes if e.sample and self._claim(e) in (Claim.NATIVE, Claim.USUAL)]
        if windows is None or (usual and not windows.sample and windows.name != "windows"):
            return self._best(wholes, survey)
        usual = [each for each in usual if not _repeats(windows, each)]
        if usual and self._claim(windows) in (Claim.OTHER_SIDE, Claim.SPEECH):
            if any(is_known(each, self.options) for each in usual):
                return self._best(wholes, survey)
            raise question(self.records.place, [*usual, windows])
        answers = [e for e in usual if e.name in envelopes.CONVERSATIONS or "reply" in e.roles]
        if answers and self._claim(windows) not in (*_MARKED, Claim.NATIVE):
            raise question(self.records.place, [windows, *answers])
        return windows

    def _was_parsed(self, reply: Text, texts: list[Text], survey: Survey) -> bool:
        """Whether the records' windows or overview were made from the reply beside them."""
        native = [each for each in texts if self._claim(each) is Claim.NATIVE]
        parsed = native or [e for e in texts if e.timed and self._claim(e) is Claim.USUAL]
        # A prediction may well repeat the truth's sentences, with times of its own.
        if not parsed or "pred" in plain(reply.name):
            return False
        said = set(re.findall(r"\w+", reply.sample))
        for value in (survey.first(each.name) for each in parsed):
            own = " ".join(map(sample_of, value if isinstance(value, list) else [value]))
            if (words := set(re.findall(r"\w+", own))) and words <= said:
                return True
        if "raw" in words_of(reply.name) and not native:
            raise question(self.records.place, [*parsed, reply])
        return "raw" in words_of(reply.name)

    def _row(
        self, taken: Text | None, texts: list[Text], survey: Survey, chosen: Chosen
    ) -> FieldMapping | None:
        """The mapping of records that are each a window. None if their times are not the text's."""
        marked = [each for each in texts if self._claim(each) in _MARKED]
        chosen = self._with_own_times(taken or next(iter(marked), Text("")), survey, chosen)
        if not columns_of(survey.names, chosen).timed or any(
            e.name == "windows" and e.timed for e in texts
        ):
            return None
        if any(each.timed or each.nested for each in ([taken] if taken else marked)):
            return None
        if not self._may_be_rows(taken, texts, survey, chosen):
            return None
        overview = self._chosen_overview(texts, survey, chosen)
        overview = overview or next((e for e in texts if "overview" in e.roles and e.sample), None)
        text = taken or self._window_text(texts, survey, overview, alone=True)
        if text is None:
            raise questions.no_text(survey)
        if self._is_marked(text) or "reply" in text.roles or "reply" in dict(chosen):
            own = any(has_own_times(str(item_of(each))) for each in survey.values[text.name][:1])
            if own or not self._begins(text, survey, chosen):
                return None
        if overview == text or (self._is_marked(text) and "overview" not in dict(chosen)):
            overview = None
        self._tell([text, overview], [each for each in texts if not each.timed])
        mapping = self._times(text, texts, survey, chosen)
        several = mapping.several_ranges or self.records.is_table
        return replace(mapping, overview=_name(overview), several_ranges=several)

    def _may_be_rows(
        self, taken: Text | None, texts: list[Text], survey: Survey, chosen: Chosen
    ) -> bool:
        """Not if the records' times go with a list of texts, or are those of a whole clip."""
        lists = [each for each in texts if each.timed and survey.first(each.name)]
        if any(not holds_windows(survey.first(each.name), chosen) for each in lists):
            return False
        if taken or self.records.is_table:
            return True
        has_text = any(e.roles.keys() == {"text"} and e.sample and not e.timed for e in texts)
        return has_text or not (lists or "overview" in {*dict(chosen), *survey.names})

    def _begins(self, text: Text, survey: Survey, chosen: Chosen) -> bool:
        """Whether a reply's records have a window's start, and not a date or how long it took."""
        mapping = survey.times(chosen, None)
        first, end = survey.first(name := mapping.start or mapping.time), survey.first(mapping.end)
        if not dict(chosen).keys().isdisjoint(TIME_ROLES) or is_range(
            [first, end] if end else first
        ):
            return True
        lone = self.records.is_table or ("reply" not in text.roles and plain(name or "") != "time")
        return lone and is_time(first)

    def _window_text(
        self, texts: list[Text], survey: Survey, overview: Text | None, alone: bool
    ) -> Text | None:
        """A window is `alone` if it is a record of its own."""
        own = [each for each in texts if not each.timed]
        named = [each for each in own if is_known(each, self.options) and each != overview]
        # A model's own windows have whatever keys it likes, and so may a speech recogniser's.
        if not alone and any(self._claim(each) in (*_MARKED, Claim.USUAL) for each in named):
            return self._best(named, survey)
        return self._best([e for e in own if e != overview], survey) or self._best(own, survey)

    def _times(self, text: Text, texts: list[Text], survey: Survey, chosen: Chosen) -> FieldMapping:
        """The mapping of the windows that `survey` is of."""
        for inner in (e for e in texts if e.timed and e.sample and e.whose is not Origin.ASIDE):
            advice = "It holds windows within a window."
            questions.left_out(self.records.place, inner, advice, self.findings)
        for role, name in chosen:
            if role in TIME_ROLES and not survey.spelling(name):
                raise questions.no_such(name, self.findings)
        mapping = survey.times(self._with_own_times(text, survey, chosen), text.name)
        if mapping.start and not (mapping.end or mapping.lasts):
            questions.require_known_end(survey)
        return mapping

    def _with_own_times(self, text: Text, survey: Survey, chosen: Chosen) -> Chosen:
        """A marked text has the times that are marked as it is, such as `pred_start`."""
        if not self._is_marked(text) or not dict(chosen).keys().isdisjoint(TIME_ROLES):
            return chosen
        marks = TRUTH_WORDS if self.options.ground_truth else MODEL_WORDS
        for name in (name for name in survey.names if not marks.isdisjoint(words_of(name))):
            rest = "_".join(word for word in words_of(name) if word not in marks)
            chosen += tuple((role, name) for role, *_ in meanings_of(rest) if role in TIME_ROLES)
        return chosen

    def _windows(
        self, windows: Text, texts: list[Text], survey: Survey, chosen: Chosen
    ) -> FieldMapping:
        """The mapping of records that each hold all of a caption's windows."""
        first = survey.first(windows.name)
        if items := _items_at(survey, windows.name):
            mapping = self._items(windows.name, items, _inside_of(windows.name, chosen))
        elif isinstance(first, list) and not holds_windows(first) and windows.name != "windows":
            mapping = self._times(windows, [], survey, chosen)
            if not mapping.timed:
                questions.ask_about_times(self.records.place, survey, windows, False, self.findings)
        else:
            mapping = FieldMapping(windows=windows.name)
        marked = self._is_marked(windows) or self._is_marked(Text(mapping.text or ""))
        overview = self._chosen_overview(texts, survey, chosen)
        overview = overview or self._overview(windows, marked, texts, survey)
        others = [each for each in texts if (windows.name, each.name) != ("windows", "events")]
        alike = [e for e in others if e.timed and self._claim(e) is self._claim(windows)]
        same = tuple(each.name for each in alike if survey.apart(each.name, windows.name))
        self._tell([windows, overview], [each for each in others if each.name not in same])
        spellings = {**mapping.spellings, windows.name: same}
        return replace(mapping, overview=_name(overview), spellings=spellings)

    def _items(self, path: str, items: list[Record], chosen: Chosen) -> FieldMapping:
        """The mapping of the objects in a list of windows."""
        survey = Survey(items, dict(chosen).values())
        texts = list(texts_in(survey, chosen))
        summary = next((each for each in texts if "overview" in each.roles), None)
        text = self._chosen_text(texts, survey, chosen)
        text = text or self._window_text(texts, survey, summary, alone=False)
        if text is None and path != "windows":
            raise questions.no_text(survey)
        self._tell([text], [each for each in texts if not each.timed])
        return replace(self._times(text or Text("text"), texts, survey, chosen), windows=path)

    def _overview(
        self, windows: Text, marked: bool, texts: list[Text], survey: Survey
    ) -> Text | None:
        """The text that goes with these windows. If they are marked, so must it be."""
        texts = [
            e for e in texts if not (e.timed or e.nested) and (e.sample or e.name == "overview")
        ]
        texts = [e for e in texts if not isinstance(item_of(survey.first(e.name)), list)]
        if marked:
            own = [e for e in texts if self._is_marked(e) and _OVERVIEW_WORDS & {*words_of(e.name)}]
        else:
            own = [each for each in texts if "overview" in each.roles] or [
                each
                for each in texts
                if "text" in each.roles
                and plain(each.name) not in VAGUE["text"]
                and (self._claim(each) is not Claim.SPEECH or _repeats(windows, each))
            ]
        return self._best(own, survey, "overview")

    def _whole(self, text: Text, texts: list[Text], survey: Survey, chosen: Chosen) -> FieldMapping:
        """The mapping of records that each hold one text, or an object with the caption in it."""
        overview = self._chosen_overview(texts, survey, chosen)
        self._tell([text, overview], texts)
        if inner := _objects_in(text, survey):
            own = _inside_of(text.name, chosen)
            return self._inside(text.name, Survey(inner, dict(own).values()), own)
        given = {survey.spelling(name): role for role, name in chosen if role in TEXT_ROLES}
        role = given.get(text.name)
        if text.nested or (role is None and (text.whose is Origin.MODEL or "reply" in text.roles)):
            role = "reply"
        role = role or ("overview" if "overview" in text.roles else "text")
        for time, name in chosen:
            if time in TIME_ROLES and not (survey.spelling(name) or is_key_in(name, text.sample)):
                raise questions.no_such(name, self.findings)
        if role != "overview" and not text.nested and not has_own_times(text.sample):
            is_reply = role == "reply" or self._is_marked(text)
            questions.ask_about_times(self.records.place, survey, text, is_reply, self.findings)
        names = {"overview": _name(overview), role: text.name}
        return FieldMapping(
            overview=names["overview"],
            reply=names.get("reply"),
            text=names.get("text"),
            spellings=survey.spellings(role, text.name, chosen),
        )

    def _inside(self, path: str, survey: Survey, chosen: Chosen) -> FieldMapping:
        """The mapping of a caption that is an object of its own."""
        try:
            mapping = self.mapping(survey, chosen)
        except Refusal as refusal:
            raise Refusal(
                re.sub(r'(--column "?\w+=)', lambda m: f"{m[1]}{path}.", str(refusal))
            ) from None
        about = replace(mapping, duration=survey.named("duration"), fps=survey.named("fps"))
        return replace(about, model=survey.named("model")).under(path)

    def _no_text(self, survey: Survey) -> FieldMapping:
        """Records with no text may all be failures or errors, which have none."""
        if any(envelopes.is_envelope(record) or "failed" in record for record in survey.records):
            return FieldMapping(reply=envelopes.own_key(survey.records[0]) or "response")
        raise questions.no_text(survey)


def _name(text: Text | None) -> str | None:
    return text.name if text else None


def _inside_of(path: str, chosen: Chosen) -> Chosen:
    """The choices of a text and its times, as they are seen from inside a field."""
    own = (pair for pair in rebased(chosen, path) if pair[0] in (*TIME_ROLES, "text", "reply"))
    return tuple(pair for pair in own if plain(pair[1]) != plain(path))


def _objects_in(text: Text, survey: Survey) -> list[Record]:
    """Each record's object under a name, unless those are an API's responses."""
    of_an_api = (*envelopes.CHOICES, *envelopes.CONVERSATIONS, envelopes.own_key(survey.records[0]))
    if not text.nested or text.name in of_an_api:
        return []
    inner = [
        v for record in survey.records if isinstance(v := item_of(record.get(text.name)), dict)
    ]
    return [] if any(map(envelopes.is_envelope, inner)) else inner


def _items_at(survey: Survey, path: str) -> list[Record]:
    """The objects in every record's list of windows."""
    lists = (own for record in survey.records for own in values_at(record, steps_of(path)))
    return [item for own in lists if isinstance(own, list) for item in own if has_roles(item)]


def _repeats(windows: Text, text: Text) -> bool:
    start = windows.sample.strip()[:30]
    return bool(start) and start in text.sample
