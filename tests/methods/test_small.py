"""A small model's probes and its defence, on the stand-in."""

import asyncio
from types import SimpleNamespace

import pytest

from skeptree.methods.concerns.attending import attended
from skeptree.methods.concerns.weighing import weigh
from skeptree.readers import read_paper
from skeptree.result import Finding
from tests.methods.script import DRAFT, long_draft, pointing

ON_TEST_DATA = "Settings were chosen on the test data"


@pytest.fixture(autouse=True)
def small(standin):
    standin.options["model"] = "tiny-3b"
    standin.overrides["weaknesses"] = lambda call: {"weaknesses": []}
    standin.overrides["asked"] = lambda call: {"question": "What does the paper say about it?"}


def answer_with(standin, words):
    def answered(call):
        return {"gives_it": "yes" if words in call.prompt.rpartition("Sentence: ")[2] else "no"}

    standin.overrides["answered"] = answered


def fault_only(standin, fault, points_at):
    def examined(call):
        answer = fault if fault in call.task else "The excerpts are not about this"
        return {"answer": answer, "weakness": "The threshold was tuned on the test set, which inflates it."}

    standin.overrides["found"] = lambda call: {"evidence": pointing(call, points_at)}
    standin.overrides["examined"] = examined


def test_a_probe_raises_its_fault_on_the_sentences_found_and_they_do_not_answer_it(standin, review):
    fault_only(standin, ON_TEST_DATA, "test set")
    answer_with(standin, "test set")
    result = review(method="concerns")
    (finding,) = result.findings
    assert (finding.title, finding.form, finding.source) == (ON_TEST_DATA, "claim", "skeptic:methodology")
    assert finding.evidence[0].quote == "The threshold was tuned on the test set."
    assert not result.gaps
    assert all("<paper>" not in call.prompt for call in standin.calls_to("examined"))


def test_a_fault_needs_sentences_that_could_show_it(standin, review, draft):
    draft.write_text(DRAFT.replace("on the test set", "with care"), encoding="utf-8")
    fault_only(standin, ON_TEST_DATA, "with care")
    assert review(method="concerns").findings == []
    assert not any("narrow group" in call.task for call in standin.calls)


def test_a_number_that_only_the_abstract_gives_meets_the_closest_results(standin, review, draft):
    draft.write_text(DRAFT.replace("on every task", "4.5 points over the baseline"), encoding="utf-8")
    fault_only(standin, "The abstract's number differs from the results", "Shears remove")
    (finding,) = [finding for finding in review().findings if finding.source == "contradictions"]
    quotes = " ".join(quote.quote for quote in finding.evidence)
    assert all(number in quotes for number in ("4.5", "91.2", "90.9"))


@pytest.mark.parametrize(
    ("concern", "cited", "reason"),
    [
        ("The number of random seeds is not reported.", "five random seeds", "answered"),
        ("The number of random seeds is not reported.", "no such sentence", None),
        ("The networks are tiny, with few weights.", "one million", "stated"),
        ("The threshold was tuned on the test set, which is not fair.", "test set", None),
    ],
)
def test_what_dismisses_a_concern(standin, check, concern, cited, reason):
    answer_with(standin, cited)
    result = check([concern])
    assert [fallen.reason for fallen in result.dismissed] == ([reason] if reason else [])
    assert len(result.findings) == (reason is None)
    assert all(cited in fallen.evidence[0].quote for fallen in result.dismissed)
    assert all(concern not in call.prompt for call in standin.calls_to("answered"))


def test_attention_searches_every_part_and_discounts_what_any_comment_draws(draft):
    draft.write_text(long_draft(), encoding="utf-8")
    paper, parts = read_paper(draft), set()

    async def attention(passages, query):
        parts.add("".join(passages))
        return [
            0.9 * ("We prune" in text) + 0.1 * ("seeds" in text and "seeds" in query) for text in passages
        ]

    judge = SimpleNamespace(attention=attention, facts=SimpleNamespace(context=8000))
    ranked = asyncio.run(attended(SimpleNamespace(paper=paper, judge=judge), "How many seeds?"))
    assert "five random seeds" in ranked[0].text
    assert len(parts) > 3
    assert max(map(len, parts)) < 8200
    assert len(ranked) == sum(s.passage.kind not in ("reference", "front") for s in paper.sentences.values())


def test_likelihoods_dismiss_a_given_concern_sooner_than_one_of_our_own(draft):
    paper = read_paper(draft)
    seeds = next(sentence for sentence in paper.sentences.values() if "seeds" in sentence.text)

    async def ask(request):
        return request.reply(question="How many seeds were used?")

    async def losses(pairs):
        return [(1 if "five random" in text else 9) if word == " yes" else 0.5 for text, word in pairs]

    facts = SimpleNamespace(attention=False, likelihoods=True)
    job = SimpleNamespace(
        judge=SimpleNamespace(ask=ask, losses=losses, facts=facts),
        stated=[],
        sentences_behind=lambda evidence: [],
        closest=lambda query, count: [paper.sentences["s1"], seeds],
    )
    given, own = (
        asyncio.run(weigh(job, Finding(id="f", claim="No seeds are given.", source=source)))
        for source in ("given", "questions")
    )
    assert (given.outcome, given.passages, own.outcome) == ("answered", [seeds], "stands")


@pytest.mark.parametrize(("severity", "outcome"), [("minor", "answered"), ("major", "stands")])
def test_a_small_models_word_does_not_answer_a_major_finding(draft, severity, outcome):
    async def ask(request):
        return SimpleNamespace(question="How many seeds were used?", gives_it="yes")

    job = SimpleNamespace(
        judge=SimpleNamespace(ask=ask, facts=SimpleNamespace(attention=False, likelihoods=False)),
        stated=[],
        sentences_behind=lambda evidence: [],
        closest=lambda query, count: [read_paper(draft).sentences["s1"]],
    )
    concern = Finding(id="f", claim="No seeds are given.", source="questions", severity=severity)
    assert asyncio.run(weigh(job, concern)).outcome == outcome


def test_a_probes_finding_is_not_merged_into_one_that_is_only_worded_alike(standin, review):
    fault_only(standin, ON_TEST_DATA, "test set")
    answer_with(standin, "no such sentence")
    weakness = "The threshold was tuned on one small set, which narrows it."
    standin.overrides["weaknesses"] = lambda call: {
        "weaknesses": [{"weakness": weakness, "evidence": pointing(call, "test set")}]
    }
    (finding,) = [finding for finding in review().findings if finding.title == ON_TEST_DATA]
    assert finding.merged == []
