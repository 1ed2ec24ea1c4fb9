"""Checklist verdicts from a model judge, an item a question."""

import re
from collections.abc import Mapping, Sequence

from capreview.core.model.caption import Caption
from capreview.scoring.capeval.files import Sheet
from capreview.scoring.capeval.items import Item, Verdict
from capreview.servers.judge import Judge, prompt

LONGEST_REPLY = 1000
_ANSWER = re.compile(
    r"\W*(?:(?:verdict|answer)\W+)?(yes|no|not[ _-]mentioned)[*_`\"' ]*(?:$|[.,:;!\n–—(-](.*))",
    re.I | re.S,
)
_DENIAL = re.compile(r"\b(?:no|not|never|neither|nothing|cannot|but)\b|n['’]t\b|not_", re.I)


def judged_sheets(
    judge: Judge, captions: Sequence[Caption], checklists: Mapping[str, list[Item]]
) -> list[Sheet]:
    """Ask a model judge each question about each caption."""
    prompts = [
        prompt("checklist", caption=c.whole_text, question=item.question)
        for c in captions
        for item in checklists[c.clip]
    ]
    answers, sheets = iter(judge.ask_all(prompts, read_verdict, longest=64)), []
    judge.refuse_if_nothing_judged()
    for caption in captions:
        items = checklists[caption.clip]
        verdicts = {item.number: verdict for item in items if (verdict := next(answers))}
        whole = len(verdicts) == len(items)
        sheets.append(
            Sheet(caption.model or "", caption.clip, items, verdicts, whole, caption.whole_text)
        )
    return sheets


def read_verdict(reply: str) -> Verdict | None:
    """The verdict in a judge's reply.

    A reason may follow the word, if the two agree: "No, it is not mentioned" is no `no`.
    """
    match = _ANSWER.fullmatch(reply) if len(reply) <= LONGEST_REPLY else None
    if match is None:
        return None
    verdict, reason = Verdict(re.sub("[ -]", "_", match[1].lower())), (match[2] or "").lower()
    if not re.search(r"\w", reason):
        return verdict
    denies, contradicts = bool(_DENIAL.search(reason)), "contradict" in reason
    agrees = {
        Verdict.YES: not denies and not contradicts,
        Verdict.NO: contradicts and not denies,
        Verdict.NOT_MENTIONED: denies and not re.search(r"\byes\b", reason),
    }
    return verdict if agrees[verdict] else None
