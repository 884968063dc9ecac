"""Print the built book as one PDF. `python run.py pdf` runs this.

The pages are joined into one document first, so that links between them stay links.
"""

import re
import sys
from collections.abc import Iterator
from html import escape
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Page, sync_playwright
from pypdf import PdfReader, PdfWriter

STYLE = Path(__file__).with_name("pdf.css")
NEEDED_SCRIPTS = re.compile(r"mathjax|/paper\.js", re.IGNORECASE)
SETTLE = """async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    layOutForPaper();
}"""
NUMBER_CONTENTS = """(pages) => [...document.querySelectorAll("#contents a")].map((link) => {
    const page = pages[link.hash.slice(1)];
    link.lastChild.textContent = page;
    return [link.firstChild.textContent, page];
})"""


def pages_from(path: Path) -> Iterator[tuple[str, BeautifulSoup]]:
    """Each page's name and markup, in reading order."""
    while True:
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        yield path.stem, page
        following = page.select_one("link[rel=next]")
        if following is None:
            return
        path = path.parent / str(following["href"])


def article_of(name: str, page: BeautifulSoup) -> Tag:
    """A page's own content, with anchors that no other page has."""
    (article,) = page.select("article.bd-article")
    # A slider keeps its first frame, and loses the rest.
    for unwanted in article.select(".alteach-slider script, .headerlink, .toctree-wrapper"):
        unwanted.decompose()
    for target in article.select("[id]"):
        target["id"] = f"{name}--{target['id']}"
    for link in article.select("a[href]"):
        url = urlsplit(str(link["href"]))
        if not url.scheme:
            section = f"--{url.fragment}" if url.fragment else ""
            link["href"] = f"#{Path(url.path).stem or name}{section}"
    article["id"] = name
    return article


def joined(first_page: Path) -> str:
    """The whole book as one page, which begins with a table of contents."""
    assets: dict[str, None] = {}
    contents, articles = [], []
    for name, page in pages_from(first_page):
        # Only a page with maths links MathJax.
        for asset in page.select("head link[rel=stylesheet], head script"):
            if asset.name == "link" or NEEDED_SCRIPTS.search(str(asset)):
                assets[str(asset)] = None
        # The first page of each part opens the sidebar's list under that part's caption.
        for entry in page.select(".bd-links .caption + ul > li.current:first-child"):
            part = entry.find_all_previous(class_="caption", limit=1)[0]
            contents.append(f"<p>{escape(part.get_text().strip())}</p>")
        article = article_of(name, page)
        title = escape(article.select("h1")[0].get_text())
        contents.append(f'<a href="#{name}"><span>{title}</span><span></span></a>')
        articles.append((title, str(article)))
    book_title = articles[0][0]
    return (
        '<!doctype html><html lang="en" data-theme="light"><meta charset="utf-8">'
        f"<title>{book_title}</title>{''.join(assets)}"
        f"<style>{STYLE.read_text(encoding='utf-8')}</style><body>"
        f'<nav id="contents"><header>{book_title}</header>{"".join(contents)}</nav>'
        f'<main class="bd-content">{"".join(markup for _, markup in articles)}</main>'
    )


def print_twice(page: Page) -> PdfWriter:
    """The first print finds the page numbers for the table of contents."""
    draft = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True)))
    numbers = {
        name.lstrip("/"): (draft.get_destination_page_number(place) or 0) + 1
        for name, place in draft.named_destinations.items()
    }
    contents = page.evaluate(NUMBER_CONTENTS, numbers)
    final = page.pdf(prefer_css_page_size=True, print_background=True, tagged=True)
    pdf = PdfWriter(clone_from=BytesIO(final))
    # Chromium's own bookmarks repeat the title of a heading that starts a page.
    for title, number in contents:
        pdf.add_outline_item(title=title, page_number=number - 1)
    return pdf


def write_pdf(first_page: Path, output: Path, chromium: str) -> None:
    # Beside the pages, where their relative addresses hold.
    whole = first_page.with_name("_whole.html")
    whole.write_text(joined(first_page), encoding="utf-8")
    try:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.set_default_timeout(0)
            page.emulate_media(media="screen")  # the theme's print rules suit one page
            page.goto(whole.resolve().as_uri())
            page.evaluate(SETTLE)
            print_twice(page).write(output)
    finally:
        whole.unlink()


if __name__ == "__main__":
    write_pdf(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
    print(f"The PDF is {sys.argv[2]}.")
