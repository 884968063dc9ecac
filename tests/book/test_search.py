"""Search, from disk: where a query leads, what its excerpts say, and what the page shows."""

import json
import re
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from readers import SITE

GLOSSARY = (Path(__file__).parents[2] / "book/glossary.md").read_text(encoding="utf-8")
SEARCH = (SITE / "search.html").as_uri()

pytestmark = [
    pytest.mark.browser,
    pytest.mark.xdist_group("search"),
    pytest.mark.skipif(
        not (SITE / "book").exists(), reason="build the book first: python run.py book"
    ),
]

# What a student types, and how the first results' addresses begin.
LEADS = {
    "QUIRE": ["glossary#term-quire", "b-certificate-and-rivals#quire"],
    "deficiency": ["glossary#term-deficiency", "02-deficiency#two-areas"],
    "CEM": ["glossary#term-cem", "08-cem#look-at-the-pool-instead"],
    "margin sampling": ["glossary#", "glossary#", "glossary#", "03-simple"],
    "core-set": ["glossary#term-core-set-method", "05-kff#notes"],
    "coreset": ["glossary#term-core-set-method"],
    "β": ["notation#", "notation#", "10-comb#"],
    "beta": ["notation#", "notation#", "10-comb#"],
    "exp 3": ["glossary#term-exp3", "06-exp3#the-algorithm"],
    "EXP4.P": ["glossary#term-exp4-p", "17-committees#"],
    "bandits": ["glossary#term-bandit-multi-armed", "06-exp3#the-game"],
    "multi-armed bandit": ["glossary#term-bandit-multi-armed"],
    "support vectors": ["glossary#term-support-vector", "03-simple#support-vectors"],
    "svm": ["glossary#term-support-vector-machine-svm"],
    "RBF": ["glossary#term-kernel", "03-simple#kernels"],
    "self conf": ["glossary#term-self-conf", "04-self-conf"],
    "lookahead": ["glossary#term-look-ahead", "04-self-conf#the-look-ahead"],
    "sherman morrison": ["glossary#term-sherman-morrison-formula", "11-batches#"],
    "regularizer": ["glossary#term-regulariser"],
    "imbalanced classes": ["glossary#term-class-imbalance"],
    "oracle": ["glossary#", "01-why-ask#notes"],
    "A-optimal": ["glossary#term-optimal-design", "11-batches#notes"],
    "What is regret?": ["glossary#term-regret", "06-exp3#the-game"],
    "how does COMB work": ["glossary#term-comb", "10-comb"],
    "when to stop": ["16-your-own-data#when-to-stop"],
    "deficency": ["glossary#term-deficiency"],
    "submod": ["glossary#term-submodular"],
    "Exercise 3.3": ["03-simple#exercise-3-3"],
    "ex 14.1": ["14-replication#exercise-14-1"],
    "Figure 10.5": ["10-comb#figure-10-5"],
    "fig. a.1": ["a-error-bounds#figure-a-1"],
    "Table 9.2": ["09-three-examples#table-9-2"],
    "Eq. (6.2)": ["06-exp3#equation-6-2"],
    "chapter 7": ["07-exp4"],
    "appendix B": ["b-certificate-and-rivals"],
    "Settles": ["bibliography#settles-2010"],
    "KernelSVM": ["api#alteach.models.KernelSVM"],
    "LogisticBound": ["api#alteach.strategies.LogisticBound"],
    "compare_table": ["api#alteach.evaluation.compare_table"],
    "Session.ask()": ["api#alteach.Session.ask"],
    "Session": ["glossary#term-session", "01-why-ask#", "api#alteach.Session"],
}
FIRST_FOUR = """(queries) => queries.map((query) =>
    search(query).results.slice(0, 4).map(({ place, passage }) =>
        [place.address.replace(/^book\\/|\\.html/g, ""), passage?.text ?? ""]))"""
SETTLE = """async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
}"""


@pytest.fixture(scope="module")
def page(browser):
    faults = []
    with browser.new_page(offline=True, viewport={"width": 375, "height": 740}) as opened:
        opened.on("pageerror", lambda error: faults.append(str(error)))
        opened.on("console", lambda message: faults.append(message.text))
        yield opened
    assert faults == []


def ask(page, query):
    page.goto(f"{SEARCH}?{urlencode({'q': query})}")
    page.evaluate(SETTLE)
    return page.locator("ul.search li")


def follow(page, link):
    with page.expect_navigation():
        link.click()
    page.evaluate(SETTLE)


def test_a_query_leads_to_the_place_that_defines_or_teaches_it(page):
    page.goto(SEARCH)
    found = dict(zip(LEADS, page.evaluate(FIRST_FOUR, list(LEADS)), strict=True))
    astray = {
        query: [address for address, _ in found[query]]
        for query, starts in LEADS.items()
        if len(found[query]) < len(starts)
        or not all(map(str.startswith, (address for address, _ in found[query]), starts))
    }
    assert astray == {}


def test_every_glossary_term_leads_to_its_entry_and_to_the_page_that_teaches_it(page):
    entries = re.findall(r"^\*\*(.+?)\.\*\* .*?\]\(([\w-]+)\.ipynb", GLOSSARY, re.MULTILINE)
    assert len(entries) == GLOSSARY.count("\n**")
    page.goto(SEARCH)
    found = page.evaluate(FIRST_FOUR, [term for term, _ in entries])
    astray = {
        term: [address for address, _ in results]
        for (term, chapter), results in zip(entries, found, strict=True)
        if not results[0][0].startswith("glossary#term-")
        or not results[0][1].replace("’", "'").startswith(f"{term}. ")
        or not any(address.startswith(chapter) and text for address, text in results)
    }
    assert astray == {}


def test_every_place_exists_and_holds_only_prose():
    index = (SITE / "_static/search/places.js").read_text(encoding="utf-8")
    anchors = {
        f"book/{path.name}": set(re.findall(r'\bid="([^"]+)"', path.read_text("utf-8")))
        for path in SITE.glob("book/*.html")
    }
    places = json.loads(index[index.index("[") : index.rindex(";")])
    assert {urlsplit(place["address"]).path for place in places} == set(anchors)
    for place in places:
        address = urlsplit(place["address"])
        assert not address.fragment or address.fragment in anchors[address.path], address
        for passage in place["passages"]:
            assert passage["id"] in anchors[address.path], address
            prose = re.sub(r"\\\(.*?\\\)", "", passage["text"])
            assert not re.search(
                r"\\[a-z]{2}|import \w+ as|Show the code|Skip to", prose
            ), prose


def test_excerpts_have_the_word_and_typeset_maths_and_pass_axe(page):
    results = ask(page, "beta")
    expect(results.first.locator(".context mjx-container").first).to_be_visible()
    for excerpt in results.locator(".context").all()[:5]:
        assert excerpt.locator(".highlighted").count()
    assert "\\" not in page.inner_text("#search-results")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.add_style_tag(content="* { transition: none !important }")
    for theme in ("light", "dark"):
        page.evaluate("(theme) => (document.documentElement.dataset.theme = theme)", theme)
        faults = (
            Axe()
            .run(page, ".bd-search-container", {"preload": False})
            .response["violations"]
        )
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in faults] == []


def test_a_result_opens_at_its_heading_with_the_word_highlighted(page):
    follow(page, ask(page, "QUIRE").nth(1).locator("a"))
    expect(page.locator("#quire > h3 .highlighted")).to_be_in_viewport()
    expect(page.locator("#quire > p .highlighted").first).to_be_in_viewport()
    assert page.locator(".highlighted:not(#quire *)").count() == 0


def test_a_figure_in_a_drop_down_is_unfolded_and_shown(page):
    follow(page, ask(page, "Figure 14.8").first.locator("a"))
    figure = page.locator("details #figure-14-8 + .cell img")
    expect(figure).to_be_in_viewport(ratio=0.9)


def test_a_passage_far_down_a_section_in_a_drop_down_is_shown(page):
    follow(page, ask(page, "pool share and training share").nth(1).locator("a"))
    passage = page.locator(f"details #{re.search('at=([^#]+)', page.url)[1]}")
    expect(passage.locator(".highlighted").first).to_be_in_viewport()


def test_a_query_is_only_text_and_no_hits_are_explained(page):
    query = r"<img src=x> \(x^2\) [* __proto__ zzyzx"
    assert ask(page, query).count() == 0
    status = page.locator("#search-results [role=status]")
    assert status.inner_text().startswith(f"Nothing was found for “{query}”")
    assert status.locator("img, mjx-container").count() == 0


def test_a_respelt_query_says_so_and_more_results_come_on_request(page):
    results = ask(page, "deficency")
    assert re.search("“deficency”.*“deficiency”", page.inner_text(".search-summary"))
    shown = results.count()
    page.get_by_role("button", name="Show more").click()
    expect(results.nth(shown).locator("a")).to_be_focused()
