"""XLSX: hidden cells, cells as they are shown, and references that stay in step."""

import datetime
import json
from pathlib import Path

import openpyxl
import pytest
from docling_core.types.doc import DoclingDocument
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font, PatternFill
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
from support.office import Package, Plants, libreoffice, redacted, text_in
from support.pages import poppler_text
from support.program import convert

BOOK = "xl/workbook.xml"
SHEET = "xl/worksheets/sheet1.xml"


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def rows_in(path, sheet=0):
    return list(openpyxl.load_workbook(path).worksheets[sheet].values)


def rows_after(book, *options):
    book.save("a.xlsx")
    return rows_in(redacted("a.xlsx", *options)[0])


def plant_cells(sheet, plants):
    hidden, shown = plants.hidden, plants.shown
    rich = shown("rich")
    sheet.append(["Kept", shown("heading"), hidden("column"), hidden("narrow")])
    sheet.append([shown("cell"), CellRichText(rich[:5], TextBlock(InlineFont(b=True), rich[5:]))])
    for place in ("row", "flat", "format"):
        sheet.append([hidden(place)])
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[3].hidden = True
    sheet.column_dimensions["D"].width = sheet.row_dimensions[4].height = 0.2
    sheet["A5"].number_format = ";;;"
    sheet["A6"], sheet["A7"], sheet["A8"] = f'=LEFT("{hidden("formula")}",1)', 7, "Linked"
    sheet["A7"].number_format = f'0" {shown("numberformat")}"'
    sheet["A8"].hyperlink = f"https://example.org/{hidden('link')}"
    sheet["A8"].comment = Comment(hidden("comment"), hidden("commenter"))
    sheet.add_table(Table(displayName=hidden("table"), ref="A1:C2"))


def planted(plants):
    hidden, shown = plants.hidden, plants.shown
    book = workbook()
    sheet = book.active
    book.properties.creator = hidden("properties")
    plant_cells(sheet, plants)
    sheet.oddHeader.center.text = f"For {shown('header')}"
    choices = f'"{shown("list")},No"'
    sheet.add_data_validation(DataValidation("list", choices, prompt=shown("prompt"), sqref="E1"))
    sheet.conditional_formatting.add("A1", CellIsRule("equal", [f'"{shown("condition")}"']))
    sheet.auto_filter.ref = "F1:F3"
    sheet.auto_filter.add_filter_column(0, [hidden("filter")])
    for state in ("hidden", "veryHidden"):
        secret = book.create_sheet(hidden(state.lower() + "name"))
        secret.sheet_state, secret["A1"] = state, hidden(state.lower())
    book.create_sheet(shown("sheet"))["A1"] = "Last"
    book.defined_names["Lost"] = DefinedName("Lost", attr_text=f"{secret.title}!$A$1")
    book.defined_names["Constant"] = DefinedName("Constant", attr_text=f'"{shown("name")}"')

    package = Package(book)
    package.replace(SHEET, ",1)</f><v></v>", ",1)</f><v>1</v>")
    scenario = f'<scenario name="a"><inputCells r="A1" val="{hidden("scenario")}"/></scenario>'
    package.put_before(SHEET, "<autoFilter", f"<scenarios>{scenario}</scenarios>")
    strings = (
        f"<si><t>a</t><rPh><t>{hidden('phonetic')}</t></rPh></si><si><t>{hidden('unused')}</t></si>"
    )
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    if "xl/sharedStrings.xml" not in package.parts:
        package.parts["xl/sharedStrings.xml"] = f'<sst xmlns="{main}"></sst>'.encode()
    package.put_before("xl/sharedStrings.xml", "</sst>", strings)
    path = f'<x:absPath xmlns:x="urn:x" url="{hidden("path")}"/>'
    package.put_before(BOOK, "<bookViews", path)
    for kind in ("pivotCacheDefinition", "externalLink", "connections", "revisionHeaders"):
        package.add(BOOK, kind, f"xl/{kind}.xml", f"<a>{hidden(kind.lower())}</a>")
    return package.save("a.xlsx")


def test_nothing_planted_stays():
    plants = Plants()
    path = planted(plants)
    assert plants.within(text_in(path)) == plants.places
    result, summary = redacted(path, "--report", "report.json")
    assert plants.within(text_in(result)) == []
    book = openpyxl.load_workbook(result)
    assert (book.sheetnames, list(book.defined_names)) == (["Sheet", "EMAIL_1"], ["Constant"])
    names = [column.name for column in book.active.tables["Table1"].tableColumns]
    assert names == [cell.value for cell in book.active[1][:3]]
    assert "Linked" in poppler_text(*libreoffice("pdf", result))
    assert "2 hidden sheets, 2 hidden rows, 2 hidden columns, 1 hidden cell" in summary.stdout
    assert json.loads(Path("report.json").read_text())["files"][0]["hidden"]["sheets"] == 2


def test_a_file_that_libreoffice_wrote_loses_them_too():
    plants = Plants()
    (path,) = libreoffice("xlsx", planted(plants))
    assert len(plants.within(text_in(path))) > 15
    # LibreOffice gives the flat row its usual height, so there it shows.
    assert plants.within(text_in(redacted(path)[0])) == ["flat"]


def test_numbers_and_dates_are_judged_as_shown_under_their_headings():
    day, joined = datetime.datetime(1984, 3, 14), datetime.datetime(2020, 1, 6)
    book = workbook(
        ["Staff list"],
        [],
        ["Born", "Joined", "Staff no", "Note", "Pay"],
        [day, joined, 448120, 536904399, 31200.5],
    )
    book.active["D4"].number_format = '"SSN "000-00-0000'
    shown = ("[BIRTH_DATE_1]", joined, "[ID_NUMBER_1]", "SSN [NATIONAL_ID_1]", 31200.5)
    assert rows_after(book)[3] == shown


def test_a_heading_holds_for_a_long_sheet():
    rows = rows_after(
        workbook(["Room", "Passport"], *([n, f"K{4471920 + n}"] for n in range(3000)))
    )
    assert rows[1:] == [(n, f"[PASSPORT_{n + 1}]") for n in range(3000)]


def test_a_text_never_becomes_a_formula():
    book = workbook(["a@example.org=1+1", "=SUM(C1:D1)", 1, 2])
    book.active["E1"].value, book.active["E1"].data_type = "=1+1 _x005F_x0041_", "s"
    book.save("a.xlsx")
    cells = openpyxl.load_workbook(redacted("a.xlsx", "--operator", "remove")[0]).active[1]
    assert [(cell.value, cell.data_type) for cell in cells[:2]] == [
        ("=1+1", "s"),
        ("=SUM(C1:D1)", "f"),
    ]
    assert (cells[4].value[:4], cells[4].data_type) == ("=1+1", "s")


def test_a_formula_with_no_value_that_could_tell_something_is_named():
    workbook(['=CONCATENATE("Nu","ria")', "=CHAR(78)"]).save("a.xlsx")
    result, summary = redacted("a.xlsx", code=6)
    assert ("2 formulas" in summary.stderr, "ria" in str(rows_in(result))) == (True, False)


def test_references_follow_a_renamed_sheet():
    book = workbook(["Year", "Sum"], [2020, 3])
    secret = book.create_sheet("Secret", 0)
    sheet = book.worksheets[1]
    secret.sheet_state, sheet.title, sheet.print_area = "hidden", "Of a@example.org", "A1:B2"
    book.active = 1
    chart = BarChart()
    for source in (sheet, secret):
        chart.add_data(Reference(source, 2, 1, 2, 2), titles_from_data=True)
    sheet.add_chart(chart)
    book.save("a.xlsx")
    result, _ = redacted("a.xlsx")
    assert openpyxl.load_workbook(result).active.print_area == "'Of EMAIL_1'!$A$1:$B$2"
    assert ("'Of EMAIL_1'!$B$2" in text_in(result), "Secret" in text_in(result)) == (True, False)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (7700900123, "00000 000000", "07700 900123"),
        (4111111111111111, "General", "4111111111111111"),
        (0.1 + 0.2, "General", "0.3"),
        (-1234.5, "#,##0.00;(#,##0.00)", "(1,234.50)"),
        (1234.5, "[$€-407] #,##0", "€ 1,235"),
        (0.256, "0.0%", "25.6%"),
        (2125550187, "[<=9999999]###-####;(###) ###-####", "(212) 555-0187"),
        (30755.75, "dddd d mmm yyyy h:mm AM/PM", "Wednesday 14 Mar 1984 6:00 PM"),
        (30755, "dd/mm/yy", "14/03/84"),
        (1.5, "[h]:mm", "36:00"),
        (True, "General", "TRUE"),
    ],
)
def test_a_cell_converts_as_it_is_shown(value, code, shown):
    book = workbook([value])
    book.active["A1"].number_format = code
    book.save("a.xlsx")
    assert convert("a.xlsx", "--to", "text").stdout == f"Sheet\n\n{shown}\n"


def test_it_converts_with_its_tables_and_what_is_hidden():
    book = workbook(["Title"], [], [None, "Wide", None, "Sum"], [None, "a", "b", 3])
    book.active.merge_cells("B3:C3")
    book.active["D4"].comment = Comment("Check it", "Nuria")
    book.create_sheet("Old").sheet_state = "hidden"
    book["Old"]["A1"] = "Unseen"
    book.save("a.xlsx")
    run = convert("a.xlsx", "--to", "json")
    document = DoclingDocument.model_validate_json(run.stdout)
    texts = ["Sheet", "Title", "Comment by Nuria: (D4) Check it", "Old", "Unseen"]
    assert [text.text for text in document.texts] == texts
    assert [cell.col_span for cell in document.tables[0].data.table_cells] == [2, 1, 1, 1, 1]
    assert "page 2: this sheet is hidden" in run.stderr


def test_a_chart_keeps_no_copy_of_its_cells():
    book = workbook(["Born", "Sum"], [datetime.datetime(1981, 3, 14), 3])
    chart = BarChart()
    chart.add_data(Reference(book.active, 1, 2, 1, 2))
    book.active.add_chart(chart)
    package = Package(book)
    cache = '<numCache><pt idx="0"><v>29659</v></pt></numCache>'
    package.put_before("xl/charts/chart1.xml", "</numRef>", cache)
    text = text_in(redacted(package.save("a.xlsx"))[0])
    assert ("29659" in text, "'Sheet'!$A$2" in text) == (False, True)


def test_a_cell_in_the_colour_of_its_ground_is_emptied():
    book = workbook(["blacked", "white", "white on blue", "black"])
    blacked, white, on_blue, _ = book.active[1]
    blacked.fill, on_blue.fill = PatternFill("solid", "000000"), PatternFill("solid", "003399")
    white.font = on_blue.font = Font(color="FFFFFF")
    assert rows_after(book) == [(None, None, "white on blue", "black")]


def test_a_kept_comment_loses_its_author_and_one_on_a_hidden_row_goes():
    book = workbook(["a"], ["b"])
    book.active["A1"].comment = Comment("mlindq2: Ask a@example.org", "mlindq2")
    book.active["A2"].comment = Comment("Zqq", "mlindq2")
    book.active.row_dimensions[2].hidden = True
    book.save("a.xlsx")
    result, _ = redacted("a.xlsx", "--keep-comments")
    assert openpyxl.load_workbook(result).active["A1"].comment.text == "Author: Ask [EMAIL_1]"
    assert [word for word in ("mlindq2", "Zqq") if word in text_in(result)] == []


def test_a_slicer_leaves_no_empty_frame():
    book = workbook(["a"], [1])
    book.active.add_chart(BarChart())
    package = Package(book)
    chart = 'xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"'
    package.replace("xl/drawings/drawing1.xml", chart, 'xmlns:c="urn:slicer"')
    assert "Anchor" not in text_in(redacted(package.save("a.xlsx"))[0])
