"""CPU time and memory of the PDF reader.

    python benchmarks/reading.py [PDF...]

Prints the CPU time a page for each PDF (by default the text PDFs in ../shared/data/papers/pdf), then time
and memory for a generated two-column paper of 50 to 500 pages. Exits with 1 if a text page costs more than
50 ms on average, or if 500 pages cost over a third more a page than 100.
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pypdfium2

sys.path.insert(0, str(Path(__file__).parents[1]))

from skeptree.readers.pdf import read_pdf
from tests.readers.pdf.builder import write
from tests.readers.pdf.manuscript import Layout, Manuscript

BUDGET_MS = 50
LENGTHS = (50, 100, 250, 500)
REPEATS = 3


def has_text(path: Path) -> bool:
    with pypdfium2.PdfDocument(path) as pdf:
        return bool(pdf[0].get_textpage().count_chars())


def read_once(path: Path) -> tuple[int, float]:
    start = time.process_time()
    pages = read_pdf(path).documents[0].pages or 0
    return pages, time.process_time() - start


def peak_megabytes() -> float:
    """On Linux, ru_maxrss starts from the parent's peak, so the kernel's own figure is read."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2


def time_and_memory(path: Path) -> tuple[float, float]:
    before = peak_megabytes()
    return read_once(path)[1], peak_megabytes() - before


def real_papers(paths: list[Path]) -> bool:
    all_pages, all_seconds = 0, 0.0
    for path in filter(has_text, paths):
        pages, seconds = min(read_once(path) for _ in range(REPEATS))
        all_pages, all_seconds = all_pages + pages, all_seconds + seconds
        print(f"{path.name:32} {pages:4} pages {1000 * seconds / pages:5.0f} ms a page")
    if not all_pages:
        print("No real papers: name some PDFs.")
        return True
    print(f"{'all':32} {all_pages:4} pages {1000 * all_seconds / all_pages:5.0f} ms a page\n")
    return 1000 * all_seconds / all_pages <= BUDGET_MS


def long_papers() -> bool:
    sheets = Manuscript(Layout(numbers="acl", floats=True, paragraphs=1250)).sheets
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        for pages in LENGTHS:
            assert pages <= len(sheets)
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                path = write(Path(folder) / "long.pdf", sheets[:pages])
                seconds, megabytes = fresh.submit(time_and_memory, path).result()
            costs[pages] = (1000 * seconds / pages, megabytes / pages)
            print(f"{pages:4} pages {seconds:5.1f} s {megabytes:5.0f} MB", end="")
            print("   a page: {:.0f} ms, {:.2f} MB".format(*costs[pages]))
    linear = all(long <= 4 / 3 * short for long, short in zip(costs[500], costs[100], strict=True))
    return linear and costs[500][0] <= BUDGET_MS


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pdfs", nargs="*", type=Path)
    shared = sorted((Path(__file__).parents[2] / "shared/data/papers/pdf").glob("*.pdf"))
    results = [real_papers(parser.parse_args().pdfs or shared), long_papers()]
    sys.exit(not all(results))
