"""The runner and its files: resuming, refusing, and the same results on any workers."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from alteach import Learner, compare
from alteach.cli import main
from alteach.replication import Results, baram_folds, reproduce, store, tuned_svm
from alteach.replication.baram.runs import BaramRun
from alteach.replication.cluster import run_on
from alteach.replication.experiment import Study
from alteach.replication.studies import STUDIES
from alteach.strategies import Comb, Random, Simple

VERSION_1 = Path(__file__).parent / "results-v1"
RUNS = [
    BaramRun("heart", strategy.name, 3, strategy, budget=12, curves=True)
    for strategy in (Random(), Simple(), Comb())
]


def contents(folder):
    """Every record but its time, by file."""
    return {
        path.relative_to(folder): [r | {"seconds": 0} for r in store.read(path)[1].values()]
        for path in folder.rglob("*.jsonl")
    }


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return reproduce(RUNS, tmp_path_factory.mktemp("plain"), progress=False)


@pytest.fixture
def copy(plain, tmp_path):
    return shutil.copytree(plain.folder, tmp_path / "copy")


@pytest.fixture
def small_study(monkeypatch):
    study = Study("small", "", RUNS, lambda r: f"{r.deficiency('heart', 'COMB')}")
    monkeypatch.setitem(STUDIES, "small", study)


def test_results_equal_a_plain_comparison(plain):
    def learners(fold):
        return {r.name: Learner(tuned_svm(fold), r.strategy, buffer=3) for r in RUNS}

    expected = compare(baram_folds("heart", 3), learners, budget=12, progress=False)
    found = plain.comparison("heart", list(expected.accuracy))
    for name in ("SIMPLE", "COMB"):
        assert found.accuracy[name].tolist() == expected.accuracy[name].tolist()
        assert found.n_labels[name].tolist() == expected.n_labels[name].tolist()
        assert plain.deficiency("heart", name) == pytest.approx(
            expected.deficiency(name), abs=1e-5
        )
    lead = expected.deficiency("COMB").value - expected.deficiency("SIMPLE").value
    assert plain.difference("heart", "COMB", "SIMPLE").value == pytest.approx(lead, 1e-4)


def test_a_line_cut_short_is_run_again_and_nothing_else(plain, copy):
    path = store.path_of(copy, RUNS[1].key)
    whole = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(whole)[:-20])
    assert list(Results(copy).records("heart", "SIMPLE")) == [0, 1]
    assert Results(copy).gaps("heart", ["SIMPLE"]).shape == (2, 2)
    reproduce(RUNS, copy, progress=False)
    lines = path.read_bytes().splitlines(keepends=True)
    assert lines[:-1] == whole[:-1]
    assert contents(copy) == contents(plain.folder)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_goes_on_after_a_real_stop(tmp_path, stop, status):
    command = [sys.executable, "-m", "alteach.cli", "reproduce", "table8", "--jobs", "1"]
    process = subprocess.Popen(
        [*command, "--folder", tmp_path / "stopped"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    banana = STUDIES["table8"].experiments[0]
    try:
        while len(store.finished(tmp_path / "stopped", banana)) < 1:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        process.send_signal(getattr(signal, stop))
        said = process.communicate()[1].decode()
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    assert process.returncode == status
    assert ("same command" in said) == (stop == "SIGINT")

    before = store.finished(tmp_path / "stopped", banana)
    longer = replace(banana, folds=len(before) + 2)
    for folder in ("stopped", "straight"):
        reproduce([longer], tmp_path / folder, progress=False)
    assert contents(tmp_path / "straight").items() <= contents(tmp_path / "stopped").items()
    lines = store.path_of(tmp_path / "stopped", banana.key).read_bytes().splitlines()
    assert [json.loads(line) for line in lines[1:-2]] == list(before.values())


def test_two_processes_give_the_same_results(plain, tmp_path):
    reproduce(RUNS, tmp_path, n_jobs=2, progress=False)
    assert contents(tmp_path) == contents(plain.folder)


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


def on(cluster, folder):
    address = cluster.scheduler_address
    return main(["reproduce", "small", "--dask", address, "--folder", str(folder)])


@pytest.mark.slow
@pytest.mark.usefixtures("small_study")
def test_a_dask_cluster_gives_the_same_results(plain, cluster, tmp_path):
    assert on(cluster, tmp_path) == 0
    assert cluster.scheduler.n_tasks >= 12
    assert contents(tmp_path) == contents(plain.folder)


@pytest.mark.slow
@pytest.mark.usefixtures("small_study")
def test_workers_with_other_code_are_refused(cluster, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("alteach.replication.cluster.CODE", "another digest")
    assert on(cluster, tmp_path) == 1
    assert "runs other code" in capsys.readouterr().err
    assert contents(tmp_path) == {}


@pytest.mark.slow
def test_a_task_that_dask_gives_up_on_ends_the_run(cluster):
    cluster.scheduler.allowed_failures = 0
    with cluster.get_client() as client, pytest.raises(ValueError, match="KilledWorker"):
        list(run_on(client, os._exit, [(1,)]))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"buffer": 0}, "buffer"),
        ({"budget": 5}, "budget"),
        ({"strategy": Comb(0.1)}, "alpha"),
    ],
)
def test_other_settings_are_refused_before_any_work(plain, copy, change, named):
    other = replace(RUNS[2], **change)
    with pytest.raises(ValueError, match=f"{named}.*another folder"):
        reproduce([replace(RUNS[0], folds=4), other], copy, progress=False)
    with pytest.raises(ValueError, match="settings differ"):
        reproduce([RUNS[2], other], copy / "new", progress=False)
    assert contents(copy) == contents(plain.folder)


@pytest.mark.usefixtures("small_study")
def test_quick_runs_are_kept_apart_in_the_working_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["reproduce", "small", "--quick", "--jobs", "1"]) == 0
    said = capsys.readouterr()
    assert "cannot be compared" in said.out
    assert "9/9" in said.err
    assert [path.name for path in (tmp_path / "alteach-results").iterdir()] == ["quick"]


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [(["table9"], "Choose from: table1"), (["table2", "--jobs", "0"], "1 or more")],
)
def test_bad_arguments_get_one_line(tmp_path, capsys, arguments, cure):
    assert main(["reproduce", *arguments, "--folder", str(tmp_path / "new")]) == 1
    assert cure in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_format_version_1_stays_readable():
    results = Results(VERSION_1)
    curves = results.comparison("toy", ["Random", "SIMPLE"])
    assert curves.accuracy["SIMPLE"].tolist() == [[0.5, 0.8, 0.9], [0.6, 0.7, 0.9]]
    # The gaps below the ceiling of 0.9 are 0.05 and 0.1, against 0.15 and 0.15.
    assert results.deficiency("toy", "SIMPLE") == pytest.approx((0.5, 1 / 6))
    assert curves.deficiency("SIMPLE") == pytest.approx((0.5, 1 / 6))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":2', "Upgrade alteach"),
        ("alteach-results", "other", "not a file of results"),
        ('"fold":1', '"fold":', "damaged"),
        ('"fold":1', '"fool":1', "lacks 'fold'"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_kept(copy, old, new, message):
    path = store.path_of(copy, RUNS[1].key)
    path.write_text(text := path.read_text().replace(old, new))
    with pytest.raises(ValueError, match=f"simple.jsonl.*{message}"):
        reproduce(RUNS, copy, progress=False)
    assert path.read_text() == text


def test_missing_results_say_what_to_do(plain):
    with pytest.raises(ValueError, match="run alteach reproduce"):
        plain.deficiency("heart", "KFF")


def test_a_folder_that_kept_more_of_the_same_runs_goes_on(tmp_path):
    lean = replace(RUNS[1], curves=False)
    rich = replace(RUNS[1], folds=1, measures={"labels": lambda step: len(step.labelled)})
    reproduce([rich], tmp_path, progress=False)
    assert len(reproduce([lean], tmp_path, progress=False).records("heart", "SIMPLE")) == 3


def test_results_can_be_read_from_a_zip_file(plain, tmp_path):
    packed = Results(shutil.make_archive(tmp_path / "results", "zip", plain.folder))
    assert packed.records("heart", "COMB") == plain.records("heart", "COMB")
