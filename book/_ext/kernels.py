"""Run the chapters side by side, each in a kernel with one thread."""

import os
import sys
from collections.abc import Sequence
from typing import Any

from sphinx import builders
from sphinx.application import Sphinx

THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def _one_by_one(pages: Sequence[str], nproc: int, maxbatch: int = 0) -> list[list[str]]:
    """Sphinx deals pages in runs of ten or more, and a core sits idle through the last."""
    return [[page] for page in pages]


def setup(app: Sphinx) -> dict[str, Any]:
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    # jupyter-book has no option for this. Sphinx forks, which on macOS can abort the build.
    app.parallel = min(os.cpu_count() or 1, 4) if sys.platform == "linux" else 1
    # Neither takes part in reading, but they do not say so.
    for name in ("sphinx-mathjax-offline", "sphinx_multitoc_numbering"):
        app.setup_extension(name)
        app.extensions[name].parallel_read_safe = True
    builders.make_chunks = _one_by_one  # type: ignore[assignment]
    return {"parallel_read_safe": True}
