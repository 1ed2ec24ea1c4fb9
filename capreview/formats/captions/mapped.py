"""Captions from records of any source: choosing their mapping, and judging the model's texts."""

from capreview.core.errors import BadValue
from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedCaption, ParsedFile
from capreview.formats.parsing.origins import Origin, origin_of
from capreview.formats.replies import outcome
from capreview.formats.replies.embedded import reply_reader
from capreview.formats.shapes.applying import apply
from capreview.formats.shapes.choosing import choose
from capreview.formats.shapes.envelopes import Answer, AnswerEnding
from capreview.formats.shapes.mapping import FieldMapping
from capreview.formats.shapes.records import Records

_FAILURES = {AnswerEnding.REFUSED: outcome.REFUSED, AnswerEnding.FILTERED: outcome.FILTERED}


def read_mapped(
    records: Records, options: Options, findings: Findings, mapping: FieldMapping | None = None
) -> ParsedFile:
    """The captions and failures in some records, by this mapping or else by the one that fits."""
    if not records.entries:
        return ParsedFile([])
    read_reply = reply_reader(options, findings)

    def read_answer(place: str, answer: Answer) -> ParsedCaption:
        text = answer.text
        if options.ground_truth and not text.strip():
            return ParsedCaption(place, overview="")
        if reason := None if options.ground_truth else _failure(answer):
            return ParsedCaption(place, failed=reason)
        if answer.ending is AnswerEnding.CUT_OFF:
            findings.gather("the reply was cut off at its length limit.", place)
        if answer.is_reply:
            return read_reply(place, text)
        said = text if options.ground_truth else outcome.without_scaffolding(text)
        return ParsedCaption(place, overview=said, reply=None if said == text else text)

    mapping = mapping or choose(records, options, findings)
    captions = apply(records, mapping, read_answer, findings)
    if mapping.timed and origin_of(mapping.text or "") is Origin.MODEL and not options.ground_truth:
        captions = [each for caption in captions if (each := _judged(caption, findings))]
    # A request that a filter stopped does not say which model it was for.
    if len(models := {each.model for each in captions if not each.failed}) == 1:
        for each in captions:
            each.model = each.model or next(iter(models))
    roles = mapping.shown()
    if mapping.clip is None and records.entries[0].key is not None:
        roles["clip"] = "(each key)"
    return ParsedFile(
        captions, roles | ({"captions": records.chosen_set} if records.chosen_set else {})
    )


def _failure(answer: Answer) -> str | None:
    """Why an answer is the model's failure, if it is. A harness's own error is a bad record."""
    if outcome.is_harness_error(answer.text):
        raise BadValue(
            f"{quoted(answer.text.strip())} is the harness's error, which says nothing of the "
            "model. Run the clip again."
        )
    reason = _FAILURES.get(answer.ending) or outcome.failure_in(answer.text)
    return (
        outcome.CUT_OFF
        if reason == outcome.EMPTY and answer.ending is AnswerEnding.CUT_OFF
        else reason
    )


def _judged(caption: ParsedCaption, findings: Findings) -> ParsedCaption | None:
    """The caption, or a failure if every window's answer is one. None if all are bad records."""
    if not caption.spans or caption.reply is not None:
        return caption
    spans, reasons = [], []
    for span in caption.spans:
        with findings.record(span.place or caption.place):
            reasons.append(_failure(Answer(span.text)))
            spans.append(span._replace(text=outcome.without_scaffolding(span.text)))
    caption.spans = spans
    if reasons and all(reasons) and not caption.overview:
        caption.failed, caption.spans = reasons[0], []
    return caption if reasons else None
