"""The judge's and the builders' steps. Two texts match when they start with the same two words."""

import re

from tests.standin.call import script


def alike(first, second):
    return first.casefold().split()[:2] == second.casefold().split()[:2]


def pairs(call):
    findings, comments = call.labelled("Finding"), call.labelled("Comment")
    return [(int(f), int(c)) for f in findings for c in comments if alike(findings[f], comments[c])]


def one_pair_alike(call):
    return alike(*re.findall(r"^(?:Comment|Finding): (.*)$", call.task, re.MULTILINE))


@script("grade_grid")
def grade_grid(call):
    link = {"relatedness": "high", "specificity": "same", "same_issue": True}
    return {
        "comments": [
            {
                "comment": int(comment),
                "links": [{"finding": f, **link} for f, c in pairs(call) if c == int(comment)],
            }
            for comment in call.labelled("Comment")
        ]
    }


@script("match_pair")
def match_pair(call):
    return {"is_match": one_pair_alike(call)}


@script("propose_pairs")
def propose_pairs(call):
    return {"pairs": [{"finding": finding, "comment": comment} for finding, comment in pairs(call)]}


@script("grade_pair")
def grade_pair(call):
    return {"relatedness": "high" if one_pair_alike(call) else "none", "specificity": "same"}


@script("rate_findings")
def rate_findings(call):
    return {"ratings": [{"finding": int(number)} for number in call.labelled("Finding")]}


@script("explain_unmatched")
def explain_unmatched(call):
    return {"causes": [{"finding": int(number)} for number in call.labelled("Finding")]}


@script("write_flaws")
def write_flaws(call):
    paper = call.prompt.partition("<paper>\n")[2].rpartition("</paper>")[0]
    taken = call.labelled("Taken").values()
    lines = [
        line
        for line in paper.splitlines()
        if len(line) > 40 and paper.count(line) == 1 and not any(find in line for find in taken)
    ]
    count = int(re.search(r"write (\d+) flaws", call.task)[1])
    return {"flaws": [{"edits": [{"find": line, "replace": call.text(20)}]} for line in lines[:count]]}


def bullets(call):
    return re.findall(r"^- (.*)$", call.task.partition("</review>")[0], re.MULTILINE)


@script("split_reports")
def split_reports(call):
    lines = call.labelled("Line")
    starts = [int(n) for n, text in lines.items() if text.startswith(("Reviewer", "Response"))]
    ends = [start - 1 for start in starts[1:]] + [len(lines)]
    spans = [(a, b) for a, b in zip(starts, ends, strict=True) if lines[str(a)].startswith("Reviewer")]
    return {"reports": [{"first_line": first, "last_line": last} for first, last in spans]}


@script("review_comments")
def review_comments(call):
    return {"major": bullets(call), "minor": []}


@script("limitation_candidates")
def limitation_candidates(call):
    return {
        "limitations": [{"description": text, "quote": text, "confidence": 0.7} for text in bullets(call)]
    }


@script("group_comments")
def group_comments(call):
    groups = {}
    for number, text in call.labelled("Comment").items():
        group = groups.setdefault(tuple(text.casefold().split()[:2]), {"members": [], "text": text})
        group["members"].append(int(number))
    return {"groups": list(groups.values())}


@script("stated_candidates")
def stated_candidates(call):
    admitted = call.labelled("Admission").values()
    stated = [int(n) for n, text in call.labelled("Comment").items() if any(alike(text, a) for a in admitted)]
    return {"stated": stated}
