"""How long a student waits after pressing Run, for each exercise's solution.

Run ``python -m benchmarks.page`` on an idle machine, once the book is built. The aims are about
5 seconds for a page's first Run, and under 1 for a rerun.
"""

import shutil
import sys
import threading
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import Locator, sync_playwright

from book._tools.serve import address_of, server

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "book/_ext"))
from exercise_boxes import runnable_by_page  # noqa: E402

REPEATS = 3


def seconds_to_run(box: Locator) -> float:
    started = perf_counter()
    box.locator(".run-main").dispatch_event("click")
    box.page.wait_for_function(
        "(verdict) => verdict.dataset.verdict === 'correct'",
        arg=box.locator(".run-verdict").element_handle(),
    )
    return perf_counter() - started


def main() -> None:
    firsts, reruns = [], {}
    with server(ROOT / "_build/html", 0) as site, sync_playwright() as playwright:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (_, exercises) in runnable_by_page(ROOT / "book").items():
            with browser.new_page() as page:  # with an empty cache
                page.goto(f"{address_of(site)}book/{name}.html", wait_until="networkidle")
                for exercise in exercises:
                    box = page.locator(f"#{exercise.anchor}")
                    box.scroll_into_view_if_needed()
                    box.locator(".cm-content").press("ControlOrMeta+a")
                    page.keyboard.insert_text(exercise.solution)
                    first, *later = (seconds_to_run(box) for _ in range(1 + REPEATS))
                    firsts += [first] if exercise is exercises[0] else []
                    reruns[exercise.number] = median(later)
                    print(
                        f"{exercise.number:>5}: {first:.2f} s, then {median(later):.2f} s"
                    )
        site.shutdown()
    print(
        f"A page's first Run: median {median(firsts):.1f} s, longest {max(firsts):.1f} s."
    )
    slow = [number for number, seconds in reruns.items() if seconds >= 1]
    print(f"A rerun: median {median(reruns.values()):.2f} s. One second or more: {slow}.")


if __name__ == "__main__":
    main()
