"""The steps of `ask` and `recheck`. An objection holds one time in three, and so does each status."""

import re

from tests.standin.call import chance, script


def changed_ids(call):
    """The sentences that a recheck's task calls new or reworded."""
    listed = re.search(r"New or reworded sentences: (.*)\.", call.task)[1]
    runs = re.findall(r"s(\d+)(?: to s(\d+))?", listed)
    return [f"s{n}" for first, last in runs for n in range(int(first), int(last or first) + 1)]


@script("answer_to_author")
@script("ruling_for_author")
def answer(call):
    message = call.task.partition("<message>\n")[2].partition("\n</message>")[0]
    possible = re.findall(r"^- (answered|reinstated):", call.task, re.MULTILINE)
    holds = possible and not message.endswith("?") and chance(message) < 1 / 3
    return {"answer": call.text(120), "verdict": possible[0] if holds else "unchanged"}


@script("progress")
@script("progress_rulings")
def progress(call):
    def judgement(id, claim):
        status = ("resolved", "partly resolved", "open")[int(3 * chance(f"revised {claim}"))]
        changed = changed_ids(call)
        status = status if changed else "open"
        evidence = call.cite() if status == "open" else [call.random.choice(changed)]
        return {"id": id, "evidence": evidence, "edits": [], "explanation": call.text(60), "status": status}

    return {"judgements": [judgement(*concern) for concern in call.labelled("Concern").items()]}
