"""Cut a built page into the places to which a search can lead, each with its prose."""

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import BeautifulSoup, Tag

BLOCKS = "h1, h2, h3, h4, dt.py[id], p[id], tr[id], summary, div.math[id]"
# Code and its output, the menus, and what only the exercise boxes' script needs.
NOT_PROSE = (
    "div.cell, div.highlight, .headerlink, .toctree-wrapper, .field-list, thead, "
    ".run-box, .run-note, .run-progress"
)
# Pages whose tables define what their first column names.
TABLES_OF_NAMES = {"glossary": "other name", "notation": "symbol"}
NUMBERED = re.compile(r"(?:Exercise|Figure|Table) (?:\w+\.)?\d+")


@dataclass
class Passage:
    """A paragraph, or a table's row. Its maths stands between ``\\(`` and ``\\)``."""

    id: str
    text: str
    stressed: list[str]  # the book puts a term in italics where it defines it
    is_solution: bool = False


@dataclass
class Place:
    """One result: a section, exercise, figure, glossary entry, symbol or API object.

    Attributes:
        kind: Decides its rank, in ``_static/search/rank.js``.
        names: The queries that ask for this very place.
        taught_at: For a definition, the addresses of the sections that it links to.
    """

    address: str
    page: str
    title: str
    kind: str
    names: list[str]
    passages: list[Passage] = field(default_factory=list)
    taught_at: list[str] = field(default_factory=list)


def places_in(site: Path, address: str) -> list[Place]:
    html = (site / address).read_text(encoding="utf-8")
    markup = html[html.index("<article") : html.index("</article>")]
    article = BeautifulSoup(re.sub(r"<br ?/?>", " ", markup), "html.parser")
    for unwanted in article.select(NOT_PROSE):
        unwanted.decompose()
    page = _Page(address, _text(article.select("h1")[0]))
    for block in article.select(BLOCKS):
        page.read(block)
    return page.places


class _Page:
    """Sorts a page's blocks, given in order, into places."""

    def __init__(self, address: str, title: str) -> None:
        self.address, self.title = address, title
        self.places: list[Place] = []
        self.owner: Place  # of the running text: a section, an exercise or an API object

    def read(self, block: Tag) -> None:
        text = _text(block)
        if re.fullmatch(r"h\d", block.name):
            self.owner = self._section(block, text)
        elif block.name == "dt":
            name = str(block["id"])
            self.owner = self._add(name, name, "api", [name])
        elif block.name == "div":
            self._equation(str(block["id"]))
        elif block.name == "summary":
            if "fold-more" in block.find_parents()[0].get_attribute_list("class"):
                self.owner.names.append(text)
        elif text:
            stressed = [_text(term) for term in block.select("em")]
            is_solution = block.find_parent(class_="fold-solution") is not None
            passage = Passage(str(block["id"]), text, stressed, is_solution)
            self._place_of(block, text).passages.append(passage)

    def _add(self, anchor: str, title: str, kind: str, names: list[str]) -> Place:
        address = f"{self.address}#{anchor}" if anchor else self.address
        self.places.append(Place(address, self.title, title, kind, names))
        return self.places[-1]

    def _section(self, heading: Tag, title: str) -> Place:
        if heading.name != "h1":
            anchor = str(heading.find_parents("section")[0]["id"])
            is_work = Path(self.address).stem == "bibliography"  # found by any author
            names = _names_in(title.replace(" et al.", "")) if is_work else []
            return self._add(anchor, title, "section", [title, *names])
        names = re.sub(r"^(\d+)\. ", r"Chapter \1: ", title).split(": ")
        return self._add("", title, "page", [": ".join(names), *names])

    def _equation(self, anchor: str) -> None:
        """It is found by its number, and shown with the words that lead up to it."""
        name = "Equation " + anchor.removeprefix("equation-").replace("-", ".").upper()
        self._add(anchor, name, "equation", [name]).passages = self.owner.passages[-1:]

    def _place_of(self, block: Tag, text: str) -> Place:
        anchor = str(block["id"])
        if anchor.startswith("term-"):
            term = _text(block.select("strong")[0]).removesuffix(".")
            return self._definition(block, term, "term", _names_in(term))
        if block.name == "tr" and (kind := TABLES_OF_NAMES.get(Path(self.address).stem)):
            names = _text(block.select("td")[0])
            title = f"The symbol {names}" if kind == "symbol" else names
            return self._definition(block, title, kind, _other_names(names))
        if block.select_one("strong") and (numbered := NUMBERED.match(text)):
            name = numbered[0]
            anchor = re.sub(r"\W", "-", name.lower())
            if block.find_parent(id=anchor):
                self.owner = self._add(anchor, name, "numbered", [name])
            elif block.find_previous(id=anchor):
                return self._add(anchor, name, "numbered", [name])
        return self.owner

    def _definition(self, block: Tag, title: str, kind: str, names: list[str]) -> Place:
        place = self._add(str(block["id"]), title, kind, names)
        folder = posixpath.dirname(self.address)
        place.taught_at = [f"{folder}/{link['href']}" for link in block.select("a[href]")]
        return place


def _names_in(term: str) -> list[str]:
    """From "Bandit, multi-armed (MAB)": itself, "Bandit", "multi-armed Bandit", "MAB"."""
    name, _, bracketed = term.removesuffix(")").partition(" (")
    noun, _, adjective = name.partition(", ")
    names = [
        term,
        noun,
        f"{adjective} {noun}",
        *name.split(" and "),
        *bracketed.split(", "),
    ]
    return list(dict.fromkeys(filter(None, map(str.strip, names))))


def _other_names(cell: str) -> list[str]:
    """Parted by commas, but not by those in a formula."""
    return [name for each in re.split(r", (?![^(]*\))", cell) for name in _names_in(each)]


def _text(block: Tag) -> str:
    if block.name == "tr":
        return " · ".join(filter(None, map(_text, block.select("td"))))
    return " ".join(block.get_text().split())
