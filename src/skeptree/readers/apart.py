"""Reads a PDF in a process of its own, so that one which crashes PDFium or exhausts the memory fails alone."""

import pickle
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from skeptree.errors import InputError
from skeptree.paper import Paper
from skeptree.readers import read_paper
from skeptree.readers.formats import SUFFIXES

# Not multiprocessing, which would run the caller's script again. -P: import nothing from the working folder.
READER = [sys.executable, "-P", "-m", __name__]
PATIENCE = 3600  # seconds; OCR of a long scan takes many minutes


def read_apart(sources: Sequence[str]) -> Paper:
    """The paper, then its supplements. An arXiv id, or a file with no known suffix, may be a PDF."""
    if all(SUFFIXES.get(Path(source).suffix.lower(), "pdf") != "pdf" for source in sources):
        return read_paper(sources[0], sources[1:])
    try:
        done = subprocess.run(
            [*READER, *sources], input=b"", capture_output=True, timeout=PATIENCE, check=False
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"The reader was stopped after {PATIENCE // 60} minutes on this paper.") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = signal.strsignal(-done.returncode) if done.returncode < 0 else said
        raise InputError(f"The reader crashed on this paper: {cause or f'exit status {done.returncode}'}.")
    read: Paper | InputError = pickle.loads(done.stdout)
    if isinstance(read, InputError):
        raise read
    return read


def _serve(sources: Sequence[str]) -> Paper | InputError:
    try:
        return read_paper(sources[0], sources[1:])
    except InputError as refusal:
        return refusal


if __name__ == "__main__":
    pickle.dump(_serve(sys.argv[1:]), sys.stdout.buffer)
