"""An access request on the command line: kept people, facts, reasons, the log and the bundle."""

import csv
import json
import re
from pathlib import Path

import pypdfium2
import pytest
from docx import Document
from openpyxl import Workbook
from openpyxl.comments import Comment
from PIL import ImageOps
from pptx import Presentation
from support.pages import (
    PROSE,
    check_pdf,
    drawn_pdf,
    ocr_text,
    picture_of,
    poppler_text,
    run,
    scanned,
    text_pdf,
    write_lines,
)
from support.program import hushpage
from support.release import ABSENCES, ACCESS, KEEP, csv_of, redacted
from support.text import RULES


def log_rows(path="log.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_kept_person_stays_in_all_her_forms():
    text = (
        "Dear Ms Tarrant, TARRANT, Imogen and I. Tarrant are you, Imogen. Mr Hamish Voss has"
        " imogen.tarrant@example.org and hamish@example.org."
    )
    result, flags = redacted(text, *KEEP)
    assert result == text.replace("Hamish Voss", "[PERSON_1]").replace(
        "hamish@example.org", "[EMAIL_1]"
    )
    assert flags == set()


def test_a_shared_form_goes_is_flagged_and_is_nobody_elses():
    text = (
        "Mr Dougal Tarrant rang Ms Imogen Shaw. Then Imogen wrote, and Tarrant left. Dougal came."
    )
    result, flags = redacted(text, *KEEP)
    assert result == (
        "Mr [PERSON_1] rang Ms [PERSON_2]. Then [PERSON_3] wrote, and [PERSON_4] left."
        " [PERSON_1] came."
    )
    assert flags == {"shared_name"}


def test_a_title_tells_her_from_her_husband():
    text = "Mr Tarrant drove Mrs Tarrant."
    assert redacted(text, "--keep-person", "Ms Imogen Tarrant")[0] == (
        "Mr [PERSON_1] drove Mrs Tarrant."
    )
    assert "Tarrant" not in redacted(text, *KEEP)[0]


def test_a_name_that_is_never_removed_lends_no_part_to_another():
    Path("p.json").write_text('{"never": ["Imogen Tarrant"]}')
    result, flags = redacted(
        "Imogen Tarrant met Ms Imogen Shaw. Then Imogen left.", "--policy=p.json"
    )
    assert result == "Imogen Tarrant met Ms [PERSON_1]. Then [PERSON_2] left."
    assert flags == {"shared_name"}


def write_requester():
    values = ["14 Larch Close, Wexcombe WX2 9QT", "07700 900654", "it88@example.org"]
    person = {"name": "Imogen Tarrant", "other_names": ["Immy"], "values": values}
    Path("p.json").write_text(json.dumps({"extends": "subject-access", "keep_people": [person]}))


def test_her_values_stay_and_their_neighbours_go():
    write_requester()
    own = "Address: 14 Larch Close, Wexcombe WX2 9QT\nPhone: +44 7700 900654\nDear Immy,\n"
    others = "Address: 4 Larch Close, Wexcombe WX2 9QT\nPhone: 07700 900655\n"
    result, _ = redacted(own + "\n" + others, "--policy", "p.json")
    assert result == own + "\nAddress: [ADDRESS_1]\nPhone: [PHONE_1]\n"


def test_she_is_kept_on_a_scan():
    write_requester()
    lines = ["Dear Ms Imogen Tarrant,", "Phone: 07700 900654", "Mail: it88@example.org"]
    scanned([*lines, "Ask Mr Hamish Voss."]).save("a.png")
    hushpage("redact", "a.png", *RULES, "--policy", "p.json")
    text = ocr_text("a.redacted.png")
    assert all(value in text for value in ("Imogen Tarrant", "900654", "example.org"))
    assert "Voss" not in text


def test_names_of_results_tell_no_fact_and_no_withheld_title():
    Path("in").mkdir()
    Path("in/Shaw pregnant.txt").write_text("Ms Shaw is pregnant.")
    Path("in/advice on dismissal.txt").write_text("Settle.")
    options = (*RULES, *ACCESS, "--log", "log.csv", "--withhold", "advice on dismissal.txt")
    hushpage("redact", "in", *options, "-o", "out")
    names = " ".join(path.name for path in Path("out").iterdir())
    assert "withheld.redacted.pdf" in names
    assert not re.search("pregnant|dismissal", names + Path("log.csv").read_text())

    hushpage("redact", "in", *RULES, *ACCESS, "-o", "earlier")
    again = hushpage("redact", "in", *options, "-o", "earlier", "--overwrite", code=8)
    assert "dismissal.redacted.txt" in again.stderr


@pytest.mark.parametrize("form", [(), ("--keep-text",)])
def test_each_reason_can_be_read_and_the_log_matches_the_bars(form):
    lines = [
        "Write to edda.quill.of.the.garden@example.org today.",
        "Then ask Mr Li about it.",
        *PROSE,
    ]
    text_pdf("a.pdf", lines)
    reasons = ("--reason", "§ 15(4) third party", "--reason", "person=Section forty applies")
    more = ("--log", "log.csv", "--report", "r.json", "-o", ".")
    hushpage("redact", "a.pdf", *RULES, *reasons, *more, *form)
    ImageOps.invert(picture_of("a.redacted.pdf", dpi=300)).crop((350, 160, 1000, 225)).save(
        "bar.png"
    )
    assert "third party" in run("tesseract", "bar.png", "-", "--psm", "7").decode()
    assert "forty applies" in ocr_text("a.redacted.pdf")
    (entry,) = json.loads(Path("r.json").read_text())["files"]
    assert "picture_pages" not in entry
    assert [(row["type"], row["page"]) for row in log_rows()] == [
        (one["type"], str(one["page"])) for one in entry["removed"]
    ]
    assert [(row["file"], row["reason"], row["decided_by"]) for row in log_rows()] == [
        ("a.redacted.pdf", "§ 15(4) third party", "rule"),
        ("a.redacted.pdf", "Section forty applies", "rule"),
    ]


def test_the_log_names_cells_quotes_no_value_and_runs_no_formula():
    Path("in").mkdir()
    Path("in/=Hamish Voss.csv").write_text(csv_of(ABSENCES))
    book = Workbook()
    for row in [["Absences"], [], *ABSENCES]:
        book.active.append(row)
    book.save("in/b.xlsx")
    hushpage("redact", "in", *RULES, "--reason", "all==1+1", "--log", "log.csv", "-o", "out")
    rows = log_rows()
    assert {"line 3, column B", "sheet 1, cell B5"} <= {row["place"] for row in rows}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert not re.search("Voss|551377", Path("log.csv").read_text())


def test_the_log_counts_what_went_because_it_was_hidden():
    book = Workbook()
    book.active["A1"] = "Rota"
    book.active["A1"].comment = Comment("Swap with Hamish", "Edda")
    book.properties.creator = "Edda"
    for name in ("Warnings", "Bonuses"):
        sheet = book.create_sheet(name)
        sheet["A1"], sheet.sheet_state = "Late twice", "hidden"
    book.save("a.xlsx")
    hushpage("redact", "a.xlsx", *RULES, "--log", "log.csv", "--bundle", "all.pdf", "-o", "out")
    assert [list(row.values()) for row in log_rows()] == [
        [
            "a.redacted.xlsx",
            "",
            place,
            "hidden",
            "it is outside the visible content",
            "rule",
            "000001",
        ]
        for place in ("2 hidden sheets", "1 comment")
    ]


def logged_places(name):
    hushpage("redact", name, *RULES, "--log", "log.csv", "-o", "out")
    return sorted(row["place"] for row in log_rows())


def test_the_log_names_a_far_column_rightly():
    book = Workbook()
    for cell in ("ZZ1", "B2", "KA2", "ZZ2"):
        book.active[cell] = f"{cell}@example.org"
    book.save("a.xlsx")
    assert logged_places("a.xlsx") == [f"sheet 1, cell {x}" for x in ("B2", "KA2", "ZZ1", "ZZ2")]


def test_the_log_names_a_word_files_paragraphs_and_cells():
    document = Document()
    for text in ("Fish &amp; chips, caf%C3%A9.", "", "Write to a@example.org."):
        document.add_paragraph(text)
    document.add_table(2, 3).cell(1, 2).text = "b@example.org"
    document.add_paragraph("c@example.org")
    document.sections[0].footer.paragraphs[0].text = "d@example.org"
    document.save("a.docx")
    assert logged_places("a.docx") == [
        "footer, paragraph 1",
        "paragraph 2",
        "paragraph 3",
        "table 1, cell C2",
    ]


def test_the_log_counts_slides_as_the_result_has_them():
    deck = Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(3))
    first.shapes.title.text = "a@example.org"
    first.shapes.title.click_action.target_slide = last
    hidden.element.set("show", "0")
    last.shapes.title.text = "b@example.org"
    last.notes_slide.notes_text_frame.text = "c@example.org"
    deck.save("a.pptx")
    assert logged_places("a.pptx") == [
        "1 hidden slide",
        "slide 1, paragraph 1",
        "slide 2, notes, paragraph 1",
        "slide 2, paragraph 1",
    ]


def test_the_log_names_a_mails_headers():
    Path("a.eml").write_text(
        "From: a@example.org\nCc: b@example.org\nSubject: Ask c@example.org\n\nHi,\nd@example.org\n"
    )
    assert logged_places("a.eml") == ["header Cc", "header From", "header Subject", "line 2"]


def test_withheld_pages_and_files_leave_slips_in_a_numbered_bundle():
    Path("in").mkdir()
    text_pdf("in/a.pdf", PROSE, ["Counsel advised us to settle."], ["Write to edda@example.org."])
    text_pdf("in/b.pdf", ["Secret one"], ["Secret two"])
    scanned(PROSE).save("in/c.png", dpi=(200, 200))
    Path("in/d.txt").write_text("Write to edda@example.org.")
    withheld = ("--withhold", "a.pdf:2=Legal privilege", "--withhold", "in/b.pdf=Not hers")
    more = ("--bundle", "all.pdf", "--bates", "HR-0098", "--log", "log.csv")
    hushpage("redact", "in", *RULES, *withheld, *more, "-o", "out")
    check_pdf("all.pdf")
    pages = [" ".join(page.split()) for page in poppler_text("all.pdf").split("\f")[:-1]]
    assert [page[-7:] for page in pages] == [f"HR-{number:04}" for number in range(98, 104)]
    assert "Page 2 of 3 is withheld: 1 page. Reason: Legal privilege" in pages[1]
    assert "withheld: 2 pages. Reason: Not hers" in pages[3]
    assert "garden committee" in pages[4]
    assert "d.redacted.txt" in pages[5]
    assert "Legal privilege" in ocr_text("out/a.redacted.pdf", 1)
    everything = "".join(map(poppler_text, [*Path("out").glob("*.pdf"), "all.pdf"]))
    assert not re.search("Counsel|Secret|edda", everything)
    bookmarks = pypdfium2.PdfDocument("all.pdf").get_toc(max_depth=1)
    assert [item.get_dest().get_index() for item in bookmarks] == [0, 3, 4, 5]
    assert [(row["type"], row["decided_by"], row["bates"]) for row in log_rows()] == [
        ("withheld page", "reviewer", "HR-0099"),
        ("email", "rule", "HR-0100"),
        ("withheld file", "reviewer", "HR-0101"),
        ("email", "rule", "HR-0103"),
    ]


def test_one_rectangle_covers_every_page():
    def header(canvas):
        write_lines(canvas, ["Heron project"], top=20)

    text_pdf("a.pdf", PROSE, PROSE, draw=header)
    hushpage("redact", "a.pdf", *RULES, "--cover", "20,5,200,26")
    text = poppler_text("a.redacted.pdf")
    assert (text.count("Heron"), text.count("garden")) == (0, 2)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--withhold=b.pdf", "no input"),
        ("--withhold=a.pdf:7", "page"),
        ("--cover=1,2,3", "four numbers"),
        ("--reason=nobody=x", "unknown type"),
        ("--bates=A1", "needs --bundle"),
        ("--findings=mistyped.jsonl", "no such file"),
        ("--keep-person=551902", "needs a name"),
    ],
)
def test_a_wrong_option_writes_nothing(option, cause):
    text_pdf("a.pdf", PROSE)
    assert cause in hushpage("redact", "a.pdf", *RULES, "--log=log.csv", option, code=2).stderr
    assert not Path("a.redacted.pdf").exists()


def test_a_rectangle_or_a_name_that_meets_nothing_is_pointed_out():
    text_pdf("a.pdf", ["Dear Ms Imogen Tarrant,", *PROSE])

    def warnings(*options):
        return hushpage("redact", "a.pdf", *RULES, "--overwrite", "-q", *options).stderr

    assert warnings(*KEEP, "--cover=0,0,9,9") == ""
    assert "Check the spelling" in warnings("--keep-person=Imogene Tarant")
    assert "outside all its pages" in warnings("--cover=900,900,950,950")


@pytest.mark.parametrize("style", ["check", "cross", "circle"])
def test_a_forms_tick_is_not_covered(style):
    def draw(canvas):
        write_lines(canvas, PROSE)
        canvas.drawString(30, 150, "Relief:")
        canvas.acroForm.textfield(value="Dismissal with costs", x=80, y=144, height=18)
        canvas.acroForm.checkbox(x=250, y=144, checked=True, buttonStyle=style)

    hushpage("redact", drawn_pdf(draw), *RULES, "--log", "log.csv")
    assert log_rows() == []
