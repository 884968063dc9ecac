"""The playground's games outlast the page, and never turn up in the wrong place."""

import json
from pathlib import Path
from urllib.parse import urlparse

import pytest
from players import Player, long_game, playing, short_game, write_page
from playwright.sync_api import expect

from alteach.widgets import Playground

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("playground")]

RELEASED = Path(__file__).parents[1] / "released" / "playground" / "version-1.json"
((KEY, RECORD),) = json.loads(RELEASED.read_text()).items()
REFUSALS = {
    "blocked": "Object.defineProperty(window, 'localStorage', {get() { throw Error(); }})",
    "full": "Storage.prototype.setItem = () => { throw Error(); }",
}


def plant(player, text):
    """Store this as the page's record, reload, and return its key."""
    key = KEY.replace("/book/welcome.html", urlparse(player.page.url).path)
    player.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, text])
    player.page.reload()
    return key


def test_each_playground_of_each_page_keeps_its_own_games(browser, tmp_path):
    here = write_page(tmp_path / "here.html", long_game(), short_game(), short_game())
    there = write_page(tmp_path / "there.html", long_game())
    with playing(browser, here) as player:
        page = player.page
        player.buy([5, 6])
        player.press("Reset")
        for choice in ("Satellites", "3", "KFF"):
            player.choose(choice)
        player.buy([9, 8, 7])
        Player(page, 2).buy([4])
        seen = player.find("#game").inner_html()

        page.reload()
        assert player.find("#game").inner_html() == seen
        assert [Player(page, i).bought for i in range(3)] == [[9, 8, 7], [], [4]]
        page.goto(there)
        assert player.bought == []
        page.go_back()
        assert player.find("#game").inner_html() == seen
        for choice in ("Satellites", "3", "KFF"):
            expect(player.element.get_by_role("radio", name=choice)).to_be_checked()

        player.choose("XOR")
        player.choose("1")
        player.press("Undo")
        assert player.bought == [5, 6]

        tab = Player(page.context.new_page())
        tab.page.goto(here)
        tab.buy([7])
        expect(player.find("#left")).to_have_text("27")


def test_a_rebuilt_book_replays_moves_only_on_the_same_dots(browser, tmp_path):
    def build(seed):
        return write_page(
            tmp_path / "page.html", Playground("xor", budget=2, seed=seed)._repr_html_()
        )

    with playing(browser, build(seed=0)) as player:
        player.buy([5])
        for seed, bought in [(1, []), (0, [5])]:
            player.page.goto(build(seed))
            assert player.bought == bought


def test_a_released_record_is_read_and_a_bad_one_is_named(browser, tmp_path):
    def with_rows(rows):
        games = {"0/0": {"bought": rows, "cleared": []}}
        return json.dumps(json.loads(RECORD) | {"games": games})

    with playing(browser, write_page(tmp_path / "page.html", short_game())) as player:
        plant(player, RECORD)
        assert player.bought == [17]
        player.choose("XOR")
        player.choose("1")
        player.press("Undo")
        assert player.bought == [5, 6]

        rows = ([400], [5, 5], [0], [5, 6, 7], ["5"])
        for damaged in (RECORD[:-9], "null", *map(with_rows, rows)):
            plant(player, damaged)
            assert player.bought == []
            assert "could not be read" in player.text("#trouble")

        newer = json.dumps(json.loads(RECORD) | {"version": 2})
        key = plant(player, newer)
        player.buy([5])
        assert player.bought == [5]
        assert "newer edition" in player.text("#trouble")
        assert player.page.evaluate("(key) => localStorage.getItem(key)", key) == newer


@pytest.mark.parametrize("refusal", REFUSALS)
def test_play_goes_on_when_storage_is_refused(browser, tmp_path, refusal):
    address = write_page(tmp_path / "page.html", short_game())
    with playing(browser, address, before=REFUSALS[refusal]) as player:
        player.buy([5])
        player.choose("Ring")
        player.choose("XOR")
        assert player.bought == [5]
        assert "a reload will lose it" in player.text("#trouble")
