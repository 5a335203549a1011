"""The checks. Most figures raise nothing, and the literature skeptic cites what it was shown."""

import re

from tests.standin.call import script
from tests.standin.scripts import review


@script("conflicts")
def conflicts(call):
    found = [
        {"claim": call.text(70), "printed": "", "formula": ""} for _ in range(min(2, call.most("conflicts")))
    ]
    sums = [
        {"what": call.text(6, ""), "printed": "3", "formula": "1 + 2"} for _ in range(call.most("derived"))
    ]
    return {"conflicts": found if len(call.sentences) > 1 else [], "derived": sums}


@script("sights")
def sights(call):
    concern = {"picture": 1, "claim": call.text(70), "missing": ""}
    return {"shows": call.text(100), "concerns": [concern] if call.random.random() < 0.3 else []}


@script("searches")
def searches(call):
    return {"queries": [call.text(8, "") for _ in range(3)]}


@script("concerns")  # wraps the usual script, which the import above has already registered
def concerns(call):
    reply = review.concerns(call)
    if labels := re.findall(r"^\[W\d+\]", call.task, re.MULTILINE):
        for concern in reply["concerns"]:
            concern["claim"] = f"{call.random.choice(labels)} {concern['claim']}"
    return reply
