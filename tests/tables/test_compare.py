"""`alteach compare`, and the same from Python."""

import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import dump_svmlight_file, make_blobs

from alteach import compare_table
from alteach.cli import main
from alteach.datasets import read_table
from alteach.evaluation import Estimate
from alteach.strategies import LogisticBound, Simple

pytestmark = pytest.mark.filterwarnings("error")

QUICK = {"folds": 3, "budget": 6, "progress": False}
OPTIONS = ["--folds", "3", "--budget", "6", "--jobs", "1"]


def blobs(classes=2, rows=120, spread=4.0):
    X, y = make_blobs(rows, 3, centers=classes, cluster_std=spread, random_state=0)
    frame = pd.DataFrame(X.round(2), columns=["a", "b", "c"])
    frame.loc[3, "a"] = np.nan
    return frame.assign(shop=np.resize(["x", "y", "z"], rows), kind=[f"k{i}" for i in y])


@pytest.fixture
def command(tmp_path, capsys):
    def run(path, *options):
        status = main(
            ["compare", str(path), "--out", str(tmp_path / "out"), *OPTIONS, *options]
        )
        return status, *capsys.readouterr()

    return run


def test_the_command_reports_and_writes_what_python_computes(command, tmp_path):
    path = tmp_path / "$^^bad$.csv"  # not maths in the picture's title
    blobs().to_csv(path, index=False, sep=";", decimal=",")
    status, out, err = command(path, "--label", "5")
    assert (status, err) == (0, "")
    assert out.index("Missing cells") < out.index("Deficiency")

    result = compare_table(read_table(blobs(), "kind"), **QUICK).comparison
    names = [
        "Random",
        "Cover First",
        "Boundary Variance",
        "SIMPLE",
        "SELF-CONF",
        "KFF",
        "COMB",
    ]
    assert list(result.accuracy) == names
    for name in names[1:]:
        assert re.search(rf"^{name} +{result.deficiency(name)} ", out, re.MULTILINE)
    curves = pd.read_csv(tmp_path / "out" / f"{path.stem}-curves.csv").set_index("strategy")
    folds = pd.DataFrame(result.accuracy["KFF"])
    expected = np.c_[range(2, 9), folds.mean(), folds.sem()]
    np.testing.assert_allclose(curves.loc["KFF"], expected, atol=1e-6)
    with Image.open(tmp_path / "out" / f"{path.stem}-curves.png") as picture:
        assert np.ptp(np.asarray(picture)) > 0


def test_libsvm_and_named_strategies(command, tmp_path):
    X, y = make_blobs(60, 40, centers=2, cluster_std=20, random_state=0)
    dump_svmlight_file(X * (abs(X) > 30), y, str(tmp_path / "sparse"))
    status, out, _ = command(tmp_path / "sparse", "--strategies", "self-conf", "TED")
    assert status == 0
    assert re.findall(r"^(\S+) .*% ± .*%$", out, re.MULTILINE) == [
        "Random",
        "SELF-CONF",
        "TED",
    ]


def test_reading_options_reach_the_reader_and_a_dry_run_writes_nothing(command, tmp_path):
    blobs().to_csv(tmp_path / "t.txt", index=False, sep="\t", encoding="utf-16")
    options = ["--label", "kind", "--encoding", "utf-16", "--ignore", "a", "2", "--dry-run"]
    status, out, _ = command(tmp_path / "t.txt", *options)
    assert status == 0
    assert "a (as asked), b (as asked)" in out
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "Give --label a position from 1 to 5"),
        ("--label 0", "position from 1 to 5"),
        ("--label a", "if it is a measurement"),
        ("--label kind --strategies best", "no strategy 'best'.*Simple"),
        ("--label shop --strategies quire", "QUIRE handles two classes"),
        ("--label kind --metric auc", "no metric 'auc'.*balanced_accuracy"),
        ("--label kind --model tree", "no model 'tree'.*forest"),
        ("--label kind --embed", "no column of free text"),
        ("--label kind --folds 1", "folds must be .* 2 or more"),
        ("--label kind --pool-size 120", "at most 119 rows"),
        ("--label kind --jobs 0", "--jobs must be 1 or more"),
    ],
)
def test_a_mistake_gets_one_line(command, tmp_path, options, message):
    blobs().to_csv(tmp_path / "t.csv", index=False)
    status, _, err = command(tmp_path / "t.csv", *options.split())
    assert status == 1
    assert re.fullmatch(f"alteach: .*{message}.*\n", err)


def test_a_missing_file_is_named(command, tmp_path):
    assert "There is no file" in command(tmp_path / "gone.csv", "--label", "1")[2]


def test_labels_stay_with_their_rows_when_some_are_missing():
    frame = blobs(3, spread=0.3)
    frame.loc[::4, "kind"] = None
    result = compare_table(read_table(frame, "kind", ignore="shop"), [Simple()], **QUICK)
    assert result.comparison.ceiling["Random"].min() > 0.95
    assert "all 90 labelled rows" in result.settings["Folds"]


def test_a_class_of_one_row_is_kept_and_pointed_out():
    frame = blobs()
    frame.loc[7, "kind"] = "kO"
    result = compare_table(read_table(frame, "kind"), [Simple()], **QUICK)
    assert result.comparison.n_labels["SIMPLE"][0] == 3
    assert result.settings["Rare classes"].startswith("kO:")


@pytest.mark.parametrize(
    ("classes", "has_comb", "saving"), [(4, True, "only 10 rows"), (11, False, "left out")]
)
def test_what_is_cut_for_many_classes_is_said(classes, has_comb, saving):
    table = read_table(blobs(classes), "kind")
    result = compare_table(table, folds=2, budget=2, progress=False)
    assert ("COMB" in result.comparison.accuracy) == has_comb
    assert saving in result.settings["To save time"]


def test_labels_that_cannot_be_learned_get_a_caution():
    assert "Caution" in str(compare_table(read_table(blobs(), "shop"), [Simple()], **QUICK))


def test_too_few_labels_and_binary_methods_are_refused():
    with pytest.raises(ValueError, match=r"Only 12 rows have a label.*needs 20"):
        compare_table(read_table(blobs(rows=12), "kind"))
    with pytest.raises(ValueError, match="Logistic Bound handles two classes"):
        compare_table(read_table(blobs(3), "kind"), [LogisticBound()])


def test_a_folder_is_not_a_table(command, tmp_path):
    assert "is a folder" in command(tmp_path, "--label", "1")[2]


@pytest.fixture
def table(tmp_path):
    blobs().replace("k0", "żółć").to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv", "--label", "kind", "--strategies", "simple"


def denied(*_, **__):
    raise PermissionError(13, "Permission denied", "some-draft")


def test_an_unwritable_folder_is_refused_before_the_run(command, table, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", denied)
    status, out, err = command(*table)
    assert (status, "Deficiency" in out) == (1, False)
    assert re.search(r"Nothing can be written in .*out \(Permission denied\)", err)


def test_curves_that_excel_holds_open_are_written_beside(command, table, monkeypatch):
    assert command(*table)[0] == 0
    replace = Path.replace
    monkeypatch.setattr(
        Path,
        "replace",
        lambda a, b: denied() if b.name == "t-curves.csv" else replace(a, b),
    )
    assert command(*table)[0] == 0
    first, second = (table[0].parent / "out" / f"t-curves{n}.csv" for n in ("", "-2"))
    assert second.read_bytes() == first.read_bytes()


def test_a_tilde_and_an_output_that_lacks_a_letter(table, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(table[0].parent))
    monkeypatch.setattr("sys.stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["compare", "~/t.csv", *table[1:], "--out", "~/res", *OPTIONS]) == 0
    assert (table[0].parent / "res" / "t-curves.csv").exists()
    stream.seek(0)
    assert r"\u017c" in stream.read()


def test_ctrl_c_while_the_libraries_load_is_quiet():
    code = """
import sys
class Interrupt:
    def find_spec(self, name, *_):
        if name == "numpy":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupt())
from alteach.cli import main
sys.exit(main(["--version"]))
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")


def test_an_error_that_cannot_be_known_is_not_called_infinite():
    assert format(Estimate(0.5, np.inf)) == "0.50 ± ?"
