"""The texts of some records, and which is the caption: the user's choice, or the usual one."""

import re
from collections.abc import Sequence

from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsing.columns import VAGUE, Chosen, plain
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.origins import Origin, is_prose, words_of
from capreview.formats.parsing.paths import is_key_in, item_of, sample_of, value_at
from capreview.formats.shapes import claims, envelopes, questions
from capreview.formats.shapes.claims import Claim, Text
from capreview.formats.shapes.survey import Survey

MARKED = (Claim.MARKED, Claim.RAW)
_OVERVIEW_WORDS = frozenset({"summary", "overview", "caption", "description"})


class Fields:
    """What is known of some records: a file's own, or the objects that those hold."""

    def __init__(
        self,
        place: str,
        records: Sequence[Record],
        chosen: Chosen,
        options: Options,
        findings: Findings,
    ) -> None:
        self.place, self.chosen, self.options, self.findings = place, chosen, options, findings
        self.given = dict(chosen)
        self.survey = Survey(records, self.given.values())
        self.texts = list(claims.texts_in(self.survey, chosen))
        self.lists = [each for each in self.texts if each.timed]
        self.wholes = [each for each in self.texts if not each.timed]

    def claiming(self, texts: Sequence[Text], *kinds: Claim) -> list[Text]:
        """The texts that have one of the given claims."""
        return [each for each in texts if claims.claim_of(each, self.options) in kinds]

    def is_marked(self, text: Text) -> bool:
        """Whether a text's name marks it as wanted: the model's output, or else the truth."""
        return text.whose is claims.wanted(self.options)

    def best(self, texts: Sequence[Text], role: str = "text") -> Text | None:
        """The text with the first claim. Refuses where only the user can say."""
        return claims.best(self.place, texts, self.options, self.survey, role)

    def tell(self, taken: Sequence[Text | None], among: Sequence[Text]) -> None:
        """Warn of the texts that were not taken."""
        own = list(filter(None, taken))
        claims.tell_left_out(self.place, own, among, self.options, self.findings)

    def chosen_text(self) -> Text | None:
        """The text or reply that the user named."""
        if (given := self.given.get("reply") or self.given.get("text")) is None:
            return None
        if not self.survey.spelling(given):
            # It may be a key of the JSON in a model's reply.
            holder = self.best([each for each in self.wholes if is_key_in(given, each.sample)])
            return holder or self._named(given)
        taken, first = self._named(given), self.survey.records[0]
        # A recogniser gives its whole text under the same key as each segment's.
        same_key = (each for each in self.lists if value_at(first, f"{each.name}.{taken.name}"))
        return next((each for each in same_key if _repeats(each, taken)), taken)

    def chosen_overview(self) -> Text | None:
        """The overview that the user named."""
        return self._named(self.given["overview"]) if "overview" in self.given else None

    def _named(self, given: str) -> Text:
        if (name := self.survey.spelling(given)) is None:
            raise questions.no_such(given, self.findings)
        return next((each for each in self.texts if each.name == name), Text(name))

    def usual_text(self) -> Text | None:
        """A caption's marked text; or else its windows; or else its one text."""
        unwanted = self.claiming(self.lists, Claim.OTHER_SIDE, Claim.SPEECH)
        if overview := self.chosen_overview():
            own = [e for e in self.lists if self.is_marked(e) or not self.is_marked(overview)]
            return self.best([each for each in own if each not in unwanted]) or overview
        if (key := envelopes.own_key(first := self.survey.records[0])) in ("output", "content"):
            return Text(key, envelopes.last_text(first), nested=True)
        wholes = self.wholes
        if not self.claiming(self.lists, *MARKED):
            marked = self.claiming(wholes, *MARKED) or self._marked_below()
            if (reply := self.best(marked)) and not self._was_parsed(reply):
                return reply
            wholes = [each for each in wholes if each not in marked]
        windows = self.best(self.lists)
        usual = [each for each in self.claiming(wholes, Claim.NATIVE, Claim.USUAL) if each.sample]
        if windows is None or (usual and not windows.sample and windows.name != "windows"):
            return self.best(wholes)
        usual = [each for each in usual if not _repeats(windows, each)]
        if usual and windows in unwanted:
            if any(claims.is_known(each, self.options) for each in usual):
                return self.best(wholes)
            raise claims.question(self.place, [*usual, windows])
        answers = [e for e in usual if e.name in envelopes.CONVERSATIONS or "reply" in e.roles]
        if answers and not self.claiming([windows], *MARKED, Claim.NATIVE):
            raise claims.question(self.place, [windows, *answers])
        return windows

    def _marked_below(self) -> list[Text]:
        """Texts in an object of any name that are marked as wanted, such as `eval.pred`."""
        return [
            text
            for name in self.survey.names
            if isinstance(inner := self.survey.first(name), dict)
            if Text(name).whose in (Origin.UNKNOWN, Origin.ASIDE) and not Text(name).roles
            for key, leaf in inner.items()
            if isinstance(item_of(leaf), str) and is_prose(item_of(leaf))
            if self.is_marked(text := Text(f"{name}.{key}", item_of(leaf)))
        ]

    def _was_parsed(self, reply: Text) -> bool:
        """Whether the records' windows or overview were made from the reply beside them."""
        native = self.claiming(self.texts, Claim.NATIVE)
        parsed = native or self.claiming(self.lists, Claim.USUAL)
        # A prediction may well repeat the truth's sentences, with times of its own.
        if not parsed or "pred" in plain(reply.name):
            return False
        said = set(re.findall(r"\w+", reply.sample))
        for value in (self.survey.first(each.name) for each in parsed):
            own = " ".join(map(sample_of, value if isinstance(value, list) else [value]))
            if (words := set(re.findall(r"\w+", own))) and words <= said:
                return True
        if "raw" in words_of(reply.name) and not native:
            raise claims.question(self.place, [*parsed, reply])
        return "raw" in words_of(reply.name)

    def summary(self) -> Text | None:
        """The text whose name says that it is an overview."""
        return next((e for e in self.wholes if "overview" in e.roles and e.sample), None)

    def window_text(self, overview: Text | None, in_a_list: bool) -> Text | None:
        """The text of records that are each a window."""
        own = [each for each in self.wholes if each != overview]
        named = [each for each in own if claims.is_known(each, self.options)]
        # A model's own windows have whatever keys it likes, and so may a speech recogniser's.
        if in_a_list and self.claiming(named, *MARKED, Claim.USUAL):
            return self.best(named)
        return self.best(own) or self.best(self.wholes)

    def overview_of(self, windows: Text, marked: bool) -> Text | None:
        """The text that goes with these windows. If they are marked, so must it be."""
        texts = [
            each
            for each in self.wholes
            if each.sample or each.name == "overview"
            if not isinstance(item_of(self.survey.first(each.name)), list | dict)
        ]
        if marked:
            own = [e for e in texts if self.is_marked(e) and _OVERVIEW_WORDS & {*words_of(e.name)}]
        else:
            own = [each for each in texts if "overview" in each.roles] or [
                each
                for each in texts
                if "text" in each.roles and plain(each.name) not in VAGUE["text"]
                if each.whose is not Origin.SPEECH or _repeats(windows, each)
            ]
        return self.best(own, "overview")


def _repeats(windows: Text, text: Text) -> bool:
    start = windows.sample.strip()[:30]
    return bool(start) and start in text.sample
