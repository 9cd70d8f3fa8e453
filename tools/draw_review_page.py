"""Takes the pictures of the review page that the docs show, and writes them into a folder."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from playwright.sync_api import Page, expect
from support.browser import (
    chromium,
    drop_from_disk,
    open_file,
    open_tab,
    press,
    wait_for_findings,
    write_case,
)
from support.server import serving


def take(page: Page, path: Path) -> None:
    expect(page.locator("#thumbnails img").last).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".sheet img").first).not_to_have_js_property("naturalWidth", 0)
    page.mouse.move(0, 0)
    page.screenshot(path=path)


def main() -> None:
    docs = Path(sys.argv[1]).resolve()
    with serving() as server, chromium() as browser, tempfile.TemporaryDirectory() as folder:
        with chdir(folder):
            case = write_case(Path("case")).resolve()
        page = browser.new_page(viewport={"width": 1360, "height": 760})
        page.goto(server.url)
        page.check("#access")
        drop_from_disk(page, case)
        wait_for_findings(page)
        press(page, "Keep Imogen Tarrant")
        open_file(page, "outcome.pdf")
        take(page, docs / "review-page.png")
        page.emulate_media(color_scheme="dark")
        open_tab(page, "Flags")
        press(page, "A picture", exact=False)
        take(page, docs / "review-flags.png")


if __name__ == "__main__":
    main()
