"""The fields that hold a text, and which of them is the caption by its name."""

import shlex
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from capreview.core.errors import Refusal
from capreview.core.model.clip import without_signature
from capreview.core.words import quoted
from capreview.formats.findings import IMPORT_REFERENCES, Findings
from capreview.formats.options import TEXT_ROLES, Options
from capreview.formats.parsing.columns import (
    SURE_TEXT,
    Chosen,
    columns_of,
    either,
    meanings_of,
    plain,
)
from capreview.formats.parsing.origins import Origin, is_plain, is_prose, origin_of, words_of
from capreview.formats.parsing.paths import item_of, sample_of
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.survey import Survey
from capreview.formats.shapes.windows import LISTS, holds_objects, holds_windows

_HEARD = frozenset({"no_speech_prob", "avg_logprob", "words"})
"""Keys that only a speech recogniser's segments have."""
_PLURALS = frozenset({"sentences", "captions", "texts", "descriptions", "narrations"})


class Claim(Enum):
    """What a field's name says of its text. The first kind that a file has is its caption."""

    MARKED = auto()
    """`pred_caption`, or `gt_caption` where references are wanted."""
    RAW = auto()
    """`raw_response`; or `output`, which is a training set's truth beside a prediction."""
    NATIVE = auto()
    USUAL = auto()
    """`caption`, `answer`, or sentences under an unknown name."""
    LOOSE = auto()
    """Sentences under a name such as `event` or `label`."""
    OTHER_SIDE = auto()
    SPEECH = auto()
    LABEL = auto()
    """A word or two under a name such as `event` or `label`."""


class Text(NamedTuple):
    """A field that could hold the caption."""

    name: str
    sample: str = ""
    timed: bool = False
    """Whether the field holds windows, and not one text."""
    origin: Origin | None = None
    """Whose text the field holds, where its name does not tell."""
    nested: bool = False
    """Whether the field is an object or an envelope, with the text somewhere inside."""

    @property
    def whose(self) -> Origin:
        return self.origin or origin_of(self.name)

    @property
    def roles(self) -> dict[str, int]:
        """The roles that the field's name usually has, each with its row in the table of names."""
        return {role: row for role, row, _ in meanings_of(self.name) if role in TEXT_ROLES}


def wanted(options: Options) -> Origin:
    """Whose text a file is read for."""
    return Origin.TRUTH if options.ground_truth else Origin.MODEL


def texts_in(survey: Survey, chosen: Chosen) -> Iterator[Text]:
    """Each field that holds a text or windows, or whose name says that it should."""
    at = columns_of(survey.names, chosen).at
    busy = {survey.names[n] for role, n in at.items() if role not in TEXT_ROLES}
    for name, values in survey.values.items():
        if name in busy and not holds_objects(survey.first(name)):
            continue
        native = name == "windows" and any(type(r.get(name)) is list for r in survey.records)
        listed = native or any(holds_windows(value, chosen) for value in values)
        if listed and name not in envelopes.CONVERSATIONS:
            first = item_of(values[0][:1]) if values and isinstance(values[0], list) else None
            heard = isinstance(first, dict) and not _HEARD.isdisjoint(first)
            spoken = heard and len(survey.names) > 1 and origin_of(name) is Origin.UNKNOWN
            yield Text(name, sample_of(first or values), True, Origin.SPEECH if spoken else None)
        elif text := _text(name, values, survey):
            yield text


def _text(name: str, values: list[Any], survey: Survey) -> Text | None:
    text = Text(name)
    if not values:
        listed = plain(name) in LISTS and any(r.get(name) == [] for r in survey.records)
        return text._replace(timed=listed) if listed or text.roles or is_plain(name) else None
    if name in (*envelopes.CHOICES, *envelopes.CONVERSATIONS) and holds_objects(values[0]):
        whose = Origin.MODEL if name in envelopes.CHOICES else Origin.CAPTION
        return Text(name, envelopes.last_text({name: values[0]}), False, whose, nested=True)
    if name != "error" and any(map(envelopes.is_envelope, values)):
        said = (envelopes.last_text(each) for each in values if isinstance(each, dict))
        origin = Origin.CAPTION if text.whose is Origin.UNKNOWN else None
        return Text(name, next(filter(None, said), "…"), False, origin, nested=True)
    if isinstance(item_of(values[0]), dict):
        named = text.roles or text.whose not in (Origin.UNKNOWN, Origin.ASIDE)
        return Text(name, sample_of(values[0]), nested=True) if named else None
    lists = [own if isinstance(own := item_of(v), list) else [own] for v in values]
    samples = [" ".join(own) for own in lists if all(isinstance(each, str) for each in own)]
    if not samples:
        # Under a sure name, a value of the wrong type is reported with its record.
        return Text(name, str(values[0])) if plain(name) in SURE_TEXT else None
    prose = list(filter(is_prose, samples))
    sample = prose[0] if len(prose) * 2 >= len(samples) else samples[0]
    return Text(name, sample, _has_times_beside(text, survey))


def _has_times_beside(text: Text, survey: Survey) -> bool:
    """Whether a field is a list of texts that goes with a list of times."""
    if not isinstance(texts := survey.first(text.name), list) or text.whose is Origin.ASIDE:
        return False
    single = all(len(each) == 1 for each in survey.values[text.name] if isinstance(each, list))
    if single and text.whose is Origin.MODEL and _PLURALS.isdisjoint(words_of(text.name)):
        return False
    at = columns_of(survey.names).at
    times = [survey.first(survey.names[at[role]]) for role in ("start", "time") if role in at]
    if "text" in text.roles and times:
        return isinstance(times[0], list)
    return bool(times or text.whose is not Origin.UNKNOWN) and any(
        isinstance(each, list) and len(each) == len(texts) and type(each[0]) in (list, int, float)
        for each in map(survey.first, survey.names)
    )


def claim_of(text: Text, options: Options) -> Claim | None:
    """A field's claim to be the caption. None if the field is no caption at all."""
    name, whose, words = plain(text.name), text.whose, set(words_of(text.name))
    prose = text.timed or is_prose(text.sample)
    if any(name in (plain(own), plain(own.split(".")[0])) for own in options.model_texts):
        return None
    if whose is wanted(options) and name in ("label", "labels") and _is_class(text.sample):
        return Claim.LOOSE if prose else Claim.LABEL
    known = text.origin or (is_plain(text.name) and "label" not in name)
    if whose is wanted(options) and (prose or known):
        raw = words & {"raw", "output", "outputs"} or words == {"resps"}
        return Claim.RAW if raw and "model" not in words else Claim.MARKED
    if whose in (Origin.MODEL, Origin.TRUTH) and prose:
        return Claim.OTHER_SIDE
    if whose is Origin.SPEECH:
        return Claim.SPEECH if prose or text.roles or text.origin else None
    if text.name in ("overview", "windows"):
        return Claim.NATIVE
    if text.roles.get("text") and "overview" not in text.roles:
        return Claim.LOOSE if prose and whose is not Origin.ASIDE else Claim.LABEL
    if text.roles or text.origin or (prose and whose is not Origin.ASIDE):
        return Claim.USUAL
    return None


def _is_class(label: str) -> bool:
    """Whether a field holds a class label, such as "playing hand clapping games"."""
    return bool(label) and len(label.split()) < 7 and label.isascii() and label[-1] not in ".!"


def is_known(text: Text, options: Options) -> bool:
    """Whether a field's name says enough for the field to be read without asking the user."""
    told = text.whose in (wanted(options), Origin.CAPTION)
    return bool(text.roles or told or text.origin or text.timed)


def best(
    place: str,
    texts: Sequence[Text],
    options: Options,
    survey: Survey | None = None,
    role: str = "text",
) -> Text | None:
    """The text with the first claim. Refuses where two have it, unless they say the same."""
    claims = {each: claim for each in texts if (claim := claim_of(each, options))}
    filled = {claim for each, claim in claims.items() if each.sample}
    if filled & {Claim.USUAL, Claim.LOOSE, Claim.LABEL}:
        # An empty prediction is the model's failure, and any other empty field says nothing.
        claims = {
            e: c
            for e, c in claims.items()
            if e.sample or c is Claim.MARKED or (c is Claim.RAW and e.roles)
        }
    first = next((claim for claim in Claim if claim in claims.values()), None)
    equal = [each for each, claim in claims.items() if claim is first]
    if first in (Claim.LOOSE, Claim.LABEL):
        row = min(each.roles.get("text", 0) for each in equal)
        equal = [each for each in equal if each.roles.get("text", 0) == row]
    if first is Claim.SPEECH:
        equal += [each for each in claims if each.whose is Origin.UNKNOWN]
    # Beside a model's output, a sentence under any name is what it is held against.
    paired = options.ground_truth and any(each.whose is Origin.MODEL for each in texts)
    known = [each for each in equal if paired or is_known(each, options)]
    if not known and not any(is_known(each, options) for each in claims):
        return None
    taken = next((each for each in known if each.sample), known[0] if known else None)
    if taken is None or any(_differ(taken, each, survey) for each in equal if each is not taken):
        raise question(place, equal if len(equal) > 1 else list(claims), role)
    return taken


def _differ(one: Text, other: Text, survey: Survey | None) -> bool:
    """Whether two fields are two texts, and not one text twice or under two usual names."""
    if survey and survey.apart(one.name, other.name) and (one.timed or (one.roles and other.roles)):
        return False
    if survey is None or one.nested or other.nested or one.timed or "." in one.name + other.name:
        return other.sample.strip() not in ("", one.sample.strip())
    for record in survey.records:
        first, second = (str(item_of(record.get(e.name)) or "").strip() for e in (one, other))
        if second and first != second:
            return True
    return False


def question(place: str, texts: Sequence[Text], role: str = "text") -> Refusal:
    """The refusal that shows each text, with the option that would choose it."""
    names = either(quoted(each.name) for each in texts[:8])
    return Refusal(f"{place}: the {role} could be {names}. Choose one:{offered(role, texts)}")


def offered(role: str, texts: Sequence[Text]) -> str:
    """A line for each of the first few fields, with its option and its sample."""
    return "".join(
        f"\n  {option(role, each.name)} for {quoted(without_signature(each.sample.strip()), 80)}"
        for each in texts[:8]
    )


def option(role: str, name: str) -> str:
    """The option that gives a role to a name, as it is typed."""
    pair = f"{role}={name}"
    return f"--column {pair}" if shlex.quote(pair) == pair else f'--column "{pair}"'


def tell_left_out(
    file: str, taken: Sequence[Text], texts: Sequence[Text], options: Options, findings: Findings
) -> None:
    """Say which of the other texts could have been a caption, and how to keep each."""
    for other in texts if taken else ():
        claim, sample = claim_of(other, options), other.sample.strip()
        same = any(other.name == each.name or sample == each.sample.strip() for each in taken)
        if same or claim in (None, Claim.LABEL) or other.name == "query":
            continue
        if options.ground_truth and other.whose is Origin.MODEL:
            continue
        if is_prose(sample) or (not other.timed and claim is Claim.USUAL and " " in sample):
            findings.gather(_remark(taken[0], other, options), file)


def _remark(taken: Text, other: Text, options: Options) -> str:
    whose = "the ground truth" if options.ground_truth else "the model's text"
    told = (
        f"{quoted(taken.name)} was read as {whose}, and {quoted(other.name)} was left out "
        f"({quoted(other.sample.strip(), 40)})."
    )
    if other.whose is Origin.SPEECH:
        return f"{told} It is speech; to review it, give {option('text', other.name)}."
    if options.ground_truth or other.whose is Origin.MODEL:
        return told
    unmarked = other.whose is not Origin.TRUTH and taken.whose is not Origin.MODEL
    if taken.timed and not other.timed and unmarked:
        return f"{told} To keep it, give {option('overview', other.name)}."
    return told + IMPORT_REFERENCES
