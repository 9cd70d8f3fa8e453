"""In headless Chromium."""

import csv
import json
import os
import re
from collections import Counter
from io import BytesIO
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageOps
from playwright.sync_api import expect
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas
from support.browser import (
    STAFF,
    chromium,
    download,
    drop,
    drop_from_disk,
    open_file,
    open_tab,
    press,
    release,
    stamped_signature,
    wait_for_findings,
    write_case,
)
from support.pages import (
    HEIGHT,
    PROSE,
    WIDTH,
    drawn_pdf,
    inflated,
    ocr_text,
    page_furniture,
    picture_of,
    poppler_text,
    text_pdf,
    write_rows,
)
from support.program import convert, hushpage
from support.server import TINY_MODELS, serving

LINES = [
    "Ask Mr. Velt, or Mrs. Adeyemi.",
    "Mr. Velt knows the Blue",
    "Heron plan; mail a@example.com.",
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, rules_server):
    """It fails if the page has an error, runs a document's script, or loads from elsewhere."""
    troubles = []
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    page.on("pageerror", lambda error: troubles.append(error.message))
    page.on(
        "dialog", lambda dialog: dialog.type == "beforeunload" or troubles.append(dialog.message)
    )
    own = ("http://127.0.0.1:", "blob:http://127.0.0.1:")
    page.on("request", lambda sent: sent.url.startswith(own) or troubles.append(sent.url))
    page.goto(rules_server.url)
    yield page
    page.close()
    assert troubles == []


def review(page, *paths):
    drop(page, *paths)
    expect(page.locator("#files")).to_contain_text(Path(paths[0]).name)
    expect(page.locator("#files")).not_to_contain_text("waiting")
    wait_for_findings(page)


def words_left(page, start=None):
    """Of all PDFs and text files."""
    folder = release(page, start)
    expect(page.locator("#status")).to_contain_text("Verified")
    texts = [path.read_text() for path in sorted(folder.glob("*.txt"))]
    return "".join([*map(poppler_text, sorted(folder.glob("*.pdf"))), *texts])


def answer(page, text):
    page.locator("#question input").fill(text)
    press(page, "OK")


def text_of(path):
    if path.suffix in (".png", ".jpg"):
        return ocr_text(path)
    return (
        path.read_text()
        if path.suffix in (".csv", ".json")
        else convert(path, "--reader", "text").stdout
    )


def titles_of_bars(pdf):
    titles = re.findall(r"/T <(feff\w+)>", inflated(pdf).decode("latin-1"))
    return [bytes.fromhex(title).decode("utf-16") for title in titles]


def decide_on_the_case(page):
    press(page, "Keep Imogen Tarrant")
    press(page, "Split John Smith")
    page.get_by_label("All in case/hr/2026/notes.pdf").check()
    press(page, "OK")
    expect(page.locator("#panel")).to_contain_text("John Smith (2)")
    open_tab(page, "Flags")
    press(page, "Cover: A picture in approval.pdf", exact=False)
    open_file(page, "outcome.pdf")
    press(page, "Withhold Page 2")
    answer(page, "Legal privilege")


def test_an_access_request_from_the_folder_to_the_release(page):
    case = write_case(Path("case"))
    page.check("#access")
    drop_from_disk(page, case)
    wait_for_findings(page)
    expect(page.locator("#files li")).to_have_count(13)
    decide_on_the_case(page)

    page.once("dialog", lambda warning: warning.dismiss())
    with page.expect_event("dialog"):
        page.evaluate("() => { setTimeout(() => location.reload()) }")
    work = download(page, lambda: page.click("#save"))
    status = page.evaluate("() => document.querySelector('#tab-flags').textContent")
    page.reload()
    drop_from_disk(page, case, work)
    wait_for_findings(page)
    expect(page.locator("#tab-flags")).to_have_text(status)

    release(page)
    expect(page.locator("#status")).to_contain_text("Not verified")
    open_tab(page, "Flags")
    press(page, "Leave: Tarrant in chat.txt")
    while page.locator(".open-flag").count():
        press(page, "Leave: ", exact=False)
    open_tab(page, "Release")
    page.get_by_label("Reason for every removal").fill("Art. 15(4)")
    page.get_by_label("First Bates number").fill("SAR-001")
    page.keyboard.press("Tab")
    folder = release(page)
    expect(page.locator("#status")).to_contain_text("Verified")

    results = sorted(path for path in (folder / "case").rglob("*") if path.is_file())
    texts = {path.name: text_of(path) for path in results}
    assert len(results) == 13
    everything = " ".join([*texts.values(), poppler_text(folder / "bundle.pdf")])
    for name in ("outcome", "approval", "absence", "staff", "report", "lateness", "page", "card"):
        assert any("Imogen Tarrant" in text for key, text in texts.items() if name in key), name
    assert all(
        cell in texts[name]
        for cell in STAFF[1]
        for name in ("absence.redacted.csv", "staff.redacted.xlsx")
    )
    assert "imogen.tarrant@example.com" in everything
    assert "Tarrant is late" in texts["chat.redacted.txt"]
    others = ["Callum", "Reddy", "Shaw", "pregnant", "Smith", "Dougal", "900321", "Counsel"]
    assert [word for word in [*others, *STAFF[2], *STAFF[3]] if word in everything] == []
    smiths = [titles_of_bars(path)[0] for path in folder.rglob("notes*")]
    assert smiths[0] != smiths[1]
    approval = picture_of(folder / "case/hr/approval.redacted.pdf", dpi=72)
    assert max(approval.getpixel((70, 243))) < 30

    with (folder / "log.csv").open(encoding="utf-8-sig") as file:
        log = list(csv.DictReader(file))
    assert {row["reason"] for row in log} == {"Art. 15(4)", "Legal privilege"}
    logged = Counter(row["file"] for row in log if row["type"] != "withheld page")
    for pdf in (folder / "case").rglob("*.pdf"):
        assert len(titles_of_bars(pdf)) == logged[str(pdf.relative_to(folder))] > 0

    work = download(page, lambda: page.click("#save"))
    hushpage("redact", case, "--findings", work, "--policy", "subject-access", "-o", "again")
    for path in results:
        if path.suffix in (".csv", ".txt", ".docx"):
            assert text_of(Path("again") / path.relative_to(folder / "case")) == texts[path.name]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault(page, scheme):
    def faults():
        found = Axe().run(page).response["violations"]
        return [
            (one["id"], one["nodes"][0]["html"])
            for one in found
            if one["impact"] in ("serious", "critical")
        ]

    page.emulate_media(color_scheme=scheme)
    assert faults() == []
    Path("note.txt").write_text("Mr. Velt has diabetes.")
    review(page, text_pdf("a.pdf", LINES, *[PROSE] * 30, draw=stamped_signature), "note.txt")
    press(page, "Keep Adeyemi")
    page.locator("#panel .fold").first.click()
    for tab in ("People", "Findings", "Flags", "Release"):
        open_tab(page, tab)
        assert faults() == [], tab
    open_file(page, "note.txt")
    page.click("#help")
    assert faults() == []


def test_findings_are_drawn_on_their_words(page):
    review(page, text_pdf("a.pdf", LINES))
    assert page.locator(".person bdi").all_text_contents() == ["Velt", "Adeyemi"]
    expect(page.locator(".sheet img")).to_have_js_property("naturalWidth", 2 * WIDTH)
    sheet, mark = (page.locator(name).first.bounding_box() for name in (".sheet", ".finding"))
    scale = sheet["width"] / WIDTH
    assert (mark["x"] - sheet["x"]) / scale == pytest.approx(73, abs=3)
    assert (mark["y"] + mark["height"] - sheet["y"]) / scale == pytest.approx(53, abs=3)
    text = words_left(page)
    assert "Blue" in text
    assert not any(word in text for word in ("Velt", "Adeyemi", "example"))


def test_a_couple_are_two_rows_that_can_be_told_apart(page):
    review(page, text_pdf("a.pdf", ["Mr. Velt met Mrs. Velt."]))
    assert len(set(page.locator(".person bdi").all_text_contents())) == 2


@pytest.mark.parametrize("name", ["a.txt", "a.pdf"])
def test_a_namesake_that_is_split_off_takes_only_her_own_row(page, name):
    rows = [
        ["Name", "Unit", "Salary"],
        ["Edda Velt", "Finance", "38400"],
        ["Edda Velt", "Stores", "22000"],
    ]
    Path("a.txt").write_text("\n".join(map("\t".join, rows)))
    drawn_pdf(lambda canvas: write_rows(canvas, rows, [30, 130, 230]))
    page.check("#access")
    review(page, name)
    press(page, "Keep Edda Velt")
    press(page, "Split Edda Velt")
    page.locator("#question .row input").nth(1).check()
    press(page, "OK")
    assert re.findall("Finance|38400|Stores|22000", words_left(page)) == ["Finance", "38400"]


def test_one_mention_is_kept_and_that_is_undone(page):
    review(page, text_pdf("a.pdf", LINES))
    page.locator(".finding").first.click()
    assert words_left(page).count("Velt") == 1
    page.click("#undo")
    assert words_left(page).count("Velt") == 0


def test_a_decision_on_a_person_reaches_files_added_later(page):
    review(page, text_pdf("a.pdf", LINES))
    press(page, "Keep Velt")
    Path("note.txt").write_text("Velt and Adeyemi met Mr. Okafor.")
    review(page, "note.txt")
    assert re.search(r"Velt and \[PERSON_\d\] met Mr. \[PERSON_\d\]", words_left(page))
    press(page, "Merge Okafor")
    page.select_option("#question select", label="Velt")
    press(page, "OK")
    assert "met Mr. Okafor" in words_left(page)


def test_keeping_a_person_keeps_only_the_facts_that_are_plainly_hers(page):
    page.check("#access")
    Path("note.txt").write_text("Ms Velt has asthma. Mr Voss, who reports to Ms Velt, has cancer.")
    review(page, "note.txt")
    press(page, "Keep Velt")
    text = (release(page) / "note.redacted.txt").read_text()
    assert ("asthma" in text, "cancer" in text) == (True, False)
    expect(page.locator("#status")).to_contain_text("1 flag still open")


def test_a_name_that_a_later_file_shows_goes_from_the_earlier(page):
    Path("note.txt").write_text("Then Okafor left.")
    review(page, "note.txt")
    review(page, text_pdf("a.pdf", ["Ask Mr. Okafor."]))
    assert "Okafor" not in words_left(page)


def test_a_term_and_a_box_on_every_page_are_removed(page):
    review(page, text_pdf("a.pdf", [*LINES, *PROSE], [*LINES, *PROSE]))
    page.fill("#term", "blue HERON")
    expect(page.locator("#matches")).to_contain_text("2 matches")
    page.click("#remove-term")
    sheet = page.locator(".sheet").first.bounding_box()
    scale = sheet["width"] / WIDTH
    page.mouse.move(sheet["x"] + 20 * scale, sheet["y"] + 123 * scale)
    page.mouse.down()
    page.mouse.move(sheet["x"] + 400 * scale, sheet["y"] + 200 * scale)
    page.mouse.up()
    open_tab(page, "Findings")
    press(page, "On every page")
    text = words_left(page)
    assert "garden" in text
    assert not any(word in text for word in ("Blue", "Heron", "frost"))


def test_a_term_is_found_across_a_page_break(page):
    pages = [*PROSE, "They called it the Blue"], ["Heron plan, and no Heron is Blue.", *PROSE]
    review(page, text_pdf("a.pdf", *pages, draw=page_furniture))
    page.fill("#term", "blue heron")
    page.click("#remove-term")
    text = words_left(page)
    assert (text.count("Blue"), text.count("Heron")) == (1, 1)


def test_a_text_file_is_reviewed_as_a_page_is(page):
    Path("note.txt").write_text("Café: Mr. Velt has the blue-heron plan in Wexcombe.")
    review(page, "note.txt")
    page.locator("mark.finding").click()
    page.fill("#term", "Blue Heron")
    page.click("#remove-term")
    page.evaluate("""() => {
        const last = document.querySelector(".sheet.text span").lastChild;
        const at = letters => last.data.indexOf(letters);
        getSelection().setBaseAndExtent(last, at("Wex"), last, at("."));
    }""")
    page.click("#remove-selection")
    assert words_left(page) == "Café: Mr. Velt has the [PERSONAL_1] plan in [PERSONAL_2]."
    review(page, text_pdf("b.pdf", ["Blue Heron is the name."]))
    assert "Heron" not in words_left(page)


def test_findings_are_sorted_and_filtered(page):
    def shown():
        return page.locator("#panel .context b").all_text_contents()

    Path("note.txt").write_text("Write to z@example.com.")
    review(page, text_pdf("a.pdf", LINES), "note.txt")
    open_tab(page, "Findings")
    sureness = re.findall(r"(\d+)% sure", page.locator("#panel").inner_text())
    assert sureness == sorted(sureness, key=int) != sureness[::-1]
    page.get_by_label("Order").select_option("Most mentions first")
    assert shown()[0] == "Velt"
    page.get_by_label("Order").select_option("From A to Z")
    assert shown() == ["a@example.com", "Adeyemi", "Velt", "z@example.com"]
    page.get_by_label("Type", exact=True).select_option("email")
    assert shown() == ["a@example.com", "z@example.com"]
    page.locator("#panel").get_by_label("Files").select_option("This file")
    assert shown() == ["a@example.com"]


def test_a_page_is_reached_by_its_number_or_thumbnail_and_zoomed(page):
    def heading(number):
        return page.get_by_role("heading", name=f"Page {number}", exact=True)

    review(page, text_pdf("a.pdf", *[PROSE] * 30))
    page.fill("#page", "20")
    page.keyboard.press("Tab")
    expect(heading(20)).to_be_in_viewport()
    press(page, "Go to Page 18")
    expect(page.locator("#page")).to_have_value("18")
    sheet = page.locator(".sheet").nth(17)
    width = sheet.bounding_box()["width"]
    page.click("#zoom-in")
    assert sheet.bounding_box()["width"] == pytest.approx(1.25 * width, abs=1)
    expect(heading(18)).to_be_in_viewport()


def test_the_preview_blacks_out_only_what_goes(page):
    def is_black(mark):
        picture = Image.open(BytesIO(mark.screenshot())).convert("L")
        return ImageOps.crop(picture, 3).getextrema()[1] < 30

    review(page, text_pdf("a.pdf", LINES))
    press(page, "Keep Velt")
    kept, removed = page.locator(".finding").all()[:2]
    assert not is_black(removed)
    page.click("#preview")
    assert (is_black(kept), is_black(removed)) == (False, True)


def test_a_file_that_cannot_be_read_keeps_the_release_from_being_verified(page):
    Path("bad.pdf").write_text("%PDF-1.7")
    review(page, text_pdf("a.pdf", LINES), "bad.pdf")
    expect(page.locator("#files")).to_contain_text("not read")
    release(page)
    expect(page.locator("#problem")).to_contain_text("Not verified. The download lacks 1 file")


def test_it_works_by_keyboard_alone(page):
    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    def tab_to(name, key="Tab"):
        for _ in range(60):
            keys(key)
            if page.evaluate("document.activeElement.id") == name:
                return keys("Enter")
        pytest.fail(f"Tab does not reach {name}")

    with page.expect_file_chooser() as chooser:
        tab_to("add")
    chooser.value.set_files(text_pdf("a.pdf", LINES))
    expect(page.locator("#status")).to_have_text("4 to remove, 0 kept")
    keys("j", "Tab", "Space")
    expect(page.locator("#status")).to_have_text("2 to remove, 2 kept")
    keys("/", "p", "l", "a", "n", "Enter", "Tab", "b", "b", "Delete")
    expect(page.locator(".box")).to_have_count(1)
    page.locator(".box").focus()
    before = page.locator(".box").bounding_box()
    keys("ArrowRight", "Shift+ArrowDown", "d")
    after = page.locator(".box").bounding_box()
    assert (after["x"] > before["x"], after["height"] > before["height"]) == (True, True)
    expect(page.locator("#thumbnails .done")).to_have_count(1)
    text = words_left(page, lambda: tab_to("download", "Shift+Tab"))
    assert (text.count("Velt"), "Adeyemi" in text, "plan" in text) == (2, False, False)


@pytest.mark.parametrize(("choice", "removed"), [("Leave", 0), ("Cover", 1)])
def test_nothing_is_verified_until_a_flag_is_covered_or_left(page, choice, removed):
    review(page, text_pdf("a.pdf", PROSE, draw=stamped_signature))
    release(page)
    expect(page.locator("#status")).to_contain_text("Not verified: 1 flag still open")
    open_tab(page, "Flags")
    press(page, choice, exact=False)
    release(page)
    expect(page.locator("#status")).to_contain_text(f"Verified: {removed} removed")


def test_a_withheld_file_is_a_slip(page):
    Path("note.txt").write_text("Counsel advises us to settle.")
    review(page, "note.txt")
    page.click("#withhold-file")
    answer(page, "Privilege")
    assert " ".join(words_left(page).split()) == "This file is withheld: 1 kB. Reason: Privilege"


def test_work_that_is_not_ours_is_refused(page):
    Path("a.hushpage.jsonl").write_text(json.dumps({"format": "other"}))
    drop(page, "a.hushpage.jsonl")
    expect(page.locator("#problem")).to_contain_text("is not work that this hushpage has saved")


def test_a_script_in_a_page_or_a_name_stays_text(page):
    script = "<script>alert(1)</script> <img src=x onerror=alert(2)>"
    review(page, text_pdf("<img src=x onerror=alert(3)>.pdf", [script]))
    page.fill("#term", script)
    page.click("#remove-term")
    open_tab(page, "Findings")
    expect(page.locator("#panel")).to_contain_text(script)
    assert page.locator("body script, img[src=x]").count() == 0
    page.click("#view-convert")
    expect(page.locator(".markdown")).to_contain_text("alert(1)")
    assert page.locator("body script, img[src=x]").count() == 0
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
    expect(page.locator("#matches")).to_contain_text("1 match")
    page.click("#remove-term")
    open_tab(page, "Findings")
    expect(page.locator("#panel .context")).to_have_css("direction", "rtl")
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
            expect(page.locator("#question[open]")).to_contain_text(question)
            page.keyboard.type(answer + "\n")
        expect(page.locator("#status")).to_have_text("2 to remove, 0 kept")
        assert "Velt" not in words_left(page)
