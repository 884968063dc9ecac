"""Build a deck for each lecture: ``python -m course.slides.build SITE``."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from course.slides.deck import PAGE, deck_html, index_html
from course.slides.exhibits import Exhibits
from course.slides.reveal import copy_reveal
from course.slides.script import SlideError, read_lecture

LECTURES = sorted(Path(__file__).with_name("lectures").glob("*.md"))
FROM_THE_SITE = ("slider.js", "slider.css", "mathjax/tex-svg-full.js")


def build(scripts: Sequence[Path], site: Path, target: Path) -> None:
    """Fill `target` with all that the decks need, so that it can be carried to a class."""
    decks = {f"{path.stem}.html": read_lecture(path) for path in scripts}
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "slides"
        shutil.copytree(PAGE, folder / "files", ignore=shutil.ignore_patterns("*.html"))
        exhibits = Exhibits(site, folder / "files")
        pages = {name: deck_html(slides, exhibits) for name, slides in decks.items()}
        for name, markup in {**pages, "index.html": index_html(decks)}.items():
            (folder / name).write_text(markup, encoding="utf-8")
        for name in FROM_THE_SITE:
            shutil.copy(site / "_static" / name, folder / "files")
        copy_reveal(folder / "reveal")
        # Last, so that a slip in a script leaves the earlier decks as they were.
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(folder, target)


if __name__ == "__main__":
    built_book = Path(sys.argv[1]).resolve()
    try:
        build(LECTURES, built_book, built_book / "slides")
    except SlideError as error:
        sys.exit(str(error))
    print(f"The slides are at {(built_book / 'slides/index.html').as_uri()}")
