"""Small papers and reviews, built without a reader or a model."""

import hashlib

from skeptree.paper import Block, Document, assemble
from skeptree.result import (
    Absence,
    Evidence,
    Finding,
    FormSection,
    Provenance,
    Review,
    Score,
    Turn,
    Usage,
    WrittenReview,
)
from skeptree.runs import RunFolder

TEXTS = (
    "We propose a pruning rule for all neural networks. It is tested on one image data set.",
    "The baseline uses its default settings. Our method was tuned for 200 trials.",
    "Every result is the mean of five seeds. The code will be released.",
)
HOSTILE = (
    r"<script>alert(1)</script> ![x](http://127.0.0.1/x) *a* _b_ `c` ~~d~~ &amp; 5% #1 a|b "
    r"\input{secret} $\write18{x}$ ^^5c {x} $5 and $10 p<0.05 α ≤ β"
)


def paper_of(*blocks, name="paper.md", format="markdown", content=b"text", title="Pruning at Scale"):
    blocks = [Block("paragraph", b) if isinstance(b, str) else b for b in blocks or TEXTS]
    document = Document(name=name, format=format, sha256=hashlib.sha256(content).hexdigest())
    return assemble(title, [Block("heading", "1 Method"), *blocks], document)


def quote(paper, words):
    return Evidence.of(paper, next(s for s in paper.sentences.values() if words in s.text))


def finding(paper, name, *quoted, **fields):
    evidence = [quote(paper, words) for words in quoted]
    defaults = {
        "title": f"Title of {name}",
        "claim": f"Claim of {name}.",
        "fix": f"Fix of {name}.",
        "trail": [Turn(role="raiser", action="raised", evidence=evidence)],
    }
    return Finding(id=name, evidence=evidence, **(defaults | fields))


def review_of(paper, findings=(), **fields):
    run = Provenance(
        version="0.1.0",
        created="2026-01-02T03:04:05+00:00",
        model="some-model",
        method="skeptree",
        effort="quick",
    )
    return Review(**{"run": run, "paper": paper, "findings": list(findings), **fields})


def full_review():
    paper = paper_of()
    absence = Absence(
        sought="A second data set",
        searched="the whole paper",
        closest=[quote(paper, "one image")],
        shortfall="It names only one.",
    )
    findings = [
        finding(paper, "scope", "all neural", severity="major", threatens="The headline.", absence=absence),
        finding(paper, "tuning", "default settings", "200 trials", severity="major"),
        finding(paper, "code", "will be released", form="question"),
    ]
    seeds = finding(paper, "seeds", "200 trials").dismissed(
        "answered", "Five are run.", [quote(paper, "five")]
    )
    written = WrittenReview(
        venue="ICLR",
        sections=[FormSection(title="Weaknesses", text="1. Claim of scope.\n\n2. Claim of tuning.")],
        scores=[Score(name="Rating", value=4, lowest=0, highest=10, meaning="weak reject")],
    )
    usage = Usage(calls=12, input_tokens=3400, output_tokens=560, cost_usd=0.42)
    return review_of(paper, findings, dismissed=[seeds], written=written, summary="It prunes.", usage=usage)


def hostile_review(paper=None):
    paper = paper or paper_of(HOSTILE, title=HOSTILE)
    text = HOSTILE + "\x1b[2J\x00"
    bad = finding(paper, "bad", "script", title=text, claim=text, fix=text, threatens=text)
    written = WrittenReview(venue=text, sections=[FormSection(title=text, text=text)])
    return review_of(paper, [bad], summary=text, written=written)


def saved(review, path, source=None):
    folder = RunFolder(path)
    with folder.locked():
        review.paper.documents[0].path = source
        folder.keep_sources(review.paper)
        folder.save(review, {})
    return path
