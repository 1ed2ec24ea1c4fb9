"""One fix can be taken back, whatever else has been done to the text."""

import random

import pytest

from capreview.core.model.caption import Pass, Window
from capreview.core.model.drafts import fixing
from capreview.core.model.drafts.draft import draft_from

TEXTS = {
    " ": "A man lifts a jar from the shelf. A helicopter passes by. He sets it by two green tins.",
    "": "一个男人从架子上拿起罐子。直升机飞过头顶。他把它放在两只绿色盒旁边。",
}
MODES = ["unsupported", "omission", "wrong_detail", "timing"]


def fixes_of(draft):
    repair = draft.repair_of(draft.current)
    return [change.fix for change in repair.fixes] if repair else []


@pytest.mark.parametrize("space", TEXTS)
def test_the_other_fixes_stay_and_the_last_leaves_the_models_text(space):
    text, chance = TEXTS[space], random.Random(1)
    words = text.split() if space else list(text)
    for _ in range(60):
        draft = draft_from((Window(0, 0, text),), Pass.OVERVIEW)
        for n, place in enumerate(sorted(chance.sample(range(0, len(words), 3), 4), reverse=True)):
            start = len(space.join([*words[:place], ""]))
            end, new = start + len(words[place]), f"w{n}" if space else "甲乙丙丁"[n]
            span, typed = chance.choice([((start, end), new), ((start, start), new + space)])
            draft = fixing.settled(draft.with_changed(draft.current.spliced(span, typed)))
        for part in range(len(fixes_of(draft))):
            draft = fixing.with_only(draft, chance.choice(MODES), part)
        while before := fixes_of(draft):
            part = chance.randrange(len(before))
            draft = fixing.taken_back(draft, part)
            assert fixes_of(draft) == before[:part] + before[part + 1 :]
        assert draft.current.text == text and not draft.current.modes
