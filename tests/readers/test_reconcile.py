"""The model's reading held against the page: "Model output" of the cases, on recorded answers."""

import json
import random
import re

import pytest
from support.pages import (
    HEIGHT,
    PROSE,
    poppler_text,
    replay,
    rows_of,
    scanned,
    text_pdf,
    texts_of,
    write_lines,
    write_rows,
)

TEXT = " ".join(PROSE)
BOX = "<loc_33><loc_65><loc_450><loc_145>"
TABLE_BOX = "<loc_33><loc_248><loc_432><loc_362>"
ROWS = [["Crop", "Beds", "Yield"], ["Beans", "4", "12.5"], ["Leeks", "2", "8.0"]]


def page_of(*elements):
    return f"<doctag>{''.join(elements)}</doctag>"


def paragraph(text, box=BOX):
    return f"<text>{box}{text}</text>"


def table(rows):
    cells = "".join("".join(f"<fcel>{cell}" for cell in row) + "<nl>" for row in rows)
    return f"<otsl>{TABLE_BOX}{cells}</otsl>"


def changes(report):
    return [(c["kind"], c["before"], c["after"]) for c in report["corrections"]]


def test_a_right_reading_is_left_alone():
    report, document = replay(text_pdf("a.pdf", PROSE), page_of(paragraph(TEXT)))
    assert texts_of(document) == [TEXT]
    assert (report["status"], report["corrections"], report["extra_passes"]) == ("complete", [], 0)


@pytest.mark.parametrize(
    ("wrong", "change"),
    [
        (TEXT.replace("beans", "beams"), ("changed", "beams", "beans")),
        (TEXT.replace("a wet ", "a "), ("added", "", "wet")),
        (TEXT.replace("old", "very old"), ("removed", "very", "")),
    ],
)
def test_a_sound_text_layer_wins(wrong, change):
    report, document = replay(text_pdf("a.pdf", PROSE), page_of(paragraph(wrong)))
    assert texts_of(document) == [TEXT]
    assert changes(report) == [change]


def test_sure_ocr_wins_on_a_scan():
    scanned(PROSE).save("a.png")
    _, document = replay("a.png", page_of(paragraph(TEXT.replace("southern", "northern"))))
    assert texts_of(document) == [TEXT]


def test_a_skipped_paragraph_is_restored_in_its_place():
    def more(canvas):
        write_lines(canvas, ["Nobody came by bus."], top=140)
        write_lines(canvas, ["The meeting closed at nine."], top=190)

    last = paragraph("The meeting closed at nine.", "<loc_33><loc_298><loc_220><loc_322>")
    report, document = replay(text_pdf("a.pdf", PROSE, draw=more), page_of(paragraph(TEXT), last))
    assert texts_of(document) == [TEXT, "Nobody came by bus.", "The meeting closed at nine."]
    assert changes(report) == [("restored", "", "Nobody came by bus.")]


def test_after_a_loop_the_rest_is_filled_in():
    report, document = replay(text_pdf("a.pdf", PROSE), f"<doctag><text>{BOX}The garden committee")
    assert texts_of(document) == [TEXT]
    assert (report["stop"], report["status"]) == ("loop", "complete")


SENTENCES = [
    "The garden committee met on a wet evening.",
    "Members agreed to plant beans by the fence.",
    "The water pipe must be mended before frost.",
    "Seed will be ordered early next spring.",
    "Nobody offered to paint the old shed.",
    "The meeting closed soon after nine.",
]


def place_of(line):
    """Odd lines are blank paper."""
    middle = round((46 + 20 * line) / HEIGHT * 500)
    return f"<loc_33><loc_{middle - 12}><loc_340><loc_{middle + 12}>"


def plant_fault(elements, chance):
    """An element is its line and its text."""
    words = " ".join(SENTENCES).split()
    one, other = chance.sample(range(len(elements)), 2)
    invented = " ".join(chance.sample(words, 7))
    blank = 2 * chance.randrange(len(SENTENCES)) + 1
    match chance.randrange(6):
        case 0:
            elements.insert(one, [blank, invented])
        case 1:
            elements[one][1] += " " + invented
        case 2:
            elements.insert(one, [blank, elements[other][1]])
        case 3:
            elements.insert(one + 1, list(elements[one]))
        case 4:
            elements[one][1] += " " + elements[other][1]
            del elements[other]
        case 5:
            elements[one][1], elements[other][1] = elements[other][1], elements[one][1]


@pytest.mark.parametrize(
    ("is_scan", "seed"), [*((False, s) for s in range(30)), *((True, s) for s in range(30, 36))]
)
def test_no_invented_repeated_or_moved_sentence_survives(is_scan, seed):
    def draw(canvas):
        for index, sentence in enumerate(SENTENCES):
            write_lines(canvas, [sentence], top=50 + 40 * index)

    path = text_pdf("a.pdf", [], draw=draw)
    if is_scan:
        scanned([], draw=draw).save(path := "a.png")
    chance = random.Random(seed)
    elements = [[2 * index, sentence] for index, sentence in enumerate(SENTENCES)]
    for _ in range(3):
        plant_fault(elements, chance)
    report, document = replay(
        path, page_of(*(paragraph(text, place_of(line)) for line, text in elements))
    )
    assert " ".join(texts_of(document)).split() == " ".join(SENTENCES).split()
    assert report["status"] == "complete"


@pytest.mark.parametrize("element", ["formula", "code", "otsl"])
def test_nothing_of_any_kind_stands_over_blank_paper(element):
    content = (
        "<fcel>Beans<fcel>4<nl><fcel>Leeks<fcel>2<nl>" if element == "otsl" else "x = beans + 4"
    )
    invented = f"<{element}>{TABLE_BOX}{content}</{element}>"
    _, document = replay(text_pdf("a.pdf", PROSE), page_of(paragraph(TEXT), invented))
    assert (texts_of(document), document["tables"]) == ([TEXT], [])


def test_a_pictures_labels_become_no_table():
    path = text_pdf(
        "a.pdf", PROSE, draw=lambda canvas: write_rows(canvas, ROWS, [35, 145, 255], top=165)
    )
    _, document = replay(path, page_of(paragraph(TEXT), f"<picture>{TABLE_BOX}</picture>"))
    assert document["tables"] == []
    assert "Leeks 2 8.0" in document["pictures"][0]["meta"]["description"]["text"]


def test_the_model_wins_on_a_formula():
    formula = r"<formula><loc_33><loc_65><loc_130><loc_90>a ^ { 2 } + \beta</formula>"
    _, document = replay(text_pdf("a.pdf", ["a2 + b"]), page_of(formula))
    assert texts_of(document) == [r"a ^ { 2 } + \beta"]


def draw_table(canvas):
    for index, row in enumerate(ROWS):
        for column, cell in enumerate(row):
            write_lines(canvas, [cell], x=35 + 110 * column, top=165 + 22 * index)
    canvas.grid([30, 140, 250, 360], [HEIGHT - 150 - 22 * index for index in range(4)])


SHIFTED = [ROWS[0], ["Beans", "2", "8.0"], ["Leeks", "4", "12.5"]]


@pytest.mark.parametrize(("second", "kind"), [(ROWS, "table_reread"), (SHIFTED, "table_rebuilt")])
def test_shifted_rows_are_read_again_or_rebuilt(second, kind):
    path = text_pdf("a.pdf", PROSE, draw=draw_table)
    report, document = replay(path, page_of(paragraph(TEXT), table(SHIFTED)), table(second))
    assert rows_of(document["tables"][0]) == ROWS
    assert (report["extra_passes"], [c[0] for c in changes(report)]) == (1, [kind])


def test_a_table_that_was_skipped_or_read_as_lines_becomes_one():
    path = text_pdf("a.pdf", PROSE, draw=draw_table)
    lines = [
        paragraph(" ".join(row), f"<loc_38><loc_{255 + 37 * i}><loc_350><loc_{282 + 37 * i}>")
        for i, row in enumerate(ROWS)
    ]
    for elements in ([], lines):
        _, document = replay(path, page_of(paragraph(TEXT), *elements))
        assert [rows_of(one) for one in document["tables"]] == [ROWS]
        assert texts_of(document) == [TEXT]


def golden(corpus, name):
    text = json.loads((corpus / f"goldens/{name}.json").read_text())["text"]
    return text.removesuffix("<|end_of_text|>")


@pytest.mark.parametrize(
    ("name", "page", "before", "after"),
    [("multi_page", 1, "tools", "pools"), ("code_and_formula", 2, "nonumy", "nonummy")],
)
def test_real_changed_words(corpus, name, page, before, after):
    path = corpus / f"documents/{name}.pdf"
    report, document = replay(path, golden(corpus, f"{name}.p{page}"), page=page)
    assert ("changed", before, after) in [
        (k, a.strip(".,"), b.strip(".,")) for k, a, b in changes(report)
    ]
    assert after in " ".join(texts_of(document))


def test_a_real_layer_without_ligatures_gives_way(corpus):
    path = corpus / "documents/2206.01062_pg3.pdf"
    _, document = replay(path, golden(corpus, "2206.01062_pg3.p1"), password="1234")
    assert "difficulties" in " ".join(texts_of(document))


def test_real_shifted_rows(corpus):
    answers = golden(corpus, "2305.03393v1-pg9.p1"), golden(corpus, "table")
    _, document = replay(corpus / "documents/2305.03393v1-pg9.pdf", *answers)
    first = next(row for row in rows_of(document["tables"][0]) if row[0] == "6")
    assert first == ["6", "6", "OTSL", "0.965", "0.934", "0.955", "0.88", "2.73"]


def test_the_rest_of_a_real_page_that_loops_is_read(corpus):
    name = "table_mislabeled_as_picture"
    answer = golden(corpus, f"{name}.p1").rstrip("§")
    report, document = replay(corpus / f"documents/{name}.pdf", answer)
    assert (report["stop"], report["status"]) == ("loop", "complete")
    cells = [cell["text"] for one in document["tables"] for cell in one["data"]["table_cells"]]
    printed = poppler_text(corpus / f"documents/{name}.pdf").replace("-\n", "")
    words = [
        set(re.findall(r"[A-Za-z]{3,}", t)) for t in (printed, " ".join(texts_of(document) + cells))
    ]
    assert words[0] - words[1] <= {"appoint", "ments", "practic", "ing"}


def test_a_real_script_that_the_model_cannot_read(corpus):
    path = corpus / "persian/right_to_left_03.pdf"
    report, document = replay(path, golden(corpus, "right_to_left_03.p1"))
    assert "--reader bina" in report["notes"][0]
    assert "1403/09/19" in json.dumps(document)
