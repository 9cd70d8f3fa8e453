"""Takes the picture of the review page that the docs show."""

import shutil
import sys

from playwright.sync_api import expect, sync_playwright
from support.server import LETTER, serving


def main() -> None:
    with serving() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 720})
        page.goto(server.url)
        page.set_input_files("#picker", LETTER)
        expect(page.locator(".sheet img")).not_to_have_js_property(
            "naturalWidth", 0, timeout=60_000
        )
        page.keyboard.press("j")
        page.screenshot(path=sys.argv[1])


if __name__ == "__main__":
    main()
