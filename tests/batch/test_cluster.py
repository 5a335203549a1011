"""A real scheduler and workers in this process. benchmarks/batch.py kills real ones."""

import pickle

import pytest

from skeptree.batch import cluster, run_batch
from skeptree.errors import InputError, SkeptreeError
from tests.batch.papers import write_papers

distributed = pytest.importorskip("distributed")


def local_cluster(**more):
    return distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, processes=False, host="127.0.0.1", dashboard_address=None, **more
    )


@pytest.fixture(autouse=True)
def no_probe_for_an_outside_address(monkeypatch):
    monkeypatch.setattr("distributed.utils._get_ip", lambda *_, **__: "127.0.0.1")


@pytest.fixture
def scheduler():
    with local_cluster(protocol="tcp") as running:
        yield running


@pytest.fixture
def options(standin, tmp_path):
    papers = write_papers(tmp_path / "in", 3)
    return {"papers": papers, "output": tmp_path / "out", "method": "close-reading", **standin.options}


def test_workers_review_the_papers_and_no_key_travels(scheduler, options, standin, monkeypatch):
    monkeypatch.setenv("SKEPTREE_API_KEY", "very-secret")
    sent, submit = [], distributed.Client.submit

    def watched(client, *arguments, **more):
        sent.append(arguments)
        return submit(client, *arguments, **more)

    monkeypatch.setattr(distributed.Client, "submit", watched)
    batch = run_batch(**options, scheduler=scheduler.scheduler_address, concurrency=7, open_papers=2)
    assert batch.complete and batch.usage.calls == len(standin.calls)
    assert [share for *_, share in sent] == [3, 3, 3] and b"very-secret" not in pickle.dumps(sent)
    assert run_batch(**options).usage.calls == len(standin.calls)  # the same settings, here or there


def test_a_worker_without_the_key_stops_the_batch(scheduler, options):
    options |= {"model": "anthropic:claude-sonnet-5-6", "base_url": None, "budget": 1}
    with pytest.raises(InputError, match=r"On a worker.*ANTHROPIC_API_KEY"):
        run_batch(**options, scheduler=scheduler.scheduler_address)


def test_tls(options, tmp_path):
    import dask

    security = distributed.Security.temporary()
    (tmp_path / "cert.pem").write_text(security.tls_ca_file)
    (tmp_path / "key.pem").write_text(security.tls_client_key)
    files = {"ca-file": "cert.pem", "client.cert": "cert.pem", "client.key": "key.pem"}
    with local_cluster(protocol="tls", security=security) as running:
        with pytest.raises(InputError, match="needs certificates"):
            run_batch(**options, scheduler=running.scheduler_address)
        with dask.config.set(
            {f"distributed.comm.tls.{key}": str(tmp_path / name) for key, name in files.items()}
        ):
            assert run_batch(**options, scheduler=running.scheduler_address).complete


def test_an_unreachable_scheduler_is_named(options, monkeypatch):
    with local_cluster(protocol="tcp") as running:
        address = running.scheduler_address
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with pytest.raises(SkeptreeError, match="Cannot reach the scheduler"):
        run_batch(**options, scheduler=address)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"scheduler": "tcp://cluster.invalid:8786"}, "must use tls"),
        ({"scheduler": "cluster.invalid:8786"}, "must use tls"),
        ({"scheduler": "ws://localhost:8786"}, "should look like"),
        ({"scheduler": "tcp://localhost:8786", "api_key": "k"}, "never sent"),
        ({"scheduler": "tcp://localhost:8786", "base_url": "http://me:pw@localhost/v1"}, "never sent"),
    ],
)
def test_an_unsafe_set_up_is_refused_before_any_connection(options, monkeypatch, more, message):
    monkeypatch.setattr(cluster, "_connect", lambda address: pytest.fail("it connected"))
    with pytest.raises(InputError, match=message):
        run_batch(**{**options, **more})
