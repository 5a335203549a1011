"""The steps of a review, at realistic lengths. Every width is used, and about two concerns in three survive."""

import re

from tests.standin.call import chance, script

ANSWER, SYNTHESIS, TURN = 250, 400, 100  # tokens
FOLLOW_UP_RATE = 0.38
CONTESTED, FALLS, WITHDRAWN = 0.5, 1 / 3, 0.14  # shares of concerns, each within the one before


@script("survey")
def survey(call):
    admissions = [id for id, text in call.sentences.items() if re.search("limitation|future work", text)]
    return {"summary": call.text(110), "field": "machine-learning", "admissions": admissions[:8]}


@script("subquestions")
def subquestions(call):
    return {"questions": [call.text(30, "?") for _ in range(call.most("questions"))]}


@script("splits")
def splits(call):
    return {"splits": [{"id": id, **subquestions(call)} for id in call.labelled("Question")]}


@script("answers")
def answers(call):
    asked = call.labelled("Question")
    return {"answers": [{"id": id, "evidence": call.cite(3), "answer": call.text(ANSWER)} for id in asked]}


@script("synthesis")
def synthesis(call):
    count = call.most("follow_ups") if call.random.random() < FOLLOW_UP_RATE else 0
    return {
        "answer": call.text(SYNTHESIS),
        "evidence": call.cite(4),
        "follow_ups": [call.text(30, "?") for _ in range(count)],
    }


@script("concerns")
def concerns(call):
    lens = re.search(r"Role: the (scope|methodology|theoretical|reproducibility|fairness) skeptic", call.task)
    raised = [
        {
            "claim": call.text(TURN * 0.7),
            "threatens": call.text(TURN * 0.3),
            "missing": call.text(8, "") if call.random.random() < 0.4 else "",
            "category": lens and lens[1],
        }
        for _ in range(call.most("concerns"))
    ]
    return {"concerns": raised, "none_because": ""}


@script("defences")
def defences(call):
    def stance(claim):
        return "conceded" if chance(claim) >= CONTESTED else "stated" if chance(claim) < 0.06 else "answered"

    heard = call.labelled("Concern").items()
    return {
        "defences": [{"id": id, "response": call.text(TURN), "stance": stance(claim)} for id, claim in heard]
    }


@script("rejoinders")
def rejoinders(call):
    def rejoinder(id, claim):
        action = "withdraw" if chance(claim) < WITHDRAWN else "maintain"
        unchanged = dict.fromkeys(("claim", "threatens", "fix", "title", "missing"), "")
        return {"id": id, "response": call.text(TURN), "action": action, **unchanged}

    return {"rejoinders": [rejoinder(*concern) for concern in call.labelled("Concern").items()]}


@script("rulings")
@script("given_rulings")
def rulings(call):
    def ruling(id, claim):
        stands = chance(claim) >= FALLS
        return {
            "id": id,
            "reasoning": call.text(TURN),
            "verdict": "stands" if stands else "stated" if chance(claim) < 0.06 else "answered",
            "beyond_stated": "",
            "leads": [call.text(20) for _ in range(call.most("leads") * stands)],
        }

    return {"rulings": [ruling(*concern) for concern in call.labelled("Concern").items()]}


@script("panel")
def panel(call):
    waiting = re.findall(r"^Concern (\w+) \(\S+ (\w+), (\w+)", call.task, re.MULTILINE)
    call.random.shuffle(waiting)
    decisions = []
    while waiting:
        id, category, severity = waiting.pop()
        members = [waiting.pop()[0]] if waiting and call.random.random() < 0.2 else []
        wording = {"title": None, "claim": call.text(TURN), "fix": None}
        decisions.append(
            {
                "id": id,
                "members": members,
                "action": "merge" if members else "downgrade" if call.random.random() < 0.15 else "endorse",
                "category": category,
                "severity": severity,
                **(wording if members else dict.fromkeys(wording, "")),
                "ground": "none",
                "evidence": [],
            }
        )
    return {
        "decisions": sorted(decisions, key=lambda d: d["severity"] != "major" or d["action"] == "downgrade")
    }


@script("ranking")
def ranking(call):
    return {"order": list(call.labelled("Concern"))}


@script("review")
def review(call):
    labels = list(call.labelled("Finding"))
    scales = {
        name: [float(point.split()[0]) for point in points.split("; ") if re.match(r"\d", point)]
        for name, points in re.findall(r"^Scale (.+?): (.*)$", call.task, re.MULTILINE)
    }
    return {
        "summary": call.text(150),
        "weaknesses": [{"findings": [label], "text": call.text(90)} for label in labels[:5]],
        "questions": [{"findings": [label], "text": call.text(40, "?")} for label in labels[5:8]],
        "ethics": "",
        "scores": [{"scale": name, "value": call.random.choice(values)} for name, values in scales.items()],
    }


@script("points")
def points(call):
    lines = call.task.partition("<reviews>\n")[2].partition("\n</reviews>")[0].split("\n")
    numbered = [([int(n) for n in re.findall(r"(?:^| )\[(\d+)\] ", line)], line) for line in lines]
    return {
        "points": [
            {"sentences": numbers, "restated": ""} for numbers, line in numbered if len(line.split()) > 4
        ],
        "other": [number for numbers, line in numbered if len(line.split()) <= 4 for number in numbers],
    }
