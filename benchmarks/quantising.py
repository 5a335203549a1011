"""Whether `skeptree check` is less accurate in int8: the embedded model on the same concerns, both ways.

    python -m benchmarks.quantising FOLDER

Needs ../shared for the papers and their labelled concerns. It resumes from what FOLDER holds.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean

from scipy.stats import binomtest

import skeptree
from benchmarks.cost import SHARED, SKEPTREE
from skeptree.evaluation.benchmarks.check import Labelled
from skeptree.evaluation.data.files import read_lines
from skeptree.llm.local.hardware import PRECISION_VARIABLE, cpu_float

LABELS = SHARED / "data/labels/concerns.jsonl"


def rightly_sorted(precision, folder, concerns):
    """For each concern, whether it was kept if it stands and dismissed if not."""
    words = ["eval", "check", "run", SHARED / "data/reviewed", LABELS, "-o", folder, "--model", "local"]
    environment = {**os.environ, PRECISION_VARIABLE: precision}
    subprocess.run([*SKEPTREE, *words], env=environment, stdout=subprocess.DEVNULL, check=True)
    checks = {paper: skeptree.load(folder / "checks" / paper) for paper in {one.paper for one in concerns}}
    kept = [any(finding.id == one.id for finding in checks[one.paper].findings) for one in concerns]
    right = [was_kept == (one.label == "stands") for one, was_kept in zip(concerns, kept, strict=True)]
    settled, standing = (
        [hit for one, hit in zip(concerns, right, strict=True) if (one.label == "stands") == stands]
        for stands in (False, True)
    )
    print(
        f"{precision}: dismissed {sum(settled)} of {len(settled)} settled concerns, kept {sum(standing)} of "
        f"{len(standing)} standing ones; balanced accuracy {mean([mean(settled), mean(standing)]):.2f}",
        flush=True,
    )
    return right


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not LABELS.exists():
        sys.exit(f"Skipped: {LABELS} is absent.")
    concerns = read_lines(LABELS, Labelled)
    whole = str(cpu_float()).removeprefix("torch.")
    pairs = list(
        zip(*(rightly_sorted(name, folder / name, concerns) for name in ("int8", whole)), strict=True)
    )
    gained, lost = pairs.count((True, False)), pairs.count((False, True))
    chance = binomtest(gained, gained + lost).pvalue if gained + lost else 1
    print(f"Only int8 is right on {gained}, and only {whole} on {lost} (sign test, p = {chance:.2f}).")


if __name__ == "__main__":
    main()
