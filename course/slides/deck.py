"""Write slides as the markup that reveal.js shows."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template

from bs4 import Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from course.slides.exhibits import Exhibits, handles_at
from course.slides.script import Block, Slide

PAGE = Path(__file__).with_name("page")
# Each of these begins a part of its column, with these classes.
PARTS = {"step": "fragment", "ask": "ask", "answer": "fragment answer"}


def _maths(tex: str, options: dict[str, bool]) -> str:
    return escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
MARKDOWN.enable(["table", "smartquotes"]).use(dollarmath_plugin, renderer=_maths)


def deck_html(slides: Sequence[Slide], exhibits: Exhibits) -> str:
    """One lecture's page."""
    return _page(
        "deck.html",
        title=escape(slides[0].title),
        slides="\n".join(_section(slide, exhibits) for slide in slides),
    )


def index_html(decks: dict[str, list[Slide]]) -> str:
    """The list of the lectures, which `decks` gives by the name of their page."""
    rows = [
        f'<tr><td><a href="{escape(name)}">{escape(slides[0].title)}</a></td>'
        f"<td>{len(slides)}</td><td>{sum(slide.is_question for slide in slides)}</td>"
        f"<td>{sum(slide.minutes for slide in slides):g}</td></tr>"
        for name, slides in decks.items()
    ]
    return _page("index.html", rows="\n".join(rows))


def _page(name: str, **parts: str) -> str:
    return Template((PAGE / name).read_text(encoding="utf-8")).substitute(parts)


def _section(slide: Slide, exhibits: Exhibits) -> str:
    kind = "topic" if slide.opens_topic else "question" if slide.is_question else "idea"
    sources = [_source(block) for block in slide.blocks]
    return (
        f'<section class="{kind}" data-timing="{slide.minutes * 60:.0f}"><div class="sheet">'
        f"<h2>{MARKDOWN.renderInline(slide.title)}</h2>"
        f'<div class="columns">{_columns(slide.blocks, exhibits)}</div>'
        f"<footer>{escape(' · '.join(filter(None, sources)))}</footer></div>"
        f'<aside class="notes">{MARKDOWN.render(slide.notes.text)}</aside></section>'
    )


def _source(block: Block) -> str:
    """Where a student finds this again."""
    if block.command not in ("figure", "equation"):
        return ""
    number = block.argument.partition(" ")[0]
    return f"{block.command.title()} {number}" + ("" if "." in number else " of the demos")


def _columns(blocks: Sequence[Block], exhibits: Exhibits) -> str:
    markup, shown, previous = '<div class="column"><div class="part">', None, ""
    for block in blocks:
        if block.command == "beside":
            markup += '</div></div><div class="column"><div class="part">'
        elif block.command in PARTS:
            markup += f'</div><div class="part {PARTS[block.command]}">'
        elif block.command == "equation":
            tex = _maths(exhibits.equation(block), {"display_mode": True})
            markup += f'<div class="math block">{tex}</div>'
        elif block.command == "playground":
            markup += _framed(exhibits.playground())
        elif block.command == "figure":
            shown = exhibits.figure(block)
            markup += _framed(shown)
        elif block.command == "set":
            # The first is where the slider opens, and each later one takes a click.
            steps = escape(json.dumps(handles_at(shown, block)))
            look = "" if previous == "figure" else "fragment"
            markup += f'<span class="{look}" data-handles="{steps}"></span>'
        markup += MARKDOWN.render(block.text)
        previous = block.command
    return markup + "</div></div>"


def _framed(shown: Tag) -> str:
    if shown.name != "img":
        (shown.select_one("alteach-playground") or shown)["data-presenting"] = ""
    return f"<figure>{shown}</figure>"
