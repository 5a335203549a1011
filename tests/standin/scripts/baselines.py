"""The baselines' steps. Of their quotes, every other one is invented."""

import re

from tests.standin.call import script


def quote(call, invented):
    paper = call.prompt.partition("<paper>")[2].partition("</paper>")[0]
    words = max(call.random.sample(paper.splitlines(), 3), key=len).split()
    return call.text(15) if invented else " ".join(words[1:9])


@script("zero_shot")
@script("single_skeptic")
def limitations(call):
    count = call.most("limitations")
    return {
        "limitations": [{"description": call.text(60), "quote": quote(call, n % 2)} for n in range(count)]
    }


@script("diagnosis")
def diagnosis(call):
    weakness = {"description": call.text(60), "quote": quote(call, call.random.random() < 0.5)}
    return {"weaknesses": [weakness] if call.random.random() < 0.8 else []}


@script("full_review")
def full_review(call):
    return {"weaknesses": [call.text(60) for _ in range(4)], "rating": call.random.randint(3, 8)}


@script("leader")
def leader(call):
    refining = "\nComment: " in call.task
    if len(re.findall(r"^Leader: ", call.task, re.MULTILINE)) < (1 if refining else 2):
        return {"action": "send", "comments": []}
    count = call.random.choice([0, 1, 1, 2]) if refining else 3
    return {"action": "finish", "message": "", "comments": [call.text(60) for _ in range(count)]}
