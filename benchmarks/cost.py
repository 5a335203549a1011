"""What one review asks of a model: calls, billed tokens and depth, on the stand-in endpoint.

    python -m benchmarks.cost [--all]

Needs ../shared for the paper and the meter. --all adds the other methods and efforts, and longer papers.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.standin import StandIn

SHARED = Path(__file__).parents[2] / "shared"
PAPERS = SHARED / "data/reviewed/papers_mmd"
PAPER = PAPERS / "QQYpgReSRk.mmd"
SKEPTREE = [sys.executable, "-m", "skeptree"]
TOKENS_A_SECOND, SPED_UP = 50, 10


class Paced(StandIn):
    """Takes as long over a reply as a model would, sped up."""

    began = ended = 0.0

    def answer(self, call):
        self.began = self.began or time.monotonic()
        text = super().answer(call)
        time.sleep(len(text) / 4 / TOKENS_A_SECOND / SPED_UP)
        self.ended = time.monotonic()
        return text


def metered(
    label: str, paper: Path, *flags: str, kind: type[StandIn] = StandIn, delay: float = 0.5
) -> StandIn:
    server = kind().start()
    with tempfile.TemporaryDirectory() as folder:
        meter = [
            sys.executable,
            str(SHARED / "tools/meter.py"),
            f"--delay={delay}",
            "--upstream-port",
            str(server.server_port),
            "--",
        ]
        review = ["review", str(paper), "-o", folder, "--model", "standin", "--base-url", "{url}"]
        done = subprocess.run(
            [*meter, *SKEPTREE, *review, "--concurrency", "64", *flags],
            capture_output=True,
            text=True,
            check=True,
        )
        written = json.loads((Path(folder) / "review.json").read_bytes())["usage"]["output_tokens"]
    server.stop()
    print(f"{label:28}", {**json.loads(done.stdout.splitlines()[-1]), "written": written}, flush=True)
    return server


def profile(server: StandIn) -> None:
    calls, carrying, own = Counter[str](), Counter[str](), Counter[str]()
    for call in server.calls:
        calls[call.step] += 1
        carrying[call.step] += "</paper>" in call.prompt
        own[call.step] += len(call.task) // 4
    print(f"  {'step':16} calls  with the paper  tokens besides the paper")
    for step, tokens in own.most_common():
        print(f"  {step:16} {calls[step]:5} {carrying[step]:15} {tokens:25,}")


def lengthened(times: int, folder: Path) -> Path:
    """The paper with others' text as appendices, so that nothing in it repeats."""
    text = PAPER.read_text(encoding="utf-8")
    others = "\n\n".join(
        path.read_text(encoding="utf-8") for path in sorted(PAPERS.iterdir()) if path != PAPER
    )
    path = folder / f"times-{times}.mmd"
    path.write_text(f"{text}\n\n{others[: len(text) * (times - 1)]}", encoding="utf-8")
    return path


def help_seconds() -> float:
    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*SKEPTREE, "--help"], capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return statistics.median(once() for _ in range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true")
    everything = parser.parse_args().all
    if not PAPER.exists():
        sys.exit(f"Skipped: {PAPER} is absent.")
    profile(metered("default, standard", PAPER))
    paced = metered("the same, paced", PAPER, kind=Paced, delay=0)
    print(f"At {TOKENS_A_SECOND} tokens a second it takes {(paced.ended - paced.began) * SPED_UP:.0f} s")
    print(f"--help takes {help_seconds():.2f} s of CPU")
    if not everything:
        return
    for effort in ("quick", "deep"):
        metered(f"default, {effort}", PAPER, "--effort", effort)
    for method in ("close-reading", "treereview", "concerns"):
        metered(method, PAPER, "--method", method)
    with tempfile.TemporaryDirectory() as folder:
        for times in (3, 10):
            metered(f"{times} times as long", lengthened(times, Path(folder)))


if __name__ == "__main__":
    main()
