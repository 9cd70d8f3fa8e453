"""How quickly the review page answers with a long file, in headless Chromium."""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Page, expect
from reportlab.pdfgen.canvas import Canvas
from support.browser import chromium, drop_from_disk, open_tab
from support.pages import PROSE
from support.server import serving

from bench.targets import Targets

PAGES = 300
GIVEN = ["Edda", "Callum", "Beatrix", "Hamish", "Priya", "Daniel", "Grace", "Bartek", "Helen"]
FAMILY = ["Quill", "Reddy", "Olawale", "Voss", "Nowak", "Marsh", "Velt", "Okafor", "Adeyemi"]

# From the click until its effect has been drawn.
TIMED_CLICK = """async target => {
    const start = performance.now();
    target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
CLICKS = {
    "People": [".person .keep", ".person .fold", ".finding", "#undo", ".head button:last-child"],
    "Findings": ["#panel input", "#panel .fold", ".finding", "#preview", "#zoom-in", "#zoom-out"],
    "Flags": ["#tab-findings", "#tab-release", "#tab-people"],
}


def write_file(path: Path) -> None:
    names = itertools.cycle(f"{given} {family}" for given in GIVEN for family in FAMILY)
    canvas = Canvas(str(path))
    for page in range(PAGES):
        people = [f"We have heard Ms {next(names)} on this." for _ in range(6)]
        others = [f"Replies go to desk{page}.{n}@example.org as agreed." for n in range(3)]
        for row, line in enumerate([*people, *others, *PROSE * 9]):
            canvas.drawString(60, 780 - 20 * row, line)
        canvas.showPage()
    canvas.save()


def slowest_click(page: Page) -> float:
    times = []
    for tab, targets in CLICKS.items():
        open_tab(page, tab)
        for target in targets:
            times.append(page.locator(target).first.evaluate(TIMED_CLICK))
            print(f"  {times[-1]:5.0f} ms  {tab}: {target}")
    return float(max(times))


def serious_faults(page: Page) -> int:
    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    for fault in serious:
        print(f"  {fault['id']}: {fault['nodes'][0]['html'][:200]}")
    return len(serious)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder, serving() as server, chromium() as browser:
        write_file(Path(folder, "long.pdf"))
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(server.url)
        start = time.monotonic()
        drop_from_disk(page, Path(folder, "long.pdf"))
        expect(page.locator(".sheet img[src]").first).not_to_have_js_property("naturalWidth", 0)
        targets.at_most("seconds until the first page shows", time.monotonic() - start, 3)
        expect(page.locator("#status")).to_contain_text("to remove", timeout=600_000)
        print(f"  all {PAGES} pages are read and searched after {time.monotonic() - start:.0f} s")
        targets.at_least("findings", int(page.locator("#status").inner_text().split()[0]), 2500)
        expect(page.locator(".sheet img[src]").first).not_to_have_js_property("naturalWidth", 0)
        targets.at_most("milliseconds of the slowest click", slowest_click(page), 100)
        targets.at_most("serious faults that axe-core finds", serious_faults(page), 0)
    targets.exit()


if __name__ == "__main__":
    main()
