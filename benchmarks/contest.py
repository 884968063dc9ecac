"""How long a contest of sixty entries takes, with the default limits and two at a time.

Run ``python benchmarks/contest.py [FOLDER]`` on an idle machine. The aim is 5 minutes.
Given a folder, it leaves the entries and the leaderboard there.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

ROOT = Path(__file__).parents[1]
TIMED = """def score(state):
    if state.round < {n} * 2:
        return state.model.space.squared_gaps(state.labelled)[state.unlabelled]
    return -abs(state.model.decision(state.unlabelled))
"""
BLENDED = """def score(state):
    gaps = state.model.space.squared_gaps(state.labelled)[state.unlabelled]
    return gaps / gaps.max() - {n} / 8 * abs(state.model.decision(state.unlabelled))
"""
COVERING = """def score(state):
    model, X, free = state.model, state.X, state.unlabelled
    doubt = np.exp(-abs(model.decision(free)) / (0.03 * {n}))
    some = state.rng.choice(free, 40, p=doubt / doubt.sum())
    K = model.space.kernel(X[some], X[some])
    cover = model.space.kernel(X[some], X[state.labelled]).max(axis=1)
    gains = np.full(len(X), np.nan)
    gains[some] = np.maximum(K - cover, 0).sum(axis=1)
    return gains[free]
"""
WHOLE_POOL = """def score(state):
    K = state.model.space.kernel(state.X, state.X)
    gains = np.maximum(K[state.unlabelled] - K[state.labelled].max(axis=0), 0).sum(axis=1)
    return gains / (0.2 * {n} + abs(state.model.decision(state.unlabelled)))
"""
LOOK_AHEAD = """def score(state):
    model, free, scores = state.model, state.unlabelled, np.full(len(state.X), np.nan)
    tried = free[np.argsort(abs(model.decision(free)))[: {tried}]]
    scores[tried] = -(model.proba(tried) * model.doubt_ahead(tried, free)).sum(axis=1)
    return scores[free]
"""
STARTER = "def score(state):\n    return state.rng.random(len(state.unlabelled))\n"
ENTRIES = [
    *(TIMED.format(n=n) for n in range(12)),
    *(BLENDED.format(n=n) for n in range(1, 13)),
    *(COVERING.format(n=n) for n in range(1, 11)),
    *[STARTER] * 2,
    *(WHOLE_POOL.format(n=n) for n in range(1, 5)),
    *(LOOK_AHEAD.format(tried=tried) for tried in range(4, 12)),
    # Those that do not finish: two too slow, four endless, one asleep, and five slips.
    *(LOOK_AHEAD.format(tried=tried) for tried in (100, 400)),
    *["def score(state):\n    while True:\n        pass\n"] * 4,
    "import time\n\ndef score(state):\n    time.sleep(1000)\n",
    "def score(state)\n    return 0\n",
    "def score(state):\n    return state.unlabeled\n",
    "def score(state):\n    return state.X[:, 0]\n",
    "def score(state):\n    return np.ones((10**5, 10**4))\n",
    "def score(state):\n    return float(input())\n",
]


def measure(folder: Path) -> None:
    (folder / "entries").mkdir(parents=True, exist_ok=True)
    for number, code in enumerate(ENTRIES, 1):
        (folder / "entries" / f"student-{number:02}.py").write_text(
            f"{code}\nrace(score)\n"
        )
    command = [sys.executable, "-P", "-m", "course.contest", "entries"]
    started = perf_counter()
    subprocess.run(
        [*command, "--seed", "a benchmark", "--jobs", "2"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        check=True,
    )
    clock, times = perf_counter() - started, os.times()
    cpu = times.children_user + times.children_system  # Windows gives 0
    print(f"{len(ENTRIES)} entries took {clock:.0f} s, using {cpu:.0f} s of CPU.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1] if sys.argv[1:] else scratch))
