"""A running app, and what its pages' scripts would send it."""

import threading
import time

import httpx2
import lxml.html

from skeptree.app import App

PAPER = """# Naps and recall

## Abstract

We show that a short nap improves recall. The effect holds for everyone, at any age and in any language.

## Method

We tested twelve students on one afternoon. Half of them slept for twenty minutes. All of them then
recalled a list of thirty words. We chose the groups ourselves, by asking who felt tired.

## Results

Those who slept recalled two more words on average. We ran the study once and report no interval.
We conclude that every school should schedule naps, since the benefit is large and certain.
"""


def eventually(condition):
    for _ in range(1200):
        if result := condition():
            return result
        time.sleep(0.05)
    raise AssertionError("it never happened")


class Served:
    def __init__(self, runs, **options):
        self.app = App(runs, **options)
        self.address, self.runs = self.app.address, runs
        self.client = httpx2.Client(base_url=self.address, follow_redirects=True, timeout=60, trust_env=False)
        self._thread = threading.Thread(target=self.app.serve)
        self._thread.start()

    def close(self):
        self.client.close()
        self.app.stop()
        self._thread.join()

    def upload(self, text=PAPER, name="paper.md", to="runs"):
        reply = self.client.post(to, files={"paper": (name, text.encode())})
        return "runs/" + reply.json()["go"].rpartition("/")[2]

    def start(self, run, **choices):
        choices = {"effort": "quick", **choices}
        estimate = self.client.post(f"{run}/estimate", data=choices)
        assert estimate.status_code == 200, estimate.text
        (seal,) = lxml.html.fromstring(estimate.text).xpath("//input[@name='estimated']/@value")
        return self.client.post(f"{run}/start", data={**choices, "estimated": seal})

    def ended(self, run):
        eventually(lambda: self.client.get(f"{run}/growth").status_code == 204)
        return self.client.get(run)

    def reviewed(self, text=PAPER):
        run = self.upload(text)
        self.start(run)
        assert self.ended(run).url.path.endswith("/report")
        return run

    def folder(self, run):
        return self.runs / run.removeprefix("runs/") / "review"
