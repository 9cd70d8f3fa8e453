"""In headless Chromium."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas
from support.pages import HEIGHT, PROSE, WIDTH, page_furniture, picture_of, poppler_text, text_pdf
from support.program import noise
from support.server import TINY_MODELS, serving

LINES = [
    "Ask Mr. Velt, or Mrs. Adeyemi.",
    "Mr. Velt knows the Blue",
    "Heron plan; mail a@example.com.",
]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, rules_server):
    """It fails if the page has an error, opens a dialog of the browser, or loads from elsewhere."""
    troubles = []
    page = browser.new_page(viewport={"width": 1300, "height": 900})
    page.on("pageerror", lambda error: troubles.append(error.message))
    page.on("dialog", lambda dialog: troubles.append(dialog.message))
    own = ("http://127.0.0.1:", "blob:http://127.0.0.1:")
    page.on("request", lambda sent: sent.url.startswith(own) or troubles.append(sent.url))
    page.goto(rules_server.url)
    yield page
    page.close()
    assert troubles == []


def drop(page, *paths):
    files = [[Path(path).name, list(Path(path).read_bytes())] for path in paths]
    script = """files => {
        const data = new DataTransfer();
        for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
        return data;
    }"""
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(script, files)})


def review(page, *paths):
    drop(page, *paths)
    expect(page.locator("#status")).to_contain_text("to remove")


def download(page, press=None):
    with page.expect_download() as started:
        press() if press else page.click("#download")
    started.value.save_as(started.value.suggested_filename)
    return Path(started.value.suggested_filename)


def words_left(page, press=None):
    text = poppler_text(download(page, press))
    expect(page.locator("#status")).to_contain_text("Verified")
    return text


def test_findings_are_grouped_and_drawn_on_their_words(page):
    review(page, text_pdf("a.pdf", LINES))
    assert page.locator("#findings h2 bdi").all_text_contents() == ["person", "email"]
    assert page.locator("#findings .group bdi").all_text_contents() == ["Velt"]
    expect(page.locator(".sheet img")).to_have_js_property("naturalWidth", 2 * WIDTH)
    sheet, mark = (page.locator(name).first.bounding_box() for name in (".sheet", ".finding"))
    scale = sheet["width"] / WIDTH
    assert (mark["x"] - sheet["x"]) / scale == pytest.approx(73, abs=3)
    assert (mark["y"] + mark["height"] - sheet["y"]) / scale == pytest.approx(53, abs=3)
    text = words_left(page)
    assert "Blue" in text
    assert not any(word in text for word in ("Velt", "Adeyemi", "example"))


def test_one_mention_or_all_alike_are_kept_across_files(page):
    review(page, text_pdf("a.pdf", LINES), text_pdf("b.pdf", ["Velt has left."]))
    page.locator(".finding").first.click()
    expect(page.locator(".group input")).to_have_js_property("indeterminate", True)
    assert words_left(page).count("Velt") == 1
    expect(page.locator(".group")).to_contain_text("2 + 1 in other files")
    page.locator(".group input").check()
    page.locator(".group input").uncheck()
    assert words_left(page).count("Velt") == 2
    page.select_option("#file", "b.pdf")
    expect(page.locator("#status")).to_have_text("0 to remove, 1 kept")


def test_a_term_and_a_drawn_box_are_removed(page):
    review(page, text_pdf("a.pdf", [*LINES, *PROSE]))
    page.fill("#term", "blue HERON")
    expect(page.locator("#matches")).to_have_text("1 match")
    page.click("#remove-term")
    sheet = page.locator(".sheet").bounding_box()
    scale = sheet["width"] / WIDTH
    page.mouse.move(sheet["x"] + 20 * scale, sheet["y"] + 123 * scale)
    page.mouse.down()
    page.mouse.move(sheet["x"] + 400 * scale, sheet["y"] + 200 * scale)
    page.mouse.up()
    text = words_left(page)
    assert "garden" in text
    assert not any(word in text for word in ("Blue", "Heron", "frost"))
    assert max(picture_of("a.redacted.pdf", dpi=72).getpixel((300, 180))) < 30


def test_a_term_is_found_across_a_page_break(page):
    pages = [*PROSE, "They called it the Blue"], ["Heron plan, and no Heron is Blue.", *PROSE]
    review(page, text_pdf("a.pdf", *pages, draw=page_furniture))
    page.fill("#term", "blue heron")
    expect(page.locator("#matches")).to_have_text("1 match")
    page.click("#remove-term")
    text = words_left(page)
    assert (text.count("Blue"), text.count("Heron")) == (1, 1)


def test_a_text_file_loses_the_names_that_the_others_show(page):
    Path("note.txt").write_text("Velt has left.")
    Path("bad.pdf").write_text("%PDF-1.7")
    drop(page, "note.txt", "bad.pdf", text_pdf("a.pdf", LINES))
    expect(page.locator("#status")).to_contain_text("the other files")
    assert re.fullmatch(r"\[PERSON_\d\] has left.", download(page).read_text())


def test_a_term_goes_from_text_files_and_later_files_until_it_is_taken_back(page):
    Path("note.txt").write_text("The blue-heron plan.")
    review(page, text_pdf("a.pdf", LINES), "note.txt")
    for term in ("Blue Heron", "plan"):
        page.fill("#term", term)
        page.click("#remove-term")
    page.locator("#findings .stop", has_text="plan").locator("input").uncheck()
    drop(page, text_pdf("b.pdf", ["Blue Heron is the plan."]))
    expect(page.locator("#status")).to_have_text("1 to remove, 0 kept")
    assert words_left(page).split() == ["is", "the", "plan."]
    page.select_option("#file", "note.txt")
    expect(page.locator("#status")).to_contain_text("1 term")
    assert download(page).read_text() == "The [PERSONAL_1] plan."


def test_it_works_by_keyboard_alone(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def tab_to(name):
        for _ in range(40):
            press("Shift+Tab" if name == "download" else "Tab")
            if page.evaluate("document.activeElement.id") == name:
                return press("Enter")
        pytest.fail(f"Tab does not reach {name}")

    with page.expect_file_chooser() as chooser:
        tab_to("add")
    chooser.value.set_files(text_pdf("a.pdf", LINES))
    expect(page.locator("#status")).to_have_text("4 to remove, 0 kept")
    press("j", "a", "j", "j", "Space")
    expect(page.locator("#status")).to_have_text("1 to remove, 3 kept")
    press("k", "Space", "/", "p", "l", "a", "n", "Enter", "Tab", "b", "b", "Delete")
    expect(page.locator(".box")).to_have_count(1)
    page.locator(".box").focus()
    before = page.locator(".box").bounding_box()
    press("ArrowRight", "Shift+ArrowDown")
    after = page.locator(".box").bounding_box()
    assert (after["x"] > before["x"], after["height"] > before["height"]) == (True, True)
    text = words_left(page, lambda: tab_to("download"))
    assert (text.count("Velt"), "Adeyemi" in text, "plan" in text) == (1, True, False)


@pytest.mark.parametrize(("choice", "removed"), [("Leave", 0), ("Cover", 1)])
def test_a_flag_stays_until_its_place_is_covered_or_left(page, choice, removed):
    noise(8, 8).resize((300, 300)).point(lambda tone: tone // 2).save("face.png")
    review(
        page, text_pdf("a.pdf", PROSE, draw=lambda c: c.drawImage("face.png", 200, 30, 120, 120))
    )
    expect(page.locator(".flag")).to_have_count(1)
    download(page)
    expect(page.locator("#status")).to_contain_text("Still to look at")
    page.get_by_role("button", name=choice).click()
    download(page)
    expect(page.locator("#status")).to_contain_text(f"Verified: {removed} removed")
    expect(page.locator("#status")).not_to_contain_text("Still")


def test_a_script_in_a_page_or_a_name_stays_text(page):
    script = "<script>alert(1)</script> <img src=x onerror=alert(2)>"
    review(page, text_pdf("<img src=x onerror=alert(3)>.pdf", [script]))
    page.fill("#term", script)
    page.click("#remove-term")
    expect(page.locator("#findings")).to_contain_text(script)
    expect(page.locator("#file")).to_contain_text("<img src=x onerror=alert(3)>")
    assert page.locator("body script, img:not(.sheet img)").count() == 0
    page.click("#view-convert")
    expect(page.locator(".markdown")).to_contain_text("alert(1)")
    assert page.locator("body script, img:not(.sheet img)").count() == 0
    Path("<b>.pdf").write_text("%PDF-1.7")
    drop(page, "<b>.pdf")
    expect(page.locator("#problem")).to_contain_text("<b>.pdf")


def test_each_page_stands_beside_its_markdown(page):
    page.click("#view-convert")
    drop(page, text_pdf("a.pdf", PROSE, ["The second page."]))
    expect(page.locator(".markdown")).to_contain_text(["The garden committee", "The second page."])
    picture, text = (page.locator(name).first.bounding_box() for name in (".sheet", ".markdown"))
    assert (picture["y"], picture["x"] + picture["width"] < text["x"]) == (text["y"], True)
    assert download(page).read_text().endswith("frost arrives.\n\nThe second page.")


def test_right_to_left_text_runs_right_to_left(page, browser):
    source = browser.new_page()
    source.set_content(
        '<p dir="rtl" style="font: 22px DejaVu Sans">این نامه درباره خانه بزرگ است.</p>'
    )
    source.pdf(path="fa.pdf")
    review(page, "fa.pdf")
    page.fill("#term", "اين نامه")  # With an Arabic yeh.
    expect(page.locator("#matches")).to_have_text("1 match")
    page.click("#remove-term")
    expect(page.locator("#findings .stop bdi")).to_have_css("direction", "rtl")
    page.click("#view-convert")
    expect(page.locator(".markdown div", has_text="این نامه درباره")).to_have_css(
        "direction", "rtl"
    )


def test_progress_is_shown_and_a_job_can_be_cancelled(page):
    with serving(*TINY_MODELS) as server:
        page.goto(server.url)
        page.click("#view-convert")
        page.set_input_files("#picker", text_pdf("long.pdf", *[PROSE] * 500))
        expect(page.locator("#status")).to_contain_text("of 500")
        expect(page.locator("#progress")).to_be_visible()
        page.click("#cancel")
        expect(page.locator("#status")).to_have_text("Cancelled")
        expect(page.locator("#retry")).to_be_visible()


def test_it_asks_for_the_token_and_a_password(page):
    canvas = Canvas("locked.pdf", (WIDTH, HEIGHT), encrypt=StandardEncryption("open"))
    canvas.drawString(30, 200, LINES[0])
    canvas.save()
    with serving("--detector", "none", env=os.environ | {"HUSHPAGE_TOKEN": "sesame"}) as server:
        page.goto(server.url)
        drop(page, "locked.pdf")
        for question, answer in (("token", "sesame"), ("password of locked.pdf", "open")):
            expect(page.locator("#secret[open]")).to_contain_text(question)
            page.keyboard.type(answer + "\n")
        expect(page.locator("#status")).to_have_text("2 to remove, 0 kept")
        assert "Velt" not in words_left(page)
