"""A first visit on a phone: the console, what is loaded, and the Contents drawer."""

import pytest
from playwright.sync_api import expect
from readers import SITE

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not (SITE / "book").exists(), reason="build the book first: python run.py book"
    ),
]


@pytest.fixture
def phone(browser):
    size = {"width": 375, "height": 740}
    with browser.new_page(viewport=size, has_touch=True, color_scheme="dark") as page:
        yield page


def test_a_first_visit_logs_nothing_and_loads_no_search_index(phone, site):
    messages, files = [], []
    phone.on("console", lambda message: messages.append(message.text))
    phone.on("request", lambda request: files.append(request.url))
    phone.goto(f"{site}book/welcome.html")
    phone.evaluate("console.log('Others still can.')")
    assert messages == ["Others still can."]
    # Given no icon, a browser asks for /favicon.ico later, and logs its absence.
    assert phone.request.get(
        phone.evaluate("document.querySelector('link[rel=icon]').href")
    ).ok
    assert phone.get_attribute("html", "data-theme") == "dark"
    assert [url for url in files if "searchindex" in url or "places.js" in url] == []


def test_the_contents_drawer_closes_on_the_section_that_is_tapped(phone):
    phone.route("**/tex-chtml.js", lambda route: route.abort())
    phone.goto((SITE / "book/glossary.html").as_uri())
    phone.locator(".bd-header-article .secondary-toggle").tap()
    drawer = phone.locator("#pst-secondary-sidebar-modal")
    drawer.get_by_role("link", name="M to R").tap()
    expect(drawer).to_be_hidden()
    expect(phone.locator("#m-to-r > h2")).to_be_in_viewport(timeout=30_000)
