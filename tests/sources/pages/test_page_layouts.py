"""A value goes wherever a page's layout puts it, and its label stays."""

import itertools
import random

import pytest
from reportlab.pdfgen.canvas import Canvas
from support.pages import PROSE, poppler_text
from support.program import hushpage
from support.text import RULES

BOLD, MONO = "Helvetica-Bold", "Courier"


class Sheet:
    """A PDF of Letter pages, with places from the top left."""

    def __init__(self):
        self.canvas = Canvas("a.pdf", (612, 792))

    def put(self, x, y, text, size=10, font="Helvetica", turn=0, leading=1.25):
        """Each line of `text`. Returns where the last one ends."""
        for index, line in enumerate(text.split("\n")):
            self.canvas.saveState()
            self.canvas.setFont(font, size)
            self.canvas.translate(x, 792 - y)
            self.canvas.rotate(turn)
            self.canvas.drawString(0, -index * leading * size, line)
            self.canvas.restoreState()
        return x + self.canvas.stringWidth(line, font, size)

    def box(self, x, y, width, height):
        self.canvas.rect(x, 792 - y - height, width, height)

    def rule(self, x, y, width):
        self.canvas.line(x, 792 - y, x + width, 792 - y)

    def table(self, rows, top=150, width=130, height=20, is_ruled=False):
        for row in rows:
            depth = height + 12.5 * max(cell.count("\n") for cell in row)
            for column, cell in enumerate(row):
                self.put(54 + width * column, top + 13, cell)
                if is_ruled:
                    self.box(50 + width * column, top, width, depth)
            top += depth

    def turn_page(self):
        self.canvas.showPage()

    def check(self, gone, kept=""):
        """Both are words, with spaces between them."""
        self.canvas.save()
        hushpage("redact", "a.pdf", *RULES, "--overwrite")
        left = poppler_text("a.redacted.pdf").split()
        assert [word for word in gone.split() if word in left] == []
        assert [word for word in kept.split() if word not in left] == []


@pytest.fixture
def sheet():
    sheet = Sheet()
    sheet.put(50, 60, "\n".join(PROSE))
    return sheet


HEADER = ["Class", "Date of birth", "Passport number", "Bags"]
PUPILS = [
    ["Year four", "12/03/2016", "K4471920", "1"],
    ["Year five", "08/11/2015", "P8820314", "2"],
]
OF_PUPILS = "12/03/2016 K4471920 08/11/2015 P8820314"


@pytest.mark.parametrize(("is_ruled", "height"), [(True, 20), (False, 15), (False, 48)])
def test_a_column_has_its_heading(sheet, is_ruled, height):
    sheet.table([HEADER, *PUPILS], height=height, is_ruled=is_ruled)
    sheet.check(OF_PUPILS, "Class Passport four five 1 2")


@pytest.mark.parametrize("is_ruled", [True, False])
@pytest.mark.parametrize("rows", [PUPILS, PUPILS[:1], [[*row[:3], ""] for row in PUPILS]])
def test_a_heading_holds_on_the_next_page(sheet, is_ruled, rows):
    first = [HEADER, ["Year two", "01/02/2018", "X1234567", "3"], ["Year one", "", "", "4"]]
    sheet.table(first, top=660, is_ruled=is_ruled)
    sheet.put(50, 775, "School trip", 8)
    sheet.put(520, 775, "Page 1", 8)
    sheet.turn_page()
    sheet.table(rows, top=50, is_ruled=is_ruled)
    sheet.check(OF_PUPILS, "four trip Page")


def test_a_heading_does_not_hold_for_the_next_table(sheet):
    sheet.table([HEADER, *PUPILS], is_ruled=True)
    coaches = [["Coach", "Leaves", "Model", "Seats"], ["Blue", "05/06/2025", "T9150042", "50"]]
    sheet.table(coaches, top=240, is_ruled=True)
    sheet.check(OF_PUPILS, "05/06/2025 T9150042")


@pytest.mark.parametrize("is_ruled", [True, False])
@pytest.mark.parametrize(("turn", "indent"), [(90, 12), (90, 60), (-90, 20), (45, 10), (60, 30)])
def test_a_heading_may_be_turned(sheet, is_ruled, turn, indent):
    for column, heading in enumerate(HEADER):
        x = 50 + 110 * column
        sheet.put(x + indent, 235 if turn > 0 else 155, heading, turn=turn)
        if is_ruled and abs(turn) == 90:
            sheet.box(x, 150, 110, 90)
    sheet.table(PUPILS, top=240, width=110, is_ruled=is_ruled)
    sheet.check(OF_PUPILS, "four five 1 2")


FORM = [
    ("Surname", "Quillfeather"),
    ("Occupation", "Pastry chef"),
    ("Date of birth", "04/11/1983"),
    ("Date of loss", "05/19/2025"),
    ("Passport number", "K4471920"),
    ("Home address", "Rosemount\nNether Wallop"),
]


def captioned_boxes(sheet, x, y, label, value):
    sheet.box(x, y, 250, 50)
    sheet.put(x + 4, y + 10, label, 7)
    sheet.put(x + 4, y + 25, value)


def bold_above(sheet, x, y, label, value):
    sheet.put(x, y + 10, label, font=BOLD)
    sheet.put(x, y + 23, value)


def bold_beside(sheet, x, y, label, value):
    sheet.put(x, y, label, font=BOLD)
    sheet.put(x + 110, y, value)


def right_aligned_with_colon(sheet, x, y, label, value):
    sheet.put(x + 100 - sheet.canvas.stringWidth(f"{label}:", "Helvetica", 10), y, f"{label}:")
    sheet.put(x + 115, y, value)


def typed_on_underscores(sheet, x, y, label, value):
    sheet.put(x, y, f"{label}:" + "_" * 25)
    sheet.put(x + 100, y - 1, value, font=MONO)


def with_leaders(sheet, x, y, label, value):
    sheet.put(sheet.put(x, y, f"{label} " + "." * 20, font=BOLD) + 4, y, value)


def caption_under_the_line(sheet, x, y, label, value):
    sheet.put(x + 5, y + 15, value.replace("\n", ", "))
    sheet.rule(x, y + 19, 200)
    sheet.put(x + 60, y + 29, label, 9)


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize(
    "draw",
    [
        captioned_boxes,
        bold_above,
        bold_beside,
        right_aligned_with_colon,
        typed_on_underscores,
        with_leaders,
        caption_under_the_line,
    ],
)
def test_a_forms_value_has_its_label(sheet, draw, columns):
    for index, (label, value) in enumerate(FORM):
        draw(sheet, 50 + 250 * (index % columns), 150 + 50 * (index // columns), label, value)
    sheet.check(
        "Quillfeather 04/11/1983 K4471920 Rosemount Rosemount, Nether Wallop",
        "Pastry chef 05/19/2025 Passport Date Home",
    )


def test_a_caption_is_no_value(sheet):
    for x, value, caption in ((50, "Nuria Velt", "Signature"), (350, "10-31-17", "Date")):
        sheet.put(x, 200, value)
        sheet.rule(x, 204, 170)
        sheet.put(x + 50, 216, caption)
    sheet.check("Nuria Velt", "Signature Date 10-31-17")


@pytest.mark.parametrize("pitch", [12, 16, 24])
@pytest.mark.parametrize("is_above", [False, True])
def test_a_value_may_have_a_box_for_each_letter(sheet, pitch, is_above):
    fields = {"Full name": "WILMA ADEYEMI", "Date of birth": "04111983", "Form": "7732"}
    for row, (label, value) in enumerate(fields.items()):
        y = 150 + 50 * row
        sheet.put(*((150, y - 4, label, 8) if is_above else (50, y + 13, f"{label}:")))
        for index, letter in enumerate(value):
            sheet.box(150 + pitch * index, y, pitch, 18)
            sheet.canvas.setFont("Helvetica", 11)
            sheet.canvas.drawCentredString(150 + pitch * (index + 0.5), 792 - y - 13, letter)
    sheet.check("W WI L M A D E Y I 0 4 1 9 8", "Full birth" + ("" if is_above else ":"))
    assert "7732" in "".join(poppler_text("a.redacted.pdf").split())


def test_a_date_may_have_a_box_for_each_part(sheet):
    sheet.put(50, 163, "Date of birth:")
    for index, part in enumerate(("04", "11", "1983")):
        sheet.box(150 + 36 * index, 150, 32, 18)
        sheet.put(154 + 36 * index, 163, part)
    sheet.check("04 11 1983")


ADDRESSES = ["418 Larkspur Lane\nApt 3B\nDayton, OH 45419", "27 Tanners Row\nManchester\nM4 7JB"]


@pytest.mark.parametrize("leading", [1.2, 1.5, 2])
@pytest.mark.parametrize("layout", ["near", "far", "centred", "cells"])
def test_addresses_side_by_side_go_whole(sheet, layout, leading):
    for column, address in enumerate(ADDRESSES):
        x = 60 + column * (330 if layout == "far" else 150)
        for row, line in enumerate(address.split("\n")):
            width = sheet.canvas.stringWidth(line, "Helvetica", 10)
            sheet.put(x + (layout == "centred") * (60 - width / 2), 180 + 10 * leading * row, line)
        if layout == "cells":
            sheet.box(x - 5, 145, 150, 20)
            sheet.put(x, 159, ["Collect", "Deliver"][column])
            sheet.box(x - 5, 165, 150, 70)
    sheet.check(" ".join(ADDRESSES))


VALUES = [
    "philippa.strand@example.org",
    "b_quince-ward@mail.example.co.uk",
    "536-22-8174",
    "4539 5787 6362 1486",
    "GB82 WEST 1234 5698 7654 32",
    "GB82WEST12345698765432",
    "4539578763621486",
    "(415) 555-0132",
]


def broken(value, rng):
    """As a word processor breaks it: at a space, or beside a mark."""
    places = [i + 1 for i, mark in enumerate(value) if mark in " -@."]
    places += [i for i, mark in enumerate(value) if mark in "@."]
    place = rng.choice(places) if places else len(value)
    return value[:place].strip(), value[place:].strip()


def squeezed(value, rng):
    """As a narrow cell breaks it: between words, or else at any letter."""
    if " " in value or len(value) < 12:
        return [part for part in broken(value, rng) if part]
    width = rng.randrange(8, len(value) - 1)
    return [value[start : start + width] for start in range(0, len(value), width)]


def test_the_values_are_found_in_plain_text():
    for value in VALUES:
        assert (
            hushpage("redact", "-", *RULES, stdin=f"We saw {value} there.".encode()).stdout[7]
            == "["
        )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("numbers", ["none", "margin", "inline"])
def test_a_value_is_found_when_it_wraps(sheet, seed, numbers):
    rng = random.Random(seed)
    lines, gone = [], []
    for value in VALUES:
        first, second = broken(value, rng)
        lines += [f"And then we all saw {first}", f"{second} when the day was over.".strip()]
        gone += [first, second]
    font, step = rng.choice([MONO, "Times-Roman"]), rng.choice([13, 24])
    for index, line in enumerate(lines):
        if numbers == "margin":
            sheet.put(50, 150 + step * index, f"{index + 1:2}", font=font)
        text = f"{index + 7} {line}" if numbers == "inline" else line
        has_speaker = seed % 2 == 1 and index % 2 == 0 and numbers != "inline"
        if has_speaker:
            sheet.put(120, 150 + step * index, "A.", font=font)
        sheet.put(150 if has_speaker else 90, 150 + step * index, text, font=font)
    sheet.check(" ".join(gone), "saw when over.")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_value_is_found_in_a_narrow_cell(sheet, seed, is_ruled):
    rng = random.Random(seed)
    cells = ["\n".join(squeezed(value, rng)) for value in VALUES]
    rows = [["Monday", cell, "North"] for cell in cells]
    sheet.table([["Shift", "Note", "Hall"], *rows], width=175, is_ruled=is_ruled)
    sheet.check(" ".join(cells), "Monday North Note")


@pytest.mark.parametrize("seed", range(6))
def test_a_value_is_found_with_a_footnote_mark(sheet, seed):
    rng = random.Random(seed)
    for index, value in enumerate(VALUES):
        mark, size = rng.choice(["1", "7", "12", "a", "iv", "2,3", "*"]), rng.choice([6, 7, 10])
        text = sheet.canvas.beginText(50, 600 - 30 * index)
        for part, rise in ((f"We saw {value}", 0), (mark, 3.5), (rng.choice([".", " there."]), 0)):
            text.setFont("Helvetica", size if rise else 10)
            text.setRise(rise)
            text.textOut(part)
        sheet.canvas.drawText(text)
    sheet.check("", "We saw")
    left = poppler_text("a.redacted.pdf")
    assert [value for value in VALUES if value[-9:] in left or value[:9] in left] == []


def test_an_email_address_goes_across_a_page_break(sheet):
    sheet.put(50, 700, "If you cannot come, write to cornelius.vane@")
    sheet.turn_page()
    sheet.put(50, 60, "example.org and say so.")
    sheet.check("cornelius.vane@ example.org", "to and")


def test_the_words_around_a_whole_address_stay(sheet):
    sheet.put(50, 150, "If you cannot come, then please write to\nvane@example.org\nand say so.")
    sheet.check("vane@example.org", "write to and say")


def test_houses_in_a_row_are_no_line_numbers(sheet):
    sheet.put(50, 150, "\n".join(f"{number} Larkspur Lane" for number in range(11, 17)))
    sheet.check("11 12 13 14 15 16 Larkspur")


def test_a_small_table_on_a_page_of_few_words_is_read():
    sheet = Sheet()
    sheet.table([HEADER, PUPILS[0]], is_ruled=True)
    sheet.check("12/03/2016 K4471920", "Class Bags Year four")


def test_a_table_of_contents_stays(sheet):
    for row, title in enumerate(["Beans", "Leeks", "Frost", "Water"]):
        sheet.put(50, 150 + 14 * row, f"{title}.")
        sheet.put(200, 150 + 14 * row, str(row + 3))
    sheet.check("", "Beans. Water. 3 6")


@pytest.mark.parametrize("dpi", [72, 110, 150, 300])
def test_labelled_bars_pass_verification_at_any_resolution(sheet, dpi):
    sheet.table([HEADER, *PUPILS], top=600)
    sheet.canvas.save()
    hushpage("redact", "a.pdf", *RULES, "--bar-label", "placeholder", "--dpi", dpi)
    assert "K4471920" not in poppler_text("a.redacted.pdf")


@pytest.mark.parametrize(
    ("rows", "gone", "kept"),
    [
        ([["Class", "Date of\nbirth", "Passport\nnumber", "Bags"], *PUPILS], OF_PUPILS, "four"),
        ([["Surname", "Price"], *FORM[2:5]], "Price 04/11/1983 K4471920", "05/19/2025"),
        ([HEADER, ["Juniors"], PUPILS[0], ["Seniors"], PUPILS[1]], OF_PUPILS, "Juniors Seniors"),
        (list(zip(HEADER, *PUPILS, strict=True)), OF_PUPILS, "four"),
        (
            [
                ["Phone", "202-555-0147"],
                ["Address", "Rosemount"],
                ["", "Nether Wallop"],
                ["Occupation", "Pastry chef"],
            ],
            "Rosemount Nether Wallop",
            "Pastry",
        ),
        (
            [["1. Occupation", "Pastry chef"], ["2. Date of birth", "04/11/1983"]],
            "04/11/1983",
            "Pastry birth",
        ),
        (
            [
                ["Patient ID\nA-447120", "Surname\nQuillfeather"],
                ["Admitted\n05/19/2025", "Date of birth\n04/11/1983"],
            ],
            "A-447120 Quillfeather 04/11/1983",
            "05/19/2025 Admitted Surname",
        ),
        (
            [
                ["Monday", "418 Larkspur Lane", "Dayton", "OH 45419"],
                ["Friday", "61 Pelican Way", "Oakland", "CA 94607"],
            ],
            "Larkspur Dayton 45419 Pelican Oakland 94607",
            "Monday Friday",
        ),
    ],
)
@pytest.mark.parametrize("is_ruled", [True, False])
def test_labels_stand_in_many_places_of_a_table(sheet, rows, gone, kept, is_ruled):
    sheet.table(rows, is_ruled=is_ruled, height=18)
    sheet.check(gone, kept)


def test_a_numbered_box_may_have_its_value_anywhere(sheet):
    boxes = {"e First name": "Edda", "1 Wages": "41,200.00", "2a Last name": "Quillfeather"}
    for index, (caption, value) in enumerate(boxes.items()):
        sheet.box(50 + 170 * index, 150, 170, 40)
        sheet.put(53 + 170 * index, 158, caption, 6.5)
        sheet.put(130 + 170 * index, 182, value, font=MONO)
    sheet.check("Edda Quillfeather", "41,200.00 First Last")


def test_a_label_may_have_a_hint_or_head_a_list(sheet):
    sheet.put(50, 150, "Date of birth\n(dd/mm/yyyy)", 8)
    sheet.put(50, 176, "04/11/1983", 11)
    sheet.put(50, 230, "Passport number", font=BOLD)
    sheet.put(50, 250, "K4471920\nP8820314", leading=2)
    sheet.check("04/11/1983 K4471920 P8820314", "(dd/mm/yyyy)")


def test_a_caption_in_brackets_names_the_line_above(sheet):
    for index, (label, value) in enumerate(FORM[:3]):
        sheet.put(50, 150 + 30 * index, value)
        sheet.put(50, 161 + 30 * index, f"({label})", 7)
    sheet.check("Quillfeather 04/11/1983", "Pastry")


def test_a_name_may_read_as_a_label(sheet):
    sheet.put(50, 150, "Surname:")
    sheet.put(150, 150, "Price")
    sheet.check("Price", "Surname:")


def test_an_address_may_be_spread_along_a_footer(sheet):
    for x, part in ((50, "27 Tanners Row"), (150, "Manchester"), (230, "M4 7JB"), (500, "Page 1")):
        sheet.put(x, 770, part, 8)
    sheet.check("Tanners Manchester 7JB", "Page")


@pytest.mark.parametrize("seed", range(4))
def test_a_value_goes_from_any_jumble_of_labels_numbers_and_rules(seed):
    rng = random.Random(seed)
    pieces = ["Name", "Address:", "Date of birth", "(Surname)", "3.", "e", "A.", "____", "@", "-"]
    pieces += ["12 High St", "M4 7JB", "then we saw that it was", "4111-", *"1234567"]
    sheet = Sheet()
    for page in range(5):
        sheet.put(50, 40, f"Write to edda{page}@example.org soon.")
        width, height = rng.choice([(20, 12), (110, 14), (130, 24)])
        for x, y in itertools.product(range(50, 450, width), range(100, 300, height)):
            if rng.random() < 0.6:
                piece = rng.choice(pieces if width > 20 else pieces[-7:])
                turn = 90 if y == 100 and page == 0 else 0
                sheet.put(x + 2, y, piece, rng.choice([7, 10]), rng.choice([BOLD, MONO]), turn)
            if width > 20 and rng.random() < 0.2 * page:
                sheet.box(x, y - height + 3, width, height)
        sheet.turn_page()
    sheet.check(" ".join(f"edda{page}@example.org" for page in range(5)), "Write soon.")


def test_two_cells_that_spell_a_removed_number_are_no_failure(sheet):
    sheet.put(50, 130, "Account number: 41910605")
    sheet.table([["Crop", "Sown", "Sold"], ["Beans", "4191", "0605"]], is_ruled=True)
    sheet.check("41910605", "4191 0605")
    hushpage("redact", "a.pdf", *RULES, "--to", "text")
