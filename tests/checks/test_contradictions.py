from skeptree.paper import Block
from skeptree.result import Dismissed
from tests.checks.papers import paper_of

ABSTRACT = Block("abstract", "Accuracy rises by 9.2 points, a relative gain of 7.7%.")
TABLE = Block("table", "Baseline | 80.1\nOurs | 86.3")
PAPER = paper_of(ABSTRACT, TABLE)


def conflict(printed="", formula="", evidence=("s1", "s2", "s3")):
    return {"evidence": list(evidence), "claim": "The gain is wrong.", "printed": printed, "formula": formula}


def run(check, standin, conflicts=(), derived=()):
    standin.overrides["conflicts"] = lambda call: {"conflicts": list(conflicts), "derived": list(derived)}
    return check("contradictions", PAPER)[1]


def test_a_mismatch_is_computed_and_quotes_both_places(check, standin):
    [concern] = run(check, standin, [conflict("9.2", "86.3 - 80.1")])
    assert not isinstance(concern, Dismissed)
    assert concern.claim.endswith("Computed: 86.3 - 80.1 = 6.2.")
    assert [quote.quote for quote in concern.evidence] == [ABSTRACT.text, "Baseline | 80.1", "Ours | 86.3"]
    assert len(standin.calls) == 1


def test_what_is_not_borne_out_is_asked_again_and_then_dismissed(check, standin):
    faulty = [
        conflict("7.7", "(86.3 - 80.1) / 80.1 * 100"),
        conflict("9.2", "84.4 - 80.1"),
        conflict(evidence=["s1"]),
    ]
    agreeing, invented, one_sided = run(check, standin, faulty)
    assert "agrees with 7.7" in agreeing.explanation
    assert "does not print" in invented.explanation
    assert "both" in one_sided.explanation
    assert "agrees with 7.7" in standin.calls[1].task


def test_code_finds_the_wrong_one_among_derived_numbers(check, standin):
    sums = [("9.2", "86.3 - 80.1"), ("7.7", "(86.3 - 80.1) / 80.1 * 100"), ("9.2", "a lot")]
    derived = [{"evidence": ["s1", "s3"], "what": "the gain", "printed": p, "formula": f} for p, f in sums]
    [concern] = run(check, standin, derived=derived)
    assert concern.claim.startswith("The paper gives 9.2 for the gain")


def test_each_part_of_a_long_paper_is_compared_with_the_abstract_and_conclusion(check, standin):
    body = [f"Paragraph {n} says rather little, at some length. " * 8 for n in range(60)]
    paper = paper_of(ABSTRACT, *body, Block("heading", "5 Conclusion"), "We always win.")
    job, _ = check("contradictions", paper, context=4096)
    assert len(standin.calls) == len(job.windows) > 2
    assert all({ABSTRACT.text, "We always win."} <= set(call.sentences.values()) for call in standin.calls)


def test_a_failed_call_is_a_gap(check, standin):
    standin.overrides["conflicts"] = lambda call: "no JSON here"
    job, concerns = check("contradictions", PAPER)
    assert (concerns, [gap.step for gap in job.gaps]) == ([], ["contradictions"])
