import asyncio
import csv
import os
import re
import shutil
import sys
import threading
import time

import pytest
from typer.testing import CliRunner

from skeptree.batch import run_batch
from skeptree.batch.folder import BatchFolder
from skeptree.batch.ledger import SharedLedger, accounts_of
from skeptree.batch.pause import PausingTogether
from skeptree.batch.summary import as_text
from skeptree.cli import build
from skeptree.errors import CapReached, InputError, ModelError
from skeptree.llm import Amount, Caps
from tests.batch.papers import write_paper, write_papers
from tests.methods.script import long_draft


@pytest.fixture
def batch(standin, tmp_path):
    def run(**options):
        standin.calls.clear()
        return run_batch(
            tmp_path / "in", tmp_path / "out", **{**standin.options, "method": "close-reading", **options}
        )

    return run


def statuses(batch):
    return [outcome.status for outcome in batch.outcomes]


def summary(tmp_path):
    with (tmp_path / "out" / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_command_reviews_a_folder_and_a_broken_paper_fails_alone(standin, tmp_path):
    write_paper(tmp_path / "in" / "a" / "paper.md", 1)
    write_paper(tmp_path / "in" / "b" / "paper.md", 2)
    (tmp_path / "in" / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    words = ["batch", str(tmp_path / "in"), "-o", str(tmp_path / "out"), "--effort", "quick", *standin.flags]

    estimate = CliRunner().invoke(build(), [*words, "--dry-run", "--price", "2,10"])
    assert "3 papers, judging by 2" in estimate.stdout and "$" in estimate.stdout
    assert not standin.calls and not (tmp_path / "out").exists()

    result = CliRunner().invoke(build(), words)
    assert result.exit_code == 3 and "3 papers: 2 complete, 1 failed." in result.stdout
    rows = summary(tmp_path)
    assert [(row["name"], row["title"]) for row in rows] == [
        ("paper", "Pivot rule 1"),
        ("paper-2", "Pivot rule 2"),
        ("broken", ""),
    ]
    assert (tmp_path / "out" / rows[1]["report"]).exists() and rows[2]["problem"]
    assert sum(int(row["calls"]) for row in rows) == len(standin.calls)
    index = (tmp_path / "out" / "index.html").read_text("utf-8")
    assert 'href="./paper-2/report.html"' in index and str(tmp_path) not in index
    assert "rating" not in rows[0] and "Rating" not in index

    standin.calls.clear()
    (tmp_path / "in" / "broken.pdf").unlink()
    assert CliRunner().invoke(build(), [*words, "--ratings"]).exit_code == 0
    assert "rating" in summary(tmp_path)[0] and not standin.calls


def test_a_second_run_does_only_what_is_missing(batch, standin, tmp_path):
    write_papers(tmp_path / "in", 4)
    batch()
    a_paper = len(standin.calls) // 4
    untouched = tmp_path / "out" / "p0000" / "review.json"
    written = untouched.stat().st_mtime_ns
    os.utime(tmp_path / "in" / "p0000.md", (1, 1))
    write_paper(tmp_path / "in" / "p0001.md", 77)
    shutil.rmtree(tmp_path / "out" / "p0002")
    write_paper(tmp_path / "in" / "a" / "p0003.md", 78)
    again = batch()
    assert again.complete and len(standin.calls) == 3 * a_paper
    assert untouched.stat().st_mtime_ns == written
    assert {o.source: o.name for o in again.outcomes}["a/p0003.md"] == "p0003-2"


def test_a_changed_setting_makes_papers_due_and_a_changed_limit_does_not(batch, standin, tmp_path):
    write_papers(tmp_path / "in", 1)
    batch()
    assert batch(concurrency=3, max_tokens=10).complete and not standin.calls
    assert batch(notes="Mind the statistics.").complete and standin.calls


def test_a_partial_paper_is_filled_in(batch, standin, tmp_path):
    write_papers(tmp_path / "in", 2)
    standin.overrides["*"] = lambda call: 400 if "rule 1" in call.prompt else None
    assert statuses(batch()) == ["complete", "partial"]
    standin.overrides.clear()
    assert batch().complete and all("rule 1" in call.prompt for call in standin.calls)


def test_a_crash_in_one_paper_spares_the_others(batch, tmp_path, monkeypatch):
    from skeptree.readers import read_paper

    write_papers(tmp_path / "in", 2)
    monkeypatch.setattr(
        "skeptree.readers.apart.read_paper", lambda s, more: read_paper(s) if s.endswith("1.md") else 1 / 0
    )
    result = batch()
    assert statuses(result) == ["failed", "complete"] and "ZeroDivisionError" in result.outcomes[0].problem


def test_a_pdf_that_kills_its_reader_fails_alone(batch, examples, tmp_path, monkeypatch):
    write_papers(tmp_path / "in", 1)
    shutil.copy(examples / "paper.pdf", tmp_path / "in" / "a.pdf")
    with monkeypatch.context() as patch:
        patch.setattr("skeptree.readers.apart.READER", [sys.executable, "-c", "import os; os.abort()"])
        result = batch(max_tokens=10**7)
    assert (
        statuses(result) == ["failed", "complete"]
        and "crashed on this paper: Abort" in result.outcomes[0].problem
    )

    (tmp_path / "pickle.py").write_text("raise SystemExit('imported from the working folder')")
    monkeypatch.chdir(tmp_path)
    assert batch().complete
    assert list((tmp_path / "out/a/source").glob("*a.pdf"))


def test_a_refused_key_stops_the_batch(batch, standin, tmp_path):
    write_papers(tmp_path / "in", 10)
    standin.overrides["*"] = lambda call: 401
    with pytest.raises(ModelError):
        batch(open_papers=2)
    assert len(standin.calls) <= 4 and {row["status"] for row in summary(tmp_path)} == {"waiting"}


def test_papers_in_a_row_with_no_answer_stop_the_batch_and_go_last_next_time(batch, standin, tmp_path):
    write_papers(tmp_path / "in", 5)
    standin.overrides["*"] = lambda call: 400 if re.search("rule [012]", call.prompt) else None
    assert statuses(batch(open_papers=1)) == ["partial"] * 3 + ["waiting"] * 2
    assert statuses(batch(open_papers=1)) == ["partial"] * 3 + ["complete"] * 2


def test_a_paper_too_large_for_the_cap_does_not_hold_up_the_others(batch, tmp_path):
    write_papers(tmp_path / "in", 2)
    (tmp_path / "in" / "a.md").write_text(long_draft(200))
    assert statuses(batch(max_tokens=100_000)) == ["partial", "complete", "complete"]


def test_a_finished_latex_paper_stays_complete_when_a_run_stops_before_it(batch, standin, tmp_path):
    body = "We sort lists with a new pivot rule, which is twice as fast as the usual one. " * 4
    write_papers(tmp_path / "in", 1)
    (tmp_path / "in" / "z.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    assert batch().complete
    write_paper(tmp_path / "in" / "p0000.md", 7)
    standin.overrides["*"] = lambda call: 401
    with pytest.raises(ModelError, match=r"stopped at p0000\.md"):
        batch(open_papers=1)
    assert [row["status"] for row in summary(tmp_path)] == ["waiting", "complete"]


def test_a_later_batch_gives_a_namesake_its_own_folder_and_a_moved_paper_its_old_one(standin, tmp_path):
    def names(folder):
        done = run_batch(tmp_path / folder, tmp_path / "out", method="close-reading", **standin.options)
        return [outcome.name for outcome in done.outcomes]

    write_paper(tmp_path / "one" / "paper.md", 1)
    write_paper(tmp_path / "two" / "paper.md", 2)
    assert names("one") + names("two") == ["paper", "paper-2"]
    (tmp_path / "two").rename(tmp_path / "moved")
    assert names("moved") + names("one") == ["paper-2", "paper"]
    assert len(standin.calls) == 2


def test_a_summary_of_the_users_own_is_not_overwritten(standin, tmp_path):
    write_paper(tmp_path / "a.md")
    (tmp_path / "summary.csv").write_text("path\na.md\n")
    with pytest.raises(InputError, match="would be overwritten"):
        run_batch(tmp_path / "summary.csv", tmp_path, **standin.options)
    assert (tmp_path / "summary.csv").read_text() == "path\na.md\n"


def test_a_pause_that_one_worker_is_asked_for_holds_back_another(tmp_path):
    async def scene():
        told, other = (PausingTogether(1, tmp_path / "pause") for _ in range(2))
        await told.acquire()
        await told.release(busy=True, pause=60)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(other.acquire(), 0.05)

    asyncio.run(scene())


def test_a_priced_model_needs_a_budget(batch, standin, tmp_path):
    write_papers(tmp_path / "in", 1)
    for options in ({"price": "2,10"}, {"model": "anthropic:unlisted", "base_url": None}):
        with pytest.raises(InputError, match="--budget"):
            batch(**options)
    assert not (tmp_path / "out").exists()


def test_the_budget_holds_over_papers_and_runs_and_a_higher_one_continues(batch, standin, tmp_path):
    write_papers(tmp_path / "in", 12)
    folder = BatchFolder(tmp_path / "out")
    for _ in range(2):
        first = batch(price="1000,1", budget=9)
        assert first.usage.cost_usd == pytest.approx(accounts_of(folder).spent.usd)
        assert first.usage.cost_usd <= 9 and {"complete", "waiting"} <= set(statuses(first))
    second = batch(price="1000,1", budget=100)
    assert second.complete and second.usage.calls == first.usage.calls + len(standin.calls)


def test_a_budget_leaves_few_papers_partial(batch, tmp_path):
    write_papers(tmp_path / "in", 1)
    a_paper = batch(price="1000,1", budget=100).usage.cost_usd
    write_paper(tmp_path / "in" / "p0000.md", 99)
    write_papers(tmp_path / "in" / "more", 16)
    ends = statuses(batch(price="1000,1", budget=16 * a_paper, open_papers=16))
    assert ends.count("complete") >= 3 and ends.count("partial") <= 3 and "waiting" in ends


def test_the_concurrency_limit_holds_over_papers(batch, standin, tmp_path):
    write_papers(tmp_path / "in", 2)
    room, crowded = threading.Semaphore(2), []

    def watch(call):
        if not room.acquire(blocking=False):
            return crowded.append(call)
        time.sleep(0.01)
        return room.release()

    standin.overrides["*"] = watch
    assert batch(method="concerns", effort="quick", concurrency=2, open_papers=2).complete
    assert not crowded


def test_the_claims_of_a_dead_process_count_as_spent_and_block_no_one(tmp_path):
    folder, caps = BatchFolder(tmp_path), Caps(tokens=100)

    async def scene():
        with folder.paper_lock("dies"):
            await SharedLedger(folder, "dies", caps).reserve(Amount(tokens=60), closing=True)
            waiting = asyncio.create_task(
                SharedLedger(folder, "b", caps).reserve(Amount(tokens=60), closing=True)
            )
            await asyncio.sleep(0.01)
            assert not waiting.done()
        with pytest.raises(CapReached):
            await waiting

    with folder.locked():
        asyncio.run(scene())
    assert accounts_of(folder).spent.tokens == 60 and not accounts_of(folder).claims


def test_two_batches_cannot_share_a_folder(batch, tmp_path):
    write_papers(tmp_path / "in", 1)
    with BatchFolder(tmp_path / "out").locked(), pytest.raises(InputError, match="Another batch"):
        batch()


def test_titles_and_names_stay_text(batch, tmp_path):
    write_paper(tmp_path / "in" / "@a #1 <b>.md", title="=SUM(1) naïve `<script>`")
    batch()
    [row] = summary(tmp_path)
    assert row["title"].startswith("'=SUM(1) naïve") and row["name"] == "'@a #1 _b_"
    index = (tmp_path / "out" / "index.html").read_text("utf-8")
    assert "<script>" not in index and "<b>" not in index and "./%40a%20%231%20_b_/report.html" in index


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("-1+2", "'-1+2"),
        (" =A1", "' =A1"),
        ("a;=A1", "a;'=A1"),
        ("0012", "'0012"),
        ("1e5", "'1e5"),
        ("a-b", "a-b"),
    ],
)
def test_a_cell_that_a_spreadsheet_would_change_gets_an_apostrophe(cell, text):
    assert as_text(cell) == text
