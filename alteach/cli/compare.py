"""`alteach compare`: which strategy saves the most labels on a table of your own."""

import argparse
import re
import sys
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from alteach import strategies
from alteach.core.files import make_writable_folder, unused_name
from alteach.core.scores import TITLES
from alteach.datasets import read_table
from alteach.evaluation import Comparison, compare_table
from alteach.tables.classifiers import CLASSIFIERS, DEFAULT
from alteach.tables.report import python_call

# The options that go, under the same names, to read_table and to compare_table.
_READING = """numeric categorical ignore missing decimal match_case
    header skip separator encoding sheet"""
_RUNNING = "folds budget pool_size batch_size seed embed"


def add_parser(subparsers: Any) -> None:
    """Add this command."""
    parser = subparsers.add_parser(
        "compare",
        help="compare strategies on a labelled table",
        description="Compare strategies with random sampling on a labelled table. It says "
        "what it read and how many labels each strategy needs, and writes the learning "
        "curves.",
        epilog="A COLUMN is a name, or a position counted from 1.",
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, TSV, xlsx, ARFF or LIBSVM file")
    add("--label", metavar="COLUMN", help="the column of labels; LIBSVM needs none")
    add(
        "--out",
        type=Path,
        default=Path("alteach-results"),
        metavar="DIR",
        help="where the curves go, as a picture and a CSV (default: %(default)s)",
    )
    add("--dry-run", action="store_true", help="say what was read, and stop")
    _add_reading(
        parser.add_argument_group("reading the table", argument_default=argparse.SUPPRESS)
    )
    _add_running(
        parser.add_argument_group("the experiment", argument_default=argparse.SUPPRESS)
    )
    parser.set_defaults(run=run)


def _add_reading(group: Any) -> None:
    add = group.add_argument
    columns: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
    add("--numeric", **columns, help="keep these as numbers")
    add("--categorical", **columns, help="keep these as categories")
    add("--text", **columns, default=[], help="keep these as text, as all free text is")
    add("--ignore", **columns, help="leave these out")
    add(
        "--missing",
        **columns | {"metavar": "CELL"},
        help="count these as missing, like ? and NA",
    )
    add("--decimal", metavar="MARK", help=". or , for numbers such as 1,234")
    add("--match-case", action="store_true", help="tell Yes from yes")
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether there is a row of names",
    )
    add(
        "--skip",
        **columns | {"metavar": "ROW"},
        type=int,
        help="pass over these rows, counted from 1",
    )
    add("--separator", metavar="MARK", help="one character, tab or space")
    add(
        "--encoding",
        metavar="NAME",
        help="such as cp1252 or utf-16 (default: told from the file)",
    )
    add("--sheet", metavar="NAME", help="the sheet of a workbook")


def _add_running(group: Any) -> None:
    add = group.add_argument
    names = ", ".join(strategies.__all__)
    add("--strategies", nargs="+", default=None, metavar="NAME", help=f"any of {names}")
    add(
        "--metric",
        metavar="NAME",
        help=f"one of {', '.join(TITLES)} (default: accuracy, unless a class is rare)",
    )
    add(
        "--model",
        metavar="NAME",
        help=f"one of {', '.join(CLASSIFIERS)} (default: {DEFAULT} if there is text, and "
        "else an SVM tuned in each fold)",
    )
    add(
        "--embed",
        nargs="?",
        const=True,
        metavar="NAME_OR_FOLDER",
        help="read text with a sentence model, the usual one unless named (default: TF-IDF)",
    )
    count: dict[str, Any] = {"type": int, "metavar": "N"}
    add("--folds", **count, help="random splits (default: 10, or 5 with many classes)")
    add(
        "--budget",
        **count,
        help="labels that each run buys (default: 100, or more with many classes)",
    )
    add(
        "--pool-size",
        **count,
        help="rows in a pool (default: half, and at most 1,000 unless classes are many)",
    )
    add(
        "--batch-size",
        **count,
        help="rows asked at a time (default: 1, or a tenth of the budget with many "
        "classes or a forest)",
    )
    add("--seed", **count, help="another gives other folds (default: 0)")
    add("--jobs", **count, default=None, help="worker processes (default: all cores)")


def run(options: argparse.Namespace) -> None:
    """Read the table, say what it holds, compare, and write the curves."""
    if options.jobs is not None and options.jobs < 1:
        raise ValueError("--jobs must be 1 or more. Leave it out to use all cores.")
    if (out := options.out.expanduser()).is_file():
        raise ValueError(f"{out} is a file. Give --out a folder.")
    chosen = options.strategies and [
        getattr(strategies, _meant("strategy", name, strategies.__all__))()
        for name in options.strategies
    ]
    running = _given(options, _RUNNING)
    if "metric" in options:
        running["metric"] = _meant("metric", options.metric, TITLES)
    if "model" in options:
        running["model"] = _meant("model", options.model, CLASSIFIERS)
    reading = _given(options, _READING)
    reading["text"] = [True, *options.text] if options.text else True
    table = read_table(options.file, options.label, **reading)
    print(table, end="\n\n", flush=True)
    if options.dry_run:
        return
    make_writable_folder(out)
    result = compare_table(
        table,
        chosen,
        n_jobs=options.jobs or -1,
        progress=sys.stderr.isatty(),
        **running,
    )
    print(result._findings(), end="\n\n")
    name = f"{options.file.stem}-curves"
    curves = _write(result.to_csv, out / f"{name}.csv")
    picture = _write(
        partial(_draw, result.comparison, options.file.name), out / f"{name}.png"
    )
    print(f"The learning curves are in {picture}\nand {curves}.", end="\n\n")
    arguments = [repr(value) for value in (str(options.file), options.label) if value]
    arguments += [f"{name}={value!r}" for name, value in reading.items()]
    print(result._next_step(python_call("table = datasets.read_table", arguments)))


def _write(write: Callable[[Path], None], path: Path) -> Path:
    try:
        write(path)
    except PermissionError:  # on Windows, a file that Excel has open
        print(f"{path} is locked or read-only, so another name is used.")
        write(path := unused_name(path))
    return path


def _given(options: argparse.Namespace, names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names.split() if name in options}


def _meant(kind: str, typed: str, names: Collection[str]) -> str:
    """The name that was typed, whatever its case and hyphens: SELF-CONF is SelfConf."""
    for name in names:
        if _bare(name) == _bare(typed):
            return name
    raise ValueError(f"There is no {kind} {typed!r}. Choose from: {', '.join(names)}.")


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _draw(comparison: Comparison, title: str, path: Path) -> None:
    from matplotlib.figure import Figure  # slow to load, and seldom needed

    from alteach.plots import plot_learning_curves
    from alteach.plots.style import literal

    figure = Figure((8, 4.5), dpi=130, layout="constrained")
    plot_learning_curves(figure.add_subplot(title=literal(title)), comparison)
    figure.savefig(path)
