"""Take figures, sliders and equations out of the built book."""

import json
import re
import shutil
from copy import copy
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from course.slides.script import Block

NUMBER = re.compile(r"(?:(\d+|[A-Z])\.)?\d+")
LAST_STOP = re.compile(r"(?<!\\)(?<!\\right)[.,](?=\s*(\\end\{\w+\})?\s*$)")


class Exhibits:
    """The pages in `site`. The pictures that slides use are copied into `folder`."""

    def __init__(self, site: Path, folder: Path) -> None:
        self._book, self._folder = site / "book", folder
        self._pages: dict[Path, BeautifulSoup] = {}

    def figure(self, block: Block) -> Tag:
        """The picture or slider that `::figure 3.2 words of its caption` names."""
        number, _, words = block.argument.partition(" ")
        name = f"Figure {number}"
        for caption in self.page_of(block).select(".cell-caption"):
            if (text := _plain(caption.get_text())).startswith(f"{name}. "):
                break
        else:
            raise block.fault(f"The book has no {name}. Has it been renumbered?")
        # The words notice a renumbering that leaves another figure under this number.
        if not words or _plain(words).lower() not in text.lower():
            raise block.fault(
                f"After the number, quote a few words of the caption. It is now: {text}"
            )
        cell = caption.find_previous(class_="cell_output")
        shown = cell.select_one(".alteach-slider, img") if cell else None
        if shown is None:
            raise block.fault(f"{name} is not a picture or a slider.")
        shown = copy(shown)
        if shown.name == "img":
            picture = self._book / str(shown["src"])
            shutil.copy(picture, self._folder)
            shown.attrs = {
                "src": f"{self._folder.name}/{picture.name}",
                "alt": shown["alt"],
            }
        return shown

    def equation(self, block: Block) -> str:
        """The TeX of the equation that `::equation 3.1` names, without its number."""
        number = rf"\tag{{{block.argument}}}"
        for maths in self.page_of(block).select("[data-tex]"):
            if number in (tex := str(maths["data-tex"])):
                # On a slide it is no part of a sentence.
                return LAST_STOP.sub("", tex.replace(number, ""))
        raise block.fault(f"The book has no equation ({block.argument}).")

    def playground(self) -> Tag:
        """The welcome page's playground, with its script."""
        (game,) = self._read(self._book / "welcome.html").select("alteach-playground")
        assert game.parent is not None
        return copy(game.parent)

    def page_of(self, block: Block) -> BeautifulSoup:
        """Numbers such as 3.2 are a chapter's, A.1 an appendix's, and 4 the demos page's."""
        number = NUMBER.fullmatch(block.argument.partition(" ")[0])
        if number is None:
            raise block.fault(
                f"Give its number in the book, as in `::{block.command} 3.2`."
            )
        part = number[1] or ""
        prefix = f"{part:0>2}-" if part.isdecimal() else f"{part.lower()}-"
        for path in self._book.glob(f"{prefix}*.html" if part else "demos.html"):
            return self._read(path)
        raise block.fault(f"The book has no chapter or appendix {part}.")

    def _read(self, path: Path) -> BeautifulSoup:
        if path not in self._pages:
            self._pages[path] = BeautifulSoup(path.read_bytes(), "html.parser")
        return self._pages[path]


def handles_at(slider: Tag | None, block: Block) -> dict[int, int]:
    """For `::set Queries = 10; Example = Ring`, the step of each handle that it names."""
    if slider is None or slider.script is None:
        raise block.fault("`::set` must follow a `::figure` that is a slider.")
    labels = [span.get_text() for span in slider.select("label > span:first-child")]
    texts = json.loads(slider.script.get_text())["texts"]
    steps = {}
    for setting in block.argument.split(";"):
        label, _, value = (part.strip() for part in setting.partition(" = "))
        if label not in labels:
            raise block.fault(f"Write `::set NAME = VALUE`, with a name from {labels}.")
        values = texts[handle := labels.index(label)]
        if value not in values:
            raise block.fault(f"{label} has no value {value!r}. It has {values}.")
        steps[handle] = values.index(value)
    return steps


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").split())
