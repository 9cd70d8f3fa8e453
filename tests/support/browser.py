"""Drives the review page in headless Chromium."""

import shutil
import zipfile
from contextlib import contextmanager
from email.message import EmailMessage
from pathlib import Path

from docx import Document
from openpyxl import Workbook
from PIL import Image, ImageDraw
from playwright.sync_api import expect, sync_playwright
from support.pages import PROSE, scanned, text_pdf

expect.set_options(timeout=120_000)

STAFF = [
    ["Name", "Staff no", "Salary", "Reason"],
    ["Imogen Tarrant", "551902", "31,400", "Migraine"],
    ["Hamish Voss", "551377", "48,200", "Cancer treatment"],
    ["Beatrix Olawale", "552010", "27,900", "Anxiety"],
]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def drop(page, *paths):
    files = [[Path(path).name, list(Path(path).read_bytes())] for path in paths]
    script = """files => {
        const data = new DataTransfer();
        for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
        return data;
    }"""
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(script, files)})


def drop_from_disk(page, *paths):
    """As a file manager does it, and so with whole folders."""
    data = {
        "items": [],
        "files": [str(Path(path).resolve()) for path in paths],
        "dragOperationsMask": 1,
    }
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})


def wait_for_findings(page):
    expect(page.locator("#status")).to_contain_text("to remove")


def press(page, name, *, exact=True):
    page.get_by_role("button", name=name, exact=exact).first.click()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def open_file(page, name):
    page.locator("#files button", has_text=name).click()


def download(page, start=None):
    with page.expect_download(timeout=120_000) as started:
        start() if start else page.click("#download")
    started.value.save_as(started.value.suggested_filename)
    return Path(started.value.suggested_filename)


def release(page, start=None):
    """Gives the folder into which it is unpacked."""
    shutil.rmtree("release", ignore_errors=True)
    zipfile.ZipFile(download(page, start)).extractall("release")
    expect(page.locator("#progress")).to_be_hidden()
    return Path("release")


def stamped_signature(canvas):
    """A photograph of one on a dark card, which is flagged as a picture."""
    card = Image.new("RGB", (360, 240), (40, 60, 110))
    ImageDraw.Draw(card).line([(30, 170), (90, 50), (130, 190), (200, 70), (330, 140)], "white", 7)
    card.save("signature.tmp.png")
    canvas.drawImage("signature.tmp.png", 30, 40, 120, 80)


def write_case(folder):
    """The 13 files of an access request by Imogen Tarrant. Two men are called John Smith."""
    for name in ("hr/2025", "hr/2026", "mail", "scans"):
        (folder / name).mkdir(parents=True)
    letter = [
        "Dear Ms Imogen Tarrant,",
        "We have heard Mr Callum Reddy about your grievance.",
        "He says that Ms Shaw is pregnant, and cannot cover your desk.",
        "We will write to imogen.tarrant@example.com.",
        "Questions go to callum.reddy@example.org.",
    ]
    advice = ["Counsel advises us to settle quickly."]
    text_pdf(folder / "hr/outcome.pdf", letter, advice, PROSE)
    text_pdf(
        folder / "hr/approval.pdf",
        ["The leave of Ms Imogen Tarrant is approved."],
        draw=stamped_signature,
    )
    text_pdf(folder / "hr/2025/notes.pdf", ["Mr John Smith of Payroll saw Ms Imogen Tarrant."])
    text_pdf(folder / "hr/2026/notes.pdf", ["The caretaker, Mr John Smith, opened the door."])
    (folder / "hr/absence.csv").write_text("".join(";".join(row) + "\n" for row in STAFF))
    book = Workbook()
    for row in STAFF:
        book.active.append(row)
    book.save(folder / "hr/staff.xlsx")
    report = Document()
    report.add_paragraph("Mr Dougal Tarrant drove his sister, Ms Imogen Tarrant, to work.")
    report.save(folder / "hr/report.docx")
    mail = EmailMessage()
    mail["From"], mail["To"] = "Callum Reddy <callum.reddy@example.org>", "hr@example.org"
    mail["Subject"] = "Lateness"
    mail.set_content("Ms Imogen Tarrant was late. Mr Hamish Voss saw it.")
    attached = text_pdf("attached.tmp.pdf", ["Mr Hamish Voss has the phone 07700 900321."])
    mail.add_attachment(attached.read_bytes(), "application", "pdf", filename="witness.pdf")
    (folder / "mail/lateness.eml").write_bytes(bytes(mail))
    (folder / "mail/chat.txt").write_text(
        "Café at noon: Tarrant is late again, says Mr Callum Reddy.\n"
    )
    (folder / "mail/page.html").write_text("<p>Ms Imogen Tarrant sits by Ms Beatrix Olawale.</p>")
    (folder / "mail/log.json").write_text('{"name": "Hamish Voss", "event": "entered"}')
    scanned(["Ms Imogen Tarrant joined in May.", "Mr Hamish Voss trained her."]).save(
        folder / "scans/card.png"
    )
    scanned(["Ms Beatrix Olawale took the notes."]).save(folder / "scans/memo.jpg")
    return folder
