"""A batch on a real Dask scheduler and workers, on loopback, while calls fail and processes are killed.

    python benchmarks/batch.py [--papers 500]

One call in ten fails. A worker is killed a quarter of the way in, and the scheduler at three fifths. The
first budget pays for nine tenths of the papers; a higher one then finishes. Exits with 1 if a promise
is broken. The model is the stand-in, so this says nothing of the reviews' quality.
"""

import argparse
import csv
import hashlib
import json
import os
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.batch.papers import write_papers
from tests.standin import StandIn

BIN = Path(sys.executable).parent
PRICE = (2, 10)
CONCURRENCY, OPEN_PAPERS = 32, 8
MOST_GROWTH = 1.15


class Endpoint(StandIn):
    """Fails every tenth call, and keeps its own bill."""

    def __init__(self):
        super().__init__(record=False)
        self.lock = threading.Lock()
        self.received = self.failed = self.open = self.peak = 0
        self.billed = 0.0
        self.answered = Counter()

    def answer(self, call):
        with self.lock:
            self.received += 1
            self.open += 1
            self.peak = max(self.peak, self.open)
            fails = self.received % 10 == 0
        time.sleep(0.1)
        text = (429 if self.failed % 2 else 500) if fails else super().answer(call)
        with self.lock:
            self.open -= 1
            self.failed += fails
            if not fails:
                self.answered[hashlib.sha256(call.prompt.encode()).digest()] += 1
                self.billed += (len(call.prompt) // 4 * PRICE[0] + len(text) // 4 * PRICE[1]) / 1e6
        return text


class Trial:
    def __init__(self, root, papers):
        self.root, self.papers = root, papers
        self.endpoint = Endpoint().start()
        self.processes = {}
        self.memory = defaultdict(list)  # by process: (papers done, MB)
        self.log = (root / "log.txt").open("w")

    def start(self, role, *words):
        name = f"{role} {sum(name.startswith(role) for name in self.processes) + 1}"
        process = subprocess.Popen([BIN / words[0], *map(str, words[1:])], stdout=self.log, stderr=self.log)
        self.processes[name] = process
        return process

    def start_cluster(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.address = f"tcp://127.0.0.1:{port}"
        self.here = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        scheduler = self.start("scheduler", "dask", "scheduler", "--port", port, *self.here)
        workers = [self.start_worker(), self.start_worker()]
        while not _listens(port):
            time.sleep(0.5)
        return scheduler, workers

    def start_worker(self):
        scratch = ["--local-directory", self.root / "dask"]
        return self.start(
            "worker", "dask", "worker", self.address, "--no-nanny", "--nthreads", 4, *self.here, *scratch
        )

    def start_batch(self, budget):
        limits = ["--budget", budget, "--concurrency", CONCURRENCY, "--open-papers", OPEN_PAPERS]
        places = [self.root / "in", "-o", self.root / "out", "--scheduler", self.address]
        return self.start("command", "skeptree", "batch", *places, *limits, *self.model())

    def model(self):
        return [*self.endpoint.flags, "--effort", "quick", "--price", ",".join(map(str, PRICE))]

    def watch(self, command, until=float("inf")):
        """Samples memory until that share of the papers is done, or the command ends."""
        while command.poll() is None:
            done = sum(1 for _ in (self.root / "out" / ".batch" / "papers").glob("*.json"))
            for name, process in self.processes.items():
                if process.poll() is None and (rss := psutil.Process(process.pid).memory_info().rss):
                    self.memory[name].append((done, rss / 1e6))
            if done >= until * self.papers:
                break
            time.sleep(0.5)
        return command.poll()

    def cost_of_a_paper(self):
        sample = [write_papers(self.root / "one", 1), "-o", self.root / "one-out", "--budget", 10]
        self.start("sample", "skeptree", "batch", *sample, *self.model()).wait()
        cost, self.endpoint.billed = self.endpoint.billed, 0.0
        self.endpoint.answered.clear()
        self.endpoint.received = self.endpoint.failed = 0
        return cost

    def run(self):
        write_papers(self.root / "in", self.papers)
        budget = round(0.9 * self.papers * self.cost_of_a_paper(), 4)
        started = time.monotonic()
        scheduler, workers = self.start_cluster()
        command = self.start_batch(budget)
        self.watch(command, until=0.25)
        workers[0].kill()
        self.start_worker()
        self.watch(command, until=0.6)
        scheduler.kill()
        exits = [self.watch(command)]
        self.start_cluster()
        exits.append(self.watch(self.start_batch(budget)))
        billed = self.endpoint.billed
        exits.append(self.watch(self.start_batch(3 * budget)))
        seconds, calls = round(time.monotonic() - started), self.endpoint.received
        exits.append(self.watch(self.start_batch(3 * budget)))
        return {
            "exits": exits,
            "budget": budget,
            "billed_under_it": round(billed, 4),
            "billed_in_all": round(self.endpoint.billed, 4),
            "seconds": seconds,
            "calls_by_a_last_run": self.endpoint.received - calls,
        }

    def stop(self):
        for process in self.processes.values():
            process.kill()
            process.wait()
        self.endpoint.stop()

    def figures(self):
        out, endpoint = self.root / "out", self.endpoint
        with (out / "summary.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        said = [
            line.split()[-1]
            for line in (self.root / "log.txt").read_text().split("\n")
            if "] complete: " in line
        ]
        journals = [
            [line[:80] for line in path.read_text().splitlines()] for path in out.glob("*/journal.jsonl")
        ]
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return {
            "complete": sum(
                json.loads(p.read_bytes())["status"] == "complete" for p in out.glob("*/review.json")
            ),
            "rows": len({row["name"] for row in rows if row["status"] == "complete"}),
            "completed_twice": sum(n > 1 for n in Counter(said[1:]).values()),  # the first is the sample
            "journalled_twice": sum(len(keys) - len(set(keys)) for keys in journals),
            "calls": endpoint.received,
            "failed_calls": endpoint.failed,
            "calls_lost_to_kills": endpoint.answered.total() - sum(int(row["calls"]) for row in rows),
            "peak_calls": endpoint.peak,
            "cpu_seconds_a_paper": round((used.ru_utime + used.ru_stime) / self.papers, 2),
            "memory": {name: trend for name, samples in self.memory.items() if (trend := _trend(samples))},
        }


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _trend(samples):
    """Median MB in the second and last fifths of the papers that the process saw; the first is warm-up."""
    first, last = samples[0][0], samples[-1][0]
    fifths = [[mb for done, mb in samples if 5 * (done - first) // (last - first + 1) == n] for n in (1, 4)]
    if not all(fifths):
        return None
    early, late = (round(statistics.median(fifth)) for fifth in fifths)
    return {"papers": last - first, "early_mb": early, "late_mb": late}


def broken_promises(found, papers):
    settled = [trend for trend in found["memory"].values() if trend["papers"] >= 100]
    promises = {
        "lost scheduler, cap, complete, complete": found["exits"] == [1, 3, 0, 0],
        "every paper complete": found["complete"] == found["rows"] == papers,
        "exactly once": not (
            found["completed_twice"] or found["journalled_twice"] or found["calls_by_a_last_run"]
        ),
        "only calls in flight repeated": found["calls_lost_to_kills"] <= 2 * CONCURRENCY,
        "budget kept": found["billed_under_it"] <= found["budget"],
        "concurrency kept": found["peak_calls"] <= CONCURRENCY,
        "memory flat": all(trend["late_mb"] <= MOST_GROWTH * trend["early_mb"] for trend in settled),
    }
    return [promise for promise, kept in promises.items() if not kept]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--papers", type=int, default=500)
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it")
    arguments = parser.parse_args()
    os.environ.setdefault("DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED", "False")  # as docs/batch.md advises
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.keep:
            arguments.keep.mkdir()
        trial = Trial((arguments.keep or Path(scratch)).absolute(), arguments.papers)
        try:
            found = trial.run()
        finally:
            trial.stop()
        found |= trial.figures()
    broken = broken_promises(found, arguments.papers)
    print(json.dumps({"papers": arguments.papers, **found, "broken": broken}, indent=1))
    sys.exit(bool(broken))


if __name__ == "__main__":
    main()
