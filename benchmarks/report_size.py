"""The size of report.html and the CPU time to draw it: `python benchmarks/report_size.py PDF...`."""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import skeptree
from skeptree.render.report import render_html
from tests.report.sample import sample_marks, sample_review


def main() -> None:
    megabytes, seconds = [], []
    for name in sys.argv[1:] or sys.exit(__doc__):
        review = sample_review(skeptree.read(name))
        pages = review.paper.documents[0].pages
        started = time.process_time()
        size = len(render_html(review, sample_marks(review)).encode()) / 1e6
        spent = time.process_time() - started
        megabytes.append(20 * size / pages)
        seconds.append(20 * spent / pages)
        print(f"{Path(name).name:32} {pages:3} pages {size:5.1f} MB {spent:5.1f} s")
    for unit, values in (("MB", megabytes), ("CPU seconds", seconds)):
        print(f"{unit} for 20 pages: median {statistics.median(values):.1f}, most {max(values):.1f}")


if __name__ == "__main__":
    main()
