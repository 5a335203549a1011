"""CPU time to read each source format at 50 and 500 pages, pandoc's time included.

python benchmarks/read_sources.py
"""

import os
import tempfile
from pathlib import Path

import pypandoc

from skeptree.readers import read_paper

FORMATS = {"md": "gfm", "tex": "latex", "docx": "docx", "html": "html", "xml": "jats"}
PARAGRAPH = "We train the *model* on $x_i^2$ examples and report its accuracy after the last epoch. " * 7
TABLE = "| Method | Score |\n|---|---|\n" + "| Ours | 88.4 |\n" * 6


def pages(count: int) -> str:
    """Each has a heading, about 500 words, 35 formulas and a table."""
    return "".join(f"# Section {n}\n\n" + f"{PARAGRAPH}\n\n" * 5 + f"{TABLE}\n" for n in range(count))


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main() -> None:
    print("format  ms a page at 50 and 500 pages")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, writer in FORMATS.items():
            path, times = Path(folder) / f"paper.{suffix}", []
            for count in (1, 50, 500):  # the first pays for imports
                options = ["--standalone", "--mathml", "--metadata=title:Benchmark"]
                pypandoc.convert_text(pages(count), writer, "markdown", options, outputfile=path)
                start = cpu_seconds()
                read_paper(path)
                times.append(1000 * (cpu_seconds() - start) / count)
            print(f"{suffix:6} {times[1]:5.0f} {times[2]:5.0f}", flush=True)


if __name__ == "__main__":
    main()
