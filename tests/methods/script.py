"""A small paper, and ways to make the stand-in say one particular thing about it."""

DRAFT = """\
# Pruning Hedges with Gradient Shears

## Abstract

We prune networks with gradient shears. Accuracy rises on every task.

## 1 Method

Shears remove the weights with the smallest gradients. The threshold was tuned on the test set.
The state s2 of the optimiser is reset after pruning.

## 2 Results

Shears reach 91.2% accuracy on the garden benchmark. The baseline reaches 90.9% with default settings.
We could only afford English data, which narrows these results.

## Limitations

Our networks have at most one million weights.

## References

LeCun, Denker and Solla. Optimal brain damage. 1989.

## Appendix A Seeds

Every run was repeated with five random seeds.
"""


def long_draft(sections=24):
    body = "".join(
        f"## {n} Study\n\n"
        + " ".join(f"Trial {n}-{k} pruned another hedge and kept its shape." for k in range(25))
        + "\n\n"
        for n in range(3, 3 + sections)
    )
    return DRAFT.replace("## Limitations", body + "## Limitations")


def pointing(call, words):
    return [id for id, text in call.sentences.items() if words in text]


def raise_only(standin, *claims, cites="test set", **fields):
    """The close reading raises these, and every other source nothing."""

    def concerns(call):
        mine = claims if "Read the whole paper closely" in call.task else ()
        usual = {
            "evidence": pointing(call, cites),
            "missing": "",
            "severity": "major",
            "category": "methodology",
        }
        found = [{"claim": claim, **usual, **fields} for claim in mine] if usual["evidence"] else []
        return {"concerns": found, "none_because": "The lens does not apply."}

    standin.overrides["concerns"] = concerns
    standin.overrides["conflicts"] = lambda call: {"conflicts": [], "derived": []}
    each(standin, "defences", stance="conceded", response="It is not there.")
    each(standin, "rejoinders", action="maintain")
    each(standin, "rulings", verdict="stands", severity="major", beyond_stated="", leads=[])
    each(
        standin,
        "panel",
        items="decisions",
        action="endorse",
        members=[],
        severity="major",
        category="methodology",
    )


def each(standin, step, items=None, cites=None, **fields):
    """Gives the same answer on every concern of a step."""

    def reply(call):
        evidence = {"evidence": pointing(call, cites)} if cites else {}
        return {items or step: [{"id": id, **evidence, **fields} for id in call.labelled("Concern")]}

    standin.overrides[step] = reply
