"""Lints each paper as it is, and again with one fault planted at a time.

python benchmarks/lint.py PAPER...

Prints every finding on the unedited papers, for reading, then the share of planted faults that were found.
"""

import sys
import time
from collections import Counter

from skeptree.methods.checks import lint_paper
from skeptree.readers import read_paper

FAULTS = {
    "p too small": "The groups differed, t(28) = 1.20, p = .01.",
    "p too large": "The groups did not differ, F(2, 57) = 9.50, p = .37.",
    "absent figure": "The trend is shown in Figure 27.",
    "absent table": "Table 19 lists the scores.",
    "unresolved reference": "See Section ?? for more.",
    "leftover note": "TODO: check this.",
}


def citation_for(paper):
    if not (paper.references and paper.references[0].text.lstrip("[(")[:1].isdigit()):
        return "This was shown before (Omega et al., 2017)."
    in_brackets = any("[1" in passage.text for passage in paper.passages if passage.kind == "paragraph")
    return "This was shown before [888]." if in_brackets else "This was shown before.⁸⁸⁸"


def planted(paper, sentence):
    copy = type(paper).model_validate(paper.model_dump())
    prose = [passage for passage in copy.passages if passage.kind == "paragraph" and len(passage.text) > 200]
    prose[len(prose) // 3].text += f" {sentence}"
    return copy


def main(paths):
    found, seconds = Counter(), []
    for path in paths:
        paper = read_paper(path)
        started = time.process_time()
        claims = [finding.claim for finding in lint_paper(paper)]
        seconds.append(time.process_time() - started)
        print(path, *claims, sep="\n  ")
        for name, sentence in {**FAULTS, "absent citation": citation_for(paper)}.items():
            caught = any(finding.claim not in claims for finding in lint_paper(planted(paper, sentence)))
            found[name] += caught
            if not caught:
                print(f"  (missed when planted: {name})")
    for name, count in found.items():
        print(f"{name}: found in {count} of {len(paths)}")
    print(
        f"CPU seconds after reading: median {sorted(seconds)[len(seconds) // 2]:.2f}, most {max(seconds):.2f}"
    )


if __name__ == "__main__":
    main(sys.argv[1:])
